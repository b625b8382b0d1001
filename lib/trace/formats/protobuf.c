#include "trace/formats/protobuf.h"

#include "base/mem.h"

enum { MAX_VARINT_BYTES = 10, MAX_FIELD_NUMBER = (1 << 29) - 1, READ_BYTES = 64 << 10 };

static void drop(struct str *text, size_t count)
{
    text->ptr += count;
    text->len -= count;
}

bool proto_take_varint(struct str *text, uint64_t *value)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < text->len && i < MAX_VARINT_BYTES; i++) {
        unsigned char byte = (unsigned char)text->ptr[i];
        sum |= (uint64_t)(byte & 0x7F) << 7 * i;
        if (byte < 0x80) {
            *value = sum;
            drop(text, i + 1);
            return true;
        }
    }
    return false;
}

static enum proto_state take_varint(struct str *text, uint64_t *value)
{
    if (proto_take_varint(text, value))
        return PROTO_SOUND;
    return text->len < MAX_VARINT_BYTES ? PROTO_CUT : PROTO_DAMAGED;
}

static enum proto_state take_fixed(struct str *text, size_t size, uint64_t *value)
{
    if (text->len < size)
        return PROTO_CUT;
    for (size_t i = 0; i < size; i++)
        *value |= (uint64_t)(unsigned char)text->ptr[i] << 8 * i;
    drop(text, size);
    return PROTO_SOUND;
}

/* Takes a field's key, and its number or length. */
static enum proto_state take_head(struct str *text, struct proto_field *field)
{
    uint64_t key;
    enum proto_state state = take_varint(text, &key);
    if (state != PROTO_SOUND)
        return state;
    if (key >> 3 == 0 || key >> 3 > MAX_FIELD_NUMBER)
        return PROTO_DAMAGED;
    *field = (struct proto_field){.number = (uint32_t)(key >> 3), .type = key & 7};
    switch (key & 7) {
    case PROTO_VARINT:
    case PROTO_BYTES:
        return take_varint(text, &field->value);
    case PROTO_FIXED64:
        return take_fixed(text, 8, &field->value);
    case PROTO_FIXED32:
        return take_fixed(text, 4, &field->value);
    default:
        return PROTO_DAMAGED;
    }
}

bool proto_next_clipped(struct proto *message, struct proto_field *field)
{
    if (!message->rest.len || message->damaged)
        return false;
    message->damaged = take_head(&message->rest, field) != PROTO_SOUND;
    if (!message->damaged && field->type == PROTO_BYTES) {
        field->bytes = (struct str){message->rest.ptr, MIN(field->value, message->rest.len)};
        drop(&message->rest, field->bytes.len);
    }
    return !message->damaged;
}

bool proto_next(struct proto *message, struct proto_field *field)
{
    if (!proto_next_clipped(message, field))
        return false;
    message->damaged = field->type == PROTO_BYTES && field->bytes.len < field->value;
    return !message->damaged;
}

bool proto_next_of(struct proto *message, uint32_t number, struct proto_field *field)
{
    while (proto_next(message, field))
        if (field->number == number)
            return true;
    return false;
}

struct proto_field proto_find(struct str message, uint32_t number)
{
    struct proto_field field, found = {0};
    for (struct proto cursor = proto_of(message); proto_next_of(&cursor, number, &field);)
        found = field;
    return found;
}

static size_t read_source(void *source, char *buffer, size_t capacity)
{
    return source_read(source, buffer, capacity);
}

struct proto_stream proto_stream_of(struct source *source)
{
    return (struct proto_stream){.read = read_source, .input = source};
}

/* Reads until the window holds `count` unread bytes. It grows only as they arrive, so a false
 * length costs no memory. */
static void fill(struct proto_stream *stream, size_t count)
{
    struct strbuf *window = &stream->window;
    if (stream->taken) {
        memmove(window->ptr, window->ptr + stream->taken, window->len - stream->taken);
        strbuf_set_len(window, window->len - stream->taken);
        stream->taken = 0;
    }
    for (size_t got = 1; got && window->len < count;) {
        got = stream->read(stream->input, strbuf_reserve(window, READ_BYTES), READ_BYTES);
        strbuf_set_len(window, window->len + got);
    }
}

struct str proto_stream_peek(struct proto_stream *stream, size_t count)
{
    if (stream->window.len - stream->taken < count)
        fill(stream, count);
    return (struct str){strbuf_str(&stream->window).ptr + stream->taken,
                        stream->window.len - stream->taken};
}

struct str proto_stream_take(struct proto_stream *stream, size_t count)
{
    struct str bytes = proto_stream_peek(stream, count);
    if (bytes.len < count)
        stream->state = PROTO_CUT;
    bytes.len = MIN(bytes.len, count);
    stream->taken += bytes.len;
    stream->offset += bytes.len;
    return bytes;
}

bool proto_stream_next(struct proto_stream *stream, uint64_t end, struct proto_field *field)
{
    if (stream->state != PROTO_SOUND || stream->offset >= end)
        return false;
    struct str ahead = proto_stream_peek(stream, 2 * MAX_VARINT_BYTES), rest = ahead;
    if (!ahead.len && end == PROTO_NO_END)
        return false;
    stream->state = take_head(&rest, field);
    if (stream->state != PROTO_SOUND)
        return false;
    size_t head_len = ahead.len - rest.len;
    uint64_t room = end - stream->offset;
    if (head_len > room || (field->type == PROTO_BYTES && field->value > room - head_len)) {
        stream->state = PROTO_DAMAGED;
        return false;
    }
    proto_stream_take(stream, head_len);
    return true;
}

void proto_stream_skip(struct proto_stream *stream, const struct proto_field *field)
{
    uint64_t left = field->type == PROTO_BYTES ? field->value : 0;
    while (left && stream->state == PROTO_SOUND)
        left -= proto_stream_take(stream, MIN(left, READ_BYTES)).len;
}

void proto_stream_free(struct proto_stream *stream)
{
    strbuf_free(&stream->window);
}
