#include "render/workbook/book.h"

#if HAVE_XLSXWRITER

#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/utf8.h"
#include "io/spool.h"

enum { MAX_CELL_BYTES = 32000 }; /* Excel takes 32,767 characters */

static void check(struct book *book, lxw_error result)
{
    if (book->failure == LXW_NO_ERROR)
        book->failure = result;
}

bool book_open(struct book *book, bool large, struct error *err)
{
    /* The library has to seek, and wants a file's name. It builds each part in $TMPDIR. */
    *book = (struct book){.fd = spool_open_file(err)};
    if (book->fd < 0)
        return false;
    char path[64], *folder = getenv("TMPDIR");
    snprintf(path, sizeof path, "/proc/self/fd/%d", book->fd);
    lxw_workbook_options options = {.constant_memory = large,
                                    .tmpdir = folder && *folder ? folder : NULL};
    book->workbook = workbook_new_opt(path, &options);
    if (!book->workbook) {
        close(book->fd);
        return error_set(err, "cannot start a workbook; free some memory");
    }
    /* A fixed date, so that the same table gives the same bytes. */
    lxw_doc_properties properties = {.created = 946684800};
    check(book, workbook_set_properties(book->workbook, &properties));
    return true;
}

static void copy_out(struct book *book, FILE *out, struct error *err)
{
    off_t size = lseek(book->fd, 0, SEEK_END);
    void *bytes =
        size > 0 ? mmap(NULL, (size_t)size, PROT_READ, MAP_PRIVATE, book->fd, 0) : MAP_FAILED;
    if (bytes != MAP_FAILED && book_is_whole((struct str){bytes, (size_t)size}))
        fwrite(bytes, 1, (size_t)size, out);
    else
        error_set(err, "a temporary file of the workbook was cut short; free some space in "
                       "$TMPDIR or /tmp, or set TMPDIR to another folder");
    if (bytes != MAP_FAILED)
        munmap(bytes, (size_t)size);
}

bool book_close(struct book *book, FILE *out, struct error *err)
{
    check(book, workbook_close(book->workbook));
    if (book->failure != LXW_NO_ERROR)
        error_set(err, "cannot build the workbook: %s Check the space in $TMPDIR or /tmp",
                  lxw_strerror(book->failure));
    if (err->status == STATUS_OK)
        copy_out(book, out, err);
    close(book->fd);
    intern_free(&book->styles);
    free(book->formats.items);
    strbuf_free(&book->text);
    return err->status == STATUS_OK;
}

bool book_add_sheet(struct book *book, const char *name, struct pen *pen)
{
    enum { PAPER_A4 = 9 };
    *pen = (struct pen){.book = book, .sheet = workbook_add_worksheet(book->workbook, name)};
    if (!pen->sheet) {
        check(book, LXW_ERROR_CREATING_TMPFILE);
        return false;
    }
    worksheet_set_paper(pen->sheet, PAPER_A4);
    worksheet_fit_to_pages(pen->sheet, 1, 0);
    worksheet_set_margins(pen->sheet, 0.4, 0.4, 0.4, 0.4);
    return true;
}

static void set_number_format(lxw_format *format, struct style style)
{
    char digits[32], all[128];
    snprintf(digits, sizeof digits, "#,##0%.*s%s", style.decimals ? (int)style.decimals + 1 : 0,
             ".000000", style.flags & STYLE_PERCENT ? "\"%\"" : "");
    if (style.flags & STYLE_PROBABILITY)
        snprintf(all, sizeof all, "[<0.001]0.0E+00;0.000");
    else if (style.flags & STYLE_SIGNED)
        snprintf(all, sizeof all, "+%s;-%s;%s", digits, digits, digits);
    else
        snprintf(all, sizeof all, "%s", digits);
    format_set_num_format(format, all);
}

static lxw_format *make_format(struct book *book, struct style style)
{
    enum { RULE = 0x475467 };
    lxw_format *format = workbook_add_format(book->workbook);
    set_number_format(format, style);
    format_set_align(format, LXW_ALIGN_VERTICAL_CENTER);
    if (style.fill)
        format_set_bg_color(format, style.fill);
    if (style.ink)
        format_set_font_color(format, style.ink);
    if (style.points)
        format_set_font_size(format, style.points);
    if (style.flags & STYLE_BOLD)
        format_set_bold(format);
    if (style.flags & STYLE_WRAP)
        format_set_text_wrap(format);
    if (style.flags & (STYLE_RIGHT | STYLE_CENTRE))
        format_set_align(format, style.flags & STYLE_RIGHT ? LXW_ALIGN_RIGHT : LXW_ALIGN_CENTER);
    if (style.flags & STYLE_INDENT)
        format_set_indent(format, 1);
    if (style.flags & STYLE_LINK)
        format_set_underline(format, LXW_UNDERLINE_SINGLE);
    if (style.flags & STYLE_RULE_ABOVE) {
        format_set_top(format, LXW_BORDER_THIN);
        format_set_top_color(format, RULE);
    }
    if (style.flags & STYLE_RULE_BELOW) {
        format_set_bottom(format, LXW_BORDER_THIN);
        format_set_bottom_color(format, RULE);
    }
    return format;
}

static lxw_format *format_of(struct book *book, struct style style)
{
    uint32_t id = intern_add(&book->styles, (struct str){(const char *)&style, sizeof style});
    if (id == book->formats.count)
        ARRAY_PUSH(&book->formats, make_format(book, style));
    return book->formats.items[id];
}

/* Excel reads _x0041_ as A, unless the underscore is itself written so. */
static bool opens_escape(struct str text)
{
    return text.len >= 7 && str_starts(text, "_x") && text.ptr[6] == '_' &&
           strspn(text.ptr + 2, "0123456789abcdefABCDEF") == 4;
}

/* The text as a cell can hold it, until the next call. */
static const char *cell_text(struct book *book, struct str text)
{
    struct strbuf printable = {0};
    utf8_add_printable(&printable, utf8_clip(text, 2 * MAX_CELL_BYTES));
    struct str rest = strbuf_str(&printable);
    strbuf_set_len(&book->text, 0);
    while (rest.len && book->text.len < MAX_CELL_BYTES) {
        uint32_t code = 0;
        size_t len = utf8_decode(rest, &code);
        if (opens_escape(rest))
            strbuf_add_cstr(&book->text, "_x005F_");
        else
            utf8_add_code(&book->text, code == 0xFFFE || code == 0xFFFF ? UTF8_REPLACEMENT : code);
        rest = str_slice(rest, len, rest.len);
    }
    strbuf_add_cstr(&book->text, rest.len ? "…" : "");
    strbuf_free(&printable);
    return book->text.ptr;
}

void pen_text(struct pen *pen, struct str text, struct style style)
{
    check(pen->book,
          worksheet_write_string(pen->sheet, pen->row, pen->column++, cell_text(pen->book, text),
                                 format_of(pen->book, style)));
}

void pen_number(struct pen *pen, double value, struct style style)
{
    if (!isfinite(value))
        pen_text(pen, STR(""), style);
    else
        check(pen->book, worksheet_write_number(pen->sheet, pen->row, pen->column++, value,
                                                format_of(pen->book, style)));
}

void pen_link(struct pen *pen, struct str text, const char *sheet, lxw_row_t row,
              struct style style)
{
    char target[96];
    snprintf(target, sizeof target, "internal:'%s'!A%lu", sheet, (unsigned long)row + 1);
    style.flags |= STYLE_LINK;
    check(pen->book,
          worksheet_write_url_opt(pen->sheet, pen->row, pen->column++, target,
                                  format_of(pen->book, style), cell_text(pen->book, text), NULL));
}

void pen_across(struct pen *pen, struct str text, lxw_col_t columns, struct style style)
{
    lxw_col_t first = pen->column;
    pen->column = (lxw_col_t)(first + columns);
    check(pen->book,
          worksheet_merge_range(pen->sheet, pen->row, first, pen->row, (lxw_col_t)(pen->column - 1),
                                cell_text(pen->book, text), format_of(pen->book, style)));
}

/* No spreadsheet fits a row to merged cells by itself. A byte counts as a digit's width, which is
 * more than most letters take, and so leaves room for the ragged ends of lines. */
void pen_paragraph(struct pen *pen, struct str text, lxw_col_t columns, size_t width,
                   struct style style)
{
    const double usual_points = 11, leading = 1.35, padding_points = 3, most_points = 409;
    double points = style.points ? style.points : usual_points;
    double lines = fmax(1, ceil((double)text.len * points / usual_points / (double)width));
    worksheet_set_row(pen->sheet, pen->row,
                      fmin(lines * points * leading + padding_points, most_points), NULL);
    style.flags |= STYLE_WRAP;
    pen_across(pen, text, columns, style);
}

void pen_note(struct pen *pen, struct str text)
{
    lxw_comment_options box = {.width = 420, .height = 130, .font_size = 10};
    check(pen->book, worksheet_write_comment_opt(pen->sheet, pen->row, pen->column,
                                                 cell_text(pen->book, text), &box));
}

void pen_next_row(struct pen *pen)
{
    pen->row++;
    pen->column = 0;
}

void pen_bars(const struct pen *pen, lxw_row_t first, lxw_row_t last, bool of_changes, double low,
              double high)
{
    const double margin = 0.1, room_for_number = 0.6; /* beside the bars, in their lengths */
    lxw_conditional_format bars = {
        .type = LXW_CONDITIONAL_DATA_BAR,
        .min_rule_type = LXW_CONDITIONAL_RULE_TYPE_NUMBER,
        .max_rule_type = LXW_CONDITIONAL_RULE_TYPE_NUMBER,
        .min_value = of_changes ? low - (high - low) * margin : low,
        .max_value = high + (high - low) * room_for_number,
        .bar_color = of_changes ? 0xEF7B6E : 0x9DC3E6,
        .bar_negative_color = 0x57BB83,
        .bar_axis_color = 0xB0B8C1,
        .bar_solid = true,
        .bar_no_border = true,
        .data_bar_2010 = true,
    };
    if (first <= last && high > low)
        check(pen->book, worksheet_conditional_format_range(pen->sheet, first, pen->column, last,
                                                            pen->column, &bars));
}

#endif
