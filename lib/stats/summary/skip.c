/* Leaving out warm-up: the first repetitions of each outermost cycle.
 *
 * `rep` starts again in each enclosing repetition, so a layer's own number says nothing about
 * warm-up: it goes with the step around it. */
#include "stats/summary/internal.h"

enum decision { UNDECIDED, KEPT, SKIPPED };

struct nearest { /* a decided launch of a cycle, near the one in hand */
    int64_t rep;
    enum decision decision;
};

struct skipping {
    struct summary *summary;
    unsigned char *decisions; /* by sample */
    struct idmap has_parent;  /* by cycle */
    struct idmap nearest_ids; /* by device and cycle */
    ARRAY(struct nearest) nearest;
};

static enum decision decide_rep(const struct summary *summary, int64_t rep)
{
    return rep != NA && (uint64_t)rep <= summary->skip_reps ? SKIPPED : KEPT;
}

/* A row names only the repetition just around it, which decides down to the second level. */
static void decide_outer_levels(struct skipping *state)
{
    struct summary *summary = state->summary;
    for (uint32_t id = 0; id < summary->repetitions.firsts.count; id++) {
        struct summary_repetition repetition = summary_repetition(summary, id);
        if (repetition.parent != NA)
            idmap_put(&state->has_parent, (uint64_t)repetition.cycle, true);
    }
    for (size_t i = 0; i < summary->samples.count; i++) {
        struct summary_repetition in =
            summary_repetition(summary, summary->samples.items[i].repetition);
        if (in.parent == NA)
            state->decisions[i] = (unsigned char)decide_rep(summary, in.rep);
        else if (idmap_get(&state->has_parent, (uint64_t)in.parent) == NO_ID)
            state->decisions[i] = (unsigned char)decide_rep(summary, in.parent_rep);
    }
}

static struct nearest *nearest_of(struct skipping *state, int64_t device, int64_t cycle)
{
    uint32_t id = idmap_number(&state->nearest_ids, idmap_pair((uint32_t)device, (uint32_t)cycle));
    if (id == state->nearest.count)
        ARRAY_PUSH(&state->nearest, (struct nearest){NA, UNDECIDED});
    return &state->nearest.items[id];
}

/* A deeper launch takes the decision of the nearest launch, before or after it, of the repetition
 * that it names. Returns whether that decided any. */
static bool inherit(struct skipping *state, bool forwards)
{
    struct summary *summary = state->summary;
    bool decided = false;
    for (size_t i = 0; i < state->nearest.count; i++)
        state->nearest.items[i].decision = UNDECIDED;
    for (size_t n = 0; n < summary->samples.count; n++) {
        size_t i = forwards ? n : summary->samples.count - 1 - n;
        struct summary_repetition in =
            summary_repetition(summary, summary->samples.items[i].repetition);
        if (state->decisions[i] == UNDECIDED) {
            struct nearest around = *nearest_of(state, in.device, in.parent);
            if (around.rep == in.parent_rep && around.decision != UNDECIDED) {
                state->decisions[i] = (unsigned char)around.decision;
                decided = true;
            }
        }
        *nearest_of(state, in.device, in.cycle) = (struct nearest){in.rep, state->decisions[i]};
    }
    return decided;
}

/* A step goes whole once most of it has, so that the times for one step stay right. */
static void skip_rest_of_steps(struct summary *summary)
{
    int64_t *balance = NEW(int64_t, intern_count(&summary->steps)); /* skipped less kept */
    struct summary_sample *samples = summary->samples.items;
    for (size_t i = 0; i < summary->samples.count; i++)
        if (samples[i].step != NO_ID)
            balance[samples[i].step] += samples[i].skipped ? 1 : -1;
    for (size_t i = 0; i < summary->samples.count; i++)
        if (samples[i].step != NO_ID && balance[samples[i].step] > 0)
            samples[i].skipped = true;
    free(balance);
}

void summary_skip(struct summary *summary)
{
    enum { DEEPEST = 16 };
    struct skipping state = {summary, .decisions = NEW(unsigned char, summary->samples.count)};
    decide_outer_levels(&state);
    for (int depth = 0; depth < DEEPEST; depth++) {
        bool decided = inherit(&state, true);
        if (!inherit(&state, false) && !decided)
            break;
    }
    for (size_t i = 0; i < summary->samples.count; i++)
        summary->samples.items[i].skipped = state.decisions[i] == SKIPPED;
    skip_rest_of_steps(summary);
    free(state.decisions);
    free(state.nearest.items);
    idmap_free(&state.has_parent);
    idmap_free(&state.nearest_ids);
}
