/* The host's events can outnumber launches a hundred to one, and come before them or after. So
 * they wait in spools, until resolve.c picks out those that matter. */
#include "base/random.h"
#include "trace/host/state.h"

struct host *host_new(struct intern *texts, struct error *err)
{
    struct host *host = NEW(struct host, 1);
    host->texts = texts;
    host->err = err;
    host->calls = spool_new();
    host->ranges = spool_new();
    host->ops = spool_new();
    return host;
}

void host_free(struct host *host)
{
    spool_free(host->calls);
    spool_free(host->ranges);
    spool_free(host->ops);
    free(host->steps.list.items);
    idmap_free(&host->threads);
    free(host->thread_scopes.items);
    free(host->issues.items);
    free(host->range_of);
    free(host->op_of);
    idmap_free(&host->nests);
    free(host);
}

int64_t host_link(uint64_t scope, int64_t correlation)
{
    return correlation == NA ? NA : (int64_t)(random_mix(scope) + (uint64_t)correlation);
}

static uint32_t thread_of(struct host *host, const struct host_span *span)
{
    uint32_t thread = idmap_number(&host->threads, random_mix(span->scope) + span->thread);
    if (thread == host->thread_scopes.count)
        ARRAY_PUSH(&host->thread_scopes, span->scope);
    return thread;
}

static void put(struct host *host, struct spool *spool, const void *bytes, size_t len)
{
    if (host->err->status == STATUS_OK)
        spool_write(spool, (struct str){bytes, len}, host->err);
}

void host_flush_calls(struct host *host)
{
    put(host, host->calls, host->batch, host->batch_count * sizeof *host->batch);
    host->batch_count = 0;
}

static uint32_t flags_of(struct str name)
{
    if (str_starts(name, "hipExtModuleLaunch") || str_starts(name, "hipHccModuleLaunch"))
        return CALL_COUNTS_ITEMS;
    bool graph = str_starts(name, "cudaGraphLaunch") || str_starts(name, "cuGraphLaunch") ||
                 str_starts(name, "hipGraphLaunch");
    return graph ? CALL_REPLAYS_GRAPH : 0;
}

void host_add_call(struct host *host, const struct host_span *span, int64_t correlation,
                   struct str name, uint32_t work)
{
    host->saw_launch = host->saw_launch || str_has(name, "Launch");
    uint32_t traits = (work + 1) << CALL_FLAG_BITS | flags_of(name);
    host->batch[host->batch_count++] = (struct call){
        host_link(span->scope, correlation), {span->start_ns, thread_of(host, span), traits}};
    if (host->batch_count == BATCH_CALLS)
        host_flush_calls(host);
}

bool host_saw_launch(const struct host *host)
{
    return host->saw_launch;
}

static void put_span(struct host *host, struct spool *spool, const struct host_span *span,
                     struct str text, struct str shapes)
{
    struct spooled_span header = {.start_ns = span->start_ns,
                                  .end_ns = span->end_ns,
                                  .thread = thread_of(host, span),
                                  .text_len = (uint32_t)text.len,
                                  .shapes_len = (uint32_t)shapes.len};
    put(host, spool, &header, sizeof header);
    put(host, spool, text.ptr, text.len);
    put(host, spool, shapes.ptr, shapes.len);
}

void host_add_range(struct host *host, const struct host_span *span, struct str text)
{
    put_span(host, host->ranges, span, text, (struct str){0});
    steps_add_if_marked(&host->steps, span, text);
}

void host_add_op(struct host *host, const struct host_span *span, struct str name,
                 struct str shapes)
{
    put_span(host, host->ops, span, name, shapes);
}

void host_add_step(struct host *host, const struct host_span *span, int64_t step)
{
    steps_add(&host->steps, span, step);
}
