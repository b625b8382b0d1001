/* The sheets of a workbook: which rows go where, and how each kind of sheet is written. */
#ifndef UPLIFTER_RENDER_WORKBOOK_SHEETS_H
#define UPLIFTER_RENDER_WORKBOOK_SHEETS_H

#include "analysis/model.h"
#include "render/doc/doc.h"
#include "render/workbook/book.h"

#if HAVE_XLSXWRITER

#define SHEET_SUMMARY "Summary"

enum { SHEET_FIRST_ROW = 2 }; /* after the header and the total */

enum { /* the colours that several sheets share */
       COLOUR_HEADER = 0x1F3A5F,
       COLOUR_WHITE = 0xFFFFFF,
       COLOUR_QUIET = 0x667085,
};

struct sheet_plan {
    char name[32];
    const struct result_row *rows;
    size_t row_count;
    bool full_names_first; /* as in the Go Uplifter's workbooks */
};

struct sheet_plans {
    struct sheet_plan *items;
    size_t count, capacity;
};

void sheet_write_rows(struct pen pen, const struct results *results, const struct sheet_plan *plan);
void sheet_write_summary(struct pen pen, const struct analysis *analysis,
                         const struct sheet_plans *plans);

/* A summary of any other doc, whose rows have no source. */
void sheet_write_doc(struct pen pen, const struct doc *doc);

/* What the colours of a comparison's sheets mean. */
void sheet_write_legend(struct pen *pen, lxw_col_t columns);

uint32_t sheet_match_fill(struct str match_type);
struct style sheet_change_style(enum result_verdict verdict, bool longer);

#endif
#endif
