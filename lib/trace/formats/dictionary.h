/* The texts that a file refers to by number. */
#ifndef UPLIFTER_TRACE_FORMATS_DICTIONARY_H
#define UPLIFTER_TRACE_FORMATS_DICTIONARY_H

#include "base/error.h"
#include "base/idmap.h"

struct dictionary_overflow;

struct dictionary { /* all zero is empty, and holds everything in memory */
    /* Set this where a file may have an entry for each event. All but the first megabyte then
     * waits in temporary files, whose failure is kept here. */
    struct error *err;

    /* private */
    struct idmap ids;
    struct intern texts;
    size_t held_bytes;
    struct dictionary_overflow *overflow;
};

/* Copies text, and replaces what the key had. */
void dictionary_put(struct dictionary *dictionary, uint64_t key, struct str text);

/* Empty for a key that is absent. Valid until dictionary_free or, if `err` is set, until the next
 * call on this dictionary. */
struct str dictionary_get(const struct dictionary *dictionary, uint64_t key);

/* Leaves it empty and ready for use. */
void dictionary_free(struct dictionary *dictionary);

#endif
