/* A segment tree over the n sorted instants. Node n + i is instant i, and node k stands for all the
 * instants of nodes 2k and 2k + 1. A span is offered to the few nodes that make up its slice, and
 * at the end each node passes its best down. */
#include "trace/host/innermost.h"

struct innermost innermost_start(const struct instants *instants)
{
    return (struct innermost){.instants = instants,
                              .nodes = NEW(struct cover, 2 * instants->count)};
}

static bool is_inside(const struct cover *a, const struct cover *b)
{
    if (!a->serial || !b->serial)
        return a->serial != 0;
    if (a->start_ns != b->start_ns)
        return a->start_ns > b->start_ns;
    return a->end_ns != b->end_ns ? a->end_ns < b->end_ns : a->serial > b->serial;
}

static void keep_inner(struct cover *node, const struct cover *offer)
{
    if (is_inside(offer, node))
        *node = *offer;
}

void innermost_offer(struct innermost *tree, const struct span_scan *scan, uint32_t value)
{
    struct cover offer = {scan->span.start_ns, scan->span.end_ns, ++tree->offered, value};
    size_t count = tree->instants->count;
    for (size_t low = count + scan->covered.first, high = count + scan->covered.end; low < high;
         low /= 2, high /= 2) {
        if (low % 2)
            keep_inner(&tree->nodes[low++], &offer);
        if (high % 2)
            keep_inner(&tree->nodes[--high], &offer);
    }
}

struct cover *innermost_finish(struct innermost *tree)
{
    size_t count = tree->instants->count;
    struct cover *nodes = tree->nodes;
    for (size_t node = 2; node < 2 * count; node++)
        keep_inner(&nodes[node], &nodes[node / 2]);
    for (size_t at = 0; at < count; at++) /* the upper nodes are free by now */
        nodes[tree->instants->items[at].id] = nodes[count + at];
    return mem_resize(nodes, count, sizeof *nodes);
}

struct cover *innermost_texts(struct host_events *events, enum span_kind kind,
                              const struct instants *instants, struct intern *texts)
{
    struct innermost tree = innermost_start(instants);
    for (struct span_scan scan = scan_start(events, kind, instants); scan_next(&scan);)
        innermost_offer(&tree, &scan, intern_add(texts, scan.text));
    return innermost_finish(&tree);
}
