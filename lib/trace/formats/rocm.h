/* What rocprofv3 writes alike in its database, JSON, CSV and Perfetto files, and rpd in its two. */
#ifndef UPLIFTER_TRACE_FORMATS_ROCM_H
#define UPLIFTER_TRACE_FORMATS_ROCM_H

#include "io/spool.h"
#include "trace/formats/conventions.h"

#define ROCM_IF_EMPTY "it has no record of a dispatch; record with rocprofv3 --kernel-trace"

/* Hands over an API call or a roctx range. A range counts as a call too: where calls were not
 * traced, a kernel bears the correlation of the range around it. */
void rocm_region_add(struct builder *builder, const struct host_span *span, int64_t correlation,
                     struct str text, bool is_range);

/* The GPU's end of a copy named, say, MEMORY_COPY_DEVICE_TO_HOST. */
int64_t rocm_copy_device(struct str direction, int64_t source, int64_t destination);

/* An agent's product name, or its architecture ("gfx950") where the driver knew no product. */
struct str rocm_gpu_model(struct str product, struct str architecture);

/* Whether an operation of this type is a kernel. rpd calls those of a replayed graph tasks, but a
 * task without a name is none. */
bool rpd_is_kernel(struct str type, bool has_name);

/* A file's launches. rocprofv3 writes stream 0 both for the default stream and where it knows of
 * none. If a file has no other, its hardware queues serve as streams, so launches wait here until
 * another stream is seen or the file ends. */
struct rocm_launches { /* set the builder, and zero the rest */
    struct builder *builder;
    bool has_streams;
    struct spool *waiting;
    struct intern names; /* of those that wait */
};

/* The record's only text is its name. A stream of NA is replaced by the queue, which may be NA. */
void rocm_launch(struct rocm_launches *launches, const struct launch_record *record, int64_t queue);

/* Call at the end. Hands over what waits, and frees what `launches` holds. */
void rocm_launches_flush(struct rocm_launches *launches);

#endif
