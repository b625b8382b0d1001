/* A doc as terminal text, Markdown or HTML, and a report as JSON. Each appends to `out`. */
#ifndef UPLIFTER_RENDER_FORMATS_H
#define UPLIFTER_RENDER_FORMATS_H

#include "analysis/report.h"
#include "render/doc/doc.h"

struct screen {
    size_t columns, lines;
    bool colour;
};

/* That of fd where it is a terminal. COLUMNS and LINES overrule it. */
struct screen screen_of(int fd);

/* No line is wider than the screen, but for a long word of a command. With DETAIL_LEAST, none is
 * empty. */
void render_text(struct strbuf *out, const struct doc *doc, const struct screen *screen);

void render_markdown(struct strbuf *out, const struct doc *doc);

/* A whole page. With `data`, which render_page_data makes, it also gets the script that explores
 * it. */
void render_html(struct strbuf *out, const struct doc *doc, struct str data);

/* Every row, and grids of the single launches. Times are shown in the doc's unit. */
void render_page_data(struct strbuf *out, const struct analysis *analysis, const struct doc *doc);

/* Adds to a history's doc the page's pictures, which need no script: the step's time over the runs,
 * and a heat map of places. */
void render_trend_pictures(struct doc *doc, const struct trend *trend);

void render_json(struct strbuf *out, const struct report *report);

#endif
