/* What the name of a call into the CUDA or HIP runtime says about it. */
#ifndef UPLIFTER_TRACE_HOST_CALLS_H
#define UPLIFTER_TRACE_HOST_CALLS_H

#include "base/str.h"

/* Its grid counts work-items, not blocks. */
bool call_counts_items(struct str name);

bool call_replays_graph(struct str name);

/* It returns only once the device has finished earlier work, as cudaStreamSynchronize and
 * cudaMemcpy do. Only the first word counts, so a cell of the column `host` will do as a name. */
bool call_synchronises(struct str name);

#endif
