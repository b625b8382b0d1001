/* Sentences that mix our words with users' names.
 *
 * A name stands between two marks that it cannot hold itself, so each form of a report can set it
 * as text in its own way. All prose is printable UTF-8 but for those marks. */
#ifndef UPLIFTER_ANALYSIS_PROSE_H
#define UPLIFTER_ANALYSIS_PROSE_H

#include "base/intern.h"
#include "base/strbuf.h"

/* The results of these live as long as `store`. */

/* Every text among the arguments must be ours, or prose already. */
const char *prose_format(struct intern *store, const char *format, ...)
    __attribute__((format(printf, 2, 3), returns_nonnull));

/* The same, with a capital unless it opens with a name. */
const char *prose_sentence(struct intern *store, const char *format, ...)
    __attribute__((format(printf, 2, 3), returns_nonnull));

/* Two pieces of prose, with the separator between them unless one is empty. */
const char *prose_join(struct intern *store, const char *first, const char *separator,
                       const char *second) __attribute__((returns_nonnull));

/* A kernel's, a file's or any other name, shortened if it is long. Empty text stays empty. */
const char *prose_name(struct intern *store, struct str name) __attribute__((returns_nonnull));

/* An operator's shapes as a name: "[[8,64],[],[64]]" reads "8×64, 64". */
const char *prose_shapes(struct intern *store, struct str shapes) __attribute__((returns_nonnull));

/* A name that is kept whole unless it is very long. */
const char *prose_command(struct intern *store, struct str command)
    __attribute__((returns_nonnull));

/* Sentences from a table. They get no marks, so a form must escape plain prose too. */
const char *prose_quote(struct intern *store, struct str text) __attribute__((returns_nonnull));

/* Moves the next name, or the words before it, from *rest to *piece; returns false at the end. */
bool prose_next(struct str *rest, struct str *piece, bool *is_name);

/* Appends the prose without its marks. */
void prose_add_plain(struct strbuf *out, const char *prose);

#endif
