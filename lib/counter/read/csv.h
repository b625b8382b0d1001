/* What the readers of profilers' CSV files share: damaged rows, and the files beside one. */
#ifndef UPLIFTER_COUNTER_READ_CSV_H
#define UPLIFTER_COUNTER_READ_CSV_H

#include "table/reader.h"

struct csv {
    struct source *source;
    struct table *table;
    bool strict; /* damage is an error, not a warning */
    size_t whole_count, damaged_count;
    uint64_t first_damaged_line;
};

/* The first of these columns that the table has, or -1. The list ends in NULL. */
int csv_find_any(const struct table *table, const char *const *names);

/* Counts the row as damaged, and returns false. */
bool csv_skip_row(struct csv *csv);

/* Whether the row has at least min_width cells, and no more than the header. If not, it counts as
 * damaged. */
bool csv_row_is_whole(struct csv *csv, int min_width);

/* As table_next, but the header of another file, which cat joined to this one, fails the table. */
bool csv_next(struct csv *csv);

/* The same, passing over rows that lack a cell or a name. */
bool csv_next_whole(struct csv *csv, int name_column);

/* The cell's number, or NAN for anything else. */
double csv_number_or_missing(struct table *table, int column);

/* After the last row: warns of what was skipped. Fills err and returns false if that was all, if
 * damage is an error, or if the table has failed. */
bool csv_report_damage(const struct csv *csv, struct error *err);

/* A file that adds to a counter file, such as the description of the GPU. */
struct side_file {
    struct source *source;
    struct table *table;
    struct error problem;
};

/* Opens path, or else path.gz. Returns NULL if there is neither, and also, with a warning in err,
 * if it cannot be read. The caller ends the result with side_file_close, which warns likewise. */
struct side_file *side_file_open(const char *path, const char *const *marks, struct error *err);
void side_file_close(struct side_file *file, struct error *err);

#endif
