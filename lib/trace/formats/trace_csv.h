/* A profiler's CSV file as the readers of traces need it: its damage goes to the builder, and its
 * times are checked for a spreadsheet's rounding. */
#ifndef UPLIFTER_TRACE_FORMATS_TRACE_CSV_H
#define UPLIFTER_TRACE_FORMATS_TRACE_CSV_H

#include "table/profiler_csv.h"
#include "trace/builder/builder.h"

struct trace_csv { /* start from trace_csv_of, and end with trace_csv_finish */
    struct csv *file;
    struct table *table;
    struct builder *builder;

    /* A reader may set these. A row with neither a device nor a stream, such as a spreadsheet's
     * total, is no launch. After a row for which ends_report holds, those of another width belong
     * to other reports, and are passed over in silence. */
    int device_column, stream_column;
    bool (*ends_report)(const struct trace_csv *csv);

    bool report_has_ended;
    int last_needed;                 /* the rightmost column that a row must have */
    size_t coarse_times, fine_times; /* of those that a spreadsheet may have rounded */
    uint64_t coarse_line;
    char coarse_example[32];
    bool coarse_has_exponent;
};

struct trace_csv trace_csv_of(struct csv *file, struct builder *builder);

/* csv_require, for a column that every row needs. */
int trace_csv_require(struct trace_csv *csv, const char *names);

/* Moves to the next row that is whole. */
bool trace_csv_next(struct trace_csv *csv);

/* Empty where the cell is missing. */
struct str trace_csv_text(const struct trace_csv *csv, int column);

/* csv_ns, which also watches for rounding. */
int64_t trace_csv_ns(struct trace_csv *csv, int column, int decimals);

/* Reads three columns, any of which may be -1, into a grid or a block. */
void trace_csv_sizes(struct trace_csv *csv, const int columns[3], int64_t sizes[3]);

/* Reports the rows that were skipped, and fails err if the times turn out to be rounded. */
void trace_csv_finish(const struct trace_csv *csv, bool is_side_file, struct error *err);

typedef void trace_csv_function(struct trace_csv *csv, void *context);

/* Opens a trace's main file, whose header has the column `mark`, has `read_rows` read it, and
 * finishes it. On failure, fills err and returns false. */
bool trace_csv_read(struct source *source, const char *mark, struct builder *builder,
                    trace_csv_function *read_rows, void *context, struct error *err);

#endif
