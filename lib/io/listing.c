#include "io/listing.h"

#include <dirent.h>
#include <errno.h>

#include "base/strbuf.h"

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

struct listing listing_read(const char *folder, struct error *err)
{
    struct listing listing = {0};
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_visible, versionsort);
    if (count < 0)
        error_set(err, "%s: cannot list the folder: %s; %s", folder, strerror(errno),
                  error_way_out(errno));
    for (int i = 0; i < count; i++) {
        struct strbuf path = {0};
        strbuf_printf(&path, "%s%s%s", folder, str_ends(str_of(folder), "/") ? "" : "/",
                      entries[i]->d_name);
        ARRAY_PUSH(&listing, path.ptr);
        free(entries[i]);
    }
    free(entries);
    return listing;
}

void listing_free(struct listing *listing)
{
    for (size_t i = 0; i < listing->count; i++)
        free(listing->items[i]);
    free(listing->items);
}
