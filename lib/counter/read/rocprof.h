/* AMD's counter files, and the files beside them that describe the machine. */
#ifndef UPLIFTER_COUNTER_READ_ROCPROF_H
#define UPLIFTER_COUNTER_READ_ROCPROF_H

#include "counter/recording.h"
#include "table/profiler_csv.h"

/* The cells that mark the header of a file with a row a dispatch or a row a counter. */
#define ROCPROF_NAME_COLUMNS "Kernel_Name,KernelName"

struct rocprof;

/* Starts the recording, which must outlive the result. End that with rocprof_finish. */
struct rocprof *rocprof_start(struct recording *recording);

/* Adds one file. Files that are given the same `process` are passes over the same dispatches,
 * and are joined; with NA, the file's own Process_Id column tells its processes apart. On
 * failure, fills err and returns false. */
bool rocprof_add_file(struct rocprof *rocprof, struct csv *csv, int64_t process, struct error *err);

/* Settles the durations, warns of damage and frees `rocprof`. `name` is the operand. Returns false
 * if err holds a failure, which it does if no dispatch was added. */
bool rocprof_finish(struct rocprof *rocprof, const char *name, struct error *err);

/* Fills in the counters that each dispatch lacks, and says so. previous[d] is the last dispatch
 * before d that did the same work, or NO_ID. */
void rocprof_join_multiplexed(struct recording *recording, const uint32_t *previous,
                              const char *name, struct error *err);

/* Each gives the dispatches what the files beside theirs say, and only warns if those are bad.
 * `folder` is empty or ends in a slash. */
void rocprof_add_machine(struct recording *recording, struct str folder, struct error *err);
void rocprof_add_waves_pass(struct recording *recording, struct str folder, struct error *err);
void rocprof_add_agents(struct recording *recording, const char *counter_path,
                        uint32_t first_dispatch, struct error *err);

#endif
