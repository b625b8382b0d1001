/* --columns: which cells of each row are written. Private to table/. */
#ifndef UPLIFTER_TABLE_SELECTION_H
#define UPLIFTER_TABLE_SELECTION_H

#include "base/error.h"
#include "base/strbuf.h"

struct selection;

/* `names` has commas between them, and must outlive the result. End it with selection_end. */
struct selection *selection_new(const char *names);

/* Appends the selected cells of a row; in both, tabs stand between the cells. The first row must
 * be the header. If that lacks one of the names, nothing is ever appended. */
void selection_add_row(struct selection *selection, struct str row, struct strbuf *out);

/* Frees the selection. If a name was wrong, fills err and returns false. */
bool selection_end(struct selection *selection, struct error *err);

#endif
