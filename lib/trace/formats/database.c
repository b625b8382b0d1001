/* The format "SQLite": opens the file untouched, and hands it to the schema that knows its tables.
 */
#include "trace/formats/database.h"

#include "trace/format.h"

static bool detect_database(struct str head)
{
    static const char magic[] = "SQLite format 3";
    return str_equal(str_slice(head, 0, sizeof magic), (struct str){magic, sizeof magic});
}

#if HAVE_SQLITE
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/spool.h"
#include "trace/formats/sqlite_view.h"

enum { HEADER_BYTES = 100, PAGE_BYTES_AT = 16, PAGE_COUNT_AT = 28 };
enum { COPY_BYTES = 256 << 10, MAX_VALUE_BYTES = 8 << 20 };

struct database {
    const char *name;
    struct builder *builder;
    struct error *err;
    struct sqlite_view view;
    struct intern tables, views;
    bool is_cut, is_damaged;
};

struct sql_row {
    sqlite3_stmt *statement;
};

static int spool_source(struct source *source, struct error *err)
{
    int fd = spool_open_file(err);
    char *buffer = mem_alloc(COPY_BYTES, 1);
    for (size_t count; fd >= 0 && (count = source_read(source, buffer, COPY_BYTES));) {
        if (!spool_write_file(fd, (struct str){buffer, count}, err)) {
            close(fd);
            fd = -1;
        }
    }
    free(buffer);
    return fd;
}

static struct view_bytes bytes_of(int fd)
{
    struct stat status;
    off_t size = fd >= 0 && fstat(fd, &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : 0;
    return (struct view_bytes){fd, size, size};
}

/* SQLite keeps its side files beside the database itself, not beside a link to it. */
static int open_side_file(const char *path, const char *ending)
{
    char *real = realpath(path, NULL);
    struct strbuf side = {0};
    strbuf_printf(&side, "%s%s", real ? real : path, ending);
    int fd = open(side.ptr, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    strbuf_free(&side);
    free(real);
    return fd;
}

/* A journal that is left over, and not zeroed, belongs to a transaction that never ended. */
static void check_journal(const struct database *database)
{
    int fd = open_side_file(database->name, "-journal");
    char first;
    if (fd < 0)
        return;
    if (read(fd, &first, 1) == 1 && first != 0)
        builder_cut(database->builder, NULL, "the profiler stopped inside a transaction");
    close(fd);
}

static sqlite3_int64 big_endian(const unsigned char *bytes, size_t count)
{
    sqlite3_int64 value = 0;
    for (size_t i = 0; i < count; i++)
        value = value << 8 | bytes[i];
    return value;
}

/* SQLite refuses all of a file that is shorter than its header says. Told the full size, it reads
 * until it meets a missing page. A page's rows lie at its end, so part of a page is none. */
static void allow_for_cut(struct database *database)
{
    struct view_bytes *bytes = &database->view.main;
    unsigned char header[HEADER_BYTES] = {0};
    if (pread(bytes->fd, header, sizeof header, 0) < 0)
        return;
    sqlite3_int64 page_bytes = big_endian(header + PAGE_BYTES_AT, 2);
    if (page_bytes <= 1) /* the largest size is written as 1 */
        page_bytes = 1 << 16;
    sqlite3_int64 promised = page_bytes * big_endian(header + PAGE_COUNT_AT, 4);
    database->is_cut =
        (promised > bytes->stored && !database->view.log.size) || bytes->stored % page_bytes != 0;
    if (!database->is_cut)
        return;
    bytes->size = MAX(promised, bytes->stored);
    bytes->stored -= bytes->stored % page_bytes;
    builder_cut(database->builder, NULL, "the database is cut short");
}

static bool open_bytes(struct database *database, struct source *source)
{
    bool is_file = source_is_plain_file(source);
    int fd =
        is_file ? open(database->name, O_RDONLY | O_CLOEXEC) : spool_source(source, database->err);
    if (fd < 0)
        return error_set(database->err, "%s: cannot open: %s", database->name, strerror(errno));
    database->view.main = bytes_of(fd);
    database->view.log = bytes_of(is_file ? open_side_file(database->name, "-wal") : -1);
    if (is_file)
        check_journal(database);
    allow_for_cut(database);
    return true;
}

/* A view that the file defines could otherwise run for ever. */
static int refuse_recursion(void *context, int action, const char *first, const char *second,
                            const char *schema, const char *view)
{
    (void)context, (void)first, (void)second, (void)schema, (void)view;
    return action == SQLITE_RECURSIVE ? SQLITE_DENY : SQLITE_OK;
}

static void take_table(void *tables, const struct sql_row *row)
{
    intern_add(tables, row_text(row, 0));
}

static void list_tables(struct database *database)
{
    sqlite3 *db = database->view.db;
    sqlite3_limit(db, SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES);
    sqlite3_set_authorizer(db, refuse_recursion, NULL);
    if (database->is_cut) /* makes do with the part of the schema that is left; writes nothing */
        sqlite3_exec(db, "PRAGMA writable_schema = ON", NULL, NULL, NULL);
    database_each(database, take_table, &database->tables,
                  "SELECT name FROM sqlite_master WHERE type = 'table'");
    database_each(database, take_table, &database->views,
                  "SELECT name FROM sqlite_master WHERE type = 'view'");
}

static void refuse_schema(const struct database *database)
{
    const char *cause = "this SQLite database is from none of Nsight Systems, rocprofv3 and rpd; "
                        "uplifter-traces(5) lists what can be read";
    if (database->is_cut || database->is_damaged)
        cause = "the database is cut short or damaged, and its tables are lost; copy or export "
                "it again";
    else if (database_has_table(database, "StringTable"))
        cause = "this is nvprof's database; record with nsys profile, then run nsys export --type "
                "sqlite";
    else if (database_has_table(database, "KERN") || database_has_table(database, "OPS") ||
             database_has_table(database, "HIP") || database_has_table(database, "HSA"))
        cause = "this is rocprof's scratch database; give the .json or .csv file beside it";
    else if (!intern_count(&database->tables))
        cause = "the database has no tables; if a -wal file lies beside the original, name the "
                "original";
    error_set(database->err, "%s: %s", database->name, cause);
}

static void read_schema(struct database *database)
{
    static const struct database_schema *const schemas[] = {&nsys_schema, &rocpd_schema,
                                                            &rpd_schema};
    for (size_t i = 0; i < COUNT_OF(schemas); i++) {
        if (schemas[i]->detect(database)) {
            builder_format(database->builder, schemas[i]->name);
            schemas[i]->read(database, database->builder);
            return;
        }
    }
    refuse_schema(database);
}

static void read_database(struct source *source, struct builder *builder)
{
    struct database database = {
        .name = source_name(source), .builder = builder, .err = builder_error(builder)};
    if (!open_bytes(&database, source))
        return;
    if (sqlite_view_open(&database.view) == SQLITE_OK)
        list_tables(&database);
    else
        database.is_damaged = true;
    read_schema(&database);
    sqlite_view_close(&database.view);
    close(database.view.main.fd);
    if (database.view.log.fd >= 0)
        close(database.view.log.fd);
    intern_free(&database.tables);
    intern_free(&database.views);
}

const struct intern *database_tables(const struct database *database)
{
    return &database->tables;
}

bool database_has_table(const struct database *database, const char *table)
{
    return intern_find(&database->tables, str_of(table)) != NO_ID ||
           intern_find(&database->views, str_of(table)) != NO_ID;
}

bool database_has_column(struct database *database, const char *table, const char *column)
{
    char *sql = sqlite3_mprintf("SELECT t.\"%w\" FROM \"%w\" t", column, table);
    sqlite3_stmt *statement = NULL;
    bool has = sql && sqlite3_prepare_v2(database->view.db, sql, -1, &statement, NULL) == SQLITE_OK;
    sqlite3_finalize(statement);
    sqlite3_free(sql);
    return has;
}

const char *database_column(struct database *database, const char *table, const char *column)
{
    return database_has_column(database, table, column) ? column : "NULL";
}

/* SQLite's own message is passed on only where it names a part of the schema. */
static void report_bad_query(const struct database *database)
{
    const char *message = sqlite3_errmsg(database->view.db);
    if (str_starts(str_of(message), "no such column"))
        builder_skipped(database->builder, message,
                        "table without a column that every known version has", 1);
    else if (str_starts(str_of(message), "no such table"))
        builder_skipped(database->builder, message, "table that cannot be read without it", 1);
    else
        builder_skipped(database->builder, NULL, "view that is recursive or cannot be run", 1);
}

static void report_failure(struct database *database, int status)
{
    if (status == SQLITE_FULL || status == SQLITE_IOERR || status == SQLITE_CANTOPEN ||
        status == SQLITE_NOMEM) {
        error_set(database->err, "%s: %s; check the file's disk, and the room in $TMPDIR",
                  database->name, sqlite3_errstr(status));
    } else if (database->is_cut || database->is_damaged) {
        return; /* already reported, and the cause of this */
    } else if (status == SQLITE_TOOBIG) {
        builder_skipped(database->builder, NULL,
                        "table from the row where a value passes the limit of 8 MiB", 1);
    } else if (status == SQLITE_ERROR || status == SQLITE_AUTH) {
        report_bad_query(database);
    } else {
        builder_cut(database->builder, NULL, "the database is damaged");
        database->is_damaged = true;
    }
}

bool database_each(struct database *database, row_function *take, void *context, const char *sql,
                   ...)
{
    va_list args;
    va_start(args, sql);
    char *query = sqlite3_vmprintf(sql, args);
    va_end(args);
    struct sql_row row = {NULL};
    int status = query ? sqlite3_prepare_v2(database->view.db, query, -1, &row.statement, NULL)
                       : SQLITE_NOMEM;
    if (status == SQLITE_OK)
        while ((status = sqlite3_step(row.statement)) == SQLITE_ROW &&
               !builder_failed(database->builder))
            take(context, &row);
    if (status != SQLITE_DONE && status != SQLITE_ROW)
        report_failure(database, status);
    sqlite3_finalize(row.statement);
    sqlite3_free(query);
    return status == SQLITE_DONE;
}

bool row_is_null(const struct sql_row *row, int column)
{
    return sqlite3_column_type(row->statement, column) == SQLITE_NULL;
}

int64_t row_int(const struct sql_row *row, int column)
{
    int64_t value;
    if (sqlite3_column_type(row->statement, column) == SQLITE_INTEGER)
        return sqlite3_column_int64(row->statement, column);
    return number_parse_fixed(row_text(row, column), 0, &value) ? value : NA;
}

struct str row_text(const struct sql_row *row, int column)
{
    const char *text = (const char *)sqlite3_column_text(row->statement, column);
    return text ? (struct str){text, (size_t)sqlite3_column_bytes(row->statement, column)}
                : STR("");
}

void row_sizes(const struct sql_row *row, int first, int64_t sizes[3])
{
    for (int axis = 0; axis < 3; axis++)
        sizes[axis] = row_int(row, first + axis);
}

#else

static void read_database(struct source *source, struct builder *builder)
{
    error_set(builder_error(builder),
              "%s: this is an SQLite database, which this build cannot read; install "
              "libsqlite3-dev and build again, or export the trace as CSV",
              source_name(source));
}

#endif

const struct trace_format database_format = {"SQLite database", detect_database, read_database};
