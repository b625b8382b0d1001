/* The columns of the sheets of rows, and what each cell holds. */
#ifndef UPLIFTER_RENDER_WORKBOOK_COLUMNS_H
#define UPLIFTER_RENDER_WORKBOOK_COLUMNS_H

#include "analysis/results.h"

enum sheet_content {
    /* Of one side's row. */
    CONTENT_FIRST_NAME, /* short, or in the Go Uplifter's workbooks in full */
    CONTENT_LAST_NAME,  /* the other one */
    CONTENT_TIME,       /* the next three are a member of the stats row */
    CONTENT_COUNT,
    CONTENT_REAL,
    CONTENT_PLACE,
    CONTENT_LIMIT,

    /* Of the row. */
    CONTENT_TEXT, /* a member of the new side's stats row, or else of the base's */
    CONTENT_ROLE,
    CONTENT_MATCH_TYPE,
    CONTENT_GROUP,
    CONTENT_ROW_IMPACT, /* only in a group of several rows */

    /* Of the group's judgement. */
    CONTENT_CHANGE,
    CONTENT_VERDICT,
    CONTENT_JUDGED, /* a percentage that is a member of the judgement */
    CONTENT_P_VALUE,

    /* Of the group, on its heaviest row. */
    CONTENT_IMPACT,
    CONTENT_REPLACEMENT,
    CONTENT_WORK_CHANGE,
    CONTENT_VERDICT_BASIS,
};

enum sheet_column_flag {
    SHEET_IF_USED = 1 << 0, /* left out if it would be empty on every sheet */
    SHEET_SUMMED = 1 << 1,  /* in the row of totals */
    SHEET_BARS = 1 << 2,
    SHEET_TERMS = 1 << 3,        /* its head has a note with the report's terms */
    SHEET_LAST_PRINTED = 1 << 4, /* more would shrink a printed page to nothing */
};

struct sheet_column {
    const char *title;
    double width; /* the least, for a text */
    enum sheet_content content;
    int side;
    size_t member;
    unsigned flags;
};

struct sheet_columns {
    struct sheet_column *items;
    size_t count, capacity;
};

/* The same for every sheet of the results. The caller frees the items. */
struct sheet_columns sheet_columns_choose(const struct results *results);

#define SHEET_IN_GROUP "in group" /* the verdict of a row that is not its group's heaviest */

/* Whether the row has its group's change and verdict. A kernel that was fused away has not got
 * slower, whatever its group did. */
bool sheet_shows_verdict(const struct result_row *row, bool as_in_go);

struct sheet_value { /* a number, or NAN and a text that may be empty */
    double number;
    struct str text;
};

/* A text lives as long as the results. */
struct sheet_value sheet_value(const struct sheet_column *column, const struct result_row *row,
                               bool as_in_go);

#endif
