/* Decides which events matter, and passes each to its dialect: kineto.c where a category says what
 * it is, and tracks.c where only its track does. */
#include "trace/formats/chrome/event.h"

/* Whether one text begins with the other. */
static bool may_be(struct str opening, struct str name)
{
    size_t len = MIN(opening.len, name.len);
    return len == 0 || (*opening.ptr == *name.ptr && memcmp(opening.ptr, name.ptr, len) == 0);
}

bool dialect_needs(struct chrome *chrome, enum event_kind kind, struct str opening)
{
    chrome->saw_host_op |= kind == EVENT_OP;
    chrome->saw_counters |= kind == EVENT_COUNTERS;
    chrome->saw_call |= kind == EVENT_CALL;
    if (kind == EVENT_FRAME)
        return builder_needs_frame(chrome->builder, opening);
    if (kind == EVENT_OP)
        return builder_needs_ops(chrome->builder) || may_be(opening, STR("ProfilerStep#")) ||
               may_be(opening, STR(BUILDER_BACKWARD_NODE));
    return kind != EVENT_NONE && kind != EVENT_COUNTERS;
}

void dialect_event(struct chrome *chrome, const struct event *event)
{
    enum event_kind kind = event_kind(event->category);
    bool illegible = kind == EVENT_GARBLED || kind == EVENT_BY_TRACK;
    if (illegible && json_get(event->args, "stream")->type == JSON_NUMBER)
        builder_skipped(chrome->builder, NULL, "event on a stream with no legible category", 1);
    else if (kind == EVENT_BY_TRACK)
        tracks_event(chrome, event);
    else
        kineto_event(chrome, event, kind);
}
