/* A report on any table, in one of four formats. */
#ifndef UPLIFTER_RENDER_RENDER_H
#define UPLIFTER_RENDER_RENDER_H

#include "analysis/analysis.h"

enum report_format { REPORT_TEXT, REPORT_MARKDOWN, REPORT_HTML, REPORT_JSON };

struct report_options {
    const char *output; /* NULL is standard output */
    enum report_format format;
    struct analysis_options analysis;
};

/* Reads the table at path ("-" is standard input) and writes the report, whole or not at all. On
 * failure, fills err and returns false. A gate that fails is a negative answer, and has a report.
 */
bool render_report(const char *path, const struct report_options *options, struct error *err);

#endif
