/* The one reader of TSV and CSV, a row at a time.
 *
 * It takes what shell work and spreadsheets leave behind: a header that is missing, moved or
 * repeated; tabs, commas or semicolons; quotes; any line ending; titles above the header; empty
 * rows; decimal commas and grouped digits; UTF-16, gzip and zstd. From another of our filters it
 * takes binary rows too (binary.h), which read just as their text would.
 *
 * The first failure is kept in the err given at opening, and ends the rows. So a loop needs no
 * check of its own:
 *
 *     int duration = table_require(table, "duration_us");
 *     while (table_next(table))
 *         add(table_ns(table, duration));
 *     return table_close(table);
 */
#ifndef UPLIFTER_TABLE_READER_H
#define UPLIFTER_TABLE_READER_H

#include "base/error.h"
#include "base/intern.h"
#include "base/number.h"
#include "base/strbuf.h"
#include "io/source.h"
#include "table/binary.h"
#include "table/kind.h"

struct table;

/* Opens one of our tables at path ("-" is standard input); `kinds` are those that will do. err
 * must outlive the table, which the caller closes. On failure, fills err and returns NULL. */
struct table *table_open(const char *path, unsigned kinds, struct error *err);

/* The same over a source, which stays the caller's and must outlive the table. */
struct table *table_from_source(struct source *source, unsigned kinds, struct error *err);

/* Opens another program's CSV. Its header is the first line with a cell named in `marks`, a list
 * that ends in NULL; all before it is the preamble. Backslashes are text, rows may have any
 * width, and having no rows, or a source_fault, is for the caller to judge. */
struct table *table_from_foreign(struct source *source, const char *const *marks,
                                 struct error *err);

/* Frees the table, and returns false if anything failed. One of our tables that ended without a
 * row fails as STATUS_NEGATIVE. Accepts NULL, which is a failure. */
bool table_close(struct table *table);

/* The header. Its texts end in NUL and live as long as the table. */

enum table_kind table_kind(const struct table *table);
const char *table_name(const struct table *table);
int table_width(const struct table *table);
struct str table_column_name(const struct table *table, int column);

/* The lines above the header that are no rows, each ending in a line feed. */
struct str table_preamble(const struct table *table);

/* Case does not matter, and in our own tables "Gap us" is gap_us. Returns -1 for a column that is
 * absent, which reads as NA in every row. */
int table_find(const struct table *table, const char *name);

/* The same, but an absent column fails the table. */
int table_require(struct table *table, const char *name);

/* The rows. A cell is valid UTF-8 without NUL or escapes, and lives until the next row. */

/* Returns false at the end, and once anything has failed. */
bool table_next(struct table *table);

bool table_ok(const struct table *table);
uint64_t table_line(const struct table *table);

/* Of a foreign row: how many cells it has, whether the input ended before its line did, and
 * whether that was inside quotes. */
int table_row_width(const struct table *table);
bool table_row_is_cut(const struct table *table);
bool table_row_ends_in_quotes(const struct table *table);

/* Whether it has text past the header's last column: a comma went unquoted, and all after it has
 * shifted. */
bool table_row_is_too_wide(const struct table *table);

/* A cell that is absent reads "NA". */
struct str table_text(const struct table *table, int column);

/* The same, but "NA" is empty text. */
static inline struct str table_known_text(const struct table *table, int column)
{
    struct str text = table_text(table, column);
    return str_is(text, "NA") ? STR("") : text;
}

/* The cells from column `first` up to `end`, with their tabs, if the row holds them just as our
 * writer would. Else, and for no columns, the text is empty. */
struct str table_verbatim(const struct table *table, int first, int end);

/* Of a row that came in binary: how it differs from the last such row, with texts as table_text_id
 * gives them. Returns NULL for a row of text. */
const struct cell_change *table_changes(const struct table *table, size_t *count);

/* The cell's text as an id in table_texts. NA, an empty cell and an absent one are TEXT_NA, whose
 * text is empty. The caller may add texts of its own to that set. */
enum { TEXT_NA = 0 };
uint32_t table_text_id(struct table *table, int column);
struct intern *table_texts(struct table *table);

/* Hands that set over to the caller, after which the table can only be closed. */
struct intern table_take_texts(struct table *table);

/* NA, an empty cell, or a spreadsheet's or a script's word for them (#N/A, NaN, None, ...). */
bool table_is_na(const struct table *table, int column);

/* Each returns NA (NAN for a double) for a missing value. Anything else that is no number fails
 * the table, and reads as missing. table_ns reads microseconds. */
int64_t table_int(struct table *table, int column);
int64_t table_ns(struct table *table, int column);
double table_double(struct table *table, int column);

/* The cell as number_parse_* take it, for a caller that would rather skip a bad one: with a
 * decimal point, and no grouping or space. Valid until the next row or call for a number. */
struct str table_number_text(struct table *table, int column);

/* The nearest whole number, or NA for a cell that is none. */
int64_t table_int_or_na(struct table *table, int column);

/* Fails the table with "file:line: " and the text, and returns false. */
bool table_fail(struct table *table, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Adds the caveat "file:line: warning: " and the text. */
void table_warn(struct table *table, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
