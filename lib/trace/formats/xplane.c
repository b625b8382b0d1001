/* XLA's profile (JAX, TensorFlow): an XSpace holds planes, a plane lines, a line events.
 *
 * Events name everything by number, and a plane explains its numbers only after its last line.
 * So the lines of a plane that matters go to a spool, and are read from there once the plane has
 * ended. A GPU's plane gives the launches, and the host's plane the calls and the steps.
 *
 * A cut inside a plane takes those explanations with it. The events before the cut are then told
 * apart by their line's name, and kernels are named by their numbers. */
#include <inttypes.h>

#include "io/spool.h"
#include "trace/format.h"
#include "trace/formats/conventions.h"
#include "trace/formats/dictionary.h"
#include "trace/formats/protobuf.h"
#include "trace/formats/xla.h"

/* The numbers of the fields, by message. */
enum { SPACE_PLANE = 1 };
enum {
    PLANE_ID = 1,
    PLANE_NAME,
    PLANE_LINE,
    PLANE_EVENT_METADATA,
    PLANE_STAT_METADATA,
    PLANE_STAT
};
enum { MAP_KEY = 1, MAP_VALUE };
enum { METADATA_NAME = 2, METADATA_STAT = 5 };
enum { LINE_ID = 1, LINE_NAME, LINE_START_NS, LINE_EVENT };
enum { EVENT_METADATA = 1, EVENT_OFFSET_PS, EVENT_DURATION_PS, EVENT_STAT };
enum { STAT_METADATA = 1, STAT_UNSIGNED = 3, STAT_SIGNED, STAT_TEXT, STAT_REFERENCE = 7 };

enum { MAX_MESSAGE_BYTES = 8 << 20, COPY_BYTES = 64 << 10 };

struct plane {
    struct builder *builder;
    enum { PLANE_OF_OTHER, PLANE_OF_GPU, PLANE_OF_HOST } owner;
    int64_t device;
    struct spool *lines; /* each as its length, then its bytes */
    struct idmap stat_keys;
    struct dictionary stat_texts, event_metadata; /* kept only where they are needed */
    bool has_details;                             /* the stat kernel_details is explained */
    bool is_cut;
    bool lost_names; /* of kernels, to the cut */
    struct strbuf range, name;
};

struct plane_line {
    uint64_t id;
    int64_t start_ns, stream;
    bool is_stream;
    enum launch_kind kind; /* to go by its name */
};

static void read_stat(const struct plane *plane, struct str message, struct xla_value *stats)
{
    struct xla_value value = {.present = true, .number = NA};
    uint64_t id = 0;
    struct proto_field field;
    for (struct proto cursor = proto_of(message); proto_next(&cursor, &field);) {
        if (field.number == STAT_METADATA)
            id = field.value;
        else if (field.number == STAT_UNSIGNED || field.number == STAT_SIGNED)
            value.number = (int64_t)field.value;
        else if (field.number == STAT_TEXT)
            value.text = field.bytes;
        else if (field.number == STAT_REFERENCE)
            value.text = dictionary_get(&plane->stat_texts, field.value);
    }
    uint32_t key = idmap_get(&plane->stat_keys, id);
    if (key != NO_ID)
        stats[key] = value;
}

static void read_stats(const struct plane *plane, struct str message, uint32_t number,
                       struct xla_value *stats)
{
    struct proto_field field;
    for (struct proto cursor = proto_of(message); proto_next_of(&cursor, number, &field);)
        read_stat(plane, field.bytes, stats);
}

/* Makes up for what a cut took. */
static void complete_launch(struct plane *plane, const struct plane_line *line, uint64_t name_id,
                            struct xla_value *stats, struct launch_record *record)
{
    enum launch_kind kind = record->name.len ? LAUNCH_KERNEL : line->kind;
    if (str_starts(record->name, "Mem"))
        transfer_kind(record->name, &kind);
    stats[XLA_MEMCPY_DETAILS].present |= kind == LAUNCH_COPY;
    stats[XLA_MEMSET_DETAILS].present |= kind == LAUNCH_MEMSET;
    stats[XLA_KERNEL_DETAILS].present |= !plane->has_details;
    if (record->name.len)
        return;
    strbuf_set_len(&plane->name, 0);
    strbuf_printf(&plane->name, "(unnamed %" PRIu64 ")", name_id);
    record->name = strbuf_str(&plane->name);
    plane->lost_names |= kind == LAUNCH_KERNEL;
}

static void add_launch(struct plane *plane, const struct xla_value *stats,
                       struct launch_record *record)
{
    if (!stats[XLA_KERNEL_DETAILS].present && !stats[XLA_MEMCPY_DETAILS].present &&
        !stats[XLA_MEMSET_DETAILS].present)
        return;
    record->device = plane->device;
    xla_describe(stats, &plane->range, record);
    launch_add_named(plane->builder, record);
}

/* On CUDA a launch's call is named after its kernel, which says nothing of the host. */
static struct str call_name(struct str name)
{
    static const char *const libraries[] = {"cuda", "cu", "hip"};
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        size_t len = strlen(libraries[i]);
        if (str_starts(name, libraries[i]) && name.len > len &&
            name.ptr[len] != char_lower(name.ptr[len]))
            return name;
    }
    return STR("");
}

static void add_host_event(const struct plane *plane, const struct plane_line *line,
                           const struct xla_value *stats, const struct launch_record *times)
{
    struct host_span span = {.thread = line->id, .start_ns = times->start_ns};
    if (span.start_ns == NA ||
        __builtin_add_overflow(span.start_ns, times->duration_ns, &span.end_ns))
        return;
    if (xla_number(&stats[XLA_CORRELATION]) != NA)
        builder_call(plane->builder, &span, stats[XLA_CORRELATION].number, call_name(times->name));
    if (xla_number(&stats[XLA_STEP_NUMBER]) != NA)
        builder_step(plane->builder, &span, stats[XLA_STEP_NUMBER].number);
}

static int64_t nearest_ns(uint64_t picoseconds)
{
    int64_t value = (int64_t)picoseconds;
    return value / 1000 + value % 1000 / 500;
}

static void read_event(struct plane *plane, const struct plane_line *line, struct str message)
{
    uint64_t numbers[EVENT_STAT] = {0};
    struct proto cursor = proto_of(message);
    for (struct proto_field field; proto_next(&cursor, &field);)
        if (field.number < EVENT_STAT)
            numbers[field.number] = field.value;
    if (cursor.damaged) {
        builder_skipped(plane->builder, NULL, "event that is no protobuf", 1);
        return;
    }
    struct xla_value stats[XLA_STAT_COUNT] = {0};
    struct str metadata = dictionary_get(&plane->event_metadata, numbers[EVENT_METADATA]);
    read_stats(plane, metadata, METADATA_STAT, stats);
    read_stats(plane, message, EVENT_STAT, stats);

    struct launch_record record = launch_record_blank;
    record.name = proto_find(metadata, METADATA_NAME).bytes;
    record.stream = line->stream;
    record.duration_ns = nearest_ns(numbers[EVENT_DURATION_PS]);
    if (__builtin_add_overflow(line->start_ns, nearest_ns(numbers[EVENT_OFFSET_PS]),
                               &record.start_ns))
        record.start_ns = NA;
    if (plane->owner == PLANE_OF_GPU && plane->is_cut)
        complete_launch(plane, line, numbers[EVENT_METADATA], stats, &record);
    if (plane->owner == PLANE_OF_GPU)
        add_launch(plane, stats, &record);
    else
        add_host_event(plane, line, stats, &record);
}

/* Takes a field's bytes. One that is too large to hold is passed over, and reads as empty. */
static struct str take_message(const struct plane *plane, struct proto_stream *stream,
                               const struct proto_field *field)
{
    if (field->type != PROTO_BYTES)
        return STR("");
    if (field->value > MAX_MESSAGE_BYTES) {
        proto_stream_skip(stream, field);
        builder_skipped(plane->builder, NULL, "message of over 8 MiB", 1);
        return STR("");
    }
    struct str bytes = proto_stream_take(stream, field->value);
    return stream->state == PROTO_SOUND ? bytes : STR("");
}

/* Derived lines, such as "XLA Ops" and "Steps", repeat the time of those named "Stream #7". */
static void read_line(struct plane *plane, struct proto_stream *stream, uint64_t end)
{
    struct plane_line line = {0};
    struct proto_field field;
    while (!builder_failed(plane->builder) && proto_stream_next(stream, end, &field)) {
        struct str bytes = take_message(plane, stream, &field);
        if (field.number == LINE_ID) {
            line.id = field.value;
        } else if (field.number == LINE_NAME) {
            line.is_stream = str_starts(bytes, "Stream #");
            line.stream = number_in(bytes);
            if (!str_has(bytes, "Compute") && !str_has(bytes, "Kernel"))
                transfer_kind(bytes, &line.kind);
        } else if (field.number == LINE_START_NS) {
            line.start_ns = (int64_t)field.value;
        } else if (field.number == LINE_EVENT && bytes.len > 0 &&
                   (line.is_stream || plane->owner == PLANE_OF_HOST)) {
            read_event(plane, &line, bytes);
        }
    }
}

static size_t read_spooled(void *input, char *buffer, size_t capacity)
{
    struct plane *plane = input;
    return spool_read(plane->lines, buffer, capacity, builder_error(plane->builder));
}

static void read_lines(struct plane *plane)
{
    struct proto_stream stream = {.read = read_spooled, .input = plane};
    uint64_t length;
    while (!builder_failed(plane->builder) &&
           proto_stream_peek(&stream, sizeof length).len >= sizeof length) {
        memcpy(&length, proto_stream_take(&stream, sizeof length).ptr, sizeof length);
        uint64_t end = stream.offset + MIN(length, PROTO_NO_END - stream.offset);
        read_line(plane, &stream, end);
        if (stream.state == PROTO_DAMAGED) {
            builder_skipped(plane->builder, NULL, "stretch of events that is no protobuf", 1);
            stream.state = PROTO_SOUND;
            proto_stream_skip(
                &stream, &(struct proto_field){.type = PROTO_BYTES, .value = end - stream.offset});
        }
    }
    proto_stream_free(&stream);
}

static void spool_line(struct plane *plane, struct proto_stream *stream, uint64_t length)
{
    struct str bytes = {(const char *)&length, sizeof length};
    for (uint64_t left = length;
         spool_write(plane->lines, bytes, builder_error(plane->builder)) && left && bytes.len;
         left -= bytes.len)
        bytes = proto_stream_take(stream, MIN(left, COPY_BYTES));
}

static void name_plane(struct plane *plane, struct str name)
{
    if (str_starts(name, "/device:GPU:")) {
        plane->owner = PLANE_OF_GPU;
        plane->device = number_in(name);
    } else if (str_is(name, "/host:CPU")) {
        plane->owner = PLANE_OF_HOST;
    } else if (str_starts(name, "/device:TPU:")) {
        builder_if_empty(plane->builder,
                         "this is the profile of a TPU; only GPUs' planes are read");
    }
}

static void explain_stat(struct plane *plane, uint64_t id, struct str name)
{
    for (uint32_t key = 0; key < XLA_STAT_COUNT; key++)
        if (str_is(name, xla_stat_names[key]))
            idmap_put(&plane->stat_keys, id, key);
    plane->has_details |= str_is(name, xla_stat_names[XLA_KERNEL_DETAILS]);
    if (plane->owner == PLANE_OF_GPU)
        dictionary_put(&plane->stat_texts, id, name);
}

static void read_plane_field(struct plane *plane, uint32_t number, struct str bytes)
{
    if (number == PLANE_NAME) {
        name_plane(plane, bytes);
    } else if (number == PLANE_STAT_METADATA) {
        struct str metadata = proto_find(bytes, MAP_VALUE).bytes;
        explain_stat(plane, proto_find(bytes, MAP_KEY).value,
                     proto_find(metadata, METADATA_NAME).bytes);
    } else if (number == PLANE_EVENT_METADATA &&
               (plane->owner == PLANE_OF_GPU || calls_matter(plane->builder))) {
        dictionary_put(&plane->event_metadata, proto_find(bytes, MAP_KEY).value,
                       proto_find(bytes, MAP_VALUE).bytes);
    } else if (number == PLANE_STAT && plane->owner == PLANE_OF_GPU) {
        struct xla_value stats[XLA_STAT_COUNT] = {0};
        read_stat(plane, bytes, stats);
        if (stats[XLA_GPU_NAME].text.len)
            builder_gpu(plane->builder, 0, plane->device, stats[XLA_GPU_NAME].text);
    }
}

/* Returns whether kernels lost their names. */
static bool read_plane(struct proto_stream *stream, uint64_t end, struct builder *builder)
{
    struct plane plane = {.builder = builder, .lines = spool_new()};
    struct proto_field field;
    while (!builder_failed(builder) && proto_stream_next(stream, end, &field)) {
        if (plane.owner == PLANE_OF_OTHER && field.number != PLANE_NAME)
            proto_stream_skip(stream, &field);
        else if (field.number == PLANE_LINE && field.type == PROTO_BYTES)
            spool_line(&plane, stream, field.value);
        else
            read_plane_field(&plane, field.number, take_message(&plane, stream, &field));
    }
    plane.is_cut = stream->state != PROTO_SOUND;
    read_lines(&plane);
    spool_free(plane.lines);
    idmap_free(&plane.stat_keys);
    dictionary_free(&plane.stat_texts);
    dictionary_free(&plane.event_metadata);
    strbuf_free(&plane.range);
    strbuf_free(&plane.name);
    return plane.lost_names;
}

static void read_xplane(struct source *source, struct builder *builder)
{
    struct proto_stream stream = proto_stream_of(source);
    struct proto_field field;
    bool lost_names = false;
    builder_if_empty(builder, "no GPU's plane holds a kernel; check that the job ran on a GPU, and "
                              "that the profiler could load CUPTI or ROCm's tracer");
    while (!builder_failed(builder) && proto_stream_next(&stream, PROTO_NO_END, &field)) {
        if (field.number == SPACE_PLANE && field.type == PROTO_BYTES)
            lost_names |= read_plane(&stream, stream.offset + field.value, builder);
        else
            proto_stream_skip(&stream, &field);
    }
    if (stream.state != PROTO_SOUND)
        builder_cut(builder, place_of_byte(stream.offset).text,
                    stream.state == PROTO_CUT ? "the file ends inside a plane"
                                              : "the file is no protobuf from here on");
    if (lost_names)
        builder_cut(builder, NULL, "kernels whose names lie past that point have numbers instead");
    proto_stream_free(&stream);
}

/* The first plane opens with its name, or with its id and then its name. */
static bool detect_xplane(struct str head)
{
    struct proto space = proto_of(head);
    struct proto_field field;
    if (!proto_next_clipped(&space, &field) || field.number != SPACE_PLANE)
        return false;
    struct proto plane = proto_of(field.bytes);
    while (proto_next(&plane, &field) && field.number == PLANE_ID && field.type == PROTO_VARINT)
        continue;
    return !plane.damaged && field.number == PLANE_NAME &&
           (str_starts(field.bytes, "/host:") || str_starts(field.bytes, "/device:") ||
            str_is(field.bytes, "Task Environment"));
}

const struct trace_format xplane_format = {"XLA xplane", detect_xplane, read_xplane};
