#include "trace/select/select.h"

enum { COARSEST_TICK_NS = 1000 }; /* some formats round to the microsecond */

static bool is_near(int64_t a_ns, int64_t b_ns)
{
    return llabs(a_ns - b_ns) <= COARSEST_TICK_NS;
}

static const struct launch *first_kernel(const struct trace *trace)
{
    size_t at = 0;
    while (at + 1 < trace->launches.count && trace->launches.items[at].dispatch == NA)
        at++;
    return &trace->launches.items[at];
}

/* Ranks may well start together, so in one format all must be equal. Between formats a kernel may
 * be missing, a duration be evened out, or the rank be unknown. */
static bool is_same_run(const struct trace *a, const struct trace *b)
{
    if (!is_near(a->first_ns, b->first_ns))
        return false;
    const struct launch *first_a = first_kernel(a), *first_b = first_kernel(b);
    const struct launch_queue *queue_a = &a->queues.items[first_a->queue];
    const struct launch_queue *queue_b = &b->queues.items[first_b->queue];
    if (strcmp(a->format, b->format) == 0)
        return a->first_ns == b->first_ns && a->kernel_count == b->kernel_count &&
               first_a->duration_ns == first_b->duration_ns && queue_a->rank == queue_b->rank &&
               queue_a->device == queue_b->device;
    return (queue_a->rank == queue_b->rank || queue_a->rank == NA || queue_b->rank == NA) &&
           (a->kernel_count == b->kernel_count ||
            is_near(first_a->duration_ns, first_b->duration_ns));
}

static const struct trace *earlier_twin(const struct trace_set *set, size_t index)
{
    for (size_t i = 0; set->items[index] && i < index; i++)
        if (set->items[i] && is_same_run(set->items[i], set->items[index]))
            return set->items[i];
    return NULL;
}

void trace_set_drop_repeats(struct trace_set *set, const struct trace_files *files,
                            struct error *err)
{
    for (size_t i = 0; i < set->count; i++) {
        const struct trace *twin = earlier_twin(set, i);
        struct trace *trace = set->items[i];
        if (!twin)
            continue;
        bool was_found = files->in_folder.items[i];
        bool is_conversion = strcmp(twin->format, trace->format) != 0;
        if (was_found && is_conversion) {
            error_note(err, "%s: left out, as the same run as %s", trace->name, twin->name);
            trace_free(trace);
            set->items[i] = NULL;
        } else if (was_found || is_conversion) {
            error_caveat(err, CAVEAT_MIXED,
                         "%s: warning: this seems the same run as %s, and counts twice; give "
                         "only one of them",
                         trace->name, twin->name);
        }
    }
}

static void filter_trace(struct trace *trace, struct filter *filter, int64_t origin_ns)
{
    size_t kept = 0;
    for (size_t at = 0; at < trace->launches.count; at++) {
        const struct launch *launch = &trace->launches.items[at];
        const struct launch_queue *queue = &trace->queues.items[launch->queue];
        const struct launch_context *context = &trace->contexts.items[launch->context];
        struct filter_item item = {
            .name = intern_text(&trace->names, launch->name),
            .range = intern_text(&trace->texts, context->range),
            .dispatch = launch->dispatch,
            .device = queue->device,
            .stream = queue->stream,
            .step = context->step,
            .start_ns = launch->start_ns - origin_ns,
        };
        if (filter_keeps(filter, &item))
            trace_move_launch(trace, kept++, at);
    }
    trace->launches.count = kept;
}

void trace_set_filter(struct trace_set *set, struct filter *filter, bool absolute,
                      struct error *err)
{
    if (!filter_is_active(filter))
        return;
    size_t kept = 0;
    for (size_t i = 0; i < set->count; i++) {
        if (set->items[i]) {
            filter_trace(set->items[i], filter, trace_set_origin_ns(set, i, absolute));
            kept += set->items[i]->launches.count;
        }
    }
    if (kept == 0) {
        char *name = trace_set_name(set);
        filter_fail_empty(filter, name, err);
        free(name);
    }
}
