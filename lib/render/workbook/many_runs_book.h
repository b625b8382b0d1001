/* A trend or a spread as a workbook. */
#ifndef UPLIFTER_RENDER_WORKBOOK_MANY_RUNS_BOOK_H
#define UPLIFTER_RENDER_WORKBOOK_MANY_RUNS_BOOK_H

#include "analysis/many_runs/many_runs.h"

/* Writes it whole or not at all; a NULL path is standard output. On failure, fills err and returns
 * false. Only a build with libxlsxwriter has it. */
bool many_runs_write_book(const struct many_runs *many, const char *path, struct error *err);

#endif
