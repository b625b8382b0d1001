/* Which tables are one run, and each place's typical time within and across runs. */
#ifndef UPLIFTER_MERGE_RUNS_H
#define UPLIFTER_MERGE_RUNS_H

#include "merge/merge_inputs.h"

struct runs;

/* The caller frees the result. */
struct runs *runs_new(enum merge_mode mode);

void runs_add(struct runs *runs, const struct merge_input *input);

/* After the last table: sets `runs`, the trimmed means and the standard errors in the places' rows,
 * and adds a caveat to err if the runs differ in their ranks. */
void runs_finish(struct runs *runs, struct merged_places *places, struct error *err);

void runs_free(struct runs *runs);

#endif
