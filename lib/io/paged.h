/* Bytes that are read and written anywhere, in small pieces: in memory while they are few, then in
 * an unlinked file. */
#ifndef UPLIFTER_IO_PAGED_H
#define UPLIFTER_IO_PAGED_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

struct paged;

/* The caller owns the result. A failure is kept in err, which must outlive it. */
struct paged *paged_new(struct error *err);

/* What was never written reads as zeros, and so may anything after a failure. */
void paged_read(struct paged *paged, uint64_t offset, void *bytes, size_t len);
void paged_write(struct paged *paged, uint64_t offset, const void *bytes, size_t len);

/* Accepts NULL. */
void paged_free(struct paged *paged);

#endif
