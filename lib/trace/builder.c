/* Takes what a reader finds. finish.c makes the trace of it. */
#include "trace/draft.h"

enum { MAX_LAUNCHES = 1 << 29 }; /* a call keeps an id and two flags in 32 bits */

/* With these, no sum or difference of two times overflows. A duration past a month is a clock's
 * reading whose other end was not recorded. */
#define MAX_TIME_NS (INT64_MAX / 2 - MAX_DURATION_NS)
#define MAX_DURATION_NS (INT64_C(31) * 24 * 3600 * 1000000000)

const struct launch_record launch_record_blank = {
    .start_ns = NA,
    .duration_ns = NA,
    .device = NA,
    .stream = NA,
    .correlation = NA,
    .rank = NA,
    .step = NA,
};

struct builder *builder_new(const char *name, const char *format,
                            const struct trace_options *options, struct error *err)
{
    struct builder *builder = NEW(struct builder, 1);
    builder->options = *options;
    builder->err = err;
    builder->trace = NEW(struct trace, 1);
    builder->trace->name = str_copy(str_of(name));
    builder->trace->format = format;
    intern_add(&builder->trace->texts, STR(""));
    builder->host = host_new(&builder->trace->texts, err);
    return builder;
}

const struct trace_options *builder_options(const struct builder *builder)
{
    return &builder->options;
}

bool builder_failed(const struct builder *builder)
{
    return builder->err->status != STATUS_OK;
}

static bool fits(struct builder *builder, struct str text)
{
    return text.len <= BUILDER_MAX_NAME_BYTES ||
           error_set(builder->err,
                     "%s: the name \"%.*s...\" is longer than %d MiB, which no profiler writes; "
                     "check that this is a trace, and that it was copied whole",
                     builder->trace->name, STR_BRIEF(text), BUILDER_MAX_NAME_BYTES >> 20);
}

static uint32_t add_text(struct builder *builder, struct str text)
{
    return text.len > 0 && fits(builder, text) ? intern_add(&builder->trace->texts, text) : 0;
}

/* Why the times are of no use, or NULL. Tracers write two zeros for what they did not measure. */
static const char *time_fault(const struct launch_record *record)
{
    bool kernel = record->kind == LAUNCH_KERNEL;
    int64_t start_ns = record->start_ns, duration_ns = record->duration_ns;
    if (start_ns == NA || duration_ns == NA || (start_ns == 0 && duration_ns == 0))
        return kernel ? "kernel without a time" : "transfer without a time";
    if (duration_ns < 0)
        return kernel ? "kernel with a negative duration" : "transfer with a negative duration";
    if (duration_ns > MAX_DURATION_NS || start_ns > MAX_TIME_NS || start_ns < -MAX_TIME_NS)
        return kernel ? "kernel with an impossible time" : "transfer with an impossible time";
    return NULL;
}

static void copy_sizes(int64_t to[3], const int64_t from[3])
{
    for (int i = 0; i < 3; i++)
        to[i] = from[0] > 0 ? MAX(from[i], 1) : 0;
}

static uint32_t add_work(struct builder *builder, enum launch_kind kind, enum grid_unit unit,
                         const int64_t grid[3], const int64_t block[3])
{
    struct draft_work work = {.kind = kind, .grid_unit = unit};
    copy_sizes(work.grid, grid);
    copy_sizes(work.block, block);
    return draft_add(&builder->works, &work, sizeof work);
}

void builder_launch(struct builder *builder, const struct launch_record *record)
{
    struct trace *trace = builder->trace;
    bool kernel = record->kind == LAUNCH_KERNEL;
    if (!kernel && !builder->options.copies) {
        trace->copy_count++;
        return;
    }
    const char *fault = time_fault(record);
    if (fault)
        builder_skipped(builder, NULL, fault, 1);
    if (trace->launches.count == MAX_LAUNCHES)
        error_set(builder->err, "%s: more than %d launches; record a shorter trace", trace->name,
                  MAX_LAUNCHES);
    if (fault || builder_failed(builder) || !fits(builder, record->name))
        return;

    struct draft_queue queue = {record->scope, record->rank, record->device, record->stream,
                                add_text(builder, record->gpu)};
    struct launch_context context = {.step = record->step};
    context.range = add_text(builder, record->range);
    if (builder->options.ops) {
        context.op = add_text(builder, record->op);
        context.shapes = add_text(builder, record->shapes);
    }
    struct str name = record->name.len > 0 ? record->name : STR("(unnamed)");
    struct launch launch = {
        .start_ns = record->start_ns,
        .duration_ns = record->duration_ns,
        .dispatch = host_link(record->scope, record->correlation),
        .name = intern_add(&builder->recorded_names, name),
        .queue = draft_add(&builder->queues, &queue, sizeof queue),
        .work = add_work(builder, record->kind, record->grid_unit, record->grid, record->block),
        .context = draft_add(&builder->contexts, &context, CONTEXT_BYTES),
    };
    ARRAY_PUSH(&trace->launches, launch);
    ++*(kernel ? &trace->kernel_count : &trace->copy_count);
}

/* Without its start, a host event places no launch. */
static bool is_timed(struct builder *builder, const struct host_span *span)
{
    if (span->start_ns == NA)
        builder_skipped(builder, NULL, "event of the host without a time", 1);
    return span->start_ns != NA;
}

void builder_call(struct builder *builder, const struct host_span *span, int64_t correlation,
                  struct str name)
{
    if (correlation != NA && is_timed(builder, span))
        host_add_call(builder->host, span, correlation, name, NO_ID);
}

void builder_sized_call(struct builder *builder, const struct host_span *span, int64_t correlation,
                        struct str name, const int64_t grid[3], const int64_t block[3])
{
    if (correlation != NA && is_timed(builder, span))
        host_add_call(builder->host, span, correlation, name,
                      add_work(builder, LAUNCH_KERNEL, GRID_BY_CALL, grid, block));
}

/* What never ended lasts to the end of the trace. */
static struct host_span with_end(const struct host_span *span)
{
    struct host_span ended = *span;
    if (ended.end_ns == NA)
        ended.end_ns = INT64_MAX;
    return ended;
}

void builder_range(struct builder *builder, const struct host_span *span, struct str text)
{
    struct host_span ended = with_end(span);
    if (text.len > 0 && is_timed(builder, span) && fits(builder, text))
        host_add_range(builder->host, &ended, text);
}

void builder_op(struct builder *builder, const struct host_span *span, struct str name,
                struct str shapes)
{
    struct host_span ended = with_end(span);
    if (builder->options.ops && is_timed(builder, span) && fits(builder, name))
        host_add_op(builder->host, &ended, name, str_slice(shapes, 0, BUILDER_MAX_NAME_BYTES));
}

void builder_step(struct builder *builder, const struct host_span *span, int64_t step)
{
    struct host_span ended = with_end(span);
    if (step != NA && is_timed(builder, span))
        host_add_step(builder->host, &ended, step);
}

void builder_gpu(struct builder *builder, uint64_t scope, int64_t device, struct str model)
{
    if (model.len > 0)
        idmap_put(&builder->gpus, draft_device_key(scope, device), add_text(builder, model));
}

void builder_rank(struct builder *builder, uint64_t scope, int64_t rank)
{
    if (rank >= 0 && rank < NO_ID)
        idmap_put(&builder->ranks, scope, (uint32_t)rank);
}

void builder_epoch(struct builder *builder, int64_t epoch_ns)
{
    if (epoch_ns >= 0 && epoch_ns <= MAX_TIME_NS)
        builder->trace->epoch_ns = epoch_ns;
}

void builder_format(struct builder *builder, const char *name)
{
    builder->trace->format = name;
}

void builder_skipped(struct builder *builder, const char *place, const char *what, size_t count)
{
    losses_skip(&builder->losses, place, what, count);
}

void builder_cut(struct builder *builder, const char *place, const char *cause)
{
    losses_cut(&builder->losses, place, cause);
}

void builder_if_empty(struct builder *builder, const char *advice)
{
    strbuf_set_len(&builder->if_empty, 0);
    strbuf_add_cstr(&builder->if_empty, advice);
}
