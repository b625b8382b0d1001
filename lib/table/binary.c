/* Reading binary rows. writer.c writes them. */
#include "table/internal.h"

static bool refuse_cut(struct table *table)
{
    table->row_line = table->lines.number + 1;
    return table_fail(table, "the table stops before its end, so it is cut short; see whether the "
                             "program that wrote it failed or was killed");
}

static bool refuse_damaged(struct table *table)
{
    table->row_line = table->lines.number + 1;
    return table_fail(table, "this row is damaged; let only one program at a time write to a pipe");
}

static bool read_text(struct table *table)
{
    struct input_line line;
    if (!lines_next(&table->lines, &line))
        return refuse_cut(table);
    table->lines.number--; /* it is no line of the table */
    cells_split(&table->row, line, (struct dialect){'\t', .has_escapes = true});
    ARRAY_PUSH(&table->binary->text_ids, table_intern(table, table->row.items[0]));
    return true;
}

static bool is_sound(const struct table *table, struct cell_change change)
{
    const struct binary_input *input = table->binary;
    return change.column < table->names.count &&
           input->changed_after[change.column] != table->lines.number &&
           (change.type < TYPED_TEXT ||
            (change.type == TYPED_TEXT && (uint64_t)change.value < input->text_ids.count));
}

static bool read_row(struct table *table, size_t count)
{
    struct binary_input *input = table->binary;
    size_t len = BINARY_ROW_HEAD + count * sizeof(struct cell_change);
    struct str record = lines_peek(&table->lines, len);
    if (record.len < len)
        return refuse_cut(table);
    const struct cell_change *sent = (const void *)(record.ptr + BINARY_ROW_HEAD);
    for (size_t i = 0; i < count; i++) {
        struct cell_change change = sent[i];
        if (!is_sound(table, change))
            return refuse_damaged(table);
        if (change.type == TYPED_TEXT)
            change.value = input->text_ids.items[change.value];
        input->changed_after[change.column] = table->lines.number;
        input->cells[change.column] = (struct typed_cell){change.type, change.value};
        input->changes[i] = change;
    }
    input->change_count = count;
    lines_pass(&table->lines, len);
    table->row_line = table->lines.number;
    table->typed_row = input->cells;
    return true;
}

static bool start(struct table *table)
{
    if (table->is_foreign ||
        !str_starts(lines_peek(&table->lines, strlen(BINARY_START)), BINARY_START))
        return false;
    lines_skip(&table->lines, strlen(BINARY_START));
    table->binary = NEW(struct binary_input, 1);
    return table->names.count <= BINARY_MAX_COLUMNS || refuse_damaged(table);
}

void binary_end(struct table *table)
{
    if (table->binary)
        free(table->binary->text_ids.items);
    free(table->binary);
    table->binary = NULL;
}

bool binary_next(struct table *table)
{
    while (table_ok(table) && (table->binary || start(table))) {
        struct str record = lines_peek(&table->lines, BINARY_ROW_HEAD);
        unsigned char tag = record.len ? (unsigned char)record.ptr[0] : BINARY_ROW;
        if (tag == BINARY_ROW)
            return record.len >= BINARY_ROW_HEAD ? read_row(table, (unsigned char)record.ptr[1])
                                                 : refuse_cut(table);
        if (tag != BINARY_TEXT && tag != BINARY_END)
            break;
        lines_skip(&table->lines, 1);
        if (tag == BINARY_TEXT)
            read_text(table);
        else
            binary_end(table);
    }
    return false;
}
