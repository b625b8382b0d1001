/* What every format calls a role, a group of rows, a place and a cycle, so that one thing has one
 * name. Each result is prose that lives as long as `store`, and is empty where there is nothing to
 * say. */
#ifndef UPLIFTER_ANALYSIS_WORDING_H
#define UPLIFTER_ANALYSIS_WORDING_H

#include "analysis/results.h"

/* For the role mlp.up: "MLP up projection". */
const char *wording_role(struct intern *store, struct str role);

/* What a group's time is counted under: its part of the model ("MLP") or, with `finely`, its role;
 * without one, as "gemm kernels without a role". */
const char *wording_share(struct intern *store, const struct result_group *group, bool finely);

/* "2:7": that of the group's heaviest kernel, in the new run if it is there. */
const char *wording_place(struct intern *store, const struct results *results,
                          const struct result_group *group);

/* " at 2:7", for a sentence. */
const char *wording_at(struct intern *store, const struct stats_row *row);

/* A source line with no more of its path than the file's name: "model.py(35): forward". */
const char *wording_source(struct intern *store, struct str source);

/* A cell of the column `host`, with any source line in it as short. */
const char *wording_host(struct intern *store, struct str host);

/* "Cycle 2: decoder layer", with the number that its places have. */
const char *wording_cycle(struct intern *store, const struct results *results,
                          const struct result_pair *pair);

/* For a sentence: "MLP up projection (gemm 128x128 at 2:7)". */
const char *wording_subject(struct intern *store, const struct result_group *group);

/* What became of the kernels, unless one kept its name: "2 copies and 2 norms became 1 kernel". */
const char *wording_replacement(struct intern *store, const struct result_group *group);

/* Whether the kernels do more work, or the same work at another speed: "same flops", "2.0× the
 * bytes", "1.5× the launches". */
const char *wording_work_change(struct intern *store, const struct result_group *group);

/* Why a verdict seems to disagree with the times beside it, where it does. */
const char *wording_verdict_basis(const struct result_group *group);

/* "63% of the compute limit", or a collective's bus bandwidth. */
const char *wording_limit(struct intern *store, const struct stats_row *row);

#endif
