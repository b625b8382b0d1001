/* The events of a Chrome trace, in whichever shape it comes: an object with traceEvents, a bare
 * array, one event a line, or several of these one after another. */
#ifndef UPLIFTER_TRACE_FORMATS_CHROME_WALK_H
#define UPLIFTER_TRACE_FORMATS_CHROME_WALK_H

#include "json/stream.h"

struct chrome_visitor { /* any but `event` may be NULL */
    void *context;

    /* Lets most events be passed over unparsed. It sees an event's ph, and if they lead the event,
     * its cat and the first bytes of its name; else their ptr is NULL. It returns false if no such
     * event can matter, and may then not be asked about their like again. */
    bool (*wants)(void *context, struct str phase, struct str category, struct str opening);

    void (*event)(void *context, const struct json_value *event);

    /* deviceProperties, baseTimeNanoseconds and rank, which may come after the events. */
    void (*property)(void *context, struct str key, const struct json_value *value);

    /* Called after each document's last event and property. */
    void (*end_document)(void *context);
};

/* Walks all of the input. Returns false if it is JSON of another kind: it held no list of
 * events. */
bool chrome_walk(struct json *json, const struct chrome_visitor *visitor);

#endif
