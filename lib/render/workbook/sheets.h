/* The sheets of a workbook: which rows go where, and how each kind of sheet is written. */
#ifndef UPLIFTER_RENDER_WORKBOOK_SHEETS_H
#define UPLIFTER_RENDER_WORKBOOK_SHEETS_H

#include "render/doc/outline.h"
#include "render/workbook/book.h"
#include "render/workbook/columns.h"

#if HAVE_XLSXWRITER

#define SHEET_SUMMARY "Summary"
#define SHEET_RUNS "Runs"

enum {
    SHEET_FIRST_ROW = 2,          /* after the header and the total */
    SHEET_MOST_PLACES = 100000,   /* of a trend or a spread, in one table */
    SHEET_MOST_RUN_COLUMNS = 250, /* further runs share columns */
};

enum {
    COLOUR_HEADER = 0x1F3A5F,
    COLOUR_WHITE = 0xFFFFFF,
    COLOUR_QUIET = 0x667085,
};

#define HEADER_STYLE ((struct style){COLOUR_HEADER, COLOUR_WHITE, .flags = STYLE_BOLD})

struct sheet_plan {
    char name[32];
    const struct result_row *rows;
    size_t row_count;
    bool as_in_go; /* full names come first, and each row of a group has the group's verdict */
};

struct sheet_plans {
    struct sheet_plan *items;
    size_t count, capacity;
};

struct sheet_grid { /* of the summary */
    lxw_col_t columns;
    size_t width, first_width; /* of all columns and of the first, in characters */
};

void sheet_write_rows(struct pen pen, const struct analysis *analysis,
                      const struct sheet_columns *columns, const struct sheet_plan *plan);

/* `plans` has the sheets of rows, which are none for a trend or a spread. */
void sheet_write_summary(struct pen pen, const struct report *report,
                         const struct sheet_plans *plans);

/* A history's sheets: its runs with a chart, and a heat map of every place. */
void sheet_write_runs(struct pen pen, const struct trend *trend);
void sheet_write_heat_map(struct pen pen, const struct trend *trend);

struct chart_cells {             /* where a table of the summary was written */
    lxw_row_t header, row_count; /* the total is not counted */
    lxw_col_t column_count;
    int side_count; /* the columns of times, which follow the labels */
};

/* Draws the table's chart beside it, down to the pen's row. */
void sheet_draw_chart(struct pen pen, const struct doc_block *table, struct chart_cells cells);

/* What the colours and columns of the sheets of rows mean. */
void sheet_write_legend(struct pen *pen, const struct analysis *analysis, struct sheet_grid grid);

uint32_t sheet_match_fill(struct str match_type);
struct style sheet_change_style(enum result_verdict verdict, bool longer);

#endif
#endif
