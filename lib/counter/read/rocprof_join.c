/* Iteration multiplexing runs the program once, and gives each dispatch of a kernel the next group
 * of counters. A dispatch then takes the counters that it lacks from the last earlier dispatch of
 * the same kernel, device and size that has them, or else from the first later one. */
#include <math.h>

#include "base/human.h"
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
        recording_set_fact(recording, to, input, value);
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

void rocprof_join_multiplexed(struct recording *recording, const uint32_t *previous,
                              const char *name, struct error *err)
{
    uint32_t count = (uint32_t)recording->dispatches.count;
    size_t taken = 0;
    for (uint32_t dispatch = 0; dispatch < count; dispatch++)
        if (previous[dispatch] != NO_ID)
            taken += take_missing(recording, dispatch, previous[dispatch]);
    for (uint32_t dispatch = count; dispatch-- > 0;)
        if (previous[dispatch] != NO_ID)
            taken += take_missing(recording, previous[dispatch], dispatch);
    if (taken == 0)
        return;
    error_note(err,
               "%s: the dispatches hold different counters, as under iteration multiplexing, so "
               "each takes the rest from its kernel's other dispatches of the same size",
               name);
    size_t incomplete = count_incomplete(recording);
    if (incomplete > 0)
        error_caveat(
            err, CAVEAT_OTHER,
            "%s: warning: %s some counters, as the kernel ran too few times at that "
            "size; run it more often, or record without multiplexing",
            name,
            human_count((double)incomplete, "dispatch still lacks", "dispatches still lack").text);
}
