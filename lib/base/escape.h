/* Users' text inside other languages, where it must stay text. All output is valid UTF-8. */
#ifndef UPLIFTER_BASE_ESCAPE_H
#define UPLIFTER_BASE_ESCAPE_H

#include "base/strbuf.h"

/* Appends text for an element or a quoted attribute of XML, SVG or HTML. Control characters are
 * spelt out, as by utf8_add_printable. */
void escape_xml(struct strbuf *out, struct str text);

/* Appends a code span for a line or a table cell of GitHub's Markdown. Nothing in it can become
 * a tag, a link or a mention. Control characters are spelt out; empty text appends nothing. */
void escape_markdown_code(struct strbuf *out, struct str text, bool in_table);

#endif
