/* Sentences that mix our words with users' names.
 *
 * A name stands between two marks that it cannot hold itself, so each format of a report can set it
 * as text in its own way. All prose is printable UTF-8 but for those marks.
 *
 * Nobody owns a piece of prose: each is interned, and lives until the program ends. For one thread
 * only. */
#ifndef UPLIFTER_ANALYSIS_PROSE_H
#define UPLIFTER_ANALYSIS_PROSE_H

#include "base/human.h"
#include "base/strbuf.h"

/* Every text among the arguments must be ours, or prose already. */
const char *prose_format(const char *format, ...)
    __attribute__((format(printf, 1, 2), returns_nonnull));

/* The same, with a capital unless it opens with a name. */
const char *prose_sentence(const char *format, ...)
    __attribute__((format(printf, 1, 2), returns_nonnull));
const char *prose_vsentence(const char *format, va_list args)
    __attribute__((format(printf, 1, 0), returns_nonnull));

const char *prose_of(struct human number) __attribute__((returns_nonnull));

/* Two pieces of prose, with the separator between them unless one is empty. */
const char *prose_join(const char *first, const char *separator, const char *second)
    __attribute__((returns_nonnull));

/* A kernel's, a file's or any other name, shortened if it is long. Empty text stays empty. */
const char *prose_name(struct str name) __attribute__((returns_nonnull));

/* An operator's shapes as a name: "[[8,64],[],[64]]" reads "8×64, 64". */
const char *prose_shapes(struct str shapes) __attribute__((returns_nonnull));

/* A name that is kept whole unless it is very long. */
const char *prose_command(struct str command) __attribute__((returns_nonnull));

/* Sentences from a table. They get no marks, so a format must escape plain prose too. */
const char *prose_quote(struct str text) __attribute__((returns_nonnull));

/* Moves the next name, or the words before it, from *rest to *piece; returns false at the end. */
bool prose_next(struct str *rest, struct str *piece, bool *is_name);

/* The prose without its marks. The result ends in NUL, and lives as long as prose does. */
struct str prose_plain(const char *prose);

#endif
