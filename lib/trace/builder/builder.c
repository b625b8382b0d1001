/* Takes the launches that a reader finds, and what it says of the whole file. builder_host.c takes
 * the host's events, and finish.c makes the trace of both. */
#include "trace/args.h"
#include "trace/builder/draft.h"
#include "trace/host/links.h"

enum {
    MAX_LAUNCHES = 1 << (32 - CALL_FLAG_BITS)
}; /* a call keeps an id and its flags in 32 bits */

const struct launch_record launch_record_blank = {
    .start_ns = NA,
    .duration_ns = NA,
    .device = NA,
    .stream = NA,
    .correlation = NA,
    .bytes = NA,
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
    builder->host = host_new(err);
    return builder;
}

const struct trace_options *builder_options(const struct builder *builder)
{
    return &builder->options;
}

const char *builder_name(const struct builder *builder)
{
    return builder->trace->name;
}

struct error *builder_error(const struct builder *builder)
{
    return builder->err;
}

bool builder_failed(const struct builder *builder)
{
    return builder->err->status != STATUS_OK;
}

bool draft_name_fits(struct builder *builder, struct str text)
{
    return text.len <= BUILDER_MAX_NAME_BYTES ||
           error_set(builder->err,
                     "%s: the name \"%.*s...\" is longer than %d MiB, which no profiler writes; "
                     "check that this is a trace, and that it was copied whole",
                     builder->trace->name, STR_BRIEF(text), BUILDER_MAX_NAME_BYTES >> 20);
}

static uint32_t add_text(struct builder *builder, struct str text)
{
    return text.len > 0 && draft_name_fits(builder, text) ? intern_add(&builder->trace->texts, text)
                                                          : 0;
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

uint32_t draft_add_work(struct builder *builder, enum launch_kind kind, enum grid_unit unit,
                        const int64_t grid[3], const int64_t block[3])
{
    struct draft_work work = {.kind = kind, .grid_unit = unit};
    copy_sizes(work.grid, grid);
    copy_sizes(work.block, block);
    return INTERN_VALUE(&builder->works, work);
}

static uint32_t add_args(struct builder *builder, const struct launch_record *record)
{
    if (record->kind == LAUNCH_KERNEL)
        return record->args.len <= BUILDER_MAX_NAME_BYTES ? add_text(builder, record->args) : 0;
    strbuf_set_len(&builder->scratch, 0);
    args_add_transfer(&builder->scratch, record->name, record->bytes);
    return add_text(builder, args_close(&builder->scratch));
}

void draft_add_launch(struct builder *builder, const struct launch_record *record)
{
    struct trace *trace = builder->trace;
    bool kernel = record->kind == LAUNCH_KERNEL;
    const char *fault = time_fault(record);
    if (fault && (kernel || builder->options.copies))
        builder_skipped(builder, NULL, fault, 1);
    if (trace->launches.count == MAX_LAUNCHES)
        error_set(builder->err, "%s: more than %d launches; record a shorter trace", trace->name,
                  MAX_LAUNCHES);
    if (fault || builder_failed(builder) || !draft_name_fits(builder, record->name))
        return;

    struct draft_queue queue = {
        record->scope, record->rank, record->device, record->stream, add_text(builder, record->gpu),
        record->track};
    struct launch_context context = {.step = record->step};
    context.range = add_text(builder, record->range);
    if (builder->options.ops) {
        context.op = add_text(builder, record->op);
        context.shapes = add_text(builder, record->shapes);
    }
    if (builder->options.args)
        context.args = add_args(builder, record);
    struct str name = record->name.len > 0 ? record->name : STR(LAUNCH_UNNAMED);
    struct launch launch = {
        .start_ns = record->start_ns,
        .duration_ns = record->duration_ns,
        .dispatch = link_of(record->scope, record->correlation),
        .name = intern_add(&builder->recorded_names, name),
        .queue = INTERN_VALUE(&builder->queues, queue),
        .work =
            draft_add_work(builder, record->kind, record->grid_unit, record->grid, record->block),
        .context = INTERN_VALUE(&builder->contexts, context),
    };
    ARRAY_PUSH(&trace->launches, launch);
    ++*(kernel ? &trace->kernel_count : &trace->copy_count);
}

/* A copy keeps its device busy, so the waits need it even if the table does not show it. */
void builder_launch(struct builder *builder, const struct launch_record *record)
{
    const struct trace_options *options = &builder->options;
    if (options->captured)
        idmap_put(&builder->ran, (uint64_t)link_of(record->scope, record->correlation), 0);
    else if (record->kind == LAUNCH_KERNEL || options->copies || options->waits)
        draft_add_launch(builder, record);
    else
        builder->trace->copy_count++;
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

void builder_scopes_are_documents(struct builder *builder)
{
    builder->scopes_are_documents = true;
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
