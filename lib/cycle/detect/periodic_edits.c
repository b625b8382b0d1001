#include "cycle/detect/periodic_edits.h"

#include "base/idmap.h"
#include "cycle/detect/constants.h"

struct recurrence {          /* of one edit; distances are in repetitions, and within a walk */
    const struct walk *walk; /* this and the next two are of its last occurrence */
    uint32_t position, distance;
    uint32_t distances, equal; /* how many in all, and equal to the last or to `interval` */
    uint32_t interval;         /* the last that came twice in a row */
    uint32_t reps;             /* of the walks in which it occurs */
};

static void recur(struct recurrence *seen, const struct walk *walk, uint32_t position,
                  uint32_t length)
{
    if (seen->walk == walk) {
        uint32_t distance = (position - seen->position) / length;
        seen->distances++;
        seen->equal += distance == seen->distance || distance == seen->interval;
        seen->interval = distance == seen->distance ? distance : seen->interval;
        seen->distance = distance;
    } else {
        seen->reps += (walk->to - walk->from) / length;
    }
    seen->walk = walk;
    seen->position = position;
}

/* Two distances in three must be equal. An edit in every repetition must also cost more than
 * another pattern would, at about a word each time. One at a longer interval must hold through half
 * its walks. */
static bool is_regular(struct recurrence seen, struct edit edit, uint32_t length)
{
    uint64_t count = seen.distances + 1;
    if (3 * (uint64_t)(seen.equal + 1) <= 2 * (uint64_t)seen.distances)
        return false;
    if (seen.interval == 1)
        return count * (SHORT_WORD + edit.inserted + edit.lost) >= length;
    return 2 * (count + 1) * seen.interval > seen.reps;
}

void mark_periodic_edits(struct walks *walks)
{
    struct edit *edits = walks->edits.items;
    struct recurrence *all = NEW(struct recurrence, walks->edits.count + 1);
    uint32_t *kinds = NEW(uint32_t, walks->edits.count); /* by edit; 0 if it only moves launches */
    struct idmap ids = {0};
    for (size_t k = 0; k < walks->all.count; k++) {
        const struct walk *walk = &walks->all.items[k];
        for (uint32_t i = walk->first_edit; i < walk->end_edit; i++) {
            if (edits[i].inserted + edits[i].lost == 0)
                continue;
            kinds[i] = idmap_number(&ids, edit_hash(walks, edits[i])) + 1;
            recur(&all[kinds[i]], walk, edits[i].position, walks->ring.length);
        }
    }
    for (size_t i = 0; i < walks->edits.count; i++)
        edits[i].interval =
            is_regular(all[kinds[i]], edits[i], walks->ring.length) ? all[kinds[i]].interval : 0;
    idmap_free(&ids);
    free(kinds);
    free(all);
}
