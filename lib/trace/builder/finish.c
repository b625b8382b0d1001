/* Makes a trace of what a builder was given: sorts the launches, joins each to what the host was
 * doing, and fills the tables. All but the sort is decided once for each distinct value. */
#include "base/utf8.h"
#include "kernel/demangle.h"
#include "trace/args.h"
#include "trace/builder/draft.h"
#include "trace/order.h"

static bool starts_before(const void *things, uint32_t a, uint32_t b)
{
    const struct launch *launches = things;
    return launches[a].start_ns < launches[b].start_ns;
}

static void sort_launches(struct launch *launches, size_t count)
{
    uint32_t *order = order_of(count, starts_before, launches);
    struct launch spare;
    order_apply(order, count, launches, &spare, sizeof spare);
    free(order);
}

/* Returns the trace's name for each recorded one. The caller frees the result. */
static uint32_t *finish_names(struct builder *builder)
{
    uint32_t count = intern_count(&builder->recorded_names);
    uint32_t *names = NEW(uint32_t, count);
    struct strbuf plain = {0}, valid = {0};
    for (uint32_t id = 0; id < count; id++) {
        struct str name = intern_text(&builder->recorded_names, id);
        strbuf_set_len(&plain, 0);
        strbuf_set_len(&valid, 0);
        if (!builder->options.raw_names)
            kernel_demangle(&plain, name);
        utf8_add_mended(&valid, plain.len > 0 ? strbuf_str(&plain) : name);
        names[id] = intern_add(&builder->trace->names, strbuf_str(&valid));
    }
    strbuf_free(&plain);
    strbuf_free(&valid);
    return names;
}

static bool scope_before(const void *things, uint32_t a, uint32_t b)
{
    const uint64_t *scopes = things;
    return scopes[a] < scopes[b];
}

/* Only kernels count, so that the ranks do not depend on whether copies are kept. */
static void rank_processes_if_streams_collide(struct builder *builder)
{
    const struct trace *trace = builder->trace;
    bool *is_seen = NEW(bool, intern_count(&builder->queues));
    struct idmap processes = {0}, owners = {0};
    ARRAY(uint64_t) scopes = {0};
    bool collide = false;
    for (size_t i = 0; i < trace->launches.count; i++) {
        const struct launch *launch = &trace->launches.items[i];
        if (is_seen[launch->queue] || !launch_is_kernel(trace, launch))
            continue;
        is_seen[launch->queue] = true;
        struct draft_queue queue;
        INTERN_RECALL(&builder->queues, launch->queue, &queue);
        if (queue.scope == (uint64_t)NA)
            continue;
        uint32_t process = idmap_number(&processes, queue.scope);
        if (process == scopes.count)
            ARRAY_PUSH(&scopes, queue.scope);
        uint64_t stream = random_mix((uint64_t)queue.device) ^ (uint64_t)queue.stream;
        collide |= idmap_get(&owners, stream) != NO_ID && idmap_get(&owners, stream) != process;
        idmap_put(&owners, stream, process);
    }
    uint32_t *order = order_of(scopes.count, scope_before, scopes.items);
    for (uint32_t rank = 0; collide && rank < scopes.count; rank++)
        builder_rank(builder, scopes.items[order[rank]], rank);
    free(order);
    free(scopes.items);
    idmap_free(&processes);
    idmap_free(&owners);
    free(is_seen);
}

static void finish_queues(struct builder *builder)
{
    for (uint32_t id = 0; id < intern_count(&builder->queues); id++) {
        struct draft_queue draft;
        INTERN_RECALL(&builder->queues, id, &draft);
        struct launch_queue queue = {draft.rank, draft.device, draft.stream, (uint32_t)draft.gpu,
                                     random_mix(draft.scope) + draft.track};
        uint32_t rank = idmap_get(&builder->ranks, draft.scope);
        uint32_t gpu = idmap_get(&builder->gpus, draft_device_key(draft.scope, draft.device));
        if (gpu == NO_ID)
            gpu = idmap_get(&builder->gpus, draft_device_key(draft.scope, NA));
        if (queue.rank == NA && rank != NO_ID)
            queue.rank = rank;
        if (queue.gpu == 0 && gpu != NO_ID)
            queue.gpu = gpu;
        ARRAY_PUSH(&builder->trace->queues, queue);
    }
}

/* The launch's work, completed by its call. */
static uint32_t work_after(struct builder *builder, uint32_t id, const struct host_facts *facts)
{
    if (facts->work == NO_ID && !facts->counts_items)
        return id;
    struct draft_work work;
    INTERN_RECALL(&builder->works, id, &work);
    if (work.kind == LAUNCH_KERNEL && work.grid[0] == 0 && facts->work != NO_ID)
        INTERN_RECALL(&builder->works, facts->work, &work);
    if (work.grid_unit == GRID_BY_CALL && facts->counts_items)
        work.grid_unit = GRID_ITEMS;
    return INTERN_VALUE(&builder->works, work);
}

/* Adds those that are new since the last time. */
static void finish_works(struct builder *builder)
{
    for (uint32_t id = (uint32_t)builder->trace->works.count; id < intern_count(&builder->works);
         id++) {
        struct draft_work draft;
        INTERN_RECALL(&builder->works, id, &draft);
        struct launch_work work = {.kind = draft.kind};
        for (int i = 0; i < 3; i++) {
            work.block[i] = draft.block[i];
            work.grid[i] = draft.grid[i];
            if (draft.grid_unit == GRID_ITEMS && work.grid[i] > 0 && work.block[i] > 0)
                work.grid[i] = (work.grid[i] - 1) / work.block[i] + 1;
        }
        ARRAY_PUSH(&builder->trace->works, work);
    }
}

/* What the launch itself says comes first. */
static uint32_t context_after(struct builder *builder, uint32_t id, struct launch_context found)
{
    struct launch_context own;
    INTERN_RECALL(&builder->contexts, id, &own);
    if (own.step != NA)
        found.step = own.step;
    if (own.range)
        found.range = own.range;
    if (own.op) {
        found.op = own.op;
        found.shapes = own.shapes;
    }
    if (own.args)
        found.args = args_join(&builder->trace->texts, found.args, own.args);
    return INTERN_VALUE(&builder->contexts, found);
}

static void finish_contexts(struct builder *builder)
{
    for (uint32_t id = 0; id < intern_count(&builder->contexts); id++) {
        struct launch_context context = {0};
        INTERN_RECALL(&builder->contexts, id, &context);
        ARRAY_PUSH(&builder->trace->contexts, context);
    }
}

static void start_extras(struct trace *trace)
{
    trace->extras = NEW(struct launch_extra, trace->launches.count);
    for (size_t i = 0; i < trace->launches.count; i++)
        trace->extras[i] = (struct launch_extra){.issued_ns = NA, .op_id = NO_ID, .replay = NO_ID};
}

/* Numbers the operators' calls in the order of their first launches. */
static void finish_extra(struct launch_extra *extra, const struct host_facts *facts, int64_t call,
                         struct idmap *op_ids)
{
    if (facts->op_call)
        extra->op_id = idmap_number(op_ids, facts->op_call);
    if (facts->replays_graph)
        extra->replay = (uint32_t)call;
}

struct last_lookup { /* the kernels of a graph share one call, which is looked up once */
    int64_t call;
    uint32_t own_context, context;
    struct host_facts facts;
};

/* Where not even its correlation places a launch, it takes `stream_step`: that of the kernel before
 * it on its stream. */
static void look_up(struct builder *builder, const struct launch *launch, int64_t stream_step,
                    struct last_lookup *last)
{
    if (launch->dispatch == NA)
        last->facts = (struct host_facts){.context.step = stream_step, .work = NO_ID};
    else if (launch->dispatch != last->call)
        last->facts = host_facts(builder->host, launch->dispatch);
    else if (launch->context == last->own_context)
        return;
    last->call = launch->dispatch;
    last->own_context = launch->context;
    last->context = context_after(builder, launch->context, last->facts.context);
}

/* Copies that only the waits needed are dropped. */
static void finish_launches(struct builder *builder, const uint32_t *names)
{
    struct trace *trace = builder->trace;
    struct idmap op_ids = {0};
    struct last_lookup last = {.call = NA};
    int64_t *last_steps = NEW(int64_t, trace->queues.count);
    for (size_t i = 0; i < trace->queues.count; i++)
        last_steps[i] = NA;
    int64_t dispatch = 0;
    size_t kept = 0;
    for (size_t i = 0; i < trace->launches.count; i++) {
        struct launch *launch = &trace->launches.items[i];
        bool is_kernel = launch_is_kernel(trace, launch);
        if (!is_kernel && !builder->options.copies)
            continue;
        look_up(builder, launch, last_steps[launch->queue], &last);
        if (trace->extras)
            finish_extra(&trace->extras[i], &last.facts, launch->dispatch, &op_ids);
        if (is_kernel)
            last_steps[launch->queue] = last.facts.context.step;
        if (kept == 0 || (is_kernel && dispatch == 0))
            trace->first_ns = launch->start_ns;
        launch->dispatch = is_kernel ? dispatch++ : NA;
        launch->name = names[launch->name];
        launch->work = work_after(builder, launch->work, &last.facts);
        launch->context = last.context;
        trace_move_launch(trace, kept++, i);
    }
    trace->launches.count = kept;
    trace->op_count = (uint32_t)op_ids.count;
    idmap_free(&op_ids);
    free(last_steps);
}

/* A call that ran on the GPU was not captured, even if another thread was capturing. */
static void drop_calls_that_ran(struct builder *builder)
{
    struct trace *trace = builder->trace;
    size_t kept = 0;
    for (size_t i = 0; i < trace->launches.count; i++)
        if (idmap_get(&builder->ran, (uint64_t)trace->launches.items[i].dispatch) == NO_ID)
            trace_move_launch(trace, kept++, i);
    trace->launches.count = kept;
}

static void fail_empty(const struct builder *builder)
{
    const struct trace *trace = builder->trace;
    if (trace->copy_count > 0)
        error_negative(builder->err, "%s: no kernel ran, only %zu %s; trace2seq --copies shows %s",
                       trace->name, trace->copy_count,
                       trace->copy_count == 1 ? "copy or memset" : "copies or memsets",
                       trace->copy_count == 1 ? "it" : "them");
    else if (builder->if_empty.len > 0)
        error_negative(builder->err, "%s: no kernels: %s", trace->name, builder->if_empty.ptr);
    else if (builder->saw_launch_call)
        losses_report_all(builder->err, STATUS_NEGATIVE, builder->options.may_be_lost, trace->name,
                          "no kernels, though the host launched some: the GPU's tracer recorded "
                          "nothing; look for its errors in the job's log, and check that no other "
                          "profiler was attached and that its version fits the driver");
    else
        error_negative(builder->err,
                       "%s: no kernels: the trace holds no GPU activity; record it again with "
                       "kernel tracing on, over a stretch in which the GPU works",
                       trace->name);
}

/* Returns false if there is no trace to be had. */
static bool complete(struct builder *builder)
{
    struct trace *trace = builder->trace;
    const struct trace_options *options = &builder->options;
    bool copies_suffice = options->copies && !options->need_kernels;
    size_t kept =
        trace->kernel_count == 0 && copies_suffice ? trace->launches.count : trace->kernel_count;
    if (!losses_report(&builder->losses, trace->name, kept, options, builder->err))
        return false;
    if (kept == 0) {
        fail_empty(builder);
        return false;
    }
    trace->is_cut = builder->losses.cut.len > 0;
    if (options->captured)
        drop_calls_that_ran(builder);
    sort_launches(trace->launches.items, trace->launches.count);
    if (options->args || options->waits || options->replays)
        start_extras(trace);
    finish_works(builder);
    if (!builder->scopes_are_documents)
        rank_processes_if_streams_collide(builder);
    finish_queues(builder);
    host_resolve(builder->host, trace, options);
    uint32_t *names = finish_names(builder);
    finish_launches(builder, names);
    free(names);
    finish_works(builder);
    finish_contexts(builder);
    return !builder_failed(builder);
}

struct trace *builder_finish(struct builder *builder)
{
    struct trace *trace = builder->trace;
    if (builder_failed(builder) || !complete(builder)) {
        trace_free(trace);
        trace = NULL;
    }
    intern_free(&builder->recorded_names);
    intern_free(&builder->queues);
    intern_free(&builder->works);
    intern_free(&builder->contexts);
    host_free(builder->host);
    idmap_free(&builder->gpus);
    idmap_free(&builder->ranks);
    idmap_free(&builder->ran);
    strbuf_free(&builder->scratch);
    losses_free(&builder->losses);
    strbuf_free(&builder->if_empty);
    free(builder);
    return trace;
}
