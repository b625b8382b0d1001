/* The two layers below the Perfetto reader: cutting a file into packets, and the state by which
 * a writer's later packets refer to its earlier ones. */
#ifndef UPLIFTER_TRACE_FORMATS_PERFETTO_H
#define UPLIFTER_TRACE_FORMATS_PERFETTO_H

#include "trace/builder/builder.h"
#include "trace/formats/dictionary.h"
#include "trace/formats/protobuf.h"

/* The fields of a TracePacket that we use. */
struct packet {
    bool has_time, has_sequence, forgets;
    uint64_t time, clock, sequence;
    struct str event, interned, defaults, track, snapshot, statistics;
    struct str deflated, zstd;
};

typedef void packet_function(void *context, const struct packet *packet);

/* Whether a file opens with packets. */
bool perfetto_detect(struct str head);

/* Calls `take` for each packet, those inside compressed ones too. Losses go to the builder. */
void perfetto_each_packet(struct source *source, struct builder *builder, packet_function *take,
                          void *context);

enum interned_table { CATEGORIES, EVENT_NAMES, ANNOTATION_NAMES, ANNOTATION_TEXTS, TABLE_COUNT };

struct clock {
    uint64_t offset_ns; /* from this clock to the trace's */
    uint64_t unit_ns, latest;
    bool is_incremental;
};

struct clocks {
    struct idmap ids;
    ARRAY(struct clock) all;
};

struct packet_sequence {
    struct dictionary interned[TABLE_COUNT];
    struct clocks clocks; /* its own, from 64 to 127 */
    uint64_t default_clock, default_track;
};

struct packet_sequences { /* all zero but err is empty */
    struct error *err;
    struct idmap ids;
    ARRAY(struct packet_sequence) all;
    struct clocks clocks; /* those that all share */
    struct strbuf text;
};

/* Takes in what the packet changes, and gives its time on the trace's clock, or NA. The result is
 * the packet's sequence, valid until the next call. */
const struct packet_sequence *packet_sequences_advance(struct packet_sequences *sequences,
                                                       const struct packet *packet,
                                                       int64_t *time_ns);

void packet_sequences_free(struct packet_sequences *sequences);

#endif
