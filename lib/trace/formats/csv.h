/* What the readers of profilers' CSV files share: telling a header, passing over broken rows, and
 * noticing times that a spreadsheet has rounded. */
#ifndef UPLIFTER_TRACE_FORMATS_CSV_H
#define UPLIFTER_TRACE_FORMATS_CSV_H

#include "table/reader.h"
#include "trace/builder.h"

/* Whether a line near the start of a file has a cell for each of the names, which are joined by
 * commas. Case does not matter. */
bool trace_csv_has_header(struct str head, const char *names);

struct trace_csv {
    struct table *table;

    /* A reader may set these two. After a row for which ends_report holds, those of another width
     * belong to other reports, and are passed over in silence. */
    bool is_side_file;
    bool (*ends_report)(const struct trace_csv *csv);

    struct source *source;
    struct builder *builder;
    struct error *err;
    const char *mark;
    bool report_has_ended;
    int last_needed;                 /* the rightmost column that a row must have */
    int device, stream;              /* their columns, or -1 */
    size_t coarse_times, fine_times; /* of those that a spreadsheet may have rounded */
    uint64_t coarse_line;
    char coarse_example[32];
    bool coarse_has_exponent;
};

/* Finds the header, which has the column `mark`. The source stays the caller's, and
 * both must outlive the result. On failure, fills err and returns false; else end with
 * trace_csv_close. */
bool trace_csv_open(struct trace_csv *csv, struct source *source, const char *mark,
                    struct builder *builder, struct error *err);

/* The first of these columns, joined by commas, that the file has, or -1. */
int trace_csv_find(const struct trace_csv *csv, const char *names);

/* The same for a column that every row needs; without it, the file fails. */
int trace_csv_require(struct trace_csv *csv, const char *names);

/* Names the columns that say where a launch ran. A row with neither, such as a spreadsheet's
 * total, is then no launch. */
void trace_csv_expect_queue(struct trace_csv *csv, int device, int stream);

/* Moves to the next row that is whole, and reports those before it that are not. */
bool trace_csv_next(struct trace_csv *csv);

/* Empty where the cell is missing. */
struct str trace_csv_text(const struct trace_csv *csv, int column);

/* Returns NA for a cell that is missing or no number. `decimals` is 0 for a column in nanoseconds,
 * 3 for one in microseconds, and so on. */
int64_t trace_csv_ns(struct trace_csv *csv, int column, int decimals);

/* Reads three columns, any of which may be -1, into a grid or a block. */
void trace_csv_sizes(struct trace_csv *csv, const int columns[3], int64_t sizes[3]);

/* Returns false if the file failed, or its times turn out to be rounded. */
bool trace_csv_close(struct trace_csv *csv);

#endif
