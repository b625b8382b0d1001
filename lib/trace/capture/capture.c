/* A capture is read as a trace whose launches are the captured calls, and whose steps are the
 * graphs. Each replay takes the graph that fits it best. Servers capture one for each batch size,
 * and pad a batch to the next of these, which decides among graphs that fit equally well. If
 * several remain, a launch gets only what all of them agree on. */
#include "trace/capture/capture.h"

#include "base/human.h"
#include "base/idmap.h"
#include "trace/args.h"
#include "trace/capture/graphs.h"
#include "trace/folder.h"

static const double LEAST_FIT = 0.8;

struct graphs {
    struct graph *items;
    size_t count, capacity;
};

struct captured_call {             /* what a replayed launch learns */
    struct launch_context context; /* in the texts of the replay's trace */
    uint32_t op_id;                /* the capture's, or NO_ID */
};

/* Replays with the same kernels and batch size get the same calls, which are found once. */
struct replay_cache {
    struct intern keys;
    ARRAY(struct captured_call *) calls; /* by key; NULL where no graph fits */
};

static void free_graphs(struct graphs *graphs)
{
    for (size_t i = 0; i < graphs->count; i++)
        free(graphs->items[i].launches.items);
    free(graphs->items);
}

/* Adds the trace's captured graphs, or else its replays. */
static void add_graphs(struct graphs *graphs, const struct trace *trace, bool captured)
{
    struct idmap numbers = {0};
    size_t first = graphs->count;
    ARRAY_RESERVE(graphs, first + 1);
    for (uint32_t at = 0; at < trace->launches.count; at++) {
        const struct launch *launch = &trace->launches.items[at];
        int64_t step = trace->contexts.items[launch->context].step;
        if (captured ? step == NA : trace->extras[at].replay == NO_ID)
            continue;
        uint64_t key =
            captured ? idmap_pair(launch->queue, (uint32_t)step) : trace->extras[at].replay;
        size_t index = first + idmap_number(&numbers, key);
        if (index == graphs->count)
            ARRAY_PUSH(graphs, (struct graph){.trace = trace});
        ARRAY_PUSH(&graphs->items[index].launches, at);
    }
    idmap_free(&numbers);
}

static uint32_t copy_text(struct trace *to, const struct trace *from, uint32_t id)
{
    return intern_add(&to->texts, intern_text(&from->texts, id));
}

static struct captured_call read_call(struct trace *trace, const struct graph *graph, uint32_t call)
{
    if (call == NO_ID)
        return (struct captured_call){.op_id = NO_ID};
    const struct trace *from = graph->trace;
    uint32_t at = graph->launches.items[call];
    const struct launch_context *context = &from->contexts.items[from->launches.items[at].context];
    return (struct captured_call){
        .context.op = copy_text(trace, from, context->op),
        .context.shapes = copy_text(trace, from, context->shapes),
        .context.dtypes = copy_text(trace, from, context->dtypes),
        .context.args = copy_text(trace, from, context->args),
        .context.module = copy_text(trace, from, context->module),
        .context.source = copy_text(trace, from, context->source),
        .op_id = from->extras[at].op_id,
    };
}

static void keep_agreed(struct launch_context *kept, const struct launch_context *other)
{
    if (kept->op != other->op || kept->shapes != other->shapes || kept->dtypes != other->dtypes ||
        kept->args != other->args)
        kept->shapes = kept->dtypes = kept->args = 0;
    kept->op = kept->op == other->op ? kept->op : 0;
    kept->module = kept->module == other->module ? kept->module : 0;
    kept->source = kept->source == other->source ? kept->source : 0;
}

/* How much the batch would be padded to fill the graph, or INT64_MAX. */
static int64_t padding(int64_t batch, const struct graph *captured)
{
    int64_t size = graph_batch_size(captured);
    return batch != NA && size >= batch ? size - batch : INT64_MAX;
}

/* Returns a call for each of the replay's launches, or NULL. The caller frees the result. */
static struct captured_call *find_calls(struct trace *trace, const struct graph *replay,
                                        const struct graphs *captured)
{
    size_t count = replay->launches.count;
    struct captured_call *calls = NULL;
    uint32_t *call_of = NEW(uint32_t, count);
    double best_fit = LEAST_FIT;
    int64_t batch = graph_batch_size(replay), least_padding = INT64_MAX;
    for (size_t i = 0; i < captured->count; i++) {
        const struct graph *graph = &captured->items[i];
        double fit = graph_match(replay, graph, call_of);
        int64_t padded = padding(batch, graph);
        if (fit < best_fit || (fit == best_fit && padded > least_padding))
            continue;
        bool is_tie = calls && fit == best_fit && padded == least_padding;
        calls = calls ? calls : NEW(struct captured_call, count);
        for (size_t at = 0; at < count; at++) {
            struct captured_call call = read_call(trace, graph, call_of[at]);
            if (is_tie)
                keep_agreed(&calls[at].context, &call.context);
            else
                calls[at] = call;
        }
        best_fit = fit;
        least_padding = padded;
    }
    free(call_of);
    return calls;
}

static const struct captured_call *cached_calls(struct replay_cache *cache, struct trace *trace,
                                                const struct graph *replay,
                                                const struct graphs *captured)
{
    size_t count = replay->launches.count;
    uint64_t *key = NEW(uint64_t, count + 1);
    for (size_t at = 0; at < count; at++) {
        const struct launch *launch = &trace->launches.items[replay->launches.items[at]];
        key[at] = idmap_pair(launch->name, launch->queue);
    }
    key[count] = (uint64_t)graph_batch_size(replay);
    uint32_t id = intern_add(&cache->keys, (struct str){(char *)key, (count + 1) * sizeof *key});
    free(key);
    if (id == cache->calls.count)
        ARRAY_PUSH(&cache->calls, find_calls(trace, replay, captured));
    return cache->calls.items[id];
}

static void apply_calls(struct trace *trace, const struct graph *replay,
                        const struct captured_call *calls)
{
    struct idmap op_ids = {0};
    for (size_t i = 0; i < replay->launches.count; i++) {
        uint32_t at = replay->launches.items[i];
        struct launch *launch = &trace->launches.items[at];
        struct launch_context own = trace->contexts.items[launch->context];
        struct launch_context context = calls[i].context;
        if (!context.op && !context.module && !context.source)
            continue;
        context.step = own.step;
        context.range = own.range;
        if (!context.module && !context.source) { /* the capture was recorded without frames */
            context.module = own.module;
            context.source = own.source;
        }
        context.args = args_join(&trace->texts, context.args, own.args);
        launch->context = (uint32_t)trace->contexts.count;
        ARRAY_PUSH(&trace->contexts, context);
        if (context.op)
            trace->extras[at].op_id = trace->op_count + idmap_number(&op_ids, calls[i].op_id);
    }
    trace->op_count += (uint32_t)op_ids.count;
    idmap_free(&op_ids);
}

static void apply_graphs(struct trace *trace, const struct graphs *captured, const char *path,
                         struct error *err)
{
    struct graphs replays = {0};
    struct replay_cache cache = {0};
    size_t unmatched = 0;
    add_graphs(&replays, trace, false);
    for (size_t i = 0; i < replays.count; i++) {
        const struct captured_call *calls =
            cached_calls(&cache, trace, &replays.items[i], captured);
        if (calls)
            apply_calls(trace, &replays.items[i], calls);
        unmatched += !calls;
    }
    if (replays.count == 0)
        error_note(err, "%s: no graph's launch was recorded, so --capture changes nothing",
                   trace->name);
    else if (unmatched)
        error_note(err,
                   "%s: no graph in %s fits %zu of its %s, whose kernels get no operator; record "
                   "the capture with the same program and settings",
                   trace->name, path, unmatched,
                   human_count((double)replays.count, "replay", "replays").text);
    for (size_t i = 0; i < cache.calls.count; i++)
        free(cache.calls.items[i]);
    free(cache.calls.items);
    intern_free(&cache.keys);
    free_graphs(&replays);
}

/* That a file holds no calls is no news, and its damage does not limit the times: so only an
 * error is passed on. */
bool capture_read(struct trace_set *captures, const char *path, const struct trace_options *options,
                  struct error *err)
{
    struct trace_options reading = *options;
    reading.captured = reading.copies = true;
    reading.waits = false;
    struct error *outcome = NEW(struct error, 1);
    struct trace_files files = {.strict = options->strict};
    if (trace_files_add(&files, path, outcome))
        trace_set_read(captures, &files, &reading, outcome);
    if (outcome->status == STATUS_ERROR)
        error_set(err, "%s", outcome->text);
    trace_files_free(&files);
    free(outcome);
    return err->status == STATUS_OK;
}

bool capture_apply(struct trace_set *set, const struct trace_set *captures, const char *path,
                   struct error *err)
{
    struct graphs captured = {0};
    for (size_t i = 0; i < captures->count; i++)
        if (captures->items[i])
            add_graphs(&captured, captures->items[i], true);
    if (captured.count == 0)
        error_set(err,
                  "%s: no graph's capture is recorded: no launch lies between StreamBeginCapture "
                  "and StreamEndCapture; start the profiler before the graphs are captured",
                  path);
    for (size_t i = 0; i < set->count && err->status == STATUS_OK; i++)
        if (set->items[i])
            apply_graphs(set->items[i], &captured, path, err);
    free_graphs(&captured);
    return err->status == STATUS_OK;
}
