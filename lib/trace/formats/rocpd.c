/* rocpd, the database of rocprofv3. Each process has its own set of tables, whose names end in its
 * uuid; a merged file has several sets, and each is a scope.
 *
 * The tables are read rather than the views over them, whose inner joins drop a kernel without a
 * word if its thread or queue was not recorded. The views serve where the tables have changed. */
#include "trace/formats/database.h"

#if HAVE_SQLITE
#include "trace/formats/rocm.h"

#define KERNEL_TABLE "rocpd_kernel_dispatch"

/* A roctx range has its text in the JSON of its event. NULL for any other region. */
#define RANGE_TEXT "CASE WHEN json_valid(e.extdata) THEN json_extract(e.extdata, '$.message') END"

struct rocpd_reader {
    struct builder *builder;
    struct rocm_launches launches;
    uint64_t first_scope; /* of this set; a row's pid is added to it */
};

/* The columns with which every query opens. */
enum { PID, START, END, CORRELATION, NAME, OWN_COLUMNS };

static uint64_t scope_of(const struct rocpd_reader *reader, const struct sql_row *row)
{
    return reader->first_scope + (uint32_t)row_int(row, PID);
}

static struct launch_record start_launch(const struct rocpd_reader *reader,
                                         const struct sql_row *row)
{
    struct launch_record record = launch_between(row_int(row, START), row_int(row, END));
    record.scope = scope_of(reader, row);
    record.correlation = row_int(row, CORRELATION);
    record.name = row_text(row, NAME);
    record.stream = row_int(row, OWN_COLUMNS);
    return record;
}

static void take_kernel(void *context, const struct sql_row *row)
{
    enum { QUEUE = OWN_COLUMNS + 1, DEVICE, GRID, BLOCK = GRID + 3 };
    struct rocpd_reader *reader = context;
    struct launch_record record = start_launch(reader, row);
    record.device = row_int(row, DEVICE);
    row_sizes(row, GRID, record.grid);
    row_sizes(row, BLOCK, record.block);
    record.grid_unit = GRID_ITEMS;
    rocm_launch(&reader->launches, &record, row_int(row, QUEUE));
}

static void take_copy(void *context, const struct sql_row *row)
{
    enum { SOURCE = OWN_COLUMNS + 1, DESTINATION, BYTES };
    struct rocpd_reader *reader = context;
    struct launch_record record = start_launch(reader, row);
    record.kind = LAUNCH_COPY;
    record.bytes = row_int(row, BYTES);
    record.device = rocm_copy_device(record.name, row_int(row, SOURCE), row_int(row, DESTINATION));
    rocm_launch(&reader->launches, &record, NA);
}

static void take_region(void *context, const struct sql_row *row)
{
    enum { THREAD = OWN_COLUMNS, CATEGORY };
    const struct rocpd_reader *reader = context;
    struct host_span span = {scope_of(reader, row), (uint64_t)row_int(row, THREAD),
                             row_int(row, START), row_int(row, END)};
    rocm_region_add(reader->builder, &span, row_int(row, CORRELATION), row_text(row, NAME),
                    str_starts(row_text(row, CATEGORY), "MARKER_CORE"));
}

static void take_agent(void *context, const struct sql_row *row)
{
    const struct rocpd_reader *reader = context;
    builder_gpu(reader->builder, scope_of(reader, row), row_int(row, 1),
                rocm_gpu_model(row_text(row, 2), row_text(row, 3)));
}

static void take_autograd_thread(void *context, const struct sql_row *row)
{
    const struct rocpd_reader *reader = context;
    builder_autograd_thread(reader->builder, scope_of(reader, row), (uint64_t)row_int(row, 1));
}

/* Whether the set of this uuid has the table, with that column unless it is NULL. */
static bool has_part(struct database *database, const char *table, const char *uuid,
                     const char *column)
{
    struct strbuf name = {0};
    strbuf_printf(&name, "%s%s", table, uuid);
    bool has = column ? database_has_column(database, name.ptr, column)
                      : database_has_table(database, name.ptr);
    strbuf_free(&name);
    return has;
}

static void read_tables(struct database *database, struct rocpd_reader *reader, const char *uuid)
{
    database_each(database, take_kernel, reader,
                  "SELECT k.pid, k.start, k.\"end\", e.stack_id,"
                  " coalesce(nullif(s.display_name, ''), s.kernel_name),"
                  " k.stream_id, k.queue_id, a.logical_index,"
                  " k.grid_size_x, k.grid_size_y, k.grid_size_z,"
                  " k.workgroup_size_x, k.workgroup_size_y, k.workgroup_size_z"
                  " FROM \"" KERNEL_TABLE "%w\" k"
                  " LEFT JOIN \"rocpd_info_kernel_symbol%w\" s ON s.id = k.kernel_id"
                  " LEFT JOIN \"rocpd_info_agent%w\" a ON a.id = k.agent_id"
                  " LEFT JOIN \"rocpd_event%w\" e ON e.id = k.event_id",
                  uuid, uuid, uuid, uuid);
    if (has_part(database, "rocpd_memory_copy", uuid, NULL))
        database_each(database, take_copy, reader,
                      "SELECT m.pid, m.start, m.\"end\", e.stack_id, n.string, m.stream_id,"
                      " s.logical_index, d.logical_index, %s FROM \"rocpd_memory_copy%w\" m"
                      " LEFT JOIN \"rocpd_string%w\" n ON n.id = m.name_id"
                      " LEFT JOIN \"rocpd_info_agent%w\" s ON s.id = m.src_agent_id"
                      " LEFT JOIN \"rocpd_info_agent%w\" d ON d.id = m.dst_agent_id"
                      " LEFT JOIN \"rocpd_event%w\" e ON e.id = m.event_id",
                      has_part(database, "rocpd_memory_copy", uuid, "size") ? "m.size" : "NULL",
                      uuid, uuid, uuid, uuid, uuid);
    if (has_part(database, "rocpd_region", uuid, NULL))
        database_each(database, take_region, reader,
                      "SELECT r.pid, r.start, r.\"end\", e.stack_id,"
                      " coalesce(" RANGE_TEXT ", n.string), r.tid, c.string"
                      " FROM \"rocpd_region%w\" r"
                      " LEFT JOIN \"rocpd_string%w\" n ON n.id = r.name_id"
                      " LEFT JOIN \"rocpd_event%w\" e ON e.id = r.event_id"
                      " LEFT JOIN \"rocpd_string%w\" c ON c.id = e.category_id",
                      uuid, uuid, uuid, uuid);
    if (has_part(database, "rocpd_info_thread", uuid, "name"))
        database_each(
            database, take_autograd_thread, reader,
            "SELECT pid, id FROM \"rocpd_info_thread%w\" WHERE name GLOB " AUTOGRAD_THREADS, uuid);
    database_each(database, take_agent, reader,
                  "SELECT pid, logical_index, product_name, name FROM \"rocpd_info_agent%w\"",
                  uuid);
}

static void read_views(struct database *database, struct rocpd_reader *reader)
{
    database_each(database, take_kernel, reader,
                  "SELECT pid, start, \"end\", stack_id, name, stream_id, queue_id,"
                  " agent_log_index, grid_x, grid_y, grid_z, workgroup_x, workgroup_y, workgroup_z"
                  " FROM kernels");
    if (database_has_column(database, "memory_copies", "dst_agent_log_index"))
        database_each(database, take_copy, reader,
                      "SELECT pid, start, \"end\", stack_id, name, stream_id, src_agent_log_index,"
                      " dst_agent_log_index, %s FROM memory_copies",
                      database_column(database, "memory_copies", "size"));
    if (database_has_column(database, "regions", "extdata"))
        database_each(database, take_region, reader,
                      "SELECT pid, start, \"end\", stack_id, coalesce(" RANGE_TEXT ", name),"
                      " tid, category FROM regions e");
    if (database_has_column(database, "rocpd_info_agent", "product_name"))
        database_each(database, take_agent, reader,
                      "SELECT pid, logical_index, product_name, name FROM rocpd_info_agent");
}

/* The next set's table of kernels from *id on, or NULL. */
static const char *next_set(const struct database *database, uint32_t *id)
{
    const struct intern *tables = database_tables(database);
    while (*id < intern_count(tables)) {
        struct str name = intern_text(tables, (*id)++);
        if (str_starts(name, KERNEL_TABLE))
            return name.ptr;
    }
    return NULL;
}

static void read_rocpd(struct database *database, struct builder *builder)
{
    struct rocpd_reader reader = {.builder = builder, .launches.builder = builder};
    uint32_t id = 0;
    const char *table = next_set(database, &id);
    builder_if_empty(builder, ROCM_IF_EMPTY);
    if (!database_has_column(database, table ? table : KERNEL_TABLE, "start")) {
        read_views(database, &reader);
    } else if (!table) { /* views stand in for one set's tables */
        read_tables(database, &reader, "");
    } else {
        for (; table; table = next_set(database, &id)) {
            read_tables(database, &reader, table + strlen(KERNEL_TABLE));
            reader.first_scope += (uint64_t)1 << 32;
        }
    }
    rocm_launches_flush(&reader.launches);
}

static bool detect_rocpd(const struct database *database)
{
    return next_set(database, &(uint32_t){0}) || database_has_table(database, KERNEL_TABLE);
}

const struct database_schema rocpd_schema = {"rocprofv3 database (rocpd)", detect_rocpd,
                                             read_rocpd};
#endif
