/* The steps that fill the model, in their order. Each is in the file of its name. */
#ifndef UPLIFTER_ANALYSIS_STEPS_H
#define UPLIFTER_ANALYSIS_STEPS_H

#include "analysis/caveats.h"
#include "analysis/model.h"

/* Below this share of paired kernel time, the rows of a comparison say little. */
#define ANALYSIS_MIN_PAIRED_PCT 80.0

/* The sides' totals, from the results. A name may be NULL, and must outlive the model. */
void analysis_add_totals(struct analysis *analysis, const char *const names[SIDES]);

#define ANALYSIS_UNPAIRED "kernels without a partner"

/* Where much is unpaired, a kernel that seems gone may only be hidden, as in a graph or under a
 * compiler's name. No part of the model is then credited with it. */
static inline bool analysis_counts_as_unpaired(const struct analysis *analysis,
                                               const struct result_group *group)
{
    return analysis->compared && analysis->paired_pct < ANALYSIS_MIN_PAIRED_PCT &&
           !result_is_paired(group->sums);
}

/* The share of this name, which is added if need be, and is valid until the next is. */
struct share *shares_find(struct shares *shares, const char *name);

/* Ends the adding. Only the items are then left to free. */
void shares_sort(struct shares *shares);

/* The families, the roles, the cycles and the ranked rows. */
void analysis_add_rankings(struct analysis *analysis);

void analysis_add_host_activities(struct analysis *analysis, int side);
void analysis_add_wall_notes(struct analysis *analysis);
void analysis_add_warnings(struct analysis *analysis, const struct caveats *caveats);
void analysis_add_headline(struct analysis *analysis);
void analysis_add_doubts(struct analysis *analysis);
void analysis_add_advice(struct analysis *analysis);
void analysis_add_hints(struct analysis *analysis);

/* Fills the gate's numbers, given its options and a comparison that it can judge. */
void analysis_add_gate(struct analysis *analysis);

/* Checks that the gate can judge, has it do so, and words the result. If it has no answer, fills
 * err and returns false. */
bool analysis_add_gate_verdict(struct analysis *analysis, const struct gate_options *options,
                               struct error *err);

#endif
