/* A doc as one HTML page. What the doc says needs no script; page.js adds the parts to explore. */
#include <math.h>

#include "analysis/prose.h"
#include "base/escape.h"
#include "render/forms.h"

static const unsigned char style_sheet[] = {
#include "render/html/page.css.inc"
};

static const unsigned char script[] = {
#include "render/html/page.js.inc"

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

static void add_label(struct strbuf *out, const struct doc_block *table, const struct doc_row *row)
{
    const struct doc_cell *label = &row->cells[0];
    strbuf_add_cstr(out, label->full.len ? "<details><summary>" : "");
    add_prose(out, label->text);
    if (label->full.len) {
        strbuf_add_cstr(out, "</summary><code>");
        escape_xml(out, label->full);
        strbuf_add_cstr(out, "</code></details>");
    }
    bool any = false;
    for (size_t i = 0; i < table->column_count; i++) {
        if (table->columns[i].role != COLUMN_ASIDE || !*row->cells[i].text)
            continue;
        strbuf_add_cstr(out, any ? " · " : "<small>");
        add_prose(out, row->cells[i].text);
        any = true;
    }
    strbuf_add_cstr(out, any ? "</small>" : "");
}

static const char *role_class(enum column_role role)
{
    return role == COLUMN_NUMBER ? "number" : role == COLUMN_BAR ? "bar" : "words";
}

static void add_row(struct strbuf *out, const struct doc_block *table, size_t at)
{
    const struct doc_row *row = &table->rows.items[at];
    strbuf_printf(out, "<tr%s><th scope=\"row\">", row->is_total ? " class=\"total\"" : "");
    add_label(out, table, row);
    strbuf_add_cstr(out, "</th>");
    for (size_t i = 1; i < table->column_count; i++) {
        const struct doc_cell *cell = &row->cells[i];
        enum column_role role = table->columns[i].role;
        if (role == COLUMN_ASIDE)
            continue;
        strbuf_printf(out, "<td class=\"%s %s\">", role_class(role), tone_classes[cell->tone]);
        if (role != COLUMN_BAR)
            add_prose(out, cell->text);
        else if (*cell->text)
            add_bar(out, doc_bar(table, at, i));
        strbuf_add_cstr(out, "</td>");
    }
    strbuf_add_cstr(out, "</tr>\n");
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
            add_element(out, "th", role_class(table->columns[i].role), table->columns[i].title);
    strbuf_add_cstr(out, "</tr></thead>\n<tbody>\n");
    for (size_t i = 0; i < table->rows.count; i++)
        add_row(out, table, i);
    strbuf_add_cstr(out, "</tbody></table></div>\n");
    if (table->chart == CHART_PARTS)
        add_stacks(out, table);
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
            add_element(out, "p", block->tone == TONE_PLAIN ? "item" : "item alert", block->text);
        } else if (block->kind == BLOCK_COMMAND) {
            add_element(out, "code", "", block->text);
        } else if (*block->text) {
            add_element(out, block->kind == BLOCK_HEADLINE ? "h1" : "p", tone, block->text);
        }
        if (block->kind == BLOCK_TABLE)
            add_table(out, block);
        if (block->markup.len)
            strbuf_add(out, block->markup);
    }
    strbuf_add_cstr(out, "</section>\n");
}

void form_html(struct strbuf *out, const struct doc *doc, struct str data)
{
    struct strbuf title = {0};
    prose_add_plain(&title, doc->blocks.items[0].text);
    strbuf_add_cstr(out,
                    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                    "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n<title>");
    escape_xml(out, strbuf_str(&title));
    strbuf_free(&title);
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
