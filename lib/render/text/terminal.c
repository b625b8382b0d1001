/* A doc for a terminal. A table that is too wide first loses its spare columns, then shortens its
 * labels; asides that do not fit beside a row go under it. */
#include "render/text/line.h"

enum {
    GAP = 2,
    INDENT = 2,
    MIN_NUMBER = 6,
    MIN_LABEL = 24,   /* spare columns go before a label gets less */
    USUAL_LABEL = 28, /* so that the columns of most tables line up */
    MAX_LABEL = 56,
    LEAST_LABEL = 8, /* once they are all gone */
    MIN_BAR = 10,
    MAX_BAR = 40,
    MIN_ASIDES = 44,  /* beside a row */
    LEAST_ASIDE = 16, /* with less room, a further aside is left out */
};

struct layout {
    size_t widths[DOC_MAX_COLUMNS]; /* 0 for a column that is left out, and for an aside */
    bool asides_beside;
};

static size_t natural_width(const struct doc_block *table, size_t column)
{
    enum column_role role = table->columns[column].role;
    if (role == COLUMN_BAR || role == COLUMN_ASIDE)
        return role == COLUMN_BAR ? MIN_BAR : 0;
    size_t indent = column == 0 && *table->text ? INDENT : 0;
    size_t width = role == COLUMN_NUMBER ? MIN_NUMBER : 1;
    if (*table->text)
        width = MAX(width, line_width_of(column == 0 ? table->text : table->columns[column].title));
    for (size_t i = 0; i < table->rows.count; i++)
        width = MAX(width, indent + line_width_of(table->rows.items[i].cells[column].text));
    return width;
}

static size_t width_after_label(const struct layout *layout)
{
    size_t width = 0;
    for (size_t i = 1; i < DOC_MAX_COLUMNS; i++)
        width += layout->widths[i] ? GAP + layout->widths[i] : 0;
    return width;
}

/* Returns false if no column is left to spare. */
static bool drop_spare_columns(struct layout *layout, const struct doc_block *table)
{
    int highest = 0;
    for (size_t i = 0; i < table->column_count; i++)
        if (layout->widths[i])
            highest = MAX(highest, table->columns[i].spare);
    for (size_t i = 0; highest && i < table->column_count; i++)
        if (table->columns[i].spare == highest)
            layout->widths[i] = 0;
    return highest > 0;
}

static struct layout lay_out(const struct doc_block *table, size_t columns)
{
    struct layout layout = {0};
    for (size_t i = 0; i < table->column_count; i++)
        layout.widths[i] = natural_width(table, i);
    size_t label = MIN(layout.widths[0], MAX_LABEL);
    size_t least = MIN(label, MAX(MIN_LABEL, line_width_of(table->text)));
    while (least + width_after_label(&layout) > columns && drop_spare_columns(&layout, table))
        continue;

    size_t room = columns - MIN(columns, width_after_label(&layout));
    layout.widths[0] = MAX(MIN(*table->text ? MAX(label, USUAL_LABEL) : label, room), LEAST_LABEL);
    room -= MIN(room, layout.widths[0]);
    layout.asides_beside = room >= MIN_ASIDES;
    for (size_t i = 0; i < table->column_count; i++) {
        if (table->columns[i].role == COLUMN_BAR && layout.widths[i]) {
            layout.widths[i] = MIN(MIN_BAR + room, MAX_BAR);
            layout.asides_beside = false;
        }
    }
    return layout;
}

static void add_cell(struct line *line, const char *text, enum tone tone, size_t width,
                     enum column_role role)
{
    if (role == COLUMN_NUMBER)
        line_move_to(line, line->column + width - MIN(width, line_width_of(text)));
    line_add(line, text, tone, width);
}

static void add_header(struct line *line, const struct doc_block *table,
                       const struct layout *layout)
{
    line_add(line, table->text, TONE_STRONG, layout->widths[0]);
    size_t start = layout->widths[0] + GAP;
    for (size_t i = 1; i < table->column_count; i++) {
        if (layout->widths[i] == 0)
            continue;
        line_move_to(line, start);
        add_cell(line, table->columns[i].title, TONE_QUIET, layout->widths[i],
                 table->columns[i].role);
        start += layout->widths[i] + GAP;
    }
    line_end(line);
}

static void add_asides(struct line *line, const struct doc_block *table, const struct doc_row *row,
                       size_t start, bool beside)
{
    bool first = true;
    for (size_t i = 0; i < table->column_count; i++) {
        const char *text = row->cells[i].text;
        if (table->columns[i].role != COLUMN_ASIDE || !*text)
            continue;
        if (first && !beside)
            line_end(line);
        if (first)
            line_move_to(line, beside ? start : 2 * INDENT);
        else if (line->column + MIN(line_width_of(text), LEAST_ASIDE) + 3 <= line->screen->columns)
            line_add(line, " · ", TONE_QUIET, SIZE_MAX);
        else
            break;
        line_add(line, text, TONE_QUIET, SIZE_MAX);
        first = false;
    }
}

static void add_row(struct line *line, const struct doc_block *table, const struct layout *layout,
                    size_t at)
{
    const struct doc_row *row = &table->rows.items[at];
    line_move_to(line, *table->text ? INDENT : 0);
    size_t start = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        const struct doc_cell *cell = &row->cells[i];
        enum tone tone = row->is_total && cell->tone == TONE_PLAIN ? TONE_STRONG : cell->tone;
        if (layout->widths[i] == 0)
            continue;
        line_move_to(line, start);
        size_t room = start + layout->widths[i] - line->column;
        if (table->columns[i].role != COLUMN_BAR)
            add_cell(line, cell->text, tone, room, table->columns[i].role);
        else if (*cell->text)
            line_bar(line, doc_bar(table, at, i), room, tone == TONE_PLAIN ? TONE_ACCENT : tone);
        start += layout->widths[i] + GAP;
    }
    add_asides(line, table, row, start, layout->asides_beside);
    line_end(line);
}

/* Each side's parts in one bar, in glyphs that differ without colour too. */
static void add_stacks(struct line *line, const struct doc_block *table)
{
    enum { START = 8, MAX_STACK = 72 };
    static const char *const glyphs[] = {"█", "▒", "░", "▓"};
    static const enum tone tones[] = {TONE_ACCENT, TONE_WARNING, TONE_QUIET, TONE_PLAIN};
    double room = (double)MIN(line->screen->columns - START, MAX_STACK);
    for (size_t column = 1; column <= 2; column++) {
        line_move_to(line, INDENT);
        line_add(line, table->columns[column].title, TONE_QUIET, START - INDENT);
        line_move_to(line, START);
        double end = 0;
        for (size_t i = 0; i + 1 < table->rows.count; i++) {
            size_t shade = doc_part_shade(table, i);
            long from = lround(end);
            end += room * doc_part_length(table, i, column);
            line_repeat(line, glyphs[shade], (size_t)MAX(lround(end) - from, 0), tones[shade]);
        }
        line_end(line);
    }
    line_move_to(line, START);
    for (size_t i = 0; i + 1 < table->rows.count; i++) {
        size_t shade = doc_part_shade(table, i);
        line_repeat(line, glyphs[shade], 1, tones[shade]);
        line_move_to(line, line->column + 1);
        line_add(line, table->rows.items[i].cells[0].text, TONE_QUIET, SIZE_MAX);
        line_move_to(line, line->column + GAP);
    }
    line_end(line);
}

static void add_table(struct line *line, const struct doc_block *table)
{
    struct layout layout = lay_out(table, line->screen->columns);
    if (*table->text)
        add_header(line, table, &layout);
    for (size_t i = 0; i < table->rows.count; i++)
        add_row(line, table, &layout, i);
    if (table->chart == CHART_PARTS)
        add_stacks(line, table);
}

void render_text(struct strbuf *out, const struct doc *doc, const struct screen *screen)
{
    struct line line = {.out = out, .screen = screen};
    bool tight = doc->limits.detail == DETAIL_LEAST;
    for (size_t i = 0; i < doc->blocks.count; i++) {
        const struct doc_block *block = &doc->blocks.items[i];
        bool is_title = block->kind == BLOCK_HEADLINE || block->kind == BLOCK_HEADING;
        if (!tight && (block->kind == BLOCK_TABLE || block->kind == BLOCK_HEADING))
            line_end(&line);
        if (block->kind == BLOCK_TABLE) {
            add_table(&line, block);
        } else if (block->kind == BLOCK_ITEM) {
            line_add(&line, block->tone == TONE_PLAIN ? "→" : "!", block->tone, 1);
            line_move_to(&line, INDENT);
            line_wrap(&line, block->text, TONE_PLAIN);
        } else if (block->kind == BLOCK_COMMAND) {
            line_add(&line, "$", TONE_QUIET, 1);
            line_move_to(&line, INDENT);
            line_wrap_command(&line, block->text);
        } else {
            line_wrap(&line, block->text,
                      is_title && block->tone == TONE_PLAIN ? TONE_STRONG : block->tone);
        }
    }
}
