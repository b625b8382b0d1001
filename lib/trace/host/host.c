#include "trace/host/host.h"

#include "trace/host/gaps.h"
#include "trace/host/ranges.h"

struct host *host_new(struct error *err)
{
    struct host *host = NEW(struct host, 1);
    events_start(&host->events, err);
    return host;
}

void host_free(struct host *host)
{
    events_free(&host->events);
    free(host->steps.list.items);
    free(host->calls.items);
    free(host->ranges);
    free(host->sites);
    free(host->ops);
    free(host->op_contexts);
    free(host);
}

static uint32_t take_text(struct str *rest, struct intern *texts)
{
    struct str text = {0};
    str_split(rest, '\0', &text);
    return intern_add(texts, text);
}

static void find_ops(struct host *host, struct intern *texts)
{
    struct intern distinct = {0};
    struct instants starts = issue_instants(&host->calls);
    instants_sort(&starts);
    intern_add(&distinct, STR(""));
    host->ops = innermost_texts(&host->events, SPAN_OP, &starts, &distinct);
    host->op_contexts = NEW(struct launch_context, intern_count(&distinct));
    for (uint32_t id = 0; id < intern_count(&distinct); id++) {
        struct str rest = intern_text(&distinct, id);
        struct launch_context *context = &host->op_contexts[id];
        context->op = take_text(&rest, texts);
        context->shapes = take_text(&rest, texts);
        context->dtypes = take_text(&rest, texts);
        context->args = take_text(&rest, texts);
    }
    free(starts.items);
    intern_free(&distinct);
}

void host_resolve(struct host *host, struct trace *trace, const struct trace_options *options)
{
    struct nests nests = {.texts = &trace->texts};
    host->calls = issue_find_calls(&host->events, trace);
    steps_settle(&host->steps, &host->events);
    host->ranges = ranges_find(&host->events, &host->calls, &nests);
    if (options->waits)
        gaps_explain(&host->events, &host->calls, trace);
    if (options->where)
        host->sites = where_find(&host->events, &host->calls, &nests);
    if (options->ops)
        find_ops(host, &trace->texts);
    idmap_free(&nests.joined);
}

struct host_facts host_facts(struct host *host, int64_t number)
{
    const struct host_call *call = &host->calls.items[number];
    struct host_facts facts = {
        .work = (call->traits >> CALL_FLAG_BITS) - 1,
        .counts_items = call->traits & CALL_COUNTS_ITEMS,
        .replays_graph = call->traits & CALL_REPLAYS_GRAPH,
    };
    bool is_recorded = !(call->traits & CALL_INFERRED);
    if (is_recorded && host->ops && !facts.replays_graph) {
        facts.context = host->op_contexts[host->ops[number].value];
        facts.op_call = host->ops[number].serial;
    }
    if (is_recorded && host->sites) {
        facts.context.module = host->sites[number].module;
        facts.context.source = host->sites[number].source;
    }
    facts.context.range = is_recorded ? host->ranges[number] : 0;
    facts.context.step =
        steps_find(&host->steps, events_owner(&host->events, call->thread), call->start_ns);
    return facts;
}
