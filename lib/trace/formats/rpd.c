/* rpd, the database of rocmProfileData: operations on the GPU in rocpd_op, calls and ranges in
 * rocpd_api, and rocpd_api_ops between them. A call's id serves as the correlation. */
#include "trace/formats/database.h"
#include "trace/formats/rocm.h"

#if HAVE_SQLITE

#define OP_COLUMNS "o.id, o.start, o.\"end\", o.gpuId, o.queueId, o.sequenceId, t.string, d.string"
#define OP_TABLES \
    "rocpd_op o LEFT JOIN rocpd_string t ON t.id = o.opType_id" \
    " LEFT JOIN rocpd_string d ON d.id = o.description_id"

enum { ID, START, END, DEVICE, QUEUE, SEQUENCE, TYPE, NAME, CALL, PID, BYTES };
enum { GRID = BYTES + 1, BLOCK = GRID + 3 };

struct rpd_reader {
    struct builder *builder;
    enum grid_unit grid_unit;
    int64_t last_id;
    uint64_t scope; /* of the latest operation that had a call */
};

static void take_op(void *context, const struct sql_row *row)
{
    struct rpd_reader *reader = context;
    reader->last_id = row_int(row, ID);

    struct launch_record record = launch_between(row_int(row, START), row_int(row, END));
    struct str type = row_text(row, TYPE);
    record.name = row_text(row, NAME);
    if (!rpd_is_kernel(type, record.name.len > 0)) {
        if (row_is_null(row, TYPE))
            builder_skipped(reader->builder, NULL, "operation whose type the file lacks", 1);
        if (!transfer_kind(type, &record.kind))
            return;
        record.name = type;
        record.bytes = row_int(row, BYTES);
    }
    record.device = row_int(row, DEVICE);
    bool is_nvidia = str_has_word(STR("Kernel ConcurrentKernel Memcpy Memset"), type);
    record.stream = row_int(row, is_nvidia ? SEQUENCE : QUEUE);
    record.correlation = row_int(row, CALL);
    if (row_int(row, PID) != NA)
        reader->scope = (uint64_t)row_int(row, PID);
    record.scope = reader->scope;
    row_sizes(row, GRID, record.grid);
    row_sizes(row, BLOCK, record.block);
    record.grid_unit = reader->grid_unit;
    launch_add_named(reader->builder, &record);
}

/* The links have no index, so SQLite makes one, for which they must be integers, before it gives
 * the first row. In a file that is cut short they are lost, and the operations are read on without
 * them. */
static void read_ops(struct database *database, struct rpd_reader *reader)
{
    const char *bytes = database_has_column(database, "rocpd_copyapi", "size")
                            ? "(SELECT size FROM rocpd_copyapi WHERE api_ptr_id = l.api_id)"
                            : "NULL";
    if (database_has_table(database, "rocpd_kernelapi") &&
        database_each(database, take_op, reader,
                      "SELECT " OP_COLUMNS ", l.api_id, a.pid, %s, k.gridX, k.gridY, k.gridZ,"
                      " k.workgroupX, k.workgroupY, k.workgroupZ FROM " OP_TABLES
                      " LEFT JOIN (SELECT CAST(op_id AS INTEGER) op_id, min(api_id) api_id"
                      " FROM rocpd_api_ops GROUP BY 1) l ON l.op_id = o.id"
                      " LEFT JOIN rocpd_api a ON a.id = l.api_id"
                      " LEFT JOIN rocpd_kernelapi k ON k.api_ptr_id = l.api_id ORDER BY o.id",
                      bytes))
        return;
    database_each(database, take_op, reader,
                  "SELECT " OP_COLUMNS ", NULL, NULL, NULL, 0, 0, 0, 0, 0, 0 FROM " OP_TABLES
                  " WHERE o.id > %lld ORDER BY o.id",
                  (long long)reader->last_id);
}

static void take_call(void *builder, const struct sql_row *row)
{
    enum { CALL_ID, CALL_PID, THREAD, CALL_START, CALL_END, CALL_NAME, TEXT };
    struct host_span span = {(uint64_t)row_int(row, CALL_PID), (uint64_t)row_int(row, THREAD),
                             row_int(row, CALL_START), row_int(row, CALL_END)};
    struct str name = row_text(row, CALL_NAME);
    if (str_is(name, "UserMarker"))
        marker_add(builder, &span, row_text(row, TEXT));
    else if (str_starts(name, "aten::"))
        builder_op(builder, &span, name, STR(""));
    else
        builder_call(builder, &span, row_int(row, CALL_ID), name);
}

static void read_calls(struct database *database, struct builder *builder)
{
    database_each(database, take_call, builder,
                  "SELECT a.id, a.pid, a.tid, a.start, a.\"end\", n.string, CASE n.string"
                  " WHEN 'UserMarker' THEN (SELECT string FROM %s WHERE id = a.args_id) END"
                  " FROM rocpd_api a LEFT JOIN rocpd_string n ON n.id = a.apiName_id",
                  database_has_table(database, "rocpd_ustring") ? "rocpd_ustring" : "rocpd_string");
}

static void count_work_items(void *context, const struct sql_row *row)
{
    (void)row;
    ((struct rpd_reader *)context)->grid_unit = GRID_ITEMS;
}

static void read_rpd(struct database *database, struct builder *builder)
{
    struct rpd_reader reader = {
        .builder = builder, .grid_unit = GRID_BY_CALL, .last_id = NA, .scope = (uint64_t)NA};
    builder_if_empty(builder, "no operation is a kernel; check that the job ran under "
                              "runTracer.sh, and that it ended cleanly or flushed the tracer");
    /* On rocprofiler-sdk the tracer notes its own overhead, and takes grids from the dispatch. */
    database_each(database, count_work_items, &reader,
                  "SELECT 1 FROM rocpd_string WHERE string = 'RocprofDataSource::buffer_callback'"
                  " LIMIT 1");
    read_ops(database, &reader);
    if (database_has_table(database, "rocpd_api"))
        read_calls(database, builder);
}

static bool detect_rpd(const struct database *database)
{
    return database_has_table(database, "rocpd_op");
}

const struct database_schema rpd_schema = {"rpd database", detect_rpd, read_rpd};
#endif
