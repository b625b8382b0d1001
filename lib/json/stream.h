/* JSON of any size, read once, front to back, damaged or not.
 *
 * The caller walks the outer levels, and takes each record inside them as a small tree:
 *
 *     struct str key;
 *     if (json_enter(json, JSON_OBJECT))
 *         while (json_next_key(json, &key))
 *             if (str_is(key, "records") && json_enter(json, JSON_ARRAY))
 *                 while ((record = json_next_record(json)))
 *                     use(json_int(json_get(record, "start")));
 *
 * A value that the caller does not take is skipped, whatever its size. What profilers get wrong
 * is mended: bare quotes, backslashes and control bytes in strings, NaN and other bare words (which
 * read as null), missing values, stray commas. A record beyond mending is skipped and counted.
 * Keys and trees are valid until the next call that moves the stream. */
#ifndef UPLIFTER_JSON_STREAM_H
#define UPLIFTER_JSON_STREAM_H

#include "base/error.h"
#include "io/source.h"
#include "json/value.h"

struct json;

struct json_damage {
    size_t lost_count;    /* records that were skipped */
    uint64_t lost_byte;   /* where the first of them starts */
    bool cut;             /* the input ended inside something that was open */
    bool cut_in_record;   /* and that was a record */
    uint64_t total_bytes; /* that were read */
};

/* With threads above 1, the source is read ahead on a thread, and must be left alone until
 * json_close. It and err must outlive the stream. A failure is kept in err, and ends the input. */
struct json *json_open(struct source *source, size_t threads, struct error *err);

/* For tests, which hold the ways of reading together: all give the same values. */
enum json_path { JSON_PATH_FASTEST, JSON_PATH_PORTABLE, JSON_PATH_YAJL };
struct json *json_open_path(struct source *source, size_t threads, enum json_path path,
                            size_t chunk_bytes, struct error *err);

/* Frees the stream, and says what it could not read. */
struct json_damage json_close(struct json *json);

/* Steps into the next value if it is of this type, an object or an array. The caller then takes
 * keys, items or records until there are no more, which steps out again. */
bool json_enter(struct json *json, enum json_type type);

/* Each moves to the next value of the object or the array, and returns false at its end. Outside
 * both, json_next_item moves to the next document of the input. */
bool json_next_key(struct json *json, struct str *key);
bool json_next_item(struct json *json);

/* Takes the next value whole. Never NULL: one that is lost reads as a JSON_NULL. */
const struct json_value *json_take(struct json *json) __attribute__((returns_nonnull));

/* The next object of the array, or of the input outside any array. NULL at the end. */
const struct json_value *json_next_record(struct json *json);

/* json_next_record in two halves, for a caller that passes over most records: this moves to the
 * record, which is then taken, entered or left. */
bool json_seek_record(struct json *json);

/* Stores up to `wanted` leading members of the next value without parsing it, as far as they are
 * plain strings and it is a valid object. Returns how many, which may always be 0. */
size_t json_glance(struct json *json, struct json_value *members, size_t wanted);

/* From now on json_seek_record may pass over records that open with the same bytes as the next,
 * up to `end`, which points into what json_glance has just given. */
void json_pass_over_like(struct json *json, const char *end);

/* The text from the next value on: `wanted` bytes or more, fewer only at the end. */
struct str json_ahead(struct json *json, size_t wanted);

/* Where the next value starts in the input, from 0. */
uint64_t json_offset(const struct json *json);

#endif
