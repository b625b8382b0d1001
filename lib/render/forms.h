/* A doc as terminal text, Markdown or HTML. Each appends to `out`. */
#ifndef UPLIFTER_RENDER_FORMS_H
#define UPLIFTER_RENDER_FORMS_H

#include "base/strbuf.h"
#include "render/doc/doc.h"

struct screen {
    size_t columns, lines;
    bool colour;
};

/* That of fd where it is a terminal. COLUMNS and LINES overrule it. */
struct screen screen_of(int fd);

/* No line is wider than the screen, but for a long word of a command. A `tight` text has no empty
 * lines. */
void form_text(struct strbuf *out, const struct doc *doc, const struct screen *screen, bool tight);

void form_markdown(struct strbuf *out, const struct doc *doc);

/* A whole page. With `data`, which export_page_data makes, it also gets the script that explores
 * it. */
void form_html(struct strbuf *out, const struct doc *doc, struct str data);

#endif
