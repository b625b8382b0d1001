/* Perfetto protobuf, as rocprofv3, rocpd and rocprofv2 write it.
 *
 * Everything is a slice: a begin event with a category, a name and annotations, and a bare end
 * event on the same track. Begins wait on their track's stack for the end. */
#include "trace/formats/perfetto.h"

#include "trace/format.h"
#include "trace/formats/rocm.h"

/* The numbers of the fields, by message; a note is a DebugAnnotation. */
enum { EVENT_CATEGORY_ID = 3, EVENT_ANNOTATION, EVENT_TYPE = 9, EVENT_NAME_ID, EVENT_TRACK };
enum { EVENT_CATEGORY = 22, EVENT_NAME, EVENT_OLD_FLOW = 36, EVENT_FLOW = 47 };
enum { TYPE_BEGIN = 1, TYPE_END };
enum { NOTE_NAME_ID = 1, NOTE_UNSIGNED = 3, NOTE_SIGNED, NOTE_TEXT = 6 };
enum { NOTE_NAME = 10, NOTE_TEXT_ID = 17 };
enum { TRACK_ID = 1, TRACK_NAME, TRACK_PARENT = 5, TRACK_STATIC_NAME = 10 };
enum { STATISTICS_BUFFER = 1, BUFFER_OVERWRITTEN = 3, BUFFER_DISCARDED = 18 };

enum { MAX_OPEN_SLICES = 1 << 16, MAX_WRITERS = 1 << 16, MAX_SLICES_SEARCHED = 64 };

enum slice_kind { SLICE_NONE, SLICE_KERNEL, SLICE_COPY, SLICE_OPERATION, SLICE_CALL, SLICE_RANGE };

static const struct {
    const char *name;
    enum slice_kind kind;
    bool below_thread; /* its track is a child of the thread's, not the thread's own */
} categories[] = {
    {"kernel_dispatch", SLICE_KERNEL, false},
    {"memory_copy", SLICE_COPY, false},
    {"hip_api", SLICE_CALL, false},
    {"hsa_api", SLICE_CALL, false},
    {"rccl_api", SLICE_CALL, false},
    {"marker_api", SLICE_RANGE, false},
    {"KERNELS", SLICE_KERNEL, false}, /* these are rocprofv2's */
    {"HIP_OPS", SLICE_OPERATION, false},
    {"MEM_COPIES", SLICE_COPY, false},
    {"HIP_API", SLICE_CALL, true},
    {"ROCTX_API", SLICE_RANGE, true},
};

enum slice_fact {
    BEGIN,
    END,
    AGENT,
    SOURCE,
    DESTINATION,
    STREAM,
    QUEUE,
    CORRELATION,
    BYTES,
    FACT_COUNT
};

static const struct {
    const char *name;
    enum slice_fact fact;
} fact_names[] = {
    {"begin_ns", BEGIN},   {"end_ns", END},          {"agent", AGENT},
    {"Agent ID", AGENT},   {"src_agent", SOURCE},    {"dst_agent", DESTINATION},
    {"stream_ID", STREAM}, {"stream_id", STREAM},    {"queue", QUEUE},
    {"Queue ID", QUEUE},   {"corr_id", CORRELATION}, {"copy_bytes", BYTES},
};

struct slice {
    enum slice_kind kind;
    bool below_thread;
    uint64_t sequence;
    int64_t start_ns, flow;
    int64_t facts[FACT_COUNT], grid[3], block[3];
    struct strbuf name;
};

struct perfetto_track {
    uint64_t id, parent;
    int64_t device, stream, queue; /* from its name */
    ARRAY(struct slice) open;
};

struct perfetto_reader {
    struct builder *builder;
    struct rocm_launches launches;
    struct packet_sequences sequences;
    struct idmap track_ids;
    ARRAY(struct perfetto_track) tracks;
    size_t open_count;
    uint64_t dropped_chunks;
};

static struct perfetto_track *find_track(struct perfetto_reader *reader, uint64_t id)
{
    uint32_t at = idmap_number(&reader->track_ids, id);
    if (at == reader->tracks.count)
        ARRAY_PUSH(&reader->tracks,
                   (struct perfetto_track){.id = id, .device = NA, .stream = NA, .queue = NA});
    return &reader->tracks.items[at];
}

/* A GPU's track is 'STREAM [" 3 "] ' or "COMPUTE Agent [2] QUEUE [0] (GPU)". */
static void describe_track(struct perfetto_reader *reader, struct str descriptor)
{
    struct perfetto_track *track = find_track(reader, proto_find(descriptor, TRACK_ID).value);
    struct str name = proto_find(descriptor, TRACK_NAME).bytes;
    if (!name.len)
        name = proto_find(descriptor, TRACK_STATIC_NAME).bytes;
    track->parent = proto_find(descriptor, TRACK_PARENT).value;
    if (str_starts(name, "STREAM [")) {
        track->stream = number_in(name);
    } else if (str_starts(name, "COMPUTE ")) {
        track->device = number_in(name);
        track->queue = number_in(str_after(name, "QUEUE ["));
    }
}

static void set_name(struct slice *slice, struct str name)
{
    strbuf_set_len(&slice->name, 0);
    strbuf_add(&slice->name, name);
}

static void set_category(struct slice *slice, struct str name)
{
    for (size_t i = 0; i < COUNT_OF(categories); i++) {
        if (str_is(name, categories[i].name)) {
            slice->kind = categories[i].kind;
            slice->below_thread = categories[i].below_thread;
        }
    }
}

static void set_sizes(int64_t sizes[3], int64_t number, struct str text)
{
    sizes[0] = number;
    numbers_in(text, sizes, 3);
}

static void read_annotation(const struct packet_sequence *sequence, struct str message,
                            struct slice *slice)
{
    struct str name = {0}, text = {0};
    int64_t number = NA;
    struct proto_field field;
    for (struct proto cursor = proto_of(message); proto_next(&cursor, &field);) {
        if (field.number == NOTE_NAME_ID)
            name = dictionary_get(&sequence->interned[ANNOTATION_NAMES], field.value);
        else if (field.number == NOTE_NAME)
            name = field.bytes;
        else if (field.number == NOTE_UNSIGNED || field.number == NOTE_SIGNED)
            number = (int64_t)field.value;
        else if (field.number == NOTE_TEXT)
            text = field.bytes;
        else if (field.number == NOTE_TEXT_ID)
            text = dictionary_get(&sequence->interned[ANNOTATION_TEXTS], field.value);
    }
    for (size_t i = 0; i < COUNT_OF(fact_names); i++)
        if (str_is(name, fact_names[i].name))
            slice->facts[fact_names[i].fact] = text.len ? number_in(text) : number;
    if (str_is(name, "grid_size") || str_is(name, "GRD")) {
        set_sizes(slice->grid, number, text);
    } else if (str_is(name, "workgroup_size") || str_is(name, "WGR")) {
        set_sizes(slice->block, number, text);
    } else if (str_is(name, "Kernel Name") && slice->kind == SLICE_OPERATION) {
        slice->kind = SLICE_KERNEL;
        set_name(slice, text);
    }
}

static void read_categories(const struct packet_sequence *sequence, const struct proto_field *field,
                            struct slice *slice)
{
    struct str packed = field->bytes;
    uint64_t id = field->value;
    if (field->type == PROTO_VARINT)
        set_category(slice, dictionary_get(&sequence->interned[CATEGORIES], id));
    while (proto_take_varint(&packed, &id))
        set_category(slice, dictionary_get(&sequence->interned[CATEGORIES], id));
}

static void read_begin(const struct packet_sequence *sequence, struct str event,
                       struct slice *slice)
{
    struct proto_field field;
    for (size_t fact = 0; fact < FACT_COUNT; fact++)
        slice->facts[fact] = NA;
    for (struct proto cursor = proto_of(event); proto_next(&cursor, &field);) {
        if (field.number == EVENT_CATEGORY_ID)
            read_categories(sequence, &field, slice);
        else if (field.number == EVENT_CATEGORY)
            set_category(slice, field.bytes);
        else if (field.number == EVENT_NAME_ID)
            set_name(slice, dictionary_get(&sequence->interned[EVENT_NAMES], field.value));
        else if (field.number == EVENT_NAME)
            set_name(slice, field.bytes);
        else if ((field.number == EVENT_FLOW || field.number == EVENT_OLD_FLOW) &&
                 field.type != PROTO_BYTES)
            slice->flow = (int64_t)(field.value & INT64_MAX);
    }
    if (slice->kind != SLICE_NONE)
        for (struct proto cursor = proto_of(event);
             proto_next_of(&cursor, EVENT_ANNOTATION, &field);)
            read_annotation(sequence, field.bytes, slice);
}

static int64_t either(int64_t first, int64_t second)
{
    return first != NA ? first : second;
}

/* A flow's id is the correlation made unique among processes. */
static int64_t correlation_of(const struct slice *slice)
{
    return either(slice->flow, slice->facts[CORRELATION]);
}

static void add_launch(struct perfetto_reader *reader, const struct perfetto_track *track,
                       const struct slice *slice, const struct host_span *span)
{
    const int64_t *facts = slice->facts;
    struct launch_record record = launch_between(span->start_ns, span->end_ns);
    record.name = strbuf_str(&slice->name);
    record.device = either(facts[AGENT], track->device);
    if (slice->kind == SLICE_COPY) {
        record.kind = LAUNCH_COPY;
        record.bytes = facts[BYTES];
        record.device = rocm_copy_device(record.name, facts[SOURCE], facts[DESTINATION]);
    } else if (slice->kind == SLICE_OPERATION && !transfer_kind(record.name, &record.kind)) {
        return;
    }
    record.stream = either(facts[STREAM], track->stream);
    record.correlation = correlation_of(slice);
    memcpy(record.grid, slice->grid, sizeof record.grid);
    memcpy(record.block, slice->block, sizeof record.block);
    record.grid_unit = GRID_ITEMS;
    rocm_launch(&reader->launches, &record, either(track->queue, facts[QUEUE]));
}

/* The annotations keep a slice's own times where slices overlap without nesting. */
static void add_slice(struct perfetto_reader *reader, const struct perfetto_track *track,
                      const struct slice *slice, int64_t end_ns)
{
    bool annotated = slice->facts[BEGIN] != NA && slice->facts[END] != NA;
    struct host_span span = {
        .thread = slice->below_thread ? track->parent : track->id,
        .start_ns = annotated ? slice->facts[BEGIN] : slice->start_ns,
        .end_ns = annotated ? slice->facts[END] : end_ns,
    };
    if (slice->kind == SLICE_CALL || slice->kind == SLICE_RANGE)
        rocm_region_add(reader->builder, &span, correlation_of(slice), strbuf_str(&slice->name),
                        slice->kind == SLICE_RANGE);
    else if (slice->kind != SLICE_NONE)
        add_launch(reader, track, slice, &span);
}

/* Two writers may share a track, and their packets are in order only among themselves. */
static void end_slice(struct perfetto_reader *reader, struct perfetto_track *track,
                      uint64_t sequence, int64_t end_ns)
{
    size_t count = track->open.count, depth = 1;
    if (!count) {
        builder_skipped(reader->builder, NULL, "end with no begin", 1);
        return;
    }
    while (depth <= MIN(count, MAX_SLICES_SEARCHED) &&
           track->open.items[count - depth].sequence != sequence)
        depth++;
    if (depth > MIN(count, MAX_SLICES_SEARCHED))
        depth = 1;
    struct slice *slice = &track->open.items[count - depth];
    add_slice(reader, track, slice, end_ns);
    strbuf_free(&slice->name);
    memmove(slice, slice + 1, (depth - 1) * sizeof *slice);
    track->open.count--;
    reader->open_count--;
}

static void read_event(struct perfetto_reader *reader, const struct packet *packet,
                       const struct packet_sequence *sequence, int64_t time_ns)
{
    uint64_t type = 0;
    /* Where no track is named, the writer has one of its own. */
    uint64_t track = sequence->default_track ? sequence->default_track : ~packet->sequence;
    struct proto cursor = proto_of(packet->event);
    for (struct proto_field field; proto_next(&cursor, &field);) {
        if (field.number == EVENT_TYPE)
            type = field.value;
        else if (field.number == EVENT_TRACK)
            track = field.value;
    }
    if (cursor.damaged) {
        builder_skipped(reader->builder, NULL, "event that is no protobuf", 1);
    } else if (type == TYPE_END) {
        end_slice(reader, find_track(reader, track), packet->sequence, time_ns);
    } else if (type == TYPE_BEGIN) {
        struct slice slice = {.sequence = packet->sequence, .start_ns = time_ns, .flow = NA};
        read_begin(sequence, packet->event, &slice);
        struct perfetto_track *found = find_track(reader, track);
        ARRAY_PUSH(&found->open, slice);
        reader->open_count++;
    }
}

static void read_statistics(struct perfetto_reader *reader, struct str statistics)
{
    struct proto_field field;
    reader->dropped_chunks = 0;
    for (struct proto cursor = proto_of(statistics);
         proto_next_of(&cursor, STATISTICS_BUFFER, &field);)
        reader->dropped_chunks += proto_find(field.bytes, BUFFER_OVERWRITTEN).value +
                                  proto_find(field.bytes, BUFFER_DISCARDED).value;
}

static void read_packet(void *context, const struct packet *packet)
{
    struct perfetto_reader *reader = context;
    int64_t time_ns;
    const struct packet_sequence *sequence =
        packet_sequences_advance(&reader->sequences, packet, &time_ns);
    if (packet->track.len)
        describe_track(reader, packet->track);
    if (packet->event.len)
        read_event(reader, packet, sequence, time_ns);
    if (packet->statistics.len)
        read_statistics(reader, packet->statistics);
    if (reader->open_count > MAX_OPEN_SLICES || reader->sequences.all.count > MAX_WRITERS)
        error_set(builder_error(reader->builder),
                  "%s: over %d %s, which is the limit; record the trace again",
                  builder_name(reader->builder), MAX_OPEN_SLICES,
                  reader->open_count > MAX_OPEN_SLICES ? "slices are open at once" : "writers");
}

static void close_track(struct perfetto_reader *reader, struct perfetto_track *track)
{
    for (size_t i = 0; i < track->open.count; i++) {
        struct slice *slice = &track->open.items[i];
        if (slice->kind == SLICE_KERNEL)
            builder_skipped(reader->builder, NULL, "kernel that never ended", 1);
        else if (slice->kind == SLICE_CALL || slice->kind == SLICE_RANGE)
            add_slice(reader, track, slice, NA);
        strbuf_free(&slice->name);
    }
    free(track->open.items);
}

static void read_perfetto(struct source *source, struct builder *builder)
{
    struct perfetto_reader reader = {builder, .launches.builder = builder,
                                     .sequences.err = builder_error(builder)};
    builder_if_empty(builder, "no slice has the category kernel_dispatch; record with "
                              "rocprofv3 --kernel-trace --output-format pftrace");
    perfetto_each_packet(source, builder, read_packet, &reader);
    builder_skipped(builder, NULL, "chunk of events lost to a full --perfetto-buffer-size",
                    reader.dropped_chunks);
    for (size_t i = 0; i < reader.tracks.count; i++)
        close_track(&reader, &reader.tracks.items[i]);
    rocm_launches_flush(&reader.launches);
    free(reader.tracks.items);
    idmap_free(&reader.track_ids);
    packet_sequences_free(&reader.sequences);
}

const struct trace_format perfetto_format = {"Perfetto protobuf", perfetto_detect, read_perfetto};
