/* rocprofv3's *_kernel_trace.csv, and the files of the same prefix beside it, which hold the
 * GPUs' names, the copies, the ranges, and the calls that lead from a kernel to its range. */
#include "trace/format.h"
#include "trace/formats/rocm.h"
#include "trace/formats/trace_csv.h"

struct rocprofv3_reader {
    struct intern guids; /* of processes, in files that rocpd converted */
    struct rocm_launches launches;
    bool counts_gpus_only; /* agents read "GPU 0", not "Agent 2" */
    bool has_ranges;
};

struct event_columns { /* those that kernels, copies and regions share */
    int start, end, correlation, stream, guid;
};

static struct event_columns find_event_columns(struct trace_csv *csv)
{
    int start = trace_csv_require(csv, "Start_Timestamp");
    return (struct event_columns){start, trace_csv_require(csv, "End_Timestamp"),
                                  csv_find(csv->file, "Correlation_Id"),
                                  csv_find(csv->file, "Stream_Id"), csv_find(csv->file, "Guid")};
}

static uint64_t row_scope(struct rocprofv3_reader *reader, const struct trace_csv *csv, int guid)
{
    return intern_add(&reader->guids, trace_csv_text(csv, guid));
}

static struct launch_record start_launch(struct rocprofv3_reader *reader, struct trace_csv *csv,
                                         const struct event_columns *columns, int name)
{
    struct launch_record record = trace_csv_launch(csv, columns->start, columns->end);
    record.name = trace_csv_text(csv, name);
    record.scope = row_scope(reader, csv, columns->guid);
    record.stream = table_int_or_na(csv->table, columns->stream);
    record.correlation = table_int_or_na(csv->table, columns->correlation);
    return record;
}

static void read_kernels(struct trace_csv *csv, void *context)
{
    struct rocprofv3_reader *reader = context;
    int name = trace_csv_require(csv, "Kernel_Name");
    struct event_columns columns = find_event_columns(csv);
    int agent = csv_find(csv->file, "Agent_Id"), queue = csv_find(csv->file, "Queue_Id");
    const int grid[3] = {csv_find(csv->file, "Grid_Size_X,Grid_Size"),
                         csv_find(csv->file, "Grid_Size_Y"), csv_find(csv->file, "Grid_Size_Z")};
    const int block[3] = {csv_find(csv->file, "Workgroup_Size_X,Workgroup_Size"),
                          csv_find(csv->file, "Workgroup_Size_Y"),
                          csv_find(csv->file, "Workgroup_Size_Z")};
    csv->device_column = agent;
    csv->stream_column = columns.stream >= 0 ? columns.stream : queue;
    while (trace_csv_next(csv)) {
        struct launch_record record = start_launch(reader, csv, &columns, name);
        record.device = number_in(trace_csv_text(csv, agent));
        trace_csv_sizes(csv, grid, record.grid);
        trace_csv_sizes(csv, block, record.block);
        record.grid_unit = GRID_ITEMS;
        reader->counts_gpus_only |= str_starts(trace_csv_text(csv, agent), "GPU");
        rocm_launch(&reader->launches, &record, table_int_or_na(csv->table, queue));
    }
}

static void read_copies(struct trace_csv *csv, void *context)
{
    struct rocprofv3_reader *reader = context;
    int direction = trace_csv_require(csv, "Direction");
    struct event_columns columns = find_event_columns(csv);
    int from = csv_find(csv->file, "Source_Agent_Id");
    int to = csv_find(csv->file, "Destination_Agent_Id");
    while (trace_csv_next(csv)) {
        struct launch_record record = start_launch(reader, csv, &columns, direction);
        record.kind = LAUNCH_COPY;
        record.device = rocm_copy_device(record.name, number_in(trace_csv_text(csv, from)),
                                         number_in(trace_csv_text(csv, to)));
        rocm_launch(&reader->launches, &record, NA);
    }
}

static void read_regions(struct trace_csv *csv, void *context)
{
    struct rocprofv3_reader *reader = context;
    int domain = trace_csv_require(csv, "Domain"), text = trace_csv_require(csv, "Function");
    struct event_columns columns = find_event_columns(csv);
    int thread = csv_find(csv->file, "Thread_Id");
    while (trace_csv_next(csv)) {
        struct host_span span = {.scope = row_scope(reader, csv, columns.guid)};
        span.thread = (uint64_t)table_int_or_na(csv->table, thread);
        span.start_ns = trace_csv_ns(csv, columns.start, 0);
        span.end_ns = trace_csv_ns(csv, columns.end, 0);
        bool is_range = str_starts(trace_csv_text(csv, domain), "MARKER_CORE");
        reader->has_ranges |= is_range;
        rocm_region_add(csv->builder, &span, table_int_or_na(csv->table, columns.correlation),
                        trace_csv_text(csv, text), is_range);
    }
}

static void read_agents(struct trace_csv *csv, void *context)
{
    struct rocprofv3_reader *reader = context;
    int type = trace_csv_require(csv, "Agent_Type");
    int node = trace_csv_require(csv, "Logical_Node_Id,Node_Id");
    int architecture = csv_find(csv->file, "Name"), product = csv_find(csv->file, "Product_Name");
    int guid = csv_find(csv->file, "Guid");
    uint64_t scope = 0;
    for (int64_t gpus = 0; trace_csv_next(csv);) {
        if (!str_is(trace_csv_text(csv, type), "GPU"))
            continue;
        uint64_t earlier = scope;
        scope = row_scope(reader, csv, guid);
        gpus = scope == earlier ? gpus + 1 : 1;
        builder_gpu(
            csv->builder, scope,
            reader->counts_gpus_only ? gpus - 1 : table_int_or_na(csv->table, node),
            rocm_gpu_model(trace_csv_text(csv, product), trace_csv_text(csv, architecture)));
    }
}

static void read_side_files(struct rocprofv3_reader *reader, struct str prefix,
                            struct builder *builder)
{
    static const char *const call_files[] = {"hip_api_trace.csv", "hsa_api_trace.csv",
                                             "rccl_api_trace.csv"};
    trace_csv_read_side(prefix, "agent_info.csv", "Agent_Type", builder, read_agents, reader);
    trace_csv_read_side(prefix, "memory_copy_trace.csv", "Direction", builder, read_copies, reader);
    trace_csv_read_side(prefix, "marker_api_trace.csv", "Function", builder, read_regions, reader);
    bool needs_calls = reader->has_ranges || calls_matter(builder);
    for (size_t i = 0; needs_calls && i < COUNT_OF(call_files); i++)
        trace_csv_read_side(prefix, call_files[i], "Function", builder, read_regions, reader);
    if (!reader->has_ranges)
        trace_csv_read_side(prefix, "regions_trace.csv", "Function", builder, read_regions, reader);
}

static void read_rocprofv3_csv(struct source *source, struct builder *builder)
{
    struct rocprofv3_reader reader = {.launches.builder = builder};
    struct str prefix = csv_side_prefix(source_name(source), "kernel_trace.csv");
    builder_if_empty(builder, "the profiler saw no kernel; check that the job ran on a GPU, and "
                              "that --kernel-include-regex and its like left some");
    trace_csv_read(source, "Kernel_Name", builder, read_kernels, &reader);
    if (!builder_failed(builder) && prefix.ptr)
        read_side_files(&reader, prefix, builder);
    rocm_launches_flush(&reader.launches);
    intern_free(&reader.guids);
}

static bool detect_rocprofv3_csv(struct str head)
{
    return csv_has_header(head, "Kind,Kernel_Name");
}

const struct trace_format rocprofv3_csv_format = {"rocprofv3 CSV", detect_rocprofv3_csv,
                                                  read_rocprofv3_csv};
