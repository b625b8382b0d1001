/* A profiler's CSV file as the readers of traces need it: its damage goes to the builder, and its
 * times are checked for a spreadsheet's rounding. */
#ifndef UPLIFTER_TRACE_FORMATS_TRACE_CSV_H
#define UPLIFTER_TRACE_FORMATS_TRACE_CSV_H

#include "table/profiler_csv.h"
#include "trace/builder/builder.h"

struct trace_csv {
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

/* csv_require, for a column that every row needs. */
int trace_csv_require(struct trace_csv *csv, const char *names);

/* Moves to the next row that is whole. */
bool trace_csv_next(struct trace_csv *csv);

/* Empty where the cell is missing. */
struct str trace_csv_text(const struct trace_csv *csv, int column);

/* csv_ns, which also watches for rounding. */
int64_t trace_csv_ns(struct trace_csv *csv, int column, int decimals);

/* A record with the times in these two columns of nanoseconds. */
struct launch_record trace_csv_launch(struct trace_csv *csv, int start, int end);

/* Reads three columns, any of which may be -1, into a grid or a block. */
void trace_csv_sizes(struct trace_csv *csv, const int columns[3], int64_t sizes[3]);

typedef void trace_csv_function(struct trace_csv *csv, void *context);

/* Has `read_rows` read a trace's main file, whose header has the column `mark`. Reports the rows
 * that were skipped, and fails the builder if the times turn out to be rounded. */
void trace_csv_read(struct source *source, const char *mark, struct builder *builder,
                    trace_csv_function *read_rows, void *context);

/* The same for the file PREFIX NAME, if there is one. The kernels are of use without it, so its
 * failure is a loss and no more. */
void trace_csv_read_side(struct str prefix, const char *name, const char *mark,
                         struct builder *builder, trace_csv_function *read_rows, void *context);

#endif
