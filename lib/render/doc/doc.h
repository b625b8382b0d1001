/* A report before it has a format: sentences and tables, in order. The terminal, Markdown, HTML and
 * the workbook each know how to draw these few things, and nothing of kernels. All text is prose,
 * as in prose.h. */
#ifndef UPLIFTER_RENDER_DOC_DOC_H
#define UPLIFTER_RENDER_DOC_DOC_H

#include "analysis/prose.h"
#include "base/mem.h"

enum tone {
    TONE_PLAIN,
    TONE_QUIET,
    TONE_STRONG,
    TONE_ACCENT,
    TONE_WORSE,
    TONE_BETTER,
    TONE_WARNING,
    TONES,
};

enum column_role {
    COLUMN_LABEL, /* the first; it is shortened where room is scarce */
    COLUMN_NUMBER,
    COLUMN_WORDS,
    COLUMN_BAR,   /* draws each cell's value */
    COLUMN_ASIDE, /* may go under the label */
};

struct doc_column {
    const char *title;
    enum column_role role;
    int spare; /* where room is scarce, the highest goes first; 0 stays */
};

enum cell_format {
    CELL_TEXT,
    CELL_COUNT,
    CELL_TIME,
    CELL_TIME_CHANGE,
    CELL_PERCENT,
    CELL_PERCENT_CHANGE,
};

struct doc_cell {
    const char *text; /* may be empty, never NULL */
    enum tone tone;
    enum cell_format format;
    double value;    /* what the text shows, unless CELL_TEXT; a time is in the doc's unit */
    int decimals;    /* of a time or a count */
    struct str full; /* a name before it was shortened, or empty */
};

enum { DOC_MAX_COLUMNS = 14 };

struct result_row;

struct doc_link {                 /* where to look for more; all zero is nowhere */
    const struct result_row *row; /* in a workbook */
    const char *key;              /* on the page: digits, colons and letters */
};

struct doc_row {
    struct doc_cell cells[DOC_MAX_COLUMNS];
    struct doc_link link;
    bool is_total;
};

enum block_kind {
    BLOCK_HEADLINE,
    BLOCK_PARAGRAPH,
    BLOCK_HEADING,
    BLOCK_ITEM,    /* of a list */
    BLOCK_COMMAND, /* an item that is one name, and can be pasted into a shell */
    BLOCK_TABLE,   /* its text is its heading; without one, the columns' titles need not be shown */
};

/* What a format may draw of a table that opens with a time for each side. */
enum doc_chart {
    CHART_NONE,
    CHART_PARTS, /* the rows but the last are the parts of a whole: stack them */
    CHART_ROWS,
};

struct doc_block {
    enum block_kind kind;
    enum tone tone;
    const char *text;
    struct strbuf markup; /* of a picture after the text, for the page alone; it is trusted */
    struct doc_link link; /* of an item */
    enum doc_chart chart;
    bool is_narrow; /* two such tables fit side by side */
    struct doc_column columns[DOC_MAX_COLUMNS];
    size_t column_count;
    ARRAY(struct doc_row) rows;
    double least_bar_span; /* keeps a change that is only noise from filling its bar */
};

enum doc_detail {
    DETAIL_FULL,
    DETAIL_LESS,  /* without charts, and what can be told from the rest */
    DETAIL_LEAST, /* without asides too */
};

struct doc_limits {
    size_t families, rows, cycles, kernels, remarks, advice; /* the most in one table or list */
    enum doc_detail detail;
    bool is_roomy;     /* with families beside roles, and limits beside changes */
    bool for_workbook; /* with gains apart from losses */
    bool has_pictures; /* the format draws a history itself, so it needs none in glyphs */
};

struct doc { /* all zero is empty */
    ARRAY(struct doc_block) blocks;
    struct doc_limits limits;
    struct time_unit unit;
    int decimals;
    bool per_step; /* its times are those of a step */
};

/* Chooses one unit for all times, so that `largest_ns` has four or five digits. */
void doc_choose_unit(struct doc *doc, double largest_ns);

/* "Wall time, ms a step". */
const char *doc_heading(const struct doc *doc, const char *what);

/* "Kernels (10 of 42)", where not all are shown. */
const char *doc_partial_heading(const char *what, size_t shown, size_t count);

/* Each result is valid until the next of its kind is added. */
struct doc_block *doc_add(struct doc *doc, enum block_kind kind, enum tone tone, const char *text);
struct doc_block *doc_add_table(struct doc *doc, const char *heading,
                                const struct doc_column *columns, size_t column_count);
struct doc_row *doc_add_row(struct doc_block *table);

/* The line under a table that was cut short, unless `count` is 0. */
void doc_add_left_out(struct doc *doc, size_t count, const char *one, const char *many);

/* The row's cells of one role, with the separator between them. */
const char *doc_join_cells(const struct doc_block *table, const struct doc_row *row,
                           enum column_role role, const char *separator);

/* Takes out the columns in which every cell is empty. */
void doc_drop_empty_columns(struct doc_block *table);

struct doc_cell doc_text(const char *text, enum tone tone);

/* A name that was shortened from `full`. */
struct doc_cell doc_name(const char *text, struct str full);

/* A time is given in nanoseconds. NAN gives an empty cell. */
struct doc_cell doc_number(const struct doc *doc, enum cell_format format, double value,
                           enum tone tone);

struct doc_range { /* what the room for a column's bars spans; it holds 0 */
    double low, high;
};

struct doc_range doc_bar_range(const struct doc_block *table, size_t column);

struct doc_bar {         /* as fractions of the room for it */
    double axis, length; /* a negative length runs to the left */
};

struct doc_bar doc_bar(const struct doc_block *table, size_t row, size_t column);

/* Of a table with CHART_PARTS. A part's shade is 0 for the first, 2 for the last, and 1 and 3
 * for those between. */
size_t doc_part_shade(const struct doc_block *table, size_t row);

/* The part in a side's column, as a fraction of the longer whole. */
double doc_part_length(const struct doc_block *table, size_t row, size_t column);

void doc_free(struct doc *doc);

#endif
