/* A comparison, one run, a trend or a spread as an Excel workbook. */
#ifndef UPLIFTER_RENDER_WORKBOOK_H
#define UPLIFTER_RENDER_WORKBOOK_H

#include "analysis/analysis.h"

enum workbook_sheets {
    WORKBOOK_ALL,    /* a summary, a sheet for each pair of cycles, and one for what is outside */
    WORKBOOK_CYCLES, /* only those of the pairs */
    WORKBOOK_ONE,    /* every row on one sheet */
};

struct workbook_options {
    const char *output; /* NULL is standard output */
    enum workbook_sheets sheets;
    struct analysis_options analysis;
    size_t rows_per_sheet; /* in place of Excel's limit */
};

/* Reads the table at path ("-" is standard input) and writes the workbook, whole or not at all. On
 * failure, fills err and returns false. */
bool workbook_make(const char *path, const struct workbook_options *options, struct error *err);

#endif
