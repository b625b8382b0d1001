/* What a folder holds. */
#ifndef UPLIFTER_IO_LISTING_H
#define UPLIFTER_IO_LISTING_H

#include "base/error.h"
#include "base/mem.h"

struct listing {
    char **items; /* each is the folder's path, a slash and a name */
    size_t count, capacity;
};

/* Lists all but hidden entries, in natural order: rank2 comes before rank10. On failure, fills err
 * and lists nothing. The caller ends the result with listing_free. */
struct listing listing_read(const char *folder, struct error *err);

void listing_free(struct listing *listing);

#endif
