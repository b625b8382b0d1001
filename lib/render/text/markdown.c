/* A doc in GitHub's Markdown.
 *
 * A backslash does not stop GitHub from making a mention, a link or an emoji, but a code span does.
 * So every name goes into one, and so does any other word that is not plainly harmless. */
#include "base/escape.h"
#include "render/text/line.h"

enum { BAR_COLUMNS = 14 };

static bool is_harmless(struct str word)
{
    for (size_t i = 0; i < word.len; i++) {
        char c = word.ptr[i];
        bool ends_clause = c == ':' && i + 1 == word.len;
        bool is_in_place = c == ':' && i > 0 && char_is_digit(word.ptr[i - 1]);
        if (!char_is_alpha(c) && !char_is_digit(c) && (unsigned char)c < 0x80 && !ends_clause &&
            !(is_in_place && !str_has(str_slice(word, i + 1, word.len), ":")) &&
            !strchr(",.;()%'+-/=?\"", c))
            return false;
    }
    return !str_has(word, "www.") && !str_has(word, "//");
}

static void add_words(struct strbuf *out, struct str words, bool in_table)
{
    struct str word;
    for (bool first = true; str_split(&words, ' ', &word); first = false) {
        size_t len = word.len;
        while (len > 0 && strchr(",.;:", word.ptr[len - 1]))
            len--;
        strbuf_add_cstr(out, first ? "" : " ");
        if (is_harmless(word)) {
            strbuf_add(out, word);
        } else {
            escape_markdown_code(out, str_slice(word, 0, len), in_table);
            strbuf_add(out, str_slice(word, len, word.len));
        }
    }
}

static void add_prose(struct strbuf *out, const char *prose, bool in_table)
{
    struct str rest = str_of(prose), piece;
    bool is_name;
    while (prose_next(&rest, &piece, &is_name)) {
        if (is_name)
            escape_markdown_code(out, piece, in_table);
        else
            add_words(out, piece, in_table);
    }
}

/* Drawn in a code span, whose font has one width. A browser would fold its spaces into one. */
static void add_bar(struct strbuf *out, struct doc_bar bar)
{
    struct strbuf drawn = {0};
    struct line line = {.out = &drawn, .screen = &(struct screen){.columns = BAR_COLUMNS}};
    line_bar(&line, bar, BAR_COLUMNS, TONE_PLAIN);
    if (drawn.len == 0)
        return;
    size_t spaces = strspn(drawn.ptr, " ");
    strbuf_add_char(out, '`');
    for (size_t i = 0; i < spaces; i++)
        strbuf_add_cstr(out, "\u00A0");
    strbuf_printf(out, "%s`", drawn.ptr + spaces);
    strbuf_free(&drawn);
}

static void add_row(struct strbuf *out, const struct doc_block *table, size_t at)
{
    const struct doc_row *row = &table->rows.items[at];
    for (size_t i = 0; i < table->column_count; i++) {
        const struct doc_cell *cell = &row->cells[i];
        enum column_role role = table->columns[i].role;
        if (role == COLUMN_ASIDE)
            continue;
        strbuf_add_cstr(out, "| ");
        bool bold = row->is_total || (role == COLUMN_WORDS && cell->tone == TONE_WORSE);
        if (*cell->text && role == COLUMN_BAR) {
            add_bar(out, doc_bar(table, at, i));
        } else if (*cell->text) {
            strbuf_add_cstr(out, bold ? "**" : "");
            add_prose(out, cell->text, true);
            strbuf_add_cstr(out, bold ? "**" : "");
        }
        const char *asides = i == 0 ? doc_join_cells(table, row, COLUMN_ASIDE, " · ") : "";
        if (*asides) {
            strbuf_add_cstr(out, "<br><sub>");
            add_prose(out, asides, true);
            strbuf_add_cstr(out, "</sub>");
        }
        strbuf_add_char(out, ' ');
    }
    strbuf_add_cstr(out, "|\n");
}

static void add_table(struct strbuf *out, const struct doc_block *table)
{
    for (size_t i = 0; i < table->column_count; i++) {
        if (table->columns[i].role != COLUMN_ASIDE) {
            strbuf_add_cstr(out, "| ");
            add_prose(out, table->columns[i].title, true);
            strbuf_add_char(out, ' ');
        }
    }
    strbuf_add_cstr(out, "|\n");
    for (size_t i = 0; i < table->column_count; i++)
        if (table->columns[i].role != COLUMN_ASIDE)
            strbuf_add_cstr(out, table->columns[i].role == COLUMN_NUMBER ? "|--:" : "|:--");
    strbuf_add_cstr(out, "|\n");
    for (size_t i = 0; i < table->rows.count; i++)
        add_row(out, table, i);
}

static const char *opening(const struct doc_block *block)
{
    switch (block->kind) {
    case BLOCK_HEADLINE:
        return "### ";
    case BLOCK_PARAGRAPH:
        return "";
    case BLOCK_ITEM:
    case BLOCK_COMMAND:
        return block->tone == TONE_PLAIN ? "- " : "- ⚠️ ";
    default:
        return block->tone == TONE_WORSE    ? "#### ❌ "
               : block->tone == TONE_BETTER ? "#### ✅ "
                                            : "#### ";
    }
}

static bool is_item(const struct doc_block *block)
{
    return block->kind == BLOCK_ITEM || block->kind == BLOCK_COMMAND;
}

void render_markdown(struct strbuf *out, const struct doc *doc)
{
    for (size_t i = 0; i < doc->blocks.count; i++) {
        const struct doc_block *block = &doc->blocks.items[i];
        if (i > 0 && !(is_item(block) && is_item(block - 1)))
            strbuf_add_char(out, '\n');
        if (*block->text) {
            strbuf_add_cstr(out, opening(block));
            add_prose(out, block->text, false);
            strbuf_add_cstr(out, block->kind == BLOCK_TABLE ? "\n\n" : "\n");
        }
        if (block->kind == BLOCK_TABLE)
            add_table(out, block);
    }
}
