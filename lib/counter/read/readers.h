/* One reader a profiler. Each starts the recording, and on failure fills err and returns false.
 * `path` is where the file lies, or NULL if nothing beside it may be opened. */
#ifndef UPLIFTER_COUNTER_READ_READERS_H
#define UPLIFTER_COUNTER_READ_READERS_H

#include "counter/recording.h"
#include "table/profiler_csv.h"

#define ADVISOR_NAME_COLUMN "Function Call Sites and Loops"

bool is_advisor_survey(const struct csv *csv);
bool read_advisor(struct recording *recording, struct csv *csv, const char *path,
                  struct error *err);

bool is_rocprof_file(const struct csv *csv);
bool read_rocprof_file(struct recording *recording, struct csv *csv, const char *path,
                       struct error *err);

/* A workload of rocprof-compute, or the output folder of rocprofv3. */
bool read_rocprof_folder(struct recording *recording, const char *name, struct error *err);

bool is_ncu_export(const struct csv *csv);
bool read_ncu(struct recording *recording, struct csv *csv, struct error *err);

bool read_cupti(struct recording *recording, struct source *source, struct error *err);

/* Closes a side file, and warns if it could not be read. */
void side_file_close(struct csv_side_file *file, struct error *err);

/* Names the architecture for a compute capability, as sm_80; plain "sm" if that is NA. */
void set_nvidia_arch(struct recording *recording, uint32_t dispatch, int64_t major, int64_t minor);

#endif
