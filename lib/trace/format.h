/* The one interface behind which each trace format lies. A new format is one file that defines a
 * struct trace_format, and one line in TRACE_FORMATS. */
#ifndef UPLIFTER_TRACE_FORMAT_H
#define UPLIFTER_TRACE_FORMAT_H

#include "io/source.h"
#include "trace/builder/builder.h"

enum { FORMAT_HEAD_BYTES = 64 * 1024 };

struct trace_format {
    const char *name; /* for people, unless the reader calls builder_format */

    /* Whether the file is of this format, given its first FORMAT_HEAD_BYTES, unpacked. */
    bool (*detect)(struct str head);

    /* Feeds the builder from the source, which is still at its first byte. Damage goes to the
     * builder too, and a source_fault is reported by the caller. Fails builder_error only where
     * the file is of no use at all. Several traces may be read at once. */
    void (*read)(struct source *source, struct builder *builder);
};

/* The first format that detects a file reads it. Chrome's takes any JSON, so it comes last. */
/* clang-format off */
#define TRACE_FORMATS(FORMAT) \
    FORMAT(database_format) \
    FORMAT(xplane_format) \
    FORMAT(perfetto_format) \
    FORMAT(rocprofv3_json_format) \
    FORMAT(rocprofv3_csv_format) \
    FORMAT(rocprof_csv_format) \
    FORMAT(nsys_csv_format) \
    FORMAT(chrome_format)
/* clang-format on */

#define FORMAT_DECLARE(format) extern const struct trace_format format;
TRACE_FORMATS(FORMAT_DECLARE)

/* The format of the source, which is not advanced, or NULL. */
const struct trace_format *format_detect(struct source *source);

/* Reads a trace of any format. The source stays the caller's, and the caller owns the result.
 * Damage leaves one caveat in err. On failure, fills err and returns NULL; a sound trace without a
 * launch fails as STATUS_NEGATIVE. Under may_be_lost, NULL may come with only a caveat. */
struct trace *trace_read(struct source *source, const struct trace_options *options,
                         struct error *err);

#endif
