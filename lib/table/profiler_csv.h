/* The one reader of profilers' CSV files, of traces and of counters. To the table reader it adds
 * columns that have several names, passing over damaged rows, and files that lie beside another.
 *
 * A list of names is one text, with commas between them. Case does not matter. */
#ifndef UPLIFTER_TABLE_PROFILER_CSV_H
#define UPLIFTER_TABLE_PROFILER_CSV_H

#include "table/reader.h"

struct csv {
    struct source *source;
    struct table *table;
    const char *marks;

    size_t whole_count;
    size_t damaged_count;                  /* in lines, without a last row that is cut */
    uint64_t first_damaged_line, cut_line; /* 0 if there is none */
    uint64_t unended_line;                 /* a last row that seems whole, but has no line end */
};

/* Whether a line near the start of a file has a cell for each of the names. */
bool csv_has_header(struct str head, const char *names);

/* Finds the header, which has one of the columns `marks`. The source stays the caller's; it, marks
 * and err must outlive the csv. On failure, fills err and returns false; else end with csv_close,
 * which returns false if anything has failed. */
bool csv_open(struct csv *csv, struct source *source, const char *marks, struct error *err);
bool csv_close(struct csv *csv);

/* The first of these columns that the file has, or -1. Lacking all, csv_require fails the table. */
int csv_find(const struct csv *csv, const char *names);
int csv_require(struct csv *csv, const char *names);

/* As table_next, but the header of another file, which cat joined to this one, fails the table. */
bool csv_next(struct csv *csv);

/* Counts the row as damaged, and returns false. */
bool csv_skip_row(struct csv *csv);

/* Whether the row has at least min_width cells, and no more than the header, and was not cut. If
 * not, it counts as damaged. */
bool csv_row_is_whole(struct csv *csv, int min_width);

/* csv_next, passing over rows that lack a cell, or a text in name_column. */
bool csv_next_named(struct csv *csv, int name_column);

/* The cell's number, or NAN for anything else. */
double csv_number_or_nan(struct csv *csv, int column);

/* A time, or NA for a cell that is missing or no number. `decimals` is 0 for a column in
 * nanoseconds, 3 for one in microseconds, and so on. *text becomes the cell's table_number_text. */
int64_t csv_ns(struct csv *csv, int column, int decimals, struct str *text);

/* After the last row: warns if that had no line end, and so may be cut inside its last cell. */
void csv_warn_of_unended_row(const struct csv *csv, struct error *err);

/* The same, and warns of what was skipped. Fills err and returns false if that was all, if
 * `strict` makes damage an error, or if the table has failed. */
bool csv_report_damage(const struct csv *csv, bool strict, struct error *err);

/* A file that adds to another, such as the description of the GPU. The other is of use without
 * it, so its failure is kept apart. */
struct csv_side_file {
    struct csv csv;
    struct error problem;
};

/* What the paths of the files beside this one begin with: all before the last `word` in the file's
 * own name. Of "out/7_kernel_trace.csv" and "kernel_trace", "out/7_". Its ptr is NULL if the name
 * lacks the word. */
struct str csv_side_prefix(const char *path, const char *word);

/* Opens PREFIX NAME, plain or packed. Returns false if there is no such file, or if it cannot be
 * read. Either way, end with csv_side_close, which returns false if there was a problem. */
bool csv_side_open(struct csv_side_file *file, struct str prefix, const char *name,
                   const char *marks);
bool csv_side_close(struct csv_side_file *file);

#endif
