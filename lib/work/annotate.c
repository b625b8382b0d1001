/* A call's work goes on its longest kernel, which is known only once all rows are read. So the rows
 * wait in a spool, and memory holds a few numbers for each call. Most calls repeat an earlier
 * one's arguments, so the new cells are made once for each distinct call. */
#include "work/annotate.h"

#include <math.h>

#include "base/idmap.h"
#include "io/spool.h"
#include "table/reader.h"
#include "table/writer.h"
#include "work/cost.h"

#define WORK_COLUMNS "flops bytes precision collective group_size"

enum { MAX_KNOWN_BYTES = 4 << 20 }; /* where shapes keep changing, old ones are forgotten */

/* Names and nests are most of a row, and repeat. Spooling ids in their place saves up to 45%
 * of the time. */
enum { LONG_CELL_BYTES = 48, MAX_LONG_CELL_BYTES = 16 << 20 };

enum source_column { OP, SHAPES, DTYPES, ARGS, KERNEL_NAME, SOURCE_COLUMNS };

struct work_cells { /* ids in `cells` */
    uint32_t of_longest, of_others;
};

struct seen_call {
    int64_t longest_ns;
    uint64_t longest_row;
    struct work_cells cells;
};

struct spooled_row { /* followed by its pieces, of which the last is the name */
    uint32_t call, len;
};

struct spooled_piece { /* cells with their tabs: `len` bytes that follow, or else an id in `cells`
                        */
    uint32_t len, id;
};

struct annotation {
    struct table *table;
    struct error *err;
    int sources[SOURCE_COLUMNS], trace, op_id, duration, kind;
    ARRAY(int) leads; /* the columns that stay before the new ones */

    struct op_call parsed;
    struct intern known; /* the source cells of distinct calls */
    ARRAY(struct work_cells) known_cells;
    size_t known_bytes;
    struct intern cells; /* the new ones, and the long ones */
    size_t long_cell_bytes;

    struct intern traces;
    struct idmap call_ids;
    ARRAY(struct seen_call) calls;
    struct spool *spool;
    uint64_t row_count;
    struct strbuf scratch, escaped;
};

static struct str known_text(const struct table *table, int column)
{
    struct str text = table_text(table, column);
    return str_is(text, "NA") ? (struct str){0} : text;
}

static void add_amount(struct strbuf *out, double amount)
{
    if (isnan(amount))
        strbuf_add_cstr(out, "NA");
    else
        strbuf_printf(out, "%.0f", amount);
}

static uint32_t keep_cells(struct annotation *state, struct op_cost cost)
{
    struct strbuf text = {0};
    add_amount(&text, cost.flops);
    strbuf_add_char(&text, '\t');
    add_amount(&text, cost.bytes);
    strbuf_add_char(&text, '\t');
    tsv_escape(&text, str_of(arithmetic_name(cost.arithmetic)));
    strbuf_add_char(&text, '\t');
    tsv_escape(&text, cost.collective);
    strbuf_add_char(&text, '\t');
    add_amount(&text, cost.group_size > 0 ? cost.group_size : NAN);
    uint32_t id = intern_add(&state->cells, strbuf_str(&text));
    strbuf_free(&text);
    return id;
}

static struct work_cells make_cells(struct annotation *state, const struct str *texts, bool is_copy)
{
    struct op_cells cells = {texts[OP], texts[SHAPES], texts[DTYPES], texts[ARGS],
                             texts[KERNEL_NAME]};
    struct op_cost cost = (is_copy ? op_cost_of_copy : op_cost_of)(&state->parsed, &cells),
                   rest = cost;
    rest.flops *= 0; /* what is not known stays so */
    rest.bytes *= 0;
    return (struct work_cells){keep_cells(state, cost), keep_cells(state, rest)};
}

static struct work_cells find_cells(struct annotation *state, bool is_copy)
{
    struct str texts[SOURCE_COLUMNS];
    struct strbuf *key = &state->scratch;
    strbuf_set_len(key, 0);
    strbuf_add_char(key, is_copy ? 'c' : 'k');
    for (size_t i = 0; i < SOURCE_COLUMNS; i++) {
        bool is_unused = i == KERNEL_NAME && texts[OP].len == 0 && !is_copy;
        texts[i] = is_unused ? STR("") : known_text(state->table, state->sources[i]);
        strbuf_add(key, texts[i]);
        strbuf_add_char(key, '\0');
    }
    if (state->known_bytes > MAX_KNOWN_BYTES) {
        intern_free(&state->known);
        state->known_cells.count = state->known_bytes = 0;
    }
    uint32_t id = intern_add(&state->known, strbuf_str(key));
    if (id == state->known_cells.count) {
        state->known_bytes += key->len;
        ARRAY_PUSH(&state->known_cells, make_cells(state, texts, is_copy));
    }
    return state->known_cells.items[id];
}

/* A launch without an op_id is a call of its own. So is a copy, so that kernels get the same work
 * with and without trace2seq --copies. */
static uint32_t find_call(struct annotation *state, bool is_copy)
{
    uint32_t next = (uint32_t)state->calls.count;
    int64_t op_id = is_copy ? NA : table_int(state->table, state->op_id);
    if (op_id == NA)
        return next;
    if (op_id < 0 || op_id > UINT32_MAX)
        table_fail(state->table,
                   "op_id is out of range; make the table again with trace2seq --args");
    uint32_t trace = intern_add(&state->traces, table_text(state->table, state->trace));
    uint64_t key = idmap_pair(trace, (uint32_t)op_id);
    uint32_t call = idmap_get(&state->call_ids, key);
    if (call == NO_ID)
        idmap_put(&state->call_ids, key, call = next);
    return call;
}

static uint32_t add_to_call(struct annotation *state)
{
    struct str kind = known_text(state->table, state->kind);
    bool is_copy = kind.len > 0 && !str_is(kind, "kernel");
    int64_t duration_ns = table_ns(state->table, state->duration);
    uint32_t call = find_call(state, is_copy);
    bool is_new = call == state->calls.count;
    if (is_new)
        ARRAY_PUSH(&state->calls, (struct seen_call){0});
    if (is_new || duration_ns > state->calls.items[call].longest_ns)
        state->calls.items[call] =
            (struct seen_call){duration_ns, state->row_count, find_cells(state, is_copy)};
    return call;
}

static void add_piece(struct annotation *state, struct str text, bool may_repeat)
{
    struct spooled_piece piece = {(uint32_t)text.len, NO_ID};
    if (may_repeat && state->long_cell_bytes < MAX_LONG_CELL_BYTES) {
        uint32_t count = intern_count(&state->cells);
        piece = (struct spooled_piece){0, intern_add(&state->cells, text)};
        state->long_cell_bytes += piece.id == count ? text.len : 0;
    }
    strbuf_add(&state->scratch, (struct str){(const char *)&piece, sizeof piece});
    strbuf_add(&state->scratch, str_slice(text, 0, piece.len));
}

/* Adds the cell, or if it is short, as many short ones as follow it. Returns how many. */
static size_t add_cells(struct annotation *state, const int *columns, size_t count)
{
    const struct table *table = state->table;
    bool is_long = table_text(table, columns[0]).len >= LONG_CELL_BYTES;
    size_t taken = 1;
    while (!is_long && taken < count && columns[taken] == columns[0] + (int)taken &&
           table_text(table, columns[taken]).len < LONG_CELL_BYTES)
        taken++;
    struct str text = table_verbatim(table, columns[0], columns[0] + (int)taken);
    if (text.len == 0) {
        strbuf_set_len(&state->escaped, 0);
        tsv_escape(&state->escaped, table_text(table, columns[0]));
        text = strbuf_str(&state->escaped);
        taken = 1;
    }
    add_piece(state, text, is_long);
    return taken;
}

static bool spool_row(struct annotation *state)
{
    struct spooled_row row = {.call = add_to_call(state)};
    strbuf_set_len(&state->scratch, 0);
    for (size_t i = 0; i < state->leads.count;)
        i += add_cells(state, state->leads.items + i, state->leads.count - i);
    add_cells(state, &state->sources[KERNEL_NAME], 1);
    row.len = (uint32_t)state->scratch.len;
    state->row_count++;
    return spool_write(state->spool, (struct str){(const char *)&row, sizeof row}, state->err) &&
           spool_write(state->spool, strbuf_str(&state->scratch), state->err);
}

/* Columns from an earlier pass through seqwork are replaced. */
static void find_columns(struct annotation *state, struct table *table)
{
    static const char *const names[] = {"op", "shapes", "dtypes", "args"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        state->sources[i] = table_find(table, names[i]);
    state->sources[KERNEL_NAME] = table_require(table, "kernel_name");
    state->trace = table_find(table, "trace");
    state->op_id = table_find(table, "op_id");
    state->duration = table_find(table, "duration_us");
    state->kind = table_find(table, "kind");
    for (int column = 0; column < table_width(table); column++)
        if (column != state->sources[KERNEL_NAME] &&
            !str_has_word(STR(WORK_COLUMNS), table_column_name(table, column)))
            ARRAY_PUSH(&state->leads, column);
    /* Without op_id, each kernel of a call would get all of its work. */
    for (size_t i = 0; i < KERNEL_NAME && state->op_id < 0; i++)
        state->sources[i] = -1;
}

static void write_row(struct tsv *tsv, const struct annotation *state, struct str pieces,
                      uint32_t work)
{
    for (struct spooled_piece piece; pieces.len >= sizeof piece;) {
        memcpy(&piece, pieces.ptr, sizeof piece);
        struct str text = str_slice(pieces, sizeof piece, sizeof piece + piece.len);
        pieces = str_slice(pieces, sizeof piece + piece.len, pieces.len);
        if (pieces.len == 0)
            tsv_escaped(tsv, intern_text(&state->cells, work));
        tsv_escaped(tsv, piece.id == NO_ID ? text : intern_text(&state->cells, piece.id));
    }
    tsv_end_row(tsv);
}

static bool write_table(struct annotation *state, FILE *out)
{
    struct tsv tsv = tsv_start(out);
    for (size_t i = 0; i < state->leads.count; i++)
        tsv_text(&tsv, table_column_name(state->table, state->leads.items[i]));
    tsv_names(&tsv, WORK_COLUMNS " kernel_name");
    tsv_end_row(&tsv);
    for (uint64_t number = 0; number < state->row_count; number++) {
        struct spooled_row row;
        if (spool_read(state->spool, (char *)&row, sizeof row, state->err) < sizeof row)
            break;
        const struct seen_call *call = &state->calls.items[row.call];
        write_row(&tsv, state, spool_take(state->spool, row.len, state->err),
                  number == call->longest_row ? call->cells.of_longest : call->cells.of_others);
    }
    return tsv_finish(&tsv, state->err);
}

static void annotation_free(struct annotation *state)
{
    free(state->leads.items);
    op_call_free(&state->parsed);
    intern_free(&state->known);
    free(state->known_cells.items);
    intern_free(&state->cells);
    intern_free(&state->traces);
    idmap_free(&state->call_ids);
    free(state->calls.items);
    spool_free(state->spool);
    strbuf_free(&state->scratch);
    strbuf_free(&state->escaped);
}

bool work_annotate(const char *path, FILE *out, struct error *err)
{
    struct table *table = table_open(path, TABLE_LAUNCHES | TABLE_LABELLED, err);
    if (!table)
        return false;
    struct annotation state = {.table = table, .err = err, .spool = spool_new()};
    find_columns(&state, table);
    while (table_next(table) && spool_row(&state))
        ;
    if (err->status != STATUS_ERROR && write_table(&state, out) && state.op_id < 0)
        error_note(
            err,
            "%s: no column op_id, so flops and bytes are NA; make the table with trace2seq --args",
            table_name(table));
    annotation_free(&state);
    return table_close(table) && err->status == STATUS_OK;
}
