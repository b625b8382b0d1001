/* An inverted index. A ring's features are its names and its pairs of neighbouring names, and each
 * feature lists the rings that have it, by their time. A query gives each of its features one vote,
 * shared among those rings, so that a rare one counts most. Of a long list it reads only the rings
 * nearest to it in time, which keeps a query linear in its own length. */
#include "align/ring/shortlist.h"

#include <math.h>

#include "align/tuning.h"
#include "base/idmap.h"
#include "base/mem.h"
#include "base/number.h"
#include "base/sort.h"

struct listed {
    uint32_t id; /* among the caller's rings */
    double total_ns, length;
    double votes; /* in the query at hand */
};

struct feature {
    ARRAY(uint32_t) rings; /* in shortlist.rings, ascending */
    size_t last_query;
};

struct shortlist {
    struct listed *rings; /* by time */
    size_t count, queries;
    struct idmap numbers;
    ARRAY(struct feature) features;
    ARRAY(uint32_t) voted; /* the rings that have votes */
};

static struct listed describe_ring(struct ring ring, size_t id)
{
    struct listed listed = {.id = (uint32_t)id, .total_ns = 1, .length = (double)ring.length};
    for (size_t at = 0; at < ring.length; at++)
        listed.total_ns += expf(ring.places[at].log_ns);
    return listed;
}

/* A ring has twice as many as it has places. */
static uint64_t feature_of(struct ring ring, size_t number)
{
    size_t at = number / 2, next = at + 1 < ring.length ? at + 1 : 0;
    return idmap_pair(ring.places[at].name, number % 2 ? ring.places[next].name : NO_ID);
}

static int by_time(const void *left, const void *right)
{
    const struct listed *a = left, *b = right;
    return a->total_ns != b->total_ns ? ORDER(a->total_ns, b->total_ns) : ORDER(a->id, b->id);
}

struct shortlist *shortlist_new(const struct ring *rings, size_t count)
{
    struct shortlist *list = NEW(struct shortlist, 1);
    *list = (struct shortlist){.rings = NEW(struct listed, count), .count = count};
    for (size_t i = 0; i < count; i++)
        list->rings[i] = describe_ring(rings[i], i);
    qsort(list->rings, count, sizeof *list->rings, by_time);
    for (uint32_t i = 0; i < count; i++) {
        struct ring ring = rings[list->rings[i].id];
        for (size_t f = 0; f < 2 * ring.length; f++) {
            uint32_t number = idmap_number(&list->numbers, feature_of(ring, f));
            if (number == list->features.count)
                ARRAY_PUSH(&list->features, (struct feature){0});
            struct feature *feature = &list->features.items[number];
            if (!feature->rings.count || feature->rings.items[feature->rings.count - 1] != i)
                ARRAY_PUSH(&feature->rings, i);
        }
    }
    return list;
}

static void cast_vote(struct shortlist *list, const struct feature *feature, double total_ns,
                      const bool *taken)
{
    const uint32_t *rings = feature->rings.items;
    size_t count = feature->rings.count, low = 0;
    for (size_t high = count > SHORTLIST_WINDOW ? count : 0; low < high;) {
        size_t middle = (low + high) / 2;
        if (list->rings[rings[middle]].total_ns < total_ns)
            low = middle + 1;
        else
            high = middle;
    }
    size_t first = low - MIN(low, SHORTLIST_WINDOW / 2);
    for (size_t i = first; i < MIN(first + SHORTLIST_WINDOW, count); i++) {
        struct listed *listed = &list->rings[rings[i]];
        if (taken && taken[listed->id])
            continue;
        if (listed->votes == 0)
            ARRAY_PUSH(&list->voted, rings[i]);
        listed->votes += 1 / (double)count;
    }
}

size_t shortlist_find(struct shortlist *list, struct ring ring, const bool *taken,
                      uint32_t found[SHORTLIST_LENGTH])
{
    struct listed query = describe_ring(ring, 0);
    list->queries++;
    list->voted.count = 0;
    for (size_t f = 0; f < 2 * ring.length; f++) {
        uint32_t number = idmap_get(&list->numbers, feature_of(ring, f));
        if (number != NO_ID && list->features.items[number].last_query != list->queries) {
            list->features.items[number].last_query = list->queries;
            cast_vote(list, &list->features.items[number], query.total_ns, taken);
        }
    }

    double scores[SHORTLIST_LENGTH];
    size_t count = 0;
    for (size_t i = 0; i < list->voted.count; i++) {
        struct listed *listed = &list->rings[list->voted.items[i]];
        double score = listed->votes * (1 + closeness(listed->length, query.length) +
                                        closeness(listed->total_ns, query.total_ns));
        listed->votes = 0;
        if (count == SHORTLIST_LENGTH && score <= scores[count - 1])
            continue;
        size_t at = count < SHORTLIST_LENGTH ? count++ : count - 1;
        for (; at > 0 && scores[at - 1] < score; at--) {
            scores[at] = scores[at - 1];
            found[at] = found[at - 1];
        }
        scores[at] = score;
        found[at] = listed->id;
    }
    return count;
}

void shortlist_free(struct shortlist *list)
{
    if (!list)
        return;
    for (size_t i = 0; i < list->features.count; i++)
        free(list->features.items[i].rings.items);
    free(list->features.items);
    free(list->voted.items);
    free(list->rings);
    idmap_free(&list->numbers);
    free(list);
}
