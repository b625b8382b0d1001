/* AMD's counter files, and the files beside them that describe the machine. */
#ifndef UPLIFTER_COUNTER_READ_ROCPROF_H
#define UPLIFTER_COUNTER_READ_ROCPROF_H

#include "counter/recording.h"
#include "table/profiler_csv.h"

/* The cells that mark the header of a file with a row a dispatch or a row a counter. */
#define ROCPROF_NAME_COLUMNS "Kernel_Name,KernelName"

struct rocprof_timing { /* a series of rows that agree on a dispatch's duration */
    uint32_t dispatch, row_count;
    int64_t duration_ns;
};

struct rocprof { /* start with rocprof_start, and end with rocprof_finish */
    struct recording *recording;
    struct error *err;
    struct intern keys; /* of struct dispatch_key; a key's id is its dispatch */
    struct intern names;
    ARRAY(struct rocprof_timing) timings;
    struct intern shapes;     /* of struct dispatch_shape */
    ARRAY(uint32_t) shape_of; /* by dispatch; those of one shape are taken to do the same work */
    bool saw_rounded_time;
    bool counts_gpus_only; /* agents read "GPU 0", not "Agent 2" */
};

/* Starts the recording. It and err must outlive the result. */
struct rocprof rocprof_start(struct recording *recording, struct error *err);

/* Adds one file. Files that are given the same `process` are passes over the same dispatches,
 * and are joined; with NA, the file's own Process_Id column tells its processes apart. On
 * failure, fills err and returns false. */
bool rocprof_add_file(struct rocprof *rocprof, struct csv *csv, int64_t process);

/* Settles the durations, warns of damage and frees what `rocprof` holds. `name` is the operand.
 * Returns false if err holds a failure, which it does if no dispatch was added. */
bool rocprof_finish(struct rocprof *rocprof, const char *name);

/* Fills in the counters that each dispatch lacks, and says so. */
void rocprof_join_multiplexed(const struct rocprof *rocprof, const char *name);

/* Each gives the dispatches what the files beside theirs say, and only warns if those are bad.
 * `folder` is empty or ends in a slash. */
void rocprof_add_machine(const struct rocprof *rocprof, struct str folder);
void rocprof_add_waves_pass(const struct rocprof *rocprof, struct str folder);
void rocprof_add_agents(const struct rocprof *rocprof, const char *counter_path,
                        uint32_t first_dispatch);

#endif
