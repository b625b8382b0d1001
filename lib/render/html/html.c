/* A doc as one HTML page. What the doc says needs no script; page.js adds the parts to explore. */

#include "base/escape.h"
#include "render/formats.h"

static const unsigned char style_sheet[] = {
#include "render/html/page.css.inc"
};

static const unsigned char script[] = {
#include "render/html/page.js.inc"

#include "render/html/page_groups.js.inc"

#include "render/html/page_layers.js.inc"

#include "render/html/page_heatmap.js.inc"

#include "render/html/page_table.js.inc"
};

static const char *const tone_classes[TONES] = {
    [TONE_PLAIN] = "",          [TONE_QUIET] = "quiet", [TONE_STRONG] = "strong",
    [TONE_ACCENT] = "accent",   [TONE_WORSE] = "worse", [TONE_BETTER] = "better",
    [TONE_WARNING] = "warning",
};

static void add_prose(struct strbuf *out, const char *prose)
{
    struct str rest = str_of(prose), piece;
    bool is_name;
    while (prose_next(&rest, &piece, &is_name)) {
        strbuf_add_cstr(out, is_name ? "<bdi>" : "");
        escape_xml(out, piece);
        strbuf_add_cstr(out, is_name ? "</bdi>" : "");
    }
}

static void add_element(struct strbuf *out, const char *tag, const char *class, const char *prose)
{
    strbuf_printf(out, *class ? "<%s class=\"%s\">" : "<%s%s>", tag, class);
    add_prose(out, prose);
    strbuf_printf(out, "</%s>\n", tag);
}

static void add_bar(struct strbuf *out, struct doc_bar bar)
{
    strbuf_printf(out,
                  "<div class=\"track\"><i style=\"left:%.1f%%;width:%.1f%%\"></i>"
                  "<b style=\"left:%.1f%%\"></b></div>",
                  100 * (bar.axis + fmin(bar.length, 0)), 100 * fabs(bar.length), 100 * bar.axis);
}

/* Leaves the tag open for its content. A name that was shortened shows in full under the pointer.
 */
static void open_tag(struct strbuf *out, const char *tag, struct doc_link link, struct str full)
{
    strbuf_printf(out, "<%s", tag);
    if (link.key)
        strbuf_printf(out, " href=\"#row=%s\"", link.key);
    if (full.len) {
        strbuf_add_cstr(out, " title=\"");
        escape_xml(out, full);
        strbuf_add_char(out, '"');
    }
    strbuf_add_char(out, '>');
}

static void add_label(struct strbuf *out, const struct doc_row *row)
{
    const struct doc_cell *label = &row->cells[0];
    if (row->link.key) {
        open_tag(out, "a", row->link, label->full);
        add_prose(out, label->text);
        strbuf_add_cstr(out, "</a>");
    } else if (label->full.len) {
        strbuf_add_cstr(out, "<details><summary>");
        add_prose(out, label->text);
        strbuf_add_cstr(out, "</summary><code>");
        escape_xml(out, label->full);
        strbuf_add_cstr(out, "</code></details>");
    } else {
        add_prose(out, label->text);
    }
}

/* In a row of their own, across the table. */
static void add_asides(struct strbuf *out, const struct doc_block *table, const struct doc_row *row)
{
    size_t span = 0;
    for (size_t i = 0; i < table->column_count; i++)
        span += table->columns[i].role != COLUMN_ASIDE;
    bool any = false;
    for (size_t i = 0; i < table->column_count; i++) {
        if (table->columns[i].role != COLUMN_ASIDE || !*row->cells[i].text)
            continue;
        if (any)
            strbuf_add_cstr(out, " · ");
        else
            strbuf_printf(out, "<tr class=\"aside\"><td colspan=\"%zu\">", span);
        open_tag(out, "span", (struct doc_link){0}, row->cells[i].full);
        add_prose(out, row->cells[i].text);
        strbuf_add_cstr(out, "</span>");
        any = true;
    }
    strbuf_add_cstr(out, any ? "</td></tr>\n" : "");
}

/* A narrow window does without the columns that are "spare". */
static const char *column_class(const struct doc_column *column)
{
    enum { SPARE = 4 };
    if (column->role == COLUMN_BAR)
        return column->spare >= SPARE ? "bar spare" : "bar";
    if (column->role == COLUMN_NUMBER)
        return column->spare >= SPARE ? "number spare" : "number";
    return "words";
}

static void add_row(struct strbuf *out, const struct doc_block *table, size_t at)
{
    const struct doc_row *row = &table->rows.items[at];
    strbuf_printf(out, "<tr%s><th scope=\"row\">", row->is_total ? " class=\"total\"" : "");
    add_label(out, row);
    strbuf_add_cstr(out, "</th>");
    for (size_t i = 1; i < table->column_count; i++) {
        const struct doc_cell *cell = &row->cells[i];
        const struct doc_column *column = &table->columns[i];
        if (column->role == COLUMN_ASIDE)
            continue;
        strbuf_printf(out, "<td class=\"%s %s\">", column_class(column), tone_classes[cell->tone]);
        if (column->role != COLUMN_BAR)
            add_prose(out, cell->text);
        else if (*cell->text)
            add_bar(out, doc_bar(table, at, i));
        strbuf_add_cstr(out, "</td>");
    }
    strbuf_add_cstr(out, "</tr>\n");
    add_asides(out, table, row);
}

/* The table above says the same in numbers, so a screen reader is spared this. */
static void add_stacks(struct strbuf *out, const struct doc_block *table)
{
    strbuf_add_cstr(out, "<div class=\"stacks\" aria-hidden=\"true\">");
    for (size_t column = 1; column <= 2; column++) {
        add_element(out, "span", "", table->columns[column].title);
        strbuf_add_cstr(out, "<div>");
        for (size_t i = 0; i + 1 < table->rows.count; i++)
            strbuf_printf(out, "<i class=\"shade%zu\" style=\"width:%.2f%%\"></i>",
                          doc_part_shade(table, i), 100 * doc_part_length(table, i, column));
        strbuf_add_cstr(out, "</div>");
    }
    strbuf_add_cstr(out, "<p class=\"key\">");
    for (size_t i = 0; i + 1 < table->rows.count; i++) {
        strbuf_printf(out, "<i class=\"shade%zu\"></i>", doc_part_shade(table, i));
        add_prose(out, table->rows.items[i].cells[0].text);
    }
    strbuf_add_cstr(out, "</p></div>\n");
}

static void add_table(struct strbuf *out, const struct doc_block *table)
{
    strbuf_add_cstr(out, "<div class=\"scroll\"><table>\n<thead><tr>");
    for (size_t i = 0; i < table->column_count; i++)
        if (table->columns[i].role != COLUMN_ASIDE)
            add_element(out, "th", column_class(&table->columns[i]), table->columns[i].title);
    strbuf_add_cstr(out, "</tr></thead>\n<tbody>\n");
    for (size_t i = 0; i < table->rows.count; i++)
        add_row(out, table, i);
    strbuf_add_cstr(out, "</tbody></table></div>\n");
    if (table->chart == CHART_PARTS)
        add_stacks(out, table);
}

static void add_item(struct strbuf *out, const struct doc_block *item)
{
    strbuf_printf(out, "<p class=\"item%s\">", item->tone == TONE_PLAIN ? "" : " alert");
    add_prose(out, item->text);
    if (item->link.key)
        strbuf_printf(out, " <a href=\"#row=%s\">Show the row</a>", item->link.key);
    strbuf_add_cstr(out, "</p>\n");
}

static bool opens_section(const struct doc_block *block)
{
    return block->kind == BLOCK_HEADING || (block->kind == BLOCK_TABLE && *block->text);
}

static void add_blocks(struct strbuf *out, const struct doc *doc)
{
    strbuf_add_cstr(out, "<section class=\"lead\">\n");
    for (size_t i = 0; i < doc->blocks.count; i++) {
        const struct doc_block *block = &doc->blocks.items[i];
        const char *tone = tone_classes[block->tone];
        if (opens_section(block)) {
            strbuf_printf(out, "</section>\n<section class=\"%s\">\n",
                          block->is_narrow ? "half" : tone);
            add_element(out, "h2", "", block->text);
        } else if (block->kind == BLOCK_ITEM) {
            add_item(out, block);
        } else if (block->kind == BLOCK_COMMAND) {
            add_element(out, "code", "", block->text);
        } else if (*block->text) {
            add_element(out, block->kind == BLOCK_HEADLINE ? "h1" : "p", tone, block->text);
        }
        if (block->kind == BLOCK_TABLE)
            add_table(out, block);
        strbuf_add(out, strbuf_str(&block->markup));
    }
    strbuf_add_cstr(out, "</section>\n");
}

void render_html(struct strbuf *out, const struct doc *doc, struct str data)
{
    strbuf_add_cstr(out,
                    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                    "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n<title>");
    escape_xml(out, prose_plain(doc->blocks.items[0].text));
    strbuf_add_cstr(out, "</title>\n<style>\n");
    strbuf_add(out, (struct str){(const char *)style_sheet, sizeof style_sheet});
    strbuf_add_cstr(out, "</style>\n</head>\n<body>\n<main>\n");
    add_blocks(out, doc);
    strbuf_add_cstr(out, "</main>\n");
    if (data.len) {
        strbuf_add_cstr(out, "<script type=\"application/json\" id=\"data\">");
        strbuf_add(out, data);
        strbuf_add_cstr(out, "</script>\n<script>\n");
        strbuf_add(out, (struct str){(const char *)script, sizeof script});
        strbuf_add_cstr(out, "</script>\n");
    }
    strbuf_add_cstr(out, "</body>\n</html>\n");
}
