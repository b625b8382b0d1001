/* A call's work goes on its longest kernel, which is known only once all rows are read. So the rows
 * wait in a spool, and memory holds a few numbers for each call. Most calls repeat an earlier
 * one's arguments, so the work is computed once for each distinct call. */
#include "work/annotate.h"

#include "base/idmap.h"
#include "table/extension.h"
#include "work/cost.h"

enum { MAX_KNOWN_BYTES = 4 << 20 }; /* where shapes keep changing, old ones are forgotten */

enum { NO_WORK = 0 }; /* the first in `works`, of a launch that has no operator */

enum source_column { OP, SHAPES, DTYPES, ARGS, KERNEL_NAME, SOURCE_COLUMNS };

static const char *const work_columns[] = {"flops",      "bytes",      "precision",
                                           "collective", "group_size", NULL};

struct call_work { /* numbers that are not known are NA */
    int64_t flops, bytes, group_size;
    uint32_t precision, collective; /* in `texts` */
};

struct seen_call {
    int64_t longest_ns;
    uint64_t longest_row;
    uint32_t work; /* in `works` */
};

struct annotation {
    struct table *table;
    int sources[SOURCE_COLUMNS], trace, op_id, duration, kind;
    struct extension *rows;

    struct op_call parsed;
    struct strbuf key;
    struct intern known;         /* the source cells of distinct calls */
    ARRAY(uint32_t) known_works; /* by their id */
    size_t known_bytes;
    struct intern works, texts; /* the first holds structs, as bytes */

    struct idmap call_ids;
    ARRAY(struct seen_call) calls;
    ARRAY(uint32_t) call_of_row;
};

static uint32_t compute_work(struct annotation *state, const struct str *texts, bool is_copy)
{
    struct op_cells cells = {texts[OP], texts[SHAPES], texts[DTYPES], texts[ARGS],
                             texts[KERNEL_NAME]};
    struct op_cost cost = (is_copy ? op_cost_of_copy : op_cost_of)(&state->parsed, &cells);
    struct call_work work = {
        rounded_or_na(cost.flops), rounded_or_na(cost.bytes),
        cost.group_size > 0 && cost.group_size < 0x1p63 ? llround(cost.group_size) : NA,
        intern_add(&state->texts, str_of(arithmetic_name(cost.arithmetic))),
        intern_add(&state->texts, cost.collective)};
    return INTERN_VALUE(&state->works, work);
}

static uint32_t find_work(struct annotation *state, bool is_copy)
{
    if (!is_copy && table_is_na(state->table, state->sources[OP]) &&
        table_is_na(state->table, state->sources[ARGS]))
        return NO_WORK;
    struct str texts[SOURCE_COLUMNS];
    struct strbuf *key = &state->key;
    strbuf_set_len(key, 0);
    strbuf_add_char(key, is_copy ? 'c' : 'k');
    for (size_t i = 0; i < SOURCE_COLUMNS; i++) {
        texts[i] = table_known_text(state->table, state->sources[i]);
        strbuf_add(key, texts[i]);
        strbuf_add_char(key, '\0');
    }
    if (state->known_bytes > MAX_KNOWN_BYTES) {
        intern_free(&state->known);
        state->known_works.count = state->known_bytes = 0;
    }
    uint32_t id = intern_add(&state->known, strbuf_str(key));
    if (id == state->known_works.count) {
        state->known_bytes += key->len;
        ARRAY_PUSH(&state->known_works, compute_work(state, texts, is_copy));
    }
    return state->known_works.items[id];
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
    uint64_t key = idmap_pair(table_text_id(state->table, state->trace), (uint32_t)op_id);
    uint32_t call = idmap_get(&state->call_ids, key);
    if (call == NO_ID)
        idmap_put(&state->call_ids, key, call = next);
    return call;
}

static void add_to_call(struct annotation *state)
{
    bool is_copy = kind_cell_is_copy(table_text(state->table, state->kind));
    int64_t duration_ns = table_ns(state->table, state->duration);
    uint32_t call = find_call(state, is_copy);
    bool is_new = call == state->calls.count;
    if (is_new)
        ARRAY_PUSH(&state->calls, (struct seen_call){0});
    if (is_new || duration_ns > state->calls.items[call].longest_ns)
        state->calls.items[call] =
            (struct seen_call){duration_ns, state->call_of_row.count, find_work(state, is_copy)};
    ARRAY_PUSH(&state->call_of_row, call);
}

static void find_columns(struct annotation *state, struct table *table)
{
    static const char *const names[] = {"op", "shapes", "dtypes", "args"};
    state->sources[KERNEL_NAME] = table_require(table, "kernel_name");
    state->trace = table_find(table, "trace");
    state->op_id = table_find(table, "op_id");
    state->duration = table_find(table, "duration_us");
    state->kind = table_find(table, "kind");
    /* Without op_id, each kernel of a call would get all of its work. */
    for (size_t i = 0; i < COUNT_OF(names); i++)
        state->sources[i] = state->op_id < 0 ? -1 : table_find(table, names[i]);
}

/* A call's other kernels get 0 of what is known. */
static struct typed_cell share_of(int64_t amount, bool is_longest)
{
    return typed_int(is_longest || amount == NA ? amount : 0);
}

static bool write_table(struct annotation *state, FILE *out, struct error *err)
{
    struct tsv tsv = tsv_start(out);
    extension_write_header(state->rows, &tsv);
    uint32_t *texts = tsv_keep_texts(&tsv, &state->texts);
    bool ok = true;
    for (size_t row = 0; ok && row < state->call_of_row.count; row++) {
        const struct seen_call *call = &state->calls.items[state->call_of_row.items[row]];
        struct call_work work;
        INTERN_RECALL(&state->works, call->work, &work);
        struct typed_cell cells[] = {
            share_of(work.flops, row == call->longest_row),
            share_of(work.bytes, row == call->longest_row), typed_text(texts[work.precision]),
            typed_text(texts[work.collective]), typed_int(work.group_size)};
        ok = extension_write_row(state->rows, &tsv, cells, err);
    }
    free(texts);
    return tsv_finish(&tsv, err) && ok;
}

static void annotation_free(struct annotation *state)
{
    extension_free(state->rows);
    op_call_free(&state->parsed);
    strbuf_free(&state->key);
    intern_free(&state->known);
    free(state->known_works.items);
    intern_free(&state->works);
    intern_free(&state->texts);
    idmap_free(&state->call_ids);
    free(state->calls.items);
    free(state->call_of_row.items);
}

bool work_annotate(const char *path, FILE *out, struct error *err)
{
    struct table *table = table_open(path, TABLE_LAUNCHES | TABLE_LABELLED, err);
    if (!table)
        return false;
    struct annotation state = {.table = table};
    find_columns(&state, table);
    state.rows = extension_new(table, work_columns, EXTEND_BEFORE_NAME);
    compute_work(&state, (struct str[SOURCE_COLUMNS]){{0}}, false); /* NO_WORK */
    while (table_next(table)) {
        add_to_call(&state);
        if (!extension_hold_row(state.rows, table, err))
            break;
    }
    extension_end_input(state.rows, table);
    if (err->status != STATUS_ERROR && write_table(&state, out, err) && state.op_id < 0)
        error_note(
            err,
            "%s: no column op_id, so flops and bytes are NA; make the table with trace2seq --args",
            table_name(table));
    annotation_free(&state);
    return table_close(table) && err->status == STATUS_OK;
}
