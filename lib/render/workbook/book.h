/* libxlsxwriter made safe: any text and any number may be written, styles are plain values, and a
 * workbook that came out broken is an error. */
#ifndef UPLIFTER_RENDER_WORKBOOK_BOOK_H
#define UPLIFTER_RENDER_WORKBOOK_BOOK_H

#include "base/error.h"
#include "base/intern.h"
#include "base/strbuf.h"

#if HAVE_XLSXWRITER
#include <xlsxwriter.h>

enum style_flag {
    STYLE_BOLD = 1 << 0,
    STYLE_WRAP = 1 << 1,
    STYLE_RIGHT = 1 << 2,
    STYLE_CENTRE = 1 << 3,
    STYLE_LINK = 1 << 4,
    STYLE_RULE_ABOVE = 1 << 5,
    STYLE_RULE_BELOW = 1 << 6,
    STYLE_INDENT = 1 << 7,
    STYLE_SIGNED = 1 << 8,  /* the next three shape a number */
    STYLE_PERCENT = 1 << 9, /* adds the sign, and does not multiply */
    STYLE_PROBABILITY = 1 << 10,
};

struct style {          /* all zero is Excel's default */
    uint32_t fill, ink; /* 0xRRGGBB */
    uint32_t flags, decimals, points;
};

struct book { /* the fields but `workbook` are private */
    lxw_workbook *workbook;
    int fd;
    lxw_error failure;
    struct intern styles;
    ARRAY(lxw_format *) formats;
    struct strbuf text;
};

struct pen { /* writes a cell, and moves one to the right */
    struct book *book;
    lxw_worksheet *sheet;
    lxw_row_t row;
    lxw_col_t column;
};

/* A `large` book keeps only one row in memory, so its rows must be written in order. End the book
 * with book_close. On failure, fills err and returns false. */
bool book_open(struct book *book, bool large, struct error *err);

/* Writes the workbook to out, unless err holds a failure, and frees it. On failure, fills err and
 * returns false. */
bool book_close(struct book *book, FILE *out, struct error *err);

/* Adds a sheet that prints across one page, and starts a pen on it. Returns false if that failed.
 */
bool book_add_sheet(struct book *book, const char *name, struct pen *pen);

void pen_text(struct pen *pen, struct str text, struct style style);

/* What is not finite leaves the cell empty. */
void pen_number(struct pen *pen, double value, struct style style);

/* Text that leads to a row of another sheet. */
void pen_link(struct pen *pen, struct str text, const char *sheet, lxw_row_t row,
              struct style style);

/* Text across `columns` cells. */
void pen_across(struct pen *pen, struct str text, lxw_col_t columns, struct style style);

/* The same, wrapped in a row that is high enough, if those cells are `width` characters wide. */
void pen_paragraph(struct pen *pen, struct str text, lxw_col_t columns, size_t width,
                   struct style style);

/* A note that shows while the pointer is on the pen's cell. The pen stays. */
void pen_note(struct pen *pen, struct str text);

void pen_next_row(struct pen *pen);

/* Draws a bar beside each number of a column, from `first` to `last`. For changes, it is red to the
 * right and green to the left. The bars span `low` to `high`. */
void pen_bars(const struct pen *pen, lxw_row_t first, lxw_row_t last, bool of_changes, double low,
              double high);

#endif

/* Whether each part of the zip archive is XML that ends as it began. */
bool book_is_whole(struct str archive);

#endif
