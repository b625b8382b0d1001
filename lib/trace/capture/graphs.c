/* ROCm names the kernel on each captured call. The nth launch of a name is then its nth call, which
 * holds even where branches of the graph ran in another order. If the counts of a name differ, its
 * launches take the calls that lie between those of their neighbours.
 *
 * CUDA names nothing, so there only the order can tell, and only for a replay on one stream. */
#include "trace/capture/graphs.h"

struct name_calls {
    uint32_t next; /* the first call that is still free, or NO_ID */
    uint32_t call_count, launch_count;
};

struct matcher {
    const struct graph *replay, *captured;
    uint32_t *name_of;        /* by launch of the replay: an index in names, or NO_ID */
    struct name_calls *names; /* one for each name of the capture, then one for each kind */
    uint32_t *following;      /* by call: the next of its name, or NO_ID */
};

static const struct launch *launch_at(const struct graph *graph, size_t at)
{
    return &graph->trace->launches.items[graph->launches.items[at]];
}

static size_t count_kernels(const struct graph *graph)
{
    size_t count = 0;
    for (size_t at = 0; at < graph->launches.count; at++)
        count += launch_is_kernel(graph->trace, launch_at(graph, at));
    return count;
}

static bool has_names(const struct graph *captured)
{
    uint32_t unnamed = intern_find(&captured->trace->names, STR(LAUNCH_UNNAMED));
    for (size_t at = 0; at < captured->launches.count; at++)
        if (launch_at(captured, at)->name != unnamed)
            return true;
    return false;
}

static bool is_on_one_stream(const struct graph *replay)
{
    for (size_t at = 1; at < replay->launches.count; at++)
        if (launch_at(replay, at)->queue != launch_at(replay, 0)->queue)
            return false;
    return true;
}

/* A launch without a name to go by is known by its kind. */
static uint32_t name_index(const struct graph *graph, size_t at, const struct intern *names,
                           bool by_name)
{
    const struct launch *launch = launch_at(graph, at);
    enum launch_kind kind = graph->trace->works.items[launch->work].kind;
    if (!by_name || kind != LAUNCH_KERNEL)
        return intern_count(names) + kind;
    return intern_find(names, intern_text(&graph->trace->names, launch->name));
}

static void index_names(struct matcher *matcher, bool by_name)
{
    const struct intern *names = &matcher->captured->trace->names;
    size_t name_count = intern_count(names) + LAUNCH_KINDS;
    matcher->names = NEW(struct name_calls, name_count);
    matcher->following = NEW(uint32_t, matcher->captured->launches.count);
    matcher->name_of = NEW(uint32_t, matcher->replay->launches.count);
    for (size_t i = 0; i < name_count; i++)
        matcher->names[i].next = NO_ID;
    for (size_t at = matcher->captured->launches.count; at-- > 0;) {
        struct name_calls *name =
            &matcher->names[name_index(matcher->captured, at, names, by_name)];
        matcher->following[at] = name->next;
        name->next = (uint32_t)at;
        name->call_count++;
    }
    for (size_t at = 0; at < matcher->replay->launches.count; at++) {
        matcher->name_of[at] = name_index(matcher->replay, at, names, by_name);
        if (matcher->name_of[at] != NO_ID)
            matcher->names[matcher->name_of[at]].launch_count++;
    }
}

static uint32_t take_call(struct matcher *matcher, struct name_calls *name)
{
    uint32_t call = name->next;
    name->next = matcher->following[call];
    return call;
}

static void pair_equal_counts(struct matcher *matcher, uint32_t *call_of)
{
    for (size_t at = 0; at < matcher->replay->launches.count; at++) {
        struct name_calls *name =
            matcher->name_of[at] == NO_ID ? NULL : &matcher->names[matcher->name_of[at]];
        bool is_equal = name && name->call_count == name->launch_count;
        call_of[at] = is_equal ? take_call(matcher, name) : NO_ID;
    }
}

static void pair_between_neighbours(struct matcher *matcher, uint32_t *call_of)
{
    size_t count = matcher->replay->launches.count, next_paired = 0;
    uint32_t earliest = 0;
    for (size_t at = 0; at < count; at++) {
        if (call_of[at] == NO_ID && matcher->name_of[at] != NO_ID) {
            struct name_calls *name = &matcher->names[matcher->name_of[at]];
            for (next_paired = MAX(next_paired, at);
                 next_paired < count && call_of[next_paired] == NO_ID;)
                next_paired++;
            while (name->next < earliest)
                take_call(matcher, name);
            if (name->next < (next_paired < count ? call_of[next_paired] : NO_ID))
                call_of[at] = take_call(matcher, name);
        }
        if (call_of[at] != NO_ID)
            earliest = call_of[at] + 1;
    }
}

double graph_match(const struct graph *replay, const struct graph *captured, uint32_t *call_of)
{
    bool by_name = has_names(captured);
    if (!by_name && !is_on_one_stream(replay))
        return 0;
    struct matcher matcher = {.replay = replay, .captured = captured};
    index_names(&matcher, by_name);
    pair_equal_counts(&matcher, call_of);
    if (by_name)
        pair_between_neighbours(&matcher, call_of);
    free(matcher.name_of);
    free(matcher.names);
    free(matcher.following);

    size_t paired = 0, kernels = count_kernels(replay), calls = count_kernels(captured);
    for (size_t at = 0; at < replay->launches.count; at++)
        paired += call_of[at] != NO_ID && launch_is_kernel(replay->trace, launch_at(replay, at));
    return paired ? (double)paired / (double)MAX(kernels, calls) : 0;
}

int64_t graph_batch_size(const struct graph *graph)
{
    /* A capture, SGLang's step, and vLLM's step of decoding alone. */
    static const char *const keys[] = {"capture_", "bs=", "context_0(0)_generation_"};
    const struct trace *trace = graph->trace;
    uint32_t range = trace->contexts.items[launch_at(graph, 0)->context].range;
    int64_t size = NA;
    for (size_t i = 0; i < COUNT_OF(keys) && size == NA; i++)
        size = number_after(intern_text(&trace->texts, range), keys[i]);
    return size;
}
