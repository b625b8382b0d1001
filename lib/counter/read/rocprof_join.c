/* Iteration multiplexing runs the program once, and gives each dispatch of a kernel the next group
 * of counters. A dispatch then takes the counters that it lacks from the last earlier dispatch of
 * the same kernel, device and size that has them, or else from the first later one. */
#include <math.h>

#include "base/human.h"
#include "base/idmap.h"
#include "counter/read/rocprof.h"

/* Returns how many counters `to` took. */
static size_t take_missing(struct recording *recording, uint32_t to, uint32_t from)
{
    size_t taken = 0;
    for (uint32_t counter = 0; counter < intern_count(&recording->counters); counter++) {
        uint32_t input = recording_input_of(recording, counter);
        double value = recording_input(recording, from, input);
        if (!isnan(value) && isnan(recording_input(recording, to, input)))
            taken++;
        recording_set_input(recording, to, input, value);
    }
    return taken;
}

static size_t count_known(const struct recording *recording, uint32_t dispatch)
{
    size_t known = 0;
    for (uint32_t counter = 0; counter < intern_count(&recording->counters); counter++)
        if (!isnan(recording_input(recording, dispatch, recording_input_of(recording, counter))))
            known++;
    return known;
}

static size_t count_incomplete(const struct recording *recording)
{
    size_t most = 0, complete = 0;
    for (uint32_t dispatch = 0; dispatch < recording->dispatches.count; dispatch++) {
        size_t known = count_known(recording, dispatch);
        complete = known > most ? 1 : complete + (known == most);
        most = MAX(most, known);
    }
    return recording->dispatches.count - complete;
}

/* Each dispatch takes from the one of its shape that was visited last. Returns how many counters.
 */
static size_t pass_counters_on(const struct rocprof *rocprof, bool backwards)
{
    uint32_t count = (uint32_t)rocprof->recording->dispatches.count;
    struct idmap last_of_shape = {0};
    size_t taken = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t dispatch = backwards ? count - 1 - i : i,
                 shape = rocprof->shape_of.items[dispatch];
        uint32_t last = idmap_get(&last_of_shape, shape);
        if (last != NO_ID)
            taken += take_missing(rocprof->recording, dispatch, last);
        idmap_put(&last_of_shape, shape, dispatch);
    }
    idmap_free(&last_of_shape);
    return taken;
}

void rocprof_join_multiplexed(const struct rocprof *rocprof, const char *name)
{
    size_t taken = pass_counters_on(rocprof, false);
    taken += pass_counters_on(rocprof, true);
    if (taken == 0)
        return;
    error_note(rocprof->err,
               "%s: the dispatches hold different counters, as under iteration multiplexing, so "
               "each takes the rest from its kernel's other dispatches of the same size",
               name);
    size_t incomplete = count_incomplete(rocprof->recording);
    if (incomplete > 0)
        error_caveat(
            rocprof->err, CAVEAT_OTHER,
            "%s: warning: %s some counters, as the kernel ran too few times at that "
            "size; run it more often, or record without multiplexing",
            name,
            human_count((double)incomplete, "dispatch still lacks", "dispatches still lack").text);
}
