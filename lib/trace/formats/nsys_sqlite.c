/* Nsight Systems' SQLite export. A table with no rows may be absent, and columns differ by
 * version. Correlations collide between processes, so the process is the scope. */
#include "trace/formats/database.h"

#if HAVE_SQLITE
#include <inttypes.h>

#include "base/human.h"
#include "base/idmap.h"
#include "kernel/demangle.h"
#include "kernel/name.h"
#include "trace/formats/dictionary.h"

#define KERNELS "CUPTI_ACTIVITY_KIND_KERNEL"
#define COPIES "CUPTI_ACTIVITY_KIND_MEMCPY"
#define MEMSETS "CUPTI_ACTIVITY_KIND_MEMSET"
#define CALLS "CUPTI_ACTIVITY_KIND_RUNTIME"
#define GRAPHS "CUPTI_ACTIVITY_KIND_GRAPH_TRACE"
#define RANGES "NVTX_EVENTS"

enum { THREAD_BITS = 24, PID_MASK = 0xFFFFFF };

/* The columns with which every query for launches opens. */
#define LAUNCH_COLUMNS "k.start, k.\"end\", k.deviceId, k.streamId, k.correlationId, %s"
enum { START, END, DEVICE, STREAM, CORRELATION, PROCESS, OWN_COLUMNS };

enum { GRAPH_WHOLE, GRAPH_BY_NODES };

struct nsys_reader {
    struct database *database;
    struct builder *builder;
    struct dictionary names;           /* by the id of the demangled one */
    struct dictionary gpus, seen_gpus; /* by the machine's number; by process and CUDA's number */
    struct idmap graphs;               /* by call_key: how a launch of a graph was recorded */
    size_t whole_graph_count;
    struct strbuf text;
};

static uint64_t scope_of(int64_t global_id)
{
    return global_id == NA ? 0 : (uint64_t)global_id >> THREAD_BITS;
}

static uint64_t call_key(const struct launch_record *record)
{
    return idmap_pair(record->scope & PID_MASK, (uint32_t)record->correlation);
}

static struct launch_record start_launch(const struct nsys_reader *reader,
                                         const struct sql_row *row)
{
    struct launch_record record = launch_between(row_int(row, START), row_int(row, END));
    record.device = row_int(row, DEVICE);
    record.stream = row_int(row, STREAM);
    record.correlation = row_int(row, CORRELATION);
    record.scope = scope_of(row_int(row, PROCESS));
    record.gpu = dictionary_get(&reader->seen_gpus,
                                idmap_pair(record.scope & PID_MASK, (uint32_t)record.device));
    if (!record.gpu.len)
        record.gpu = dictionary_get(&reader->gpus, (uint64_t)record.device);
    return record;
}

/* Nsight spells a name its own way, "kernel<(int)4>"; from the mangled one we get the spelling of
 * every other profiler. */
static struct str choose_name(struct nsys_reader *reader, struct str mangled, struct str demangled)
{
    strbuf_set_len(&reader->text, 0);
    kernel_demangle(&reader->text, mangled);
    return mangled.len && !str_starts(strbuf_str(&reader->text), "_Z") ? mangled : demangled;
}

static void take_kernel(void *context, const struct sql_row *row)
{
    enum { GRID = OWN_COLUMNS, BLOCK = GRID + 3, NAME_ID = BLOCK + 3, DEMANGLED, MANGLED };
    struct nsys_reader *reader = context;
    struct launch_record record = start_launch(reader, row);
    uint64_t name_id = (uint64_t)row_int(row, NAME_ID);
    if (!dictionary_get(&reader->names, name_id).len)
        dictionary_put(&reader->names, name_id,
                       choose_name(reader, row_text(row, MANGLED), row_text(row, DEMANGLED)));
    record.name = dictionary_get(&reader->names, name_id);
    row_sizes(row, GRID, record.grid);
    row_sizes(row, BLOCK, record.block);
    if (idmap_get(&reader->graphs, call_key(&record)) == GRAPH_WHOLE)
        idmap_put(&reader->graphs, call_key(&record), GRAPH_BY_NODES);
    launch_add_named(reader->builder, &record);
}

static void read_kernels(struct nsys_reader *reader)
{
    struct database *database = reader->database;
    const char *name =
        database_has_column(database, KERNELS, "demangledName") ? "demangledName" : "shortName";
    database_each(database, take_kernel, reader,
                  "SELECT " LAUNCH_COLUMNS ", gridX, gridY, gridZ, blockX, blockY, blockZ,"
                  " k.%s, d.value, m.value FROM " KERNELS " k"
                  " LEFT JOIN StringIds d ON d.id = k.%s LEFT JOIN StringIds m ON m.id = %s",
                  database_column(database, KERNELS, "globalPid"), name, name,
                  database_column(database, KERNELS, "mangledName"));
}

enum { COPY_KIND = OWN_COLUMNS, BYTES };

/* The names are those of PyTorch's profiler, and the kinds CUPTI's. */
static void take_copy(void *context, const struct sql_row *row)
{
    static const char *const names[] = {
        "Memcpy",
        "Memcpy HtoD",
        "Memcpy DtoH",
        "Memcpy HtoA",
        "Memcpy AtoH",
        "Memcpy AtoA",
        "Memcpy AtoD",
        "Memcpy DtoA",
        "Memcpy DtoD",
        "Memcpy HtoH",
        "Memcpy PtoP",
        "Memcpy HtoD (Unified)",
        "Memcpy DtoH (Unified)",
        "Memcpy DtoD (Unified)",
    };
    struct nsys_reader *reader = context;
    struct launch_record record = start_launch(reader, row);
    uint64_t kind = (uint64_t)row_int(row, COPY_KIND);
    record.kind = LAUNCH_COPY;
    record.bytes = row_int(row, BYTES);
    record.name = str_of(names[kind < COUNT_OF(names) ? kind : 0]);
    builder_launch(reader->builder, &record);
}

static void take_memset(void *context, const struct sql_row *row)
{
    struct nsys_reader *reader = context;
    struct launch_record record = start_launch(reader, row);
    record.kind = LAUNCH_MEMSET;
    record.bytes = row_int(row, BYTES);
    record.name = STR("Memset");
    builder_launch(reader->builder, &record);
}

static void read_transfers(struct nsys_reader *reader, const char *table, row_function *take)
{
    struct database *database = reader->database;
    if (database_has_table(database, table))
        database_each(database, take, reader, "SELECT " LAUNCH_COLUMNS ", %s, %s FROM %s k",
                      database_column(database, table, "globalPid"),
                      database_column(database, table, "copyKind"),
                      database_column(database, table, "bytes"), table);
}

/* Of a row that opens with start, end and globalTid. */
static struct host_span span_of(const struct sql_row *row)
{
    int64_t thread = row_int(row, 2);
    return (struct host_span){scope_of(thread), (uint64_t)thread, row_int(row, 0), row_int(row, 1)};
}

/* A name ends in the version that introduced the call: "cudaLaunchKernel_v7000". */
static void take_call(void *builder, const struct sql_row *row)
{
    struct host_span span = span_of(row);
    builder_call(builder, &span, row_int(row, 3), str_before(row_text(row, 4), "_v"));
}

static void take_range(void *builder, const struct sql_row *row)
{
    struct host_span span = span_of(row);
    marker_add(builder, &span, row_text(row, 3));
}

static void take_autograd_thread(void *builder, const struct sql_row *row)
{
    builder_autograd_thread(builder, scope_of(row_int(row, 0)), (uint64_t)row_int(row, 0));
}

/* Event type 59 is a range that was pushed and popped, and 60 one that was started and ended. */
static void read_host(const struct nsys_reader *reader)
{
    struct database *database = reader->database;
    if (!database_has_table(database, CALLS) ||
        !(database_has_table(database, RANGES) || calls_matter(reader->builder)))
        return;
    database_each(database, take_call, reader->builder,
                  "SELECT start, \"end\", globalTid, correlationId, s.value FROM " CALLS
                  " LEFT JOIN StringIds s ON s.id = %s",
                  database_column(database, CALLS, "nameId"));
    if (database_has_table(database, RANGES))
        database_each(database, take_range, reader->builder,
                      "SELECT start, \"end\", globalTid, coalesce(text, s.value) FROM " RANGES
                      " LEFT JOIN StringIds s ON s.id = %s"
                      " WHERE eventType IN (59, 60)",
                      database_column(database, RANGES, "textId"));
    if (database_has_column(database, "ThreadNames", "globalTid"))
        database_each(database, take_autograd_thread, reader->builder,
                      "SELECT globalTid FROM ThreadNames JOIN StringIds s ON s.id = nameId"
                      " WHERE s.value GLOB " AUTOGRAD_THREADS);
}

static void take_gpu(void *gpus, const struct sql_row *row)
{
    dictionary_put(gpus, (uint64_t)row_int(row, 0), row_text(row, 1));
}

/* CUDA_VISIBLE_DEVICES gives each process its own numbers for the machine's GPUs. */
static void read_gpus(struct nsys_reader *reader)
{
    struct database *database = reader->database;
    if (!database_has_column(database, "TARGET_INFO_GPU", "name") ||
        !database_has_column(database, "TARGET_INFO_GPU", "id"))
        return;
    database_each(database, take_gpu, &reader->gpus, "SELECT id, name FROM TARGET_INFO_GPU");
    if (database_has_column(database, "TARGET_INFO_CUDA_DEVICE", "pid") &&
        database_has_column(database, "TARGET_INFO_CUDA_DEVICE", "gpuId"))
        database_each(database, take_gpu, &reader->seen_gpus,
                      "SELECT c.pid << 32 | c.cudaId, g.name FROM TARGET_INFO_CUDA_DEVICE c"
                      " JOIN TARGET_INFO_GPU g ON g.id = c.gpuId");
}

/* By default Nsight records a graph's replay as a whole, and none of its kernels. Such a replay
 * is one launch. The replays are listed before the kernels are read, so that one whose kernels
 * were recorded too is not counted twice. */
static void list_graph(void *context, const struct sql_row *row)
{
    struct nsys_reader *reader = context;
    struct launch_record record = start_launch(reader, row);
    if (record.correlation > 0)
        idmap_put(&reader->graphs, call_key(&record), GRAPH_WHOLE);
}

static void take_graph(void *context, const struct sql_row *row)
{
    struct nsys_reader *reader = context;
    struct launch_record record = start_launch(reader, row);
    if (idmap_get(&reader->graphs, call_key(&record)) == GRAPH_BY_NODES)
        return;
    strbuf_set_len(&reader->text, 0);
    strbuf_add_cstr(&reader->text, WHOLE_GRAPH_NAME);
    if (row_int(row, OWN_COLUMNS) != NA)
        strbuf_printf(&reader->text, " %" PRId64, row_int(row, OWN_COLUMNS));
    record.name = strbuf_str(&reader->text);
    launch_add_named(reader->builder, &record);
    reader->whole_graph_count++;
}

static void read_graphs(struct nsys_reader *reader, row_function *take)
{
    struct database *database = reader->database;
    if (database_has_table(database, GRAPHS))
        database_each(database, take, reader, "SELECT " LAUNCH_COLUMNS ", %s FROM " GRAPHS " k",
                      database_column(database, GRAPHS, "globalPid"),
                      database_column(database, GRAPHS, "graphId"));
}

static void warn_of_whole_graphs(const struct nsys_reader *reader)
{
    if (reader->whole_graph_count > 0)
        error_caveat(builder_error(reader->builder), CAVEAT_WHOLE_GRAPHS,
                     "%s: warning: %s recorded whole: each counts as one launch, gaps included, "
                     "and its kernels are unknown; to see them, record with nsys profile "
                     "--cuda-graph-trace=node",
                     builder_name(reader->builder),
                     human_count((double)reader->whole_graph_count, "launch of a CUDA graph was",
                                 "launches of CUDA graphs were")
                         .text);
}

static void read_nsys(struct database *database, struct builder *builder)
{
    struct nsys_reader reader = {.database = database, .builder = builder};
    builder_if_empty(builder, "record with nsys profile --trace=cuda,nvtx, and check that the "
                              "capture range covers work on the GPU");
    read_gpus(&reader);
    read_graphs(&reader, list_graph);
    if (database_has_table(database, KERNELS))
        read_kernels(&reader);
    read_graphs(&reader, take_graph);
    warn_of_whole_graphs(&reader);
    read_transfers(&reader, COPIES, take_copy);
    read_transfers(&reader, MEMSETS, take_memset);
    read_host(&reader);
    dictionary_free(&reader.names);
    dictionary_free(&reader.gpus);
    dictionary_free(&reader.seen_gpus);
    idmap_free(&reader.graphs);
    strbuf_free(&reader.text);
}

static bool detect_nsys(const struct database *database)
{
    return database_has_table(database, "StringIds");
}

const struct database_schema nsys_schema = {"Nsight Systems SQLite", detect_nsys, read_nsys};
#endif
