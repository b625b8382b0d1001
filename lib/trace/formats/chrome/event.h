/* The inside of the Chrome trace reader: one event's fields, and the state that the files of its
 * dialects share. */
#ifndef UPLIFTER_TRACE_FORMATS_CHROME_EVENT_H
#define UPLIFTER_TRACE_FORMATS_CHROME_EVENT_H

#include "base/idmap.h"
#include "io/spool.h"
#include "trace/builder/builder.h"
#include "json/stream.h"
#include "json/tree.h"

struct event { /* points into a tree; a value that is absent is json_absent */
    const struct json_value *whole, *pid, *tid, *args;
    char phase;
    struct str category, name;
    const struct json_value *ts, *dur;
    int64_t start_ns, duration_ns; /* after event_read_times */
};

/* What an event is, by its category. */
enum event_kind {
    EVENT_NONE,
    EVENT_KERNEL,
    EVENT_COPY,
    EVENT_MEMSET,
    EVENT_MTIA, /* any of the three, or nothing, by its name */
    EVENT_CALL,
    EVENT_RANGE,
    EVENT_OP,
    EVENT_FRAME,
    EVENT_COUNTERS,
    EVENT_GARBLED,  /* its category is no word */
    EVENT_BY_TRACK, /* it has no category */
};

/* All zero is empty, in the four below. */

struct shelf { /* events put aside */
    struct spool *spool;
    struct strbuf json;
    struct json_tree tree;
};

struct pairs { /* B and E events */
    struct spool *halves;
    struct shelf begins; /* those that matter */
    uint64_t shelved;
    struct idmap thread_ids;
    ARRAY(struct pairs_thread) threads;
};

struct tracks { /* what the metadata calls each process and thread */
    struct intern names;
    struct idmap processes, threads;
    struct shelf waiting; /* events that came before their process's name */
    struct host_span flow_start;
    int64_t flow_id;
};

struct operator_texts {
    struct strbuf shapes, dtypes, args;
};

struct chrome {
    struct builder *builder;
    struct error *err;
    const struct trace_options *options;
    uint64_t scope; /* the document's */
    struct idmap merged_scopes;
    ARRAY(uint64_t) merged; /* the scopes of the ranks that were merged into this document */
    struct strbuf devices;  /* deviceProperties, as JSON */
    struct pairs pairs;
    struct tracks tracks;
    struct operator_texts operator_texts;
    uint64_t last_thread; /* of the host, whose process the builder knows */
    struct strbuf scratch;
    bool saw_host_op, saw_counters, saw_call;
};

/* event.c */

void event_read(struct event *event, const struct json_value *whole);
void event_read_times(struct event *event);
char event_phase(struct str text); /* 0 unless it is one letter */
enum event_kind event_kind(struct str category);

/* A hash. That of a pid or a tid is the same whether it is written as a number or as a string. */
uint64_t event_text_key(struct str text);
uint64_t event_thread_key(const struct event *event);

/* The number in an id such as 7, "7" or "stream 7", or NA. */
int64_t event_id_number(struct str id);

/* NA for the end if there is no duration. */
struct host_span event_span(const struct event *event, uint64_t scope, uint64_t thread);

/* kineto.c: events with a category. The event's times have been read. */
void kineto_event(struct chrome *chrome, const struct event *event, enum event_kind kind);
void kineto_backward_flow(struct chrome *chrome, const struct event *flow);
void kineto_property(struct chrome *chrome, struct str key, const struct json_value *value);
void kineto_end_document(struct chrome *chrome);

/* operator.c: the record points into `texts` until the next call. operator_add_arg adds a member of
 * an event's args to ours, if it says something of the work. */
struct op_record operator_read(struct operator_texts *texts, const struct event *event,
                               const struct trace_options *options);
void operator_add_arg(struct strbuf *args, const struct json_value *arg);
void operator_texts_free(struct operator_texts *texts);

/* tracks.c: events without one. */
void tracks_name(struct chrome *chrome, const struct event *metadata);
void tracks_event(struct chrome *chrome, const struct event *event);
void tracks_flow(struct chrome *chrome, const struct event *flow);
void tracks_end_document(struct chrome *chrome);

/* pairs.c: B and E events, which become whole ones for dialect_event. */
void pairs_add(struct chrome *chrome, const struct event *event);
void pairs_end_document(struct chrome *chrome);

/* shelf.c: all puts come before the first take, whose event is valid until the next. */
void shelf_put(struct chrome *chrome, struct shelf *shelf, const struct event *event);
bool shelf_take(struct chrome *chrome, struct shelf *shelf, struct event *event);
void shelf_free(struct shelf *shelf);

/* dialect.c: passes an event with its times to its dialect. */
void dialect_event(struct chrome *chrome, const struct event *event);

/* Whether an event of this kind, whose name begins so, can matter. */
bool dialect_needs(struct chrome *chrome, enum event_kind kind, struct str opening);

/* chrome.c: all of the Chrome reader but the opening of the stream, which it closes. */
void chrome_read_json(struct json *json, struct builder *builder);

#endif
