/* PyTorch numbers its steps, and their ranges cover all of the work. Inference servers only put a
 * range around each forward pass, and sample outside it. So their marks are numbered from 0, and
 * each such step lasts until the next begins. */
#include "trace/host/steps.h"

#include "base/number.h"
#include "base/sort.h"
#include "trace/host/gallop.h"

/* A pass whose counts of requests and tokens are all zero does no work. */
static enum step_role role_by_counts(struct str counts)
{
    bool has_zero = false;
    for (size_t i = 0; i < counts.len; i++) {
        if (counts.ptr[i] >= '1' && counts.ptr[i] <= '9')
            return STEP_OPENS;
        has_zero |= counts.ptr[i] == '0';
    }
    return has_zero ? STEP_CLOSES : STEP_OPENS;
}

/* With speculative decoding an iteration is some drafts, their verification, and perhaps a pass
 * that extends the draft model's cache. */
static enum step_role sglang_role(struct str text)
{
    if (str_starts(text, "step[DRAFT"))
        return str_starts(text, "step[DRAFT_EXTEND") ? STEP_CONTINUES : STEP_DRAFTS;
    return str_starts(text, "step[IDLE") ? STEP_CLOSES : role_by_counts(text);
}

static bool is_vllm_mark(struct str text)
{
    return str_starts(text, "execute_") &&
           ((str_has(text, "context_") && str_has(text, "_generation_")) ||
            (str_has(text, "new_") && str_has(text, "_cached_")));
}

bool steps_parse_mark(struct str text, struct step_mark *mark)
{
    struct str prefix = STR("ProfilerStep#");
    *mark = (struct step_mark){STEP_NUMBERED, STEP_OPENS, NA};
    if (str_starts(text, prefix.ptr))
        return number_parse_int(str_slice(text, prefix.len, text.len), &mark->number);
    if (is_vllm_mark(text))
        *mark = (struct step_mark){STEP_VLLM, role_by_counts(text), NA};
    else if (str_starts(text, "step["))
        *mark = (struct step_mark){STEP_SGLANG, sglang_role(text), NA};
    else if (str_starts(text, "[Executor] _forward_step") && str_has(text, " reqs"))
        *mark = (struct step_mark){STEP_TRTLLM, role_by_counts(str_after(text, ":")), NA};
    return mark->kind != STEP_NUMBERED;
}

bool steps_is_mark(struct str text)
{
    struct step_mark mark;
    return steps_parse_mark(text, &mark);
}

void steps_add(struct steps *steps, uint32_t thread, const struct host_span *span,
               struct step_mark mark)
{
    ARRAY_PUSH(&steps->list, (struct marked_step){thread, 0, span->start_ns, span->end_ns, mark});
}

static int compare_steps(const void *left, const void *right)
{
    const struct marked_step *a = left, *b = right;
    int order = ORDER(a->owner, b->owner);
    order = order ? order : ORDER(a->mark.kind, b->mark.kind);
    order = order ? order : ORDER(a->start_ns, b->start_ns);
    order = order ? order : ORDER(a->end_ns, b->end_ns);
    order = order ? order : ORDER(a->mark.role, b->mark.role);
    return order ? order : ORDER(a->mark.number, b->mark.number);
}

/* Makes a step of the mark, given the owner's last step or NULL. Returns false if the mark only
 * changes that last one. */
static bool starts_step(struct marked_step *step, struct marked_step *last)
{
    struct step_mark *mark = &step->mark;
    if (mark->kind == STEP_NUMBERED) {
        if (!last || last->mark.number != mark->number || step->start_ns > last->end_ns)
            return true;
        last->end_ns = MAX(last->end_ns, step->end_ns); /* one step, marked on two threads */
        return false;
    }
    bool is_open = last && last->end_ns == INT64_MAX;
    if (is_open && mark->role == STEP_CLOSES)
        last->end_ns = step->start_ns;
    if (mark->role == STEP_CLOSES || mark->role == STEP_CONTINUES)
        return false;
    if (is_open && last->mark.role == STEP_DRAFTS) {
        last->mark.role = mark->role;
        return false;
    }
    mark->number = last ? last->mark.number + 1 : 0;
    step->end_ns = INT64_MAX;
    return true;
}

void steps_settle(struct steps *steps, const struct host_events *events)
{
    struct marked_step *list = steps->list.items;
    for (size_t i = 0; i < steps->list.count; i++)
        list[i].owner = events_owner(events, list[i].thread);
    if (steps->list.count > 1)
        qsort(list, steps->list.count, sizeof *list, compare_steps);
    size_t kept = 0;
    for (size_t i = 0; i < steps->list.count; i++) {
        struct marked_step step = list[i];
        struct marked_step *last =
            kept > 0 && list[kept - 1].owner == step.owner ? &list[kept - 1] : NULL;
        if ((!last || last->mark.kind == step.mark.kind) && starts_step(&step, last))
            list[kept++] = step;
    }
    steps->list.count = kept;
}

struct step_target {
    const struct marked_step *steps;
    uint32_t owner;
    int64_t time_ns;
};

static bool starts_later(const void *context, size_t index)
{
    const struct step_target *target = context;
    const struct marked_step *step = &target->steps[index];
    return step->owner != target->owner ? step->owner > target->owner
                                        : step->start_ns > target->time_ns;
}

int64_t steps_find(const struct steps *steps, uint32_t owner, int64_t time_ns)
{
    struct step_target target = {steps->list.items, owner, time_ns};
    size_t after = gallop(0, steps->list.count, starts_later, &target);
    if (after == 0)
        return NA;
    const struct marked_step *step = &steps->list.items[after - 1];
    return step->owner == owner && time_ns < step->end_ns ? step->mark.number : NA;
}
