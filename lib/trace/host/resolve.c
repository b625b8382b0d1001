/* Finds what the host was doing when it issued each launch. Memory goes only to the events that
 * turn out to matter:
 *
 * 1. The launches are sorted by correlation, and each call is looked up among them. One that
 *    launched something is kept, as an issue.
 * 2. The issues are sorted by thread and time. A range or an operator then covers a run of them,
 *    and is kept if that run is not empty.
 * 3. One sweep over the issues opens and closes these runs, and labels each issue with what is
 *    open. */
#include "base/strbuf.h"
#include "trace/host/state.h"
#include "trace/order.h"

struct span {
    int64_t start_ns, end_ns;
    uint32_t first, end; /* the issues that it covers, as positions in by_time */
    uint32_t text, shapes;
};

/* The first index below count for which `reached` holds, as it does from there on. It is likely
 * near `guess`, so the search widens from there. */
static inline __attribute__((always_inline)) size_t
search_near(size_t guess, size_t count, bool (*reached)(const void *, size_t), const void *target)
{
    size_t low = guess, high = guess;
    for (size_t stride = 1; high < count && !reached(target, high); stride *= 2) {
        low = high + 1;
        high = MIN(high + stride, count);
    }
    for (size_t stride = 1; low > 0 && reached(target, low - 1); stride *= 2) {
        high = low - 1;
        low -= MIN(stride, low);
    }
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (reached(target, middle))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* 1. Calls to launches. */

struct link_target {
    const struct launch *launches;
    const uint32_t *by_link;
    int64_t link;
};

static bool link_before(const void *things, uint32_t a, uint32_t b)
{
    const struct launch *launches = things;
    return launches[a].dispatch < launches[b].dispatch;
}

static bool link_reached(const void *context, size_t at)
{
    const struct link_target *target = context;
    return target->launches[target->by_link[at]].dispatch >= target->link;
}

static size_t read_calls(struct host *host)
{
    return spool_read(host->calls, (char *)host->batch, sizeof host->batch, host->err) /
           sizeof *host->batch;
}

static void join_calls(struct host *host, struct launch *launches, size_t count)
{
    uint32_t *by_link = order_of(count, link_before, launches);
    uint32_t *issue_at = NEW(uint32_t, count); /* plus 1, at the first launch of each link */
    struct link_target target = {launches, by_link, NA};
    size_t at = 0;
    for (size_t batch_count; (batch_count = read_calls(host)) > 0;) {
        for (const struct call *call = host->batch; call < host->batch + batch_count; call++) {
            target.link = call->link;
            at = search_near(at, count, link_reached, &target);
            if (at < count && launches[by_link[at]].dispatch == call->link && !issue_at[at]) {
                ARRAY_PUSH(&host->issues, call->issue);
                issue_at[at] = (uint32_t)host->issues.count;
            }
        }
    }
    int64_t link = NA, issue = NA;
    for (size_t i = 0; i < count; i++) {
        struct launch *launch = &launches[by_link[i]];
        if (launch->dispatch != link)
            issue = issue_at[i] ? issue_at[i] - 1 : NA;
        link = launch->dispatch;
        launch->dispatch = issue;
    }
    free(issue_at);
    free(by_link);
}

/* 2. Spans to runs of issues. */

struct time_target {
    const struct host *host;
    struct issue moment;
};

static inline bool earlier(const struct issue *a, const struct issue *b)
{
    return a->thread != b->thread ? a->thread < b->thread : a->time_ns < b->time_ns;
}

static bool issue_before(const void *things, uint32_t a, uint32_t b)
{
    const struct issue *issues = things;
    return earlier(&issues[a], &issues[b]);
}

static bool time_reached(const void *context, size_t at)
{
    const struct time_target *target = context;
    return !earlier(&target->host->issues.items[target->host->by_time[at]], &target->moment);
}

static uint32_t position_of(const struct host *host, uint32_t thread, int64_t time_ns, size_t guess)
{
    struct time_target target = {host, {time_ns, thread, 0}};
    return (uint32_t)search_near(guess, host->issues.count, time_reached, &target);
}

/* The spans that cover an issue, which the caller frees. */
static struct span *read_spans(struct host *host, struct spool *spool, size_t *count)
{
    ARRAY(struct span) spans = {0};
    struct spooled_span header;
    uint32_t first = 0;
    while (spool_read(spool, (char *)&header, sizeof header, host->err) == sizeof header) {
        struct str texts = spool_take(spool, header.text_len + header.shapes_len, host->err);
        first = position_of(host, header.thread, header.start_ns, first);
        uint32_t end = position_of(host, header.thread, header.end_ns, first);
        if (end <= first)
            continue;
        struct span span = {header.start_ns, header.end_ns, first, end, 0, 0};
        span.text = intern_add(host->texts, str_slice(texts, 0, header.text_len));
        span.shapes = intern_add(host->texts, str_slice(texts, header.text_len, texts.len));
        ARRAY_PUSH(&spans, span);
    }
    *count = spans.count;
    return spans.items;
}

/* 3. The sweep. */

struct nest { /* the spans that are open, outermost first */
    const struct span *open[HOST_MAX_NESTING];
    size_t depth;
};

typedef void nest_labeller(struct host *host, const struct nest *nest, size_t first, size_t end);

static bool span_before(const void *things, uint32_t left, uint32_t right)
{
    const struct span *a = (const struct span *)things + left;
    const struct span *b = (const struct span *)things + right;
    if (a->first != b->first)
        return a->first < b->first;
    return a->start_ns != b->start_ns ? a->start_ns < b->start_ns : a->end_ns > b->end_ns;
}

/* Spans need not nest: NVTX and roctx ranges may end in any order. */
static void close_spans(struct nest *nest, size_t position)
{
    size_t kept = 0;
    for (size_t i = 0; i < nest->depth; i++)
        if (nest->open[i]->end > position)
            nest->open[kept++] = nest->open[i];
    nest->depth = kept;
}

static void sweep(struct host *host, struct spool *spool, nest_labeller *label)
{
    size_t count, next = 0;
    struct span *spans = read_spans(host, spool, &count);
    uint32_t *order = order_of(count, span_before, spans);
    struct nest nest = {.depth = 0};
    for (size_t at = 0, end; at < host->issues.count; at = end) {
        close_spans(&nest, at);
        for (; next < count && spans[order[next]].first == at; next++) {
            nest.depth = MIN(nest.depth + 1, HOST_MAX_NESTING);
            nest.open[nest.depth - 1] = &spans[order[next]];
        }
        end = next < count ? spans[order[next]].first : host->issues.count;
        for (size_t i = 0; i < nest.depth; i++)
            end = MIN(end, nest.open[i]->end);
        if (nest.depth > 0)
            label(host, &nest, at, end);
    }
    free(order);
    free(spans);
}

static uint32_t nest_text(struct host *host, uint32_t outer, uint32_t inner)
{
    uint32_t text = idmap_get(&host->nests, idmap_pair(outer, inner));
    if (text != NO_ID)
        return text;
    struct strbuf joined = {0};
    strbuf_add(&joined, intern_text(host->texts, outer));
    strbuf_add_cstr(&joined, " > ");
    strbuf_add(&joined, intern_text(host->texts, inner));
    text =
        joined.len > BUILDER_MAX_NAME_BYTES ? outer : intern_add(host->texts, strbuf_str(&joined));
    strbuf_free(&joined);
    idmap_put(&host->nests, idmap_pair(outer, inner), text);
    return text;
}

static void label_range(struct host *host, const struct nest *nest, size_t first, size_t end)
{
    if (!host->range_of)
        host->range_of = NEW(uint32_t, host->issues.count);
    uint32_t text = nest->open[0]->text;
    for (size_t i = 1; i < nest->depth; i++)
        text = nest_text(host, text, nest->open[i]->text);
    for (size_t at = first; at < end; at++)
        host->range_of[host->by_time[at]] = text;
}

static void label_op(struct host *host, const struct nest *nest, size_t first, size_t end)
{
    if (!host->op_of)
        host->op_of = NEW(struct op_label, host->issues.count);
    const struct span *op = nest->open[nest->depth - 1];
    for (size_t at = first; at < end; at++)
        host->op_of[host->by_time[at]] = (struct op_label){op->text, op->shapes};
}

void host_resolve(struct host *host, struct launch *launches, size_t count)
{
    host_flush_calls(host);
    join_calls(host, launches, count);
    host->by_time = order_of(host->issues.count, issue_before, host->issues.items);
    sweep(host, host->ranges, label_range);
    sweep(host, host->ops, label_op);
    free(host->by_time);
    host->by_time = NULL;
    steps_settle(&host->steps);
}

struct host_issue host_issue(struct host *host, int64_t number)
{
    const struct issue *issue = &host->issues.items[number];
    struct host_issue found = {
        .work = (issue->traits >> CALL_FLAG_BITS) - 1,
        .counts_items = issue->traits & CALL_COUNTS_ITEMS,
        .context.step =
            steps_find(&host->steps, host->thread_scopes.items[issue->thread], issue->time_ns),
        .context.range = host->range_of ? host->range_of[number] : 0,
    };
    if (host->op_of && !(issue->traits & CALL_REPLAYS_GRAPH)) {
        found.context.op = host->op_of[number].name;
        found.context.shapes = host->op_of[number].shapes;
    }
    return found;
}
