/* The CSV files of rocprof v1 and rocprofv2: a row for each kernel, or with HIP tracing in v2 for
 * each operation. rocprof-compute's timestamps.csv is the first with the second's names. */
#include "trace/format.h"
#include "trace/formats/conventions.h"
#include "trace/formats/trace_csv.h"

static bool is_version_1(struct str head)
{
    return csv_has_header(head, "KernelName,BeginNs");
}

static bool detect_rocprof_csv(struct str head)
{
    if (csv_has_header(head, "Kernel_Name,Counter_Name")) /* a row a counter, not a row a kernel */
        return false;
    return is_version_1(head) || csv_has_header(head, "Dispatch_ID,Kernel_Name,Start_Timestamp") ||
           csv_has_header(head, "Domain,Operation,Kernel_Name,Stop_Timestamp");
}

static void read_rows(struct trace_csv *csv, void *context)
{
    (void)context;
    int name = trace_csv_require(csv, "Kernel_Name,KernelName");
    int start = trace_csv_require(csv, "Start_Timestamp,BeginNs");
    int end = trace_csv_require(csv, "End_Timestamp,EndNs,Stop_Timestamp");
    int device = csv_find(csv->file, "GPU_ID,gpu-id");
    int queue = csv_find(csv->file, "Queue_ID,queue-id");
    int process = csv_find(csv->file, "PID"), operation = csv_find(csv->file, "Operation");
    const int grid[3] = {csv_find(csv->file, "Grid_Size,grd"), -1, -1};
    const int block[3] = {csv_find(csv->file, "Workgroup_Size,wgr"), -1, -1};
    csv->device_column = device;
    csv->stream_column = queue;
    while (trace_csv_next(csv)) {
        struct launch_record record = trace_csv_launch(csv, start, end);
        record.name = trace_csv_text(csv, name);
        if (operation >= 0 && !record.name.len) {
            record.name = trace_csv_text(csv, operation);
            if (!transfer_kind(record.name, &record.kind))
                continue;
        }
        record.scope = (uint64_t)table_int_or_na(csv->table, process);
        record.device = number_in(trace_csv_text(csv, device));
        record.stream = table_int_or_na(csv->table, queue);
        trace_csv_sizes(csv, grid, record.grid);
        trace_csv_sizes(csv, block, record.block);
        record.grid_unit = GRID_ITEMS;
        launch_add_named(csv->builder, &record);
    }
}

static void read_rocprof_csv(struct source *source, struct builder *builder)
{
    bool is_first = is_version_1(source_peek(source, FORMAT_HEAD_BYTES));
    builder_format(builder, is_first ? "rocprof v1 CSV" : "rocprofv2 CSV");
    builder_if_empty(builder, "the profiler saw no kernel; check that the job ran on a GPU, and "
                              "that no kernel or range filter left all out");
    trace_csv_read(source, is_first ? "KernelName" : "Kernel_Name", builder, read_rows, NULL);
}

const struct trace_format rocprof_csv_format = {"rocprof CSV", detect_rocprof_csv,
                                                read_rocprof_csv};
