#include "io/listing.h"

#include <dirent.h>
#include <errno.h>

#include "base/strbuf.h"

static int compare_paths(const void *left, const void *right)
{
    const char *a = *(char *const *)left, *b = *(char *const *)right;
    return str_compare_natural(str_of(a), str_of(b));
}

struct listing listing_read(const char *folder, struct error *err)
{
    struct listing listing = {0};
    DIR *stream = opendir(folder);
    if (!stream) {
        error_set(err, "%s: cannot list the folder: %s; check the permissions", folder,
                  strerror(errno));
        return listing;
    }
    for (const struct dirent *found; (found = readdir(stream));) {
        if (found->d_name[0] == '.')
            continue;
        struct strbuf path = {0};
        strbuf_printf(&path, "%s%s%s", folder, str_ends(str_of(folder), "/") ? "" : "/",
                      found->d_name);
        ARRAY_PUSH(&listing, path.ptr);
    }
    closedir(stream);
    if (listing.count)
        qsort(listing.items, listing.count, sizeof *listing.items, compare_paths);
    return listing;
}

void listing_free(struct listing *listing)
{
    for (size_t i = 0; i < listing->count; i++)
        free(listing->items[i]);
    free(listing->items);
}
