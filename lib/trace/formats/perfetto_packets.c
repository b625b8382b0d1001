/* Cuts a Perfetto file into packets, and unpacks those that hold more of them.
 *
 * A packet is taken only if all of its fields parse. After one that does not, its length is no
 * more to be trusted than the rest, so the search for the next goes on a byte at a time. */
#define ZLIB_CONST
#include <zlib.h>

#include "trace/formats/conventions.h"
#include "trace/formats/perfetto.h"

enum {
    PACKET_KEY = 0x0A,
    MAX_PACKET_HEAD_BYTES = 11,
    MAX_PACKET_BYTES = 8 << 20,
    MAX_SOUGHT_PACKET_BYTES = 1 << 20,
    MAX_PACKET_FIELDS = 64,
    MAX_NESTING = 4,
    FLAG_FORGET = 1,
};

struct unpacker {
    struct builder *builder;
    packet_function *take;
    void *context;
    const struct proto_stream *file;
};

static void note_field(struct packet *packet, const struct proto_field *field)
{
    /* clang-format off */
    switch (field->number) {
    case 6: packet->snapshot = field->bytes; break;
    case 8: packet->time = field->value; packet->has_time = field->type == PROTO_VARINT; break;
    case 10: packet->sequence = field->value; packet->has_sequence = field->type == PROTO_VARINT; break;
    case 11: packet->event = field->bytes; break;
    case 12: packet->interned = field->bytes; break;
    case 13: packet->forgets |= field->value & FLAG_FORGET; break;
    case 35: packet->statistics = field->bytes; break;
    case 41: packet->forgets |= field->value != 0; break;
    case 50: packet->deflated = field->bytes; break;
    case 58: packet->clock = field->value; break;
    case 59: packet->defaults = field->bytes; break;
    case 60: packet->track = field->bytes; break;
    case 133: packet->zstd = field->bytes; break;
    default: break;
    }
    /* clang-format on */
}

static bool parse_packet(struct str bytes, struct packet *packet)
{
    struct proto cursor = proto_of(bytes);
    struct proto_field field;
    *packet = (struct packet){0};
    for (int count = 0; count < MAX_PACKET_FIELDS && proto_next(&cursor, &field); count++)
        note_field(packet, &field);
    return !cursor.damaged && !cursor.rest.len;
}

/* Whether it has a field that shows it to be a packet, and not bytes that parse by chance. */
static bool is_telling(const struct packet *packet)
{
    return packet->has_time || packet->has_sequence || packet->track.len || packet->snapshot.len ||
           packet->deflated.len || packet->zstd.len;
}

static bool is_text(struct str bytes)
{
    for (size_t i = 0; i < bytes.len; i++)
        if ((unsigned char)bytes.ptr[i] < ' ' && !char_is_space(bytes.ptr[i]))
            return false;
    return true;
}

/* Text may open with a line feed too, and a few of its bytes may parse by chance. */
bool perfetto_detect(struct str head)
{
    struct proto file = proto_of(head);
    struct proto_field outer, inner;
    struct packet packet = {0};
    while (!is_telling(&packet) && proto_next_clipped(&file, &outer)) {
        if (outer.number != 1 || outer.type != PROTO_BYTES)
            return false;
        struct proto fields = proto_of(outer.bytes);
        bool whole = outer.bytes.len == outer.value;
        while (whole ? proto_next(&fields, &inner) : proto_next_clipped(&fields, &inner))
            note_field(&packet, &inner);
        if (whole && fields.damaged)
            return false;
    }
    return is_telling(&packet) && !is_text(head);
}

static void skipped(const struct unpacker *unpacker, const char *what)
{
    builder_skipped(unpacker->builder, place_of_byte(unpacker->file->offset).text, what, 1);
}

static bool read_packets(const struct unpacker *unpacker, struct proto_stream *stream, int depth);

struct inflater {
    z_stream zlib;
    int status;
};

static size_t read_inflated(void *input, char *buffer, size_t capacity)
{
    struct inflater *inflater = input;
    inflater->zlib.next_out = (Bytef *)buffer;
    inflater->zlib.avail_out = (uInt)capacity;
    while (inflater->status == Z_OK && inflater->zlib.avail_out)
        inflater->status = inflate(&inflater->zlib, Z_NO_FLUSH);
    return capacity - inflater->zlib.avail_out;
}

static bool read_deflated(const struct unpacker *unpacker, struct str bytes, int depth)
{
    enum { ZLIB_OR_GZIP = MAX_WBITS + 32 };
    struct inflater inflater = {
        .zlib = {.next_in = (const Bytef *)bytes.ptr, .avail_in = (uInt)bytes.len}};
    inflater.status = inflateInit2(&inflater.zlib, ZLIB_OR_GZIP);
    struct proto_stream stream = {.read = read_inflated, .input = &inflater};
    bool whole = read_packets(unpacker, &stream, depth);
    proto_stream_free(&stream);
    inflateEnd(&inflater.zlib);
    return whole && inflater.status == Z_STREAM_END;
}

static bool read_zstd(const struct unpacker *unpacker, struct str bytes, int depth)
{
    struct error damage = {0}; /* is only a loss, but a build without zstd must say so */
    struct source *source =
        source_from_memory(builder_name(unpacker->builder), bytes,
                           HAVE_ZSTD ? &damage : builder_error(unpacker->builder));
    if (!source)
        return false;
    struct proto_stream stream = proto_stream_of(source);
    bool whole = read_packets(unpacker, &stream, depth) && !source_fault(source);
    proto_stream_free(&stream);
    source_close(source);
    return whole;
}

static void take_packet(const struct unpacker *unpacker, const struct packet *packet, int depth)
{
    if (!packet->deflated.len && !packet->zstd.len)
        unpacker->take(unpacker->context, packet);
    else if (depth == MAX_NESTING)
        skipped(unpacker, "packet that is compressed over four times");
    else if (packet->zstd.len ? !read_zstd(unpacker, packet->zstd, depth + 1)
                              : !read_deflated(unpacker, packet->deflated, depth + 1))
        skipped(unpacker, "remainder of a damaged compressed packet");
}

/* Parses the packet that comes next, and leaves it unread. *size counts its key and length too. */
static bool peek_packet(struct proto_stream *stream, size_t max_bytes, struct packet *packet,
                        size_t *size)
{
    struct str ahead = proto_stream_peek(stream, MAX_PACKET_HEAD_BYTES);
    struct str rest = str_slice(ahead, 1, ahead.len);
    uint64_t length;
    if (ahead.ptr[0] != PACKET_KEY || !proto_take_varint(&rest, &length) || length > max_bytes)
        return false;
    size_t head_len = ahead.len - rest.len;
    *size = head_len + length;
    ahead = proto_stream_peek(stream, *size);
    return ahead.len >= *size && parse_packet(str_slice(ahead, head_len, *size), packet);
}

/* Moves to the next thing that is surely a packet. Returns false if the end comes first. */
static bool seek_packet(struct proto_stream *stream)
{
    struct packet packet;
    size_t size;
    for (;;) {
        proto_stream_take(stream, 1);
        if (!proto_stream_peek(stream, 1).len)
            return false;
        if (peek_packet(stream, MAX_SOUGHT_PACKET_BYTES, &packet, &size) &&
            ((packet.has_sequence && (packet.event.len || packet.track.len)) ||
             packet.deflated.len || packet.zstd.len))
            return true;
    }
}

/* Returns false if the stream ends in something that is no whole packet. */
static bool read_packets(const struct unpacker *unpacker, struct proto_stream *stream, int depth)
{
    while (!builder_failed(unpacker->builder) && proto_stream_peek(stream, 1).len) {
        struct packet packet;
        size_t size;
        if (peek_packet(stream, MAX_PACKET_BYTES, &packet, &size)) {
            take_packet(unpacker, &packet, depth);
            proto_stream_take(stream, size);
        } else if (seek_packet(stream)) {
            skipped(unpacker, "packet that is no protobuf");
        } else {
            return false;
        }
    }
    return true;
}

void perfetto_each_packet(struct source *source, struct builder *builder, packet_function *take,
                          void *context)
{
    struct proto_stream file = proto_stream_of(source);
    struct unpacker unpacker = {builder, take, context, &file};
    if (!read_packets(&unpacker, &file, 0))
        builder_cut(builder, place_of_byte(file.offset).text, "the file ends inside a packet");
    proto_stream_free(&file);
}
