/* The bytes of a file or a pipe, unpacked.
 *
 * gzip and zstd are told by content and taken off, also one inside the other. A byte order mark
 * is dropped, and if it is UTF-16's, the text comes out as UTF-8. */
#ifndef UPLIFTER_IO_SOURCE_H
#define UPLIFTER_IO_SOURCE_H

#include <stdint.h>

#include "base/error.h"
#include "base/str.h"

struct source;

/* Opens path ("-" is standard input), which is copied. The caller owns the result. Fills err and
 * returns NULL for a file that cannot be read, a folder, a terminal, and input of zero bytes. */
struct source *source_open(const char *path, struct error *err);

/* The same over bytes in memory, which must outlive the source. */
struct source *source_from_memory(const char *name, struct str bytes, struct error *err);

/* For messages: the path, or "stdin". */
const char *source_name(const struct source *source);

/* Of the file or pipe, or -1 for bytes in memory. It stays the source's. */
int source_descriptor(const struct source *source);

/* The next `wanted` bytes or more, fewer only at the end. They stay unread, and are valid until
 * the next call on the source. */
struct str source_peek(struct source *source, size_t wanted);

/* Reads up to `capacity` bytes. Returns 0 only when no more will come: source_fault says why. */
size_t source_read(struct source *source, char *buffer, size_t capacity);

/* NULL while all is well. Else what cut or damaged the input, as a clause for a message ("the
 * gzip stream is cut short"); everything before that point has been delivered. */
const char *source_fault(const struct source *source);

/* Whether the bytes are those of a regular file just as they lie at source_name, so that a
 * library may open it by that name. */
bool source_is_plain_file(const struct source *source);

/* For progress, both in bytes as stored: how many were taken so far, and how many there are,
 * which is 0 for a pipe. */
uint64_t source_stored_position(const struct source *source);
uint64_t source_stored_size(const struct source *source);

/* The path without the ending of a compressed file, ".gz" or ".zst". */
struct str path_without_packing(struct str path);

/* Accepts NULL. */
void source_close(struct source *source);

#endif
