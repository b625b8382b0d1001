/* Naming a file that no format can read for what it is, with the way to one that can be read. */
#ifndef UPLIFTER_TRACE_FORMATS_FOREIGN_H
#define UPLIFTER_TRACE_FORMATS_FOREIGN_H

#include "io/source.h"

/* Fails err with what the source is, told from its name and from head, its first bytes. Returns
 * false. */
bool foreign_refuse(const struct source *source, struct str head, struct error *err);

/* Whether it may well hold a trace once it is converted, unpacked or fetched. Logs, summaries and
 * the side files of a trace do not. */
bool foreign_hides_trace(const struct source *source, struct str head);

#endif
