/* Naming a file that no format can read for what it is, with the way to one that can be read. */
#ifndef UPLIFTER_TRACE_FORMATS_FOREIGN_H
#define UPLIFTER_TRACE_FORMATS_FOREIGN_H

#include "io/source.h"

/* Fails err with what the source is, told from its unread start and its name. Returns false. */
bool foreign_refuse(struct source *source, struct error *err);

/* Whether it may well hold a trace once it is converted, unpacked or fetched. Logs, summaries and
 * the side files of a trace do not. */
bool foreign_hides_trace(struct source *source);

#endif
