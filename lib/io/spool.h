/* Bytes put aside to be read again: in memory while they are few, then in an unlinked file. */
#ifndef UPLIFTER_IO_SPOOL_H
#define UPLIFTER_IO_SPOOL_H

#include "base/error.h"
#include "base/str.h"

struct spool;

/* The caller owns the result. */
struct spool *spool_new(void);

/* All writes come before the first take or read. On failure, fills err and returns false. */
bool spool_write(struct spool *spool, struct str bytes, struct error *err);

/* The next `len` bytes, fewer only at the end and on a failure, which fills err. They are valid
 * until the next call, and have no alignment. */
struct str spool_take(struct spool *spool, size_t len, struct error *err);

/* The same into a buffer; returns the length. */
size_t spool_read(struct spool *spool, char *buffer, size_t capacity, struct error *err);

/* The next take or read starts from the first byte again. */
void spool_rewind(struct spool *spool);

/* Accepts NULL. */
void spool_free(struct spool *spool);

/* Opens an unlinked file in $TMPDIR, which the caller closes. On failure, fills err and
 * returns -1. */
int spool_open_file(struct error *err);

/* Writes all the bytes to such a file. On failure, fills err and returns false. */
bool spool_write_file(int fd, struct str bytes, struct error *err);

/* Fills err with "cannot ACTION a temporary file" and errno, and returns false. */
bool spool_fail(struct error *err, const char *action);

#endif
