/* A call's site is the modules and the innermost frame around it. Autograd runs no Python, so a
 * call inside a backward operator takes the site at which its forward operator began. A flow leads
 * there; or else the sequence number, which the two operators share. */
#include "trace/host/where.h"

#include "base/sort.h"
#include "trace/host/innermost.h"

/* Spans of one kind, sorted by group, key and start, to be looked up. */
struct index_entry {
    uint32_t group, thread;
    int64_t key, start_ns, number;
};

struct span_index {
    struct index_entry *items;
    size_t count, capacity;
};

struct forward_links {
    struct span_index flow_ends;             /* by thread */
    struct span_index flow_starts, forwards; /* by owner and number */
};

static int compare_entries(const void *left, const void *right)
{
    const struct index_entry *a = left, *b = right;
    int order = ORDER(a->group, b->group);
    order = order ? order : ORDER(a->key, b->key);
    order = order ? order : ORDER(a->start_ns, b->start_ns);
    order = order ? order : ORDER(a->thread, b->thread);
    return order ? order : ORDER(a->number, b->number);
}

static struct span_index read_index(struct host_events *events, enum span_kind kind)
{
    struct span_index index = {0};
    struct stored_span span;
    struct str text;
    bool by_thread = kind == SPAN_FLOW_END;
    for (events_rewind_spans(events, kind); events_next_span(events, kind, &span, &text);)
        ARRAY_PUSH(&index,
                   (struct index_entry){by_thread ? span.thread : events_owner(events, span.thread),
                                        span.thread, by_thread ? 0 : span.number, span.start_ns,
                                        span.number});
    if (index.count > 1)
        qsort(index.items, index.count, sizeof *index.items, compare_entries);
    return index;
}

/* Of the entries with this group and key: the first that starts at or after time_ns, or with
 * `earlier`, the last that starts before it. NULL if there is none. */
static const struct index_entry *look_up(const struct span_index *index, uint32_t group,
                                         int64_t key, int64_t time_ns, bool earlier)
{
    struct index_entry wanted = {group, 0, key, time_ns, INT64_MIN};
    size_t low = 0;
    for (size_t high = index->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (compare_entries(&index->items[middle], &wanted) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == (earlier ? 0 : index->count))
        return NULL;
    const struct index_entry *entry = &index->items[low - earlier];
    return entry->group == group && entry->key == key ? entry : NULL;
}

/* All operators since the last node was made bear the number of the next, so the latest made it. */
static const struct index_entry *find_forward(const struct forward_links *links, uint32_t owner,
                                              const struct stored_span *backward)
{
    const struct index_entry *start = NULL, *end = look_up(&links->flow_ends, backward->thread, 0,
                                                           backward->start_ns, false);
    if (end && end->start_ns < backward->end_ns)
        start = look_up(&links->flow_starts, owner, end->number, backward->start_ns, true);
    return start ? start
                 : look_up(&links->forwards, owner, backward->number, backward->start_ns, true);
}

/* Adds the start of each forward operator that matters to `instants`. Returns for each call a
 * cover whose value is the id of that instant, or 0. The caller frees the result. */
static struct cover *add_forwards(struct host_events *events, const struct host_calls *calls,
                                  struct instants *instants)
{
    struct forward_links links = {read_index(events, SPAN_FLOW_END),
                                  read_index(events, SPAN_FLOW_START),
                                  read_index(events, SPAN_FORWARD)};
    struct instants starts = issue_instants(calls);
    instants_sort(&starts);
    struct innermost tree = innermost_start(&starts);
    for (struct span_scan scan = scan_start(events, SPAN_BACKWARD, &starts); scan_next(&scan);) {
        const struct index_entry *forward =
            find_forward(&links, events_owner(events, scan.span.thread), &scan.span);
        if (forward)
            innermost_offer(&tree, &scan,
                            instants_add(instants, forward->thread, forward->start_ns));
    }
    struct cover *forwards = innermost_finish(&tree);
    free(starts.items);
    free(links.flow_ends.items);
    free(links.flow_starts.items);
    free(links.forwards.items);
    return forwards;
}

struct call_site *where_find(struct host_events *events, const struct host_calls *calls,
                             struct nests *nests)
{
    struct call_site *sites = NEW(struct call_site, calls->count);
    if (events->span_counts[SPAN_MODULE] + events->span_counts[SPAN_FRAME] == 0)
        return sites;
    struct instants instants = issue_instants(calls);
    struct cover *forwards =
        events->span_counts[SPAN_BACKWARD] ? add_forwards(events, calls, &instants) : NULL;
    instants_sort(&instants);
    uint32_t *modules = nests_find(nests, events, SPAN_MODULE, &instants);
    struct cover *frames = innermost_texts(events, SPAN_FRAME, &instants, nests->texts);
    for (size_t i = 0; i < calls->count; i++) {
        /* A module that runs inside a backward operator is a checkpoint being computed again. */
        size_t instant = forwards && forwards[i].value && !modules[i] ? forwards[i].value : i;
        sites[i] = (struct call_site){modules[instant], frames[instant].value};
    }
    free(frames);
    free(modules);
    free(forwards);
    free(instants.items);
    return sites;
}
