/* From one stretch of a sequence to the pattern that its run really repeats. */
#ifndef UPLIFTER_CYCLE_DETECT_REFINE_H
#define UPLIFTER_CYCLE_DETECT_REFINE_H

#include "cycle/detect/follow.h"

struct draft { /* a pattern and its run; all zero is ready for use, and draft_free ends it */
    ARRAY(uint32_t) pattern;
    struct walk walk;
};

static inline struct symbols draft_pattern(const struct draft *draft)
{
    return (struct symbols){draft->pattern.items, (uint32_t)draft->pattern.count};
}

/* Copies the pattern, and follows it from the foothold. */
void draft_start(struct draft *draft, struct ground *ground, struct symbols pattern,
                 struct foothold foothold);

/* Makes the pattern what most of its repetitions hold, and no multiple of a shorter one. */
void draft_refine(struct draft *draft, struct ground *ground);

/* Where the same edit comes back every so many repetitions, makes that many the pattern. Returns
 * their number, which is 1 if nothing changed. */
uint32_t draft_widen(struct draft *draft, struct ground *ground);

/* A matching item in the run's longest stretch without an edit. */
struct foothold draft_foothold(const struct draft *draft);

/* Cuts the run down to that stretch. */
void draft_keep_exact(struct draft *draft);

void draft_free(struct draft *draft);

#endif
