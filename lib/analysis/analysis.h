/* From a table to the model of what it shows. */
#ifndef UPLIFTER_ANALYSIS_ANALYSIS_H
#define UPLIFTER_ANALYSIS_ANALYSIS_H

#include "analysis/caveats.h"
#include "analysis/model.h"

struct analysis_options {
    const char *names[SIDES];
    struct cli_list launches; /* the paths of labelled rows, one for each side, or none */
    struct cli_list notes;    /* the paths of the filters' saved messages */
    struct gate_options gate;
};

#define GATE_DEFAULTS ((struct gate_options){.mode = GATE_OFF, .min_impact_pct = NAN})

/* clang-format off */
#define GATE_OPTIONS(want) \
    CLI_CHOICE("fail-on", "slower|wall", &(want)->mode, \
               "exit 1 if kernels, or the step's wall time, got slower beyond doubt"), \
    CLI_REAL("min-impact", "PCT", &(want)->min_impact_pct, 0, 1e9, \
             "how much of a step regressions may cost together (1)"), \
    CLI_FLAG("count-collectives", &(want)->count_collectives, \
             "count slower collectives as regressions too")

#define ANALYSIS_OPTIONS(want) \
    CLI_TEXT("base-name", "TEXT", &(want)->names[SIDE_BASE], "what to call the base run"), \
    CLI_TEXT("new-name", "TEXT", &(want)->names[SIDE_NEW], "what to call the new run"), \
    CLI_LIST("launches", "FILE", &(want)->launches, \
             "a run's labelled rows, to check single launches; once a run"), \
    CLI_LIST("notes", "FILE", &(want)->notes, \
             "the filters' saved messages, whose caveats belong in the report"), \
    GATE_OPTIONS(&(want)->gate)
/* clang-format on */

/* Both end the program with a usage error if the options contradict each other. */
void gate_check_options(const struct gate_options *options);
void analysis_check_options(const struct analysis_options *options);

enum { ANALYSIS_KINDS = RESULTS_KINDS | TABLE_LABELLED };

/* Three steps fill an analysis, which the caller frees either way. */

/* Reads a table of one of ANALYSIS_KINDS, which stays open; a failure is the table's, whose `err`
 * this is. */
void analysis_load(struct analysis *analysis, struct table *table, struct error *err);

/* On failure, fills err and returns false. */
bool analysis_read_launches(struct analysis *analysis, const struct cli_list *paths,
                            struct error *err);

/* The options must outlive the analysis. If the gate has no answer, fills err and returns false. */
bool analysis_conclude(struct analysis *analysis, const struct analysis_options *options,
                       const struct caveats *caveats, struct error *err);

void analysis_free(struct analysis *analysis);

#endif
