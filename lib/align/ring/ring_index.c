/* An inverted index. A ring's features are its names and its pairs of neighbouring names, and each
 * feature lists the rings that have it, by their time. A query gives each of its features one vote,
 * shared among those rings, so that a rare one counts most. Of a long list it reads only the rings
 * nearest to it in time, which keeps a query linear in its own length. */
#include "align/ring/ring_index.h"

#include <math.h>

#include "align/tuning.h"
#include "base/idmap.h"
#include "base/mem.h"
#include "base/number.h"
#include "base/sort.h"

struct indexed_ring {
    uint32_t id; /* among the caller's rings */
    double total_ns, length;
    double votes; /* in the query at hand */
};

struct feature {
    ARRAY(uint32_t) rings; /* in the index's rings, ascending */
    size_t last_query;
};

struct ring_index {
    struct indexed_ring *rings; /* by time */
    size_t count, queries;
    struct idmap numbers;
    ARRAY(struct feature) features;
    ARRAY(uint32_t) voted; /* the rings that have votes */
};

static struct indexed_ring describe_ring(struct ring ring, size_t id)
{
    struct indexed_ring indexed = {
        .id = (uint32_t)id, .total_ns = 1, .length = (double)ring.length};
    for (size_t at = 0; at < ring.length; at++)
        indexed.total_ns += expf(ring.places[at].log_ns);
    return indexed;
}

/* A ring has twice as many as it has places. */
static uint64_t feature_of(struct ring ring, size_t number)
{
    size_t at = number / 2, next = at + 1 < ring.length ? at + 1 : 0;
    return idmap_pair(ring.places[at].name, number % 2 ? ring.places[next].name : NO_ID);
}

static int by_time(const void *left, const void *right)
{
    const struct indexed_ring *a = left, *b = right;
    return a->total_ns != b->total_ns ? ORDER(a->total_ns, b->total_ns) : ORDER(a->id, b->id);
}

struct ring_index *ring_index_new(const struct ring *rings, size_t count)
{
    struct ring_index *index = NEW(struct ring_index, 1);
    *index = (struct ring_index){.rings = NEW(struct indexed_ring, count), .count = count};
    for (size_t i = 0; i < count; i++)
        index->rings[i] = describe_ring(rings[i], i);
    qsort(index->rings, count, sizeof *index->rings, by_time);
    for (uint32_t i = 0; i < count; i++) {
        struct ring ring = rings[index->rings[i].id];
        for (size_t f = 0; f < 2 * ring.length; f++) {
            uint32_t number = idmap_number(&index->numbers, feature_of(ring, f));
            if (number == index->features.count)
                ARRAY_PUSH(&index->features, (struct feature){0});
            struct feature *feature = &index->features.items[number];
            if (!feature->rings.count || feature->rings.items[feature->rings.count - 1] != i)
                ARRAY_PUSH(&feature->rings, i);
        }
    }
    return index;
}

static void cast_vote(struct ring_index *index, const struct feature *feature, double total_ns,
                      const bool *taken)
{
    const uint32_t *rings = feature->rings.items;
    size_t count = feature->rings.count, low = 0;
    for (size_t high = count > INDEX_WINDOW ? count : 0; low < high;) {
        size_t middle = (low + high) / 2;
        if (index->rings[rings[middle]].total_ns < total_ns)
            low = middle + 1;
        else
            high = middle;
    }
    size_t first = low - MIN(low, INDEX_WINDOW / 2);
    for (size_t i = first; i < MIN(first + INDEX_WINDOW, count); i++) {
        struct indexed_ring *indexed = &index->rings[rings[i]];
        if (taken && taken[indexed->id])
            continue;
        if (indexed->votes == 0)
            ARRAY_PUSH(&index->voted, rings[i]);
        indexed->votes += 1 / (double)count;
    }
}

size_t ring_index_find(struct ring_index *index, struct ring ring, const bool *taken,
                       uint32_t found[RING_INDEX_MOST_FOUND])
{
    struct indexed_ring query = describe_ring(ring, 0);
    index->queries++;
    index->voted.count = 0;
    for (size_t f = 0; f < 2 * ring.length; f++) {
        uint32_t number = idmap_get(&index->numbers, feature_of(ring, f));
        if (number != NO_ID && index->features.items[number].last_query != index->queries) {
            index->features.items[number].last_query = index->queries;
            cast_vote(index, &index->features.items[number], query.total_ns, taken);
        }
    }

    double scores[RING_INDEX_MOST_FOUND];
    size_t count = 0;
    for (size_t i = 0; i < index->voted.count; i++) {
        struct indexed_ring *indexed = &index->rings[index->voted.items[i]];
        double score = indexed->votes * (1 + closeness(indexed->length, query.length) +
                                         closeness(indexed->total_ns, query.total_ns));
        indexed->votes = 0;
        if (count == RING_INDEX_MOST_FOUND && score <= scores[count - 1])
            continue;
        size_t at = count < RING_INDEX_MOST_FOUND ? count++ : count - 1;
        for (; at > 0 && scores[at - 1] < score; at--) {
            scores[at] = scores[at - 1];
            found[at] = found[at - 1];
        }
        scores[at] = score;
        found[at] = indexed->id;
    }
    return count;
}

void ring_index_free(struct ring_index *index)
{
    if (!index)
        return;
    for (size_t i = 0; i < index->features.count; i++)
        free(index->features.items[i].rings.items);
    free(index->features.items);
    free(index->voted.items);
    free(index->rings);
    idmap_free(&index->numbers);
    free(index);
}
