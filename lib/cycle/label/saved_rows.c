/* A row is spooled in pieces, each a length and its text. The two long cells cost next to nothing:
 * the kernel name is interned by the caller, and the range, a piece of its own, is spooled only
 * when it changes. Ranges are not interned, as some profilers make a new one for each launch. */
#include "cycle/label/saved_rows.h"

#include "base/mem.h"
#include "io/spool.h"

#define SAME_AS_BEFORE UINT32_MAX

enum { BATCH_BYTES = 1 << 16 };

enum piece_kind { PIECE_CELLS, PIECE_RANGE, PIECE_NAME };

struct piece {
    enum piece_kind kind;
    int first, end;     /* columns */
    struct strbuf last; /* a range's text: as read while adding, as spooled while writing */
};

struct rows {
    ARRAY(struct piece) pieces;
    int start_column, duration_column;
    bool has_our_times; /* the row being added */
    struct strbuf header;
    struct spool *spool;
    struct strbuf batch; /* on its way to the spool */
};

static bool is_label(struct str column)
{
    static const char *const labels[] = {"cycle", "rep", "index", "parent", "parent_rep"};
    for (size_t i = 0; i < COUNT_OF(labels); i++)
        if (str_is_nocase(column, labels[i]))
            return true;
    return false;
}

static void add_column(struct rows *rows, int column, enum piece_kind kind)
{
    struct piece *next = rows->pieces.items + rows->pieces.count;
    if (rows->pieces.count && kind == PIECE_CELLS && next[-1].kind == PIECE_CELLS &&
        next[-1].end == column) {
        next[-1].end++;
        return;
    }
    *next = (struct piece){kind, column, column + 1, {0}};
    rows->pieces.count++;
}

struct rows *rows_new(const struct table *table)
{
    struct rows *rows = NEW(struct rows, 1);
    rows->spool = spool_new();
    ARRAY_RESERVE(&rows->pieces, (size_t)table_width(table));
    rows->start_column = table_find(table, "start_us");
    rows->duration_column = table_find(table, "duration_us");
    int name = table_find(table, "kernel_name"), range = table_find(table, "range");
    for (int column = 0; column < table_width(table); column++) {
        if (is_label(table_column_name(table, column)))
            continue;
        add_column(rows, column,
                   column == name    ? PIECE_NAME
                   : column == range ? PIECE_RANGE
                                     : PIECE_CELLS);
        if (rows->header.len)
            strbuf_add_char(&rows->header, '\t');
        tsv_escape(&rows->header, table_column_name(table, column));
    }
    return rows;
}

/* A time with a comma or a space, which sort below the minus sign, is a spreadsheet's. */
static bool is_our_time(const struct table *table, int column)
{
    struct str cell = table_text(table, column);
    for (size_t i = 0; i < cell.len; i++)
        if ((signed char)cell.ptr[i] < '-')
            return false;
    return true;
}

/* Appends the cell, written our way. */
static void add_cell(struct rows *rows, struct table *table, int column)
{
    struct str cell = table_text(table, column);
    bool is_time = column == rows->start_column || column == rows->duration_column;
    char digits[NUMBER_MAX_LEN];
    int64_t ns = is_time && !is_our_time(table, column) ? table_ns(table, column) : NA;
    if (ns != NA)
        cell = (struct str){digits, number_format(digits, ns, 3)};
    tsv_escape(&rows->batch, cell);
}

static void add_cells(struct rows *rows, const struct piece *piece, struct table *table)
{
    struct str cells = table_verbatim(table, piece->first, piece->end);
    if (cells.len > 0 && rows->has_our_times) {
        strbuf_add(&rows->batch, cells);
        return;
    }
    for (int column = piece->first; column < piece->end; column++) {
        if (column > piece->first)
            strbuf_add_char(&rows->batch, '\t');
        add_cell(rows, table, column);
    }
}

static void add_piece(struct rows *rows, struct piece *piece, struct table *table)
{
    struct strbuf *batch = &rows->batch;
    uint32_t length = SAME_AS_BEFORE;
    size_t length_at = batch->len;
    strbuf_reserve(batch, sizeof length);
    batch->len += sizeof length;
    if (piece->kind == PIECE_CELLS ||
        !strbuf_repeats(&piece->last, table_text(table, piece->first))) {
        add_cells(rows, piece, table);
        length = (uint32_t)(batch->len - length_at - sizeof length);
    }
    memcpy(batch->ptr + length_at, &length, sizeof length);
}

static bool flush_batch(struct rows *rows, struct error *err)
{
    bool ok = spool_write(rows->spool, strbuf_str(&rows->batch), err);
    rows->batch.len = 0;
    return ok;
}

bool rows_add(struct rows *rows, struct table *table, struct error *err)
{
    rows->has_our_times =
        is_our_time(table, rows->start_column) && is_our_time(table, rows->duration_column);
    for (size_t i = 0; i < rows->pieces.count; i++)
        if (rows->pieces.items[i].kind != PIECE_NAME)
            add_piece(rows, &rows->pieces.items[i], table);
    return rows->batch.len < BATCH_BYTES || flush_batch(rows, err);
}

bool rows_end(struct rows *rows, struct error *err)
{
    return flush_batch(rows, err);
}

void rows_write_header(const struct rows *rows, struct tsv *tsv)
{
    tsv_escaped(tsv, strbuf_str(&rows->header));
}

/* On failure, fills err and returns NULL. */
static const char *take(struct rows *rows, size_t count, struct error *err)
{
    struct str bytes = spool_take(rows->spool, count, err);
    if (bytes.len == count)
        return bytes.ptr;
    error_set(err, "the temporary file was cut short; check the disk under $TMPDIR");
    return NULL;
}

static bool write_piece(struct rows *rows, struct piece *piece, struct tsv *tsv, struct error *err)
{
    uint32_t length;
    const char *bytes = take(rows, sizeof length, err);
    if (!bytes)
        return false;
    memcpy(&length, bytes, sizeof length);
    struct str text = strbuf_str(&piece->last);
    if (length != SAME_AS_BEFORE) {
        text = (struct str){take(rows, length, err), length};
        if (!text.ptr)
            return false;
        if (piece->kind == PIECE_RANGE) {
            strbuf_set_len(&piece->last, 0);
            strbuf_add(&piece->last, text);
        }
    }
    tsv_escaped(tsv, text);
    return true;
}

bool rows_write_next(struct rows *rows, struct str name, struct tsv *tsv, struct error *err)
{
    for (size_t i = 0; i < rows->pieces.count; i++) {
        struct piece *piece = &rows->pieces.items[i];
        if (piece->kind == PIECE_NAME)
            tsv_escaped(tsv, name);
        else if (!write_piece(rows, piece, tsv, err))
            return false;
    }
    return true;
}

void rows_free(struct rows *rows)
{
    if (!rows)
        return;
    for (size_t i = 0; i < rows->pieces.count; i++)
        strbuf_free(&rows->pieces.items[i].last);
    free(rows->pieces.items);
    strbuf_free(&rows->header);
    strbuf_free(&rows->batch);
    spool_free(rows->spool);
    free(rows);
}
