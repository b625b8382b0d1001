/* The protobuf wire format, a field at a time: over bytes in memory, or over a stream whose
 * messages are too large to hold. Neither trusts a length. */
#ifndef UPLIFTER_TRACE_FORMATS_PROTOBUF_H
#define UPLIFTER_TRACE_FORMATS_PROTOBUF_H

#include <stdint.h>

#include "base/strbuf.h"
#include "io/source.h"

enum proto_type { PROTO_VARINT = 0, PROTO_FIXED64 = 1, PROTO_BYTES = 2, PROTO_FIXED32 = 5 };

struct proto_field {
    uint32_t number;
    enum proto_type type;
    uint64_t value;   /* the number, or the length of the bytes */
    struct str bytes; /* empty for a number, and in a field from a stream */
};

struct proto { /* a message in memory */
    struct str rest;
    bool damaged;
};

static inline struct proto proto_of(struct str message)
{
    return (struct proto){message, false};
}

/* Returns false at the end of the message, and at damage, which it marks. */
bool proto_next(struct proto *message, struct proto_field *field);

/* The same, passing over fields of any other number. */
bool proto_next_of(struct proto *message, uint32_t number, struct proto_field *field);

/* As proto_next, but bytes that pass the end are cut to fit: for the opening of a file. */
bool proto_next_clipped(struct proto *message, struct proto_field *field);

/* Takes one varint off text, as packed fields hold them. Overlong ones are accepted. */
bool proto_take_varint(struct str *text, uint64_t *value);

/* The last field of this number; all zero where there is none, as protobuf leaves zeros out. */
struct proto_field proto_find(struct str message, uint32_t number);

/* Fills buffer with up to `capacity` bytes, and returns 0 only at the end. */
typedef size_t proto_read_function(void *input, char *buffer, size_t capacity);

#define PROTO_NO_END UINT64_MAX

enum proto_state { PROTO_SOUND, PROTO_CUT, PROTO_DAMAGED };

struct proto_stream { /* set read and input, and zero the rest */
    proto_read_function *read;
    void *input;
    enum proto_state state;
    uint64_t offset; /* of the next byte */
    struct strbuf window;
    size_t taken; /* of the window */
};

/* A stream over a source, which stays the caller's. */
struct proto_stream proto_stream_of(struct source *source);

/* Reads the head of the next field in a message that stops at offset `end`. The caller then takes
 * a PROTO_BYTES field's bytes, skips them, or reads the fields inside. Returns false at the end,
 * and once the state is not sound. */
bool proto_stream_next(struct proto_stream *stream, uint64_t end, struct proto_field *field);

/* The next `count` bytes, valid until the next call; fewer if the stream is cut. */
struct str proto_stream_take(struct proto_stream *stream, size_t count);

/* Passes over the bytes of a field whose head was just read, if it has any. */
void proto_stream_skip(struct proto_stream *stream, const struct proto_field *field);

/* The next `count` bytes or more, which stay unread; fewer only at the end. */
struct str proto_stream_peek(struct proto_stream *stream, size_t count);

void proto_stream_free(struct proto_stream *stream);

#endif
