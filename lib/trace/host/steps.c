/* PyTorch numbers its steps, and their ranges cover all of the work. Inference servers only put a
 * range around each forward pass, and sample outside it. So their marks are numbered from 0, and
 * each such step lasts until the next begins. */
#include "trace/host/steps.h"

#include "base/sort.h"

static void add(struct steps *steps, const struct host_span *span, int64_t number,
                enum step_mark mark)
{
    ARRAY_PUSH(&steps->list,
               (struct step){span->scope, span->start_ns, span->end_ns, number, mark});
}

void steps_add(struct steps *steps, const struct host_span *span, int64_t number)
{
    add(steps, span, number, STEP_NUMBERED);
}

void steps_add_if_marked(struct steps *steps, const struct host_span *span, struct str text)
{
    struct str prefix = STR("ProfilerStep#");
    int64_t number;
    if (str_starts(text, prefix.ptr)) {
        if (number_parse_int(str_slice(text, prefix.len, text.len), &number))
            add(steps, span, number, STEP_NUMBERED);
    } else if (str_starts(text, "execute_")) {
        if ((str_has(text, "context_") && str_has(text, "_generation_")) ||
            (str_has(text, "new_") && str_has(text, "_cached_")))
            add(steps, span, NA, STEP_VLLM);
    } else if (str_starts(text, "step[")) {
        add(steps, span, NA, STEP_SGLANG);
    }
}

static int compare_steps(const void *left, const void *right)
{
    const struct step *a = left, *b = right;
    int order = ORDER(a->scope, b->scope);
    order = order ? order : ORDER(a->mark, b->mark);
    order = order ? order : ORDER(a->start_ns, b->start_ns);
    order = order ? order : ORDER(a->end_ns, b->end_ns);
    return order ? order : ORDER(a->number, b->number);
}

void steps_settle(struct steps *steps)
{
    struct step *list = steps->list.items;
    if (steps->list.count > 1)
        qsort(list, steps->list.count, sizeof *list, compare_steps);
    size_t kept = 0;
    for (size_t i = 0; i < steps->list.count; i++) {
        struct step step = list[i];
        struct step *last = kept > 0 && list[kept - 1].scope == step.scope ? &list[kept - 1] : NULL;
        if (last && last->mark != step.mark)
            continue;
        if (last && step.number != NA && last->number == step.number &&
            step.start_ns <= last->end_ns) {
            last->end_ns = MAX(last->end_ns, step.end_ns); /* one step, marked on two threads */
            continue;
        }
        if (step.mark != STEP_NUMBERED) {
            step.number = last ? last->number + 1 : 0;
            step.end_ns = INT64_MAX;
        }
        list[kept++] = step;
    }
    steps->list.count = kept;
}

static bool starts_by(const struct steps *steps, size_t index, uint64_t scope, int64_t time_ns)
{
    if (index >= steps->list.count)
        return false;
    const struct step *step = &steps->list.items[index];
    return step->scope != scope ? step->scope < scope : step->start_ns <= time_ns;
}

int64_t steps_find(struct steps *steps, uint64_t scope, int64_t time_ns)
{
    size_t low = steps->last_found;
    if (!starts_by(steps, low, scope, time_ns) || starts_by(steps, low + 1, scope, time_ns)) {
        low = 0;
        for (size_t high = steps->list.count; high - low > 1;) {
            size_t middle = low + (high - low) / 2;
            *(starts_by(steps, middle, scope, time_ns) ? &low : &high) = middle;
        }
        steps->last_found = low;
    }
    if (!starts_by(steps, low, scope, time_ns))
        return NA;
    const struct step *step = &steps->list.items[low];
    return step->scope == scope && time_ns < step->end_ns ? step->number : NA;
}
