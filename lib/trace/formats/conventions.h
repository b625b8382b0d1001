/* What several profilers write alike, whatever the container. */
#ifndef UPLIFTER_TRACE_FORMATS_CONVENTIONS_H
#define UPLIFTER_TRACE_FORMATS_CONVENTIONS_H

#include "base/human.h"
#include "base/strbuf.h"
#include "trace/builder/builder.h"

/* A record with just these times. Times that are NA, or too far apart, leave it untimed. */
struct launch_record launch_between(int64_t start_ns, int64_t end_ns);

/* A place for builder_skipped and builder_cut: "byte 812". */
struct human place_of_byte(uint64_t offset);

/* Reads the first `count` runs of digits in text, as in "16,1,1" or "Agent 2", and leaves the
 * numbers alone that it has no digits for. */
void numbers_in(struct str text, int64_t *numbers, size_t count);

/* The first of them, or NA. */
int64_t number_in(struct str text);

/* Hands over an NVTX or roctx range. PyTorch writes its operators as such ranges,
 * "aten::mm, seq = 7, op_id = 91, sizes = [[2, 3], [3, 4]]": the name alone is the range, and it
 * is an operator too, with those shapes. */
void marker_add(struct builder *builder, const struct host_span *span, struct str text);

/* Appends such a text without the serial numbers, so that equal ranges can share one copy. */
void marker_add_without_serials(struct strbuf *out, struct str text);

/* Whether an operation's name ("CopyHostToDevice", "FillBuffer") is a copy's or a memset's. */
bool transfer_kind(struct str operation, enum launch_kind *kind);

/* Whether the host's calls are of use even in a trace without ranges. */
bool calls_matter(const struct builder *builder);

/* The name that PyTorch gives the threads that run backward passes, as an SQL pattern. */
#define AUTOGRAD_THREADS "'pt_autograd*'"

/* As builder_launch, but a kernel without a name is reported: the file refers to a string that it
 * lacks. */
void launch_add_named(struct builder *builder, const struct launch_record *record);

#endif
