/* rocprofv3's *_kernel_trace.csv, and the files of the same prefix beside it, which hold the
 * GPUs' names, the copies, the ranges, and the calls that lead from a kernel to its range. */
#include "trace/format.h"
#include "trace/formats/rocm.h"
#include "trace/formats/trace_csv.h"

struct rocprofv3_reader {
    struct builder *builder;
    struct str prefix;   /* of the side files' paths; NULL where there can be none */
    struct intern guids; /* of processes, in files that rocpd converted */
    struct rocm_launches launches;
    bool counts_gpus_only; /* agents read "GPU 0", not "Agent 2" */
    bool has_ranges;
};

static uint64_t row_scope(struct rocprofv3_reader *reader, const struct trace_csv *csv, int guid)
{
    return intern_add(&reader->guids, trace_csv_text(csv, guid));
}

static void read_kernels(struct trace_csv *csv, void *context)
{
    struct rocprofv3_reader *reader = context;
    int name = trace_csv_require(csv, "Kernel_Name");
    int start = trace_csv_require(csv, "Start_Timestamp"),
        end = trace_csv_require(csv, "End_Timestamp");
    int agent = csv_find(csv->file, "Agent_Id"), stream = csv_find(csv->file, "Stream_Id");
    int queue = csv_find(csv->file, "Queue_Id");
    int correlation = csv_find(csv->file, "Correlation_Id"), guid = csv_find(csv->file, "Guid");
    const int grid[3] = {csv_find(csv->file, "Grid_Size_X,Grid_Size"),
                         csv_find(csv->file, "Grid_Size_Y"), csv_find(csv->file, "Grid_Size_Z")};
    const int block[3] = {csv_find(csv->file, "Workgroup_Size_X,Workgroup_Size"),
                          csv_find(csv->file, "Workgroup_Size_Y"),
                          csv_find(csv->file, "Workgroup_Size_Z")};
    csv->device_column = agent;
    csv->stream_column = stream >= 0 ? stream : queue;
    while (trace_csv_next(csv)) {
        struct launch_record record = launch_record_blank;
        int64_t start_ns = trace_csv_ns(csv, start, 0);
        record_set_times(&record, start_ns, trace_csv_ns(csv, end, 0));
        record.name = trace_csv_text(csv, name);
        record.scope = row_scope(reader, csv, guid);
        record.device = number_in(trace_csv_text(csv, agent));
        record.stream = table_int_or_na(csv->table, stream);
        record.correlation = table_int_or_na(csv->table, correlation);
        trace_csv_sizes(csv, grid, record.grid);
        trace_csv_sizes(csv, block, record.block);
        record.grid_unit = GRID_ITEMS;
        reader->counts_gpus_only |= str_starts(trace_csv_text(csv, agent), "GPU");
        rocm_launch(&reader->launches, &record, table_int_or_na(csv->table, queue));
    }
}

static void read_copies(struct rocprofv3_reader *reader, struct trace_csv *csv)
{
    int direction = trace_csv_require(csv, "Direction"), stream = csv_find(csv->file, "Stream_Id");
    int start = trace_csv_require(csv, "Start_Timestamp"),
        end = trace_csv_require(csv, "End_Timestamp");
    int from = csv_find(csv->file, "Source_Agent_Id"),
        to = csv_find(csv->file, "Destination_Agent_Id");
    int correlation = csv_find(csv->file, "Correlation_Id"), guid = csv_find(csv->file, "Guid");
    while (trace_csv_next(csv)) {
        struct launch_record record = launch_record_blank;
        int64_t start_ns = trace_csv_ns(csv, start, 0);
        record_set_times(&record, start_ns, trace_csv_ns(csv, end, 0));
        record.kind = LAUNCH_COPY;
        record.name = trace_csv_text(csv, direction);
        record.scope = row_scope(reader, csv, guid);
        record.device = rocm_copy_device(record.name, number_in(trace_csv_text(csv, from)),
                                         number_in(trace_csv_text(csv, to)));
        record.stream = table_int_or_na(csv->table, stream);
        record.correlation = table_int_or_na(csv->table, correlation);
        rocm_launch(&reader->launches, &record, NA);
    }
}

static void read_regions(struct rocprofv3_reader *reader, struct trace_csv *csv)
{
    int domain = trace_csv_require(csv, "Domain"), text = trace_csv_require(csv, "Function");
    int start = trace_csv_require(csv, "Start_Timestamp"),
        end = trace_csv_require(csv, "End_Timestamp");
    int thread = csv_find(csv->file, "Thread_Id"),
        correlation = csv_find(csv->file, "Correlation_Id");
    int guid = csv_find(csv->file, "Guid");
    while (trace_csv_next(csv)) {
        struct host_span span = {.scope = row_scope(reader, csv, guid)};
        span.thread = (uint64_t)table_int_or_na(csv->table, thread);
        span.start_ns = trace_csv_ns(csv, start, 0);
        span.end_ns = trace_csv_ns(csv, end, 0);
        bool is_range = str_starts(trace_csv_text(csv, domain), "MARKER_CORE");
        reader->has_ranges |= is_range;
        rocm_region_add(reader->builder, &span, table_int_or_na(csv->table, correlation),
                        trace_csv_text(csv, text), is_range);
    }
}

static void read_agents(struct rocprofv3_reader *reader, struct trace_csv *csv)
{
    int type = trace_csv_require(csv, "Agent_Type"),
        node = trace_csv_require(csv, "Logical_Node_Id,Node_Id");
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
            reader->builder, scope,
            reader->counts_gpus_only ? gpus - 1 : table_int_or_na(csv->table, node),
            rocm_gpu_model(trace_csv_text(csv, product), trace_csv_text(csv, architecture)));
    }
}

/* The kernels are of use without a side file, so one that fails is a loss and no more. */
static void read_side_file(struct rocprofv3_reader *reader, const char *ending, const char *mark,
                           void (*read_rows)(struct rocprofv3_reader *, struct trace_csv *))
{
    struct csv_side_file side;
    if (csv_side_open(&side, reader->prefix, ending, mark)) {
        struct trace_csv csv = trace_csv_of(&side.csv, reader->builder);
        read_rows(reader, &csv);
        trace_csv_finish(&csv, true, &side.problem);
    }
    if (!csv_side_close(&side))
        builder_skipped(reader->builder, ending, "side file that cannot be read to its end", 1);
}

static void read_side_files(struct rocprofv3_reader *reader)
{
    static const char *const call_files[] = {"hip_api_trace.csv", "hsa_api_trace.csv",
                                             "rccl_api_trace.csv"};
    read_side_file(reader, "agent_info.csv", "Agent_Type", read_agents);
    read_side_file(reader, "memory_copy_trace.csv", "Direction", read_copies);
    read_side_file(reader, "marker_api_trace.csv", "Function", read_regions);
    bool needs_calls = reader->has_ranges || calls_matter(reader->builder);
    for (size_t i = 0; needs_calls && i < COUNT_OF(call_files); i++)
        read_side_file(reader, call_files[i], "Function", read_regions);
    if (!reader->has_ranges)
        read_side_file(reader, "regions_trace.csv", "Function", read_regions);
}

static bool read_rocprofv3_csv(struct source *source, struct builder *builder, struct error *err)
{
    struct rocprofv3_reader reader = {.builder = builder,
                                      .prefix =
                                          csv_side_prefix(source_name(source), "kernel_trace.csv"),
                                      .launches = {.builder = builder, .err = err}};
    builder_if_empty(builder, "the profiler saw no kernel; check that the job ran on a GPU, and "
                              "that --kernel-include-regex and its like left some");
    bool ok = trace_csv_read(source, "Kernel_Name", builder, read_kernels, &reader, err);
    if (ok && reader.prefix.ptr)
        read_side_files(&reader);
    rocm_launches_finish(&reader.launches);
    intern_free(&reader.guids);
    return ok;
}

static bool detect_rocprofv3_csv(struct str head)
{
    return csv_has_header(head, "Kind,Kernel_Name");
}

const struct trace_format rocprofv3_csv_format = {"rocprofv3 CSV", detect_rocprofv3_csv,
                                                  read_rocprofv3_csv};
