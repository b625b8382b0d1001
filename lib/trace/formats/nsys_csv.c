/* The report cuda_gpu_trace (once gputrace) of `nsys stats --format csv`. */
#include "trace/format.h"

#include "trace/formats/conventions.h"
#include "trace/formats/trace_csv.h"
#include <stdio.h>

struct time_column {
    int column, decimals;
};

/* The unit is in the name, and --timeunit changes it: "Start (ns)", "Duration(nsec)". */
static struct time_column require_time(struct trace_csv *csv, const char *word)
{
    static const struct {
        const char *name;
        int decimals;
    } units[] = {{"ns", 0},   {"nsec", 0}, {"us", 3},   {"μs", 3}, {"µs", 3},
                 {"usec", 3}, {"ms", 6},   {"msec", 6}, {"s", 9},  {"sec", 9}};
    char names[64];
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        snprintf(names, sizeof names, "%s (%s),%s(%s)", word, units[i].name, word, units[i].name);
        if (csv_find(csv->file, names) >= 0)
            return (struct time_column){trace_csv_require(csv, names), units[i].decimals};
    }
    snprintf(names, sizeof names, "%s (ns)", word);
    return (struct time_column){trace_csv_require(csv, names), 0};
}

/* "Tesla V100-SXM2-16GB (0)" */
static void read_device(struct str text, struct launch_record *record)
{
    const char *open = text.len ? memrchr(text.ptr, '(', text.len) : NULL;
    size_t at = open ? (size_t)(open - text.ptr) : 0;
    record->gpu = str_trim(str_slice(text, 0, at));
    record->device = number_in(str_slice(text, at, text.len));
}

/* On standard output one report follows another, each after a line of progress. */
static bool is_progress(const struct trace_csv *csv)
{
    struct str first = trace_csv_text(csv, 0);
    return str_starts(first, "Processing [") || str_starts(first, "Running [") ||
           str_starts(first, "Generating SQLite") || str_starts(first, "SKIPPED: ");
}

/* Megabytes have three decimals, too few for a small copy. */
static int64_t read_bytes(const struct trace_csv *csv, int exact, int megabytes)
{
    enum { DECIMALS = 6, MEGABYTE = 1000000 };
    int64_t bytes;
    if (number_parse_fixed(table_number_text(csv->table, megabytes), DECIMALS, &bytes))
        return bytes >= MEGABYTE ? bytes : NA;
    return table_int_or_na(csv->table, exact);
}

static void read_rows(struct trace_csv *csv, void *context)
{
    (void)context;
    struct time_column start = require_time(csv, "Start"), duration = require_time(csv, "Duration");
    int name = trace_csv_require(csv, "Name"), stream = csv_find(csv->file, "Strm");
    int device = csv_find(csv->file, "Device");
    int bytes = csv_find(csv->file, "Bytes (B),Bytes");
    int megabytes = csv_find(csv->file, "Bytes (MB)");
    const int grid[3] = {csv_find(csv->file, "GrdX"), csv_find(csv->file, "GrdY"),
                         csv_find(csv->file, "GrdZ")};
    const int block[3] = {csv_find(csv->file, "BlkX"), csv_find(csv->file, "BlkY"),
                          csv_find(csv->file, "BlkZ")};
    csv->device_column = device;
    csv->stream_column = stream;
    csv->ends_report = is_progress;
    while (trace_csv_next(csv)) {
        struct launch_record record = launch_record_blank;
        record.name = trace_csv_text(csv, name);
        record.start_ns = trace_csv_ns(csv, start.column, start.decimals);
        record.duration_ns = trace_csv_ns(csv, duration.column, duration.decimals);
        record.stream = table_int_or_na(csv->table, stream);
        read_device(trace_csv_text(csv, device), &record);
        trace_csv_sizes(csv, grid, record.grid);
        trace_csv_sizes(csv, block, record.block);
        if (record.grid[0] <= 0 && str_has(record.name, "[CUDA ") &&
            !transfer_kind(record.name, &record.kind))
            continue;
        if (record.kind != LAUNCH_KERNEL)
            record.bytes = read_bytes(csv, bytes, megabytes);
        builder_launch(csv->builder, &record);
    }
    /* The name comes last, and only one with a comma has quotes that would show a cut. */
    csv_warn_of_unended_row(csv->file, builder_error(csv->builder));
}

static void read_nsys_csv(struct source *source, struct builder *builder)
{
    builder_if_empty(builder, "record with nsys profile --trace=cuda --cuda-graph-trace=node");
    trace_csv_read(source, "GrdX", builder, read_rows, NULL);
}

static bool detect_nsys_csv(struct str head)
{
    return csv_has_header(head, "GrdX,Strm");
}

const struct trace_format nsys_csv_format = {"Nsight Systems CSV", detect_nsys_csv, read_nsys_csv};
