/* A row is held in the form in which it came: as text, or as the changes of a binary row. Names are
 * most of a table, so in both forms they are held as ids. */
#include "table/extension.h"

#include "io/spool.h"

enum { ADDED = -1, DROPPED = -1 }; /* a column that is only in the output, or only in the input */

struct held_row {      /* it is followed by the bytes that it counts */
    uint32_t name;     /* of a row of text; NO_ID for a binary one */
    uint32_t lead_len; /* the cells before the name, each with its tab; or the changes */
    uint32_t tail_len; /* the cells after the name */
};

struct extension {
    ARRAY(int) columns; /* of the output, as columns of the input */
    int *positions;     /* by column of the input: its place in `columns`, or DROPPED */
    size_t name_at, added_at, added_count;
    int times[4]; /* the input's columns of times */
    struct intern names;
    ARRAY(uint32_t) header; /* in `names` */

    struct spool *spool;
    struct strbuf scratch;
    struct intern texts;  /* the table's, after its end */
    uint32_t *writer_ids; /* by text */
};

static void add_column(struct extension *extension, int column, struct str name)
{
    if (column != ADDED)
        extension->positions[column] = (int)extension->columns.count;
    ARRAY_PUSH(&extension->columns, column);
    ARRAY_PUSH(&extension->header, intern_add(&extension->names, name));
}

static void add_new_columns(struct extension *extension, const char *const *added)
{
    extension->added_at = extension->columns.count;
    for (; *added; added++, extension->added_count++)
        add_column(extension, ADDED, str_of(*added));
}

static void add_name_column(struct extension *extension, int column)
{
    extension->name_at = extension->columns.count;
    add_column(extension, column, STR("kernel_name"));
}

static bool is_replaced(const struct table *table, int column, const char *const *added)
{
    while (*added && table_find(table, *added) != column)
        added++;
    return *added != NULL;
}

struct extension *extension_new(const struct table *table, const char *const *added,
                                enum extension_side side)
{
    struct extension *extension = NEW(struct extension, 1);
    *extension = (struct extension){
        .times = {table_find(table, "start_us"), table_find(table, "duration_us"),
                  table_find(table, "issued_us"), table_find(table, "gap_us")},
        .positions = NEW(int, (size_t)table_width(table)),
        .spool = spool_new(),
    };
    int name = table_find(table, "kernel_name");
    if (side == EXTEND_AT_START)
        add_new_columns(extension, added);
    for (int column = 0; column < table_width(table); column++) {
        extension->positions[column] = DROPPED;
        if (column == name && side == EXTEND_AT_START)
            add_name_column(extension, name);
        else if (column != name && !is_replaced(table, column, added))
            add_column(extension, column, table_column_name(table, column));
    }
    if (side == EXTEND_BEFORE_NAME) {
        add_new_columns(extension, added);
        add_name_column(extension, name);
    }
    return extension;
}

/* Holding. */

/* A time with a comma or a space, which sort below the minus sign, is a spreadsheet's. */
static bool is_foreign_time(const struct extension *extension, const struct table *table,
                            size_t time)
{
    struct str cell = table_text(table, extension->times[time]);
    for (size_t i = 0; i < cell.len; i++)
        if ((signed char)cell.ptr[i] < '-')
            return true;
    return false;
}

static bool has_foreign_times(const struct extension *extension, const struct table *table)
{
    for (size_t time = 0; time < COUNT_OF(extension->times); time++)
        if (is_foreign_time(extension, table, time))
            return true;
    return false;
}

/* Appends the cell as our writer would write it. */
static void add_cell(struct extension *extension, struct table *table, int column)
{
    struct str cell = table_text(table, column);
    char digits[NUMBER_MAX_LEN];
    for (size_t time = 0; time < COUNT_OF(extension->times); time++) {
        bool is_foreign =
            column == extension->times[time] && is_foreign_time(extension, table, time);
        int64_t ns = is_foreign ? table_ns(table, column) : NA;
        if (ns != NA)
            cell = (struct str){digits, number_format(digits, ns, 3)};
    }
    tsv_escape(&extension->scratch, cell);
}

/* Appends the input's cells among these columns of the output, and returns their length. Those that
 * stand side by side, and need no mending, are copied at once. */
static uint32_t add_cells(struct extension *extension, struct table *table, size_t first,
                          size_t end)
{
    const int *columns = extension->columns.items;
    size_t start = extension->scratch.len;
    bool may_copy = first < end && !has_foreign_times(extension, table);
    for (size_t at = first, count; at < end; at += count) {
        count = 1;
        if (columns[at] == ADDED)
            continue;
        while (may_copy && at + count < end && columns[at + count] == columns[at] + (int)count)
            count++;
        struct str cells = table_verbatim(table, columns[at], columns[at] + (int)count);
        may_copy &= cells.len > 0;
        if (may_copy) {
            strbuf_add(&extension->scratch, cells);
        } else {
            add_cell(extension, table, columns[at]);
            count = 1;
        }
        strbuf_add_char(&extension->scratch, '\t');
    }
    return (uint32_t)(extension->scratch.len - start);
}

bool extension_hold_row(struct extension *extension, struct table *table, struct error *err)
{
    size_t width = extension->columns.count, count;
    const struct cell_change *changes = table_changes(table, &count);
    struct held_row held = {NO_ID, (uint32_t)(count * sizeof *changes), 0};
    struct str bytes = {(const char *)changes, held.lead_len};
    if (!changes || width > BINARY_MAX_COLUMNS) {
        strbuf_set_len(&extension->scratch, 0);
        held.name = table_text_id(table, extension->columns.items[extension->name_at]);
        held.lead_len = add_cells(extension, table, 0, extension->name_at);
        held.tail_len = add_cells(extension, table, extension->name_at + 1, width);
        bytes = strbuf_str(&extension->scratch);
    }
    return spool_write(extension->spool, (struct str){(const char *)&held, sizeof held}, err) &&
           spool_write(extension->spool, bytes, err);
}

void extension_end_input(struct extension *extension, struct table *table)
{
    extension->texts = table_take_texts(table);
}

/* Writing. */

void extension_write_header(struct extension *extension, struct tsv *tsv)
{
    for (size_t i = 0; i < extension->header.count; i++)
        tsv_text(tsv, intern_text(&extension->names, extension->header.items[i]));
    tsv_end_row(tsv);
    extension->writer_ids = tsv_keep_texts(tsv, &extension->texts);
}

static void write_typed_row(struct extension *extension, struct tsv *tsv, struct str changes,
                            const struct typed_cell *added)
{
    const struct cell_change *change = (const void *)changes.ptr;
    for (size_t count = changes.len / sizeof *change; count--; change++) {
        struct typed_cell cell = {change->type, change->value};
        if (cell.type == TYPED_TEXT)
            cell.value = extension->writer_ids[cell.value];
        if (extension->positions[change->column] != DROPPED)
            tsv_set(tsv, (size_t)extension->positions[change->column], cell);
    }
    for (size_t i = 0; i < extension->added_count; i++)
        tsv_set(tsv, extension->added_at + i, added[i]);
    tsv_end_typed_row(tsv, extension->columns.count);
}

static void write_cells(struct tsv *tsv, struct str cells_with_tabs)
{
    if (cells_with_tabs.len > 0)
        tsv_escaped(tsv, str_slice(cells_with_tabs, 0, cells_with_tabs.len - 1));
}

static void write_text_row(const struct extension *extension, struct tsv *tsv, struct held_row held,
                           struct str cells, const struct typed_cell *added)
{
    size_t before_added = extension->added_at > 0 ? held.lead_len : 0;
    write_cells(tsv, str_slice(cells, 0, before_added));
    for (size_t i = 0; i < extension->added_count; i++)
        tsv_cell(tsv, added[i]);
    write_cells(tsv, str_slice(cells, before_added, held.lead_len));
    tsv_cell(tsv, typed_text(extension->writer_ids[held.name]));
    write_cells(tsv, str_slice(cells, held.lead_len, cells.len));
    tsv_end_row(tsv);
}

static bool take(struct extension *extension, size_t len, struct str *bytes, struct error *err)
{
    *bytes = spool_take(extension->spool, len, err);
    return bytes->len == len ||
           error_set(err, "the temporary file was cut short; check the disk under $TMPDIR");
}

bool extension_write_row(struct extension *extension, struct tsv *tsv,
                         const struct typed_cell *added, struct error *err)
{
    struct held_row held;
    struct str bytes;
    if (!take(extension, sizeof held, &bytes, err))
        return false;
    memcpy(&held, bytes.ptr, sizeof held);
    if (!take(extension, (size_t)held.lead_len + held.tail_len, &bytes, err))
        return false;
    if (held.name == NO_ID)
        write_typed_row(extension, tsv, bytes, added);
    else
        write_text_row(extension, tsv, held, bytes, added);
    return true;
}

void extension_free(struct extension *extension)
{
    if (!extension)
        return;
    free(extension->columns.items);
    intern_free(&extension->names);
    free(extension->header.items);
    spool_free(extension->spool);
    strbuf_free(&extension->scratch);
    free(extension->positions);
    intern_free(&extension->texts);
    free(extension->writer_ids);
    free(extension);
}
