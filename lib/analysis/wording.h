/* What every format calls a role, a group of rows, a place and a cycle, so that one thing has one
 * name. Each result is prose, and is empty where there is nothing to say. */
#ifndef UPLIFTER_ANALYSIS_WORDING_H
#define UPLIFTER_ANALYSIS_WORDING_H

#include "analysis/results.h"

/* For the role mlp.up: "MLP up projection". */
const char *wording_role(struct str role);

/* What a group's time is counted under: its part of the model ("MLP") or, with `finely`, its role;
 * without one, as "gemm kernels without a role". */
const char *wording_share(const struct result_group *group, bool finely);

/* A row that holds several families has none, and is "mixed". */
const char *wording_family(struct str family);

/* "2:7". */
const char *wording_place(int64_t cycle, int64_t index);

/* That of the group's heaviest kernel: "base 2:7" if it is not in the new run. */
const char *wording_group_place(const struct result_group *group);

/* " at 2:7", for a sentence. */
const char *wording_at(const struct stats_row *row);

/* A source line with no more of its path than the file's name: "model.py(35): forward". */
const char *wording_source(struct str source);

/* A cell of the column `host`, with any source line in it as short. */
const char *wording_host(struct str host);

/* "Cycle 2: decoder layer", with the number that its places have. */
const char *wording_cycle(const struct result_pair *pair);

/* For a sentence: "MLP up projection (gemm 128x128 at 2:7)". */
const char *wording_kernel(struct str role, struct str name, int64_t cycle, int64_t index);

/* The same for a group. A collective's own name says more than its role. */
const char *wording_subject(const struct result_group *group);

/* What became of the kernels, unless one kept its name: "2 copies and 2 norms became 1 kernel". */
const char *wording_replacement(const struct result_group *group);

/* Whether the kernels do more work, or the same work at another speed: "same flops", "2.0× the
 * bytes", "1.5× the launches". */
const char *wording_work_change(const struct result_group *group);

/* Why a verdict seems to disagree with the times beside it, where it does. */
const char *wording_verdict_basis(const struct result_group *group);

/* "63% of the compute limit", or a collective's bus bandwidth. */
const char *wording_limit(const struct stats_row *row);

#endif
