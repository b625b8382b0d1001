/* The steps of a trace, and which of them an instant lies in. */
#ifndef UPLIFTER_TRACE_HOST_STEPS_H
#define UPLIFTER_TRACE_HOST_STEPS_H

#include "trace/host/events.h"

/* Where a process has marks of several kinds, the first kind counts. */
enum step_kind {
    STEP_NUMBERED, /* ProfilerStep#7, or a format's own */
    STEP_VLLM,     /* execute_context_0(0)_generation_4(4) */
    STEP_SGLANG,   /* step[DECODE bs=16] */
    STEP_TRTLLM,   /* [Executor] _forward_step 7: 0 ctx reqs, 4 gen reqs */
    STEP_CAPTURE,  /* the capture of a graph */
};

/* What a mark without a number does. */
enum step_role {
    STEP_OPENS,
    STEP_DRAFTS,    /* opens a step that the following marks join, up to one that STEP_OPENS */
    STEP_CONTINUES, /* belongs to the step that is open */
    STEP_CLOSES,    /* ends the step that is open, and is none itself */
};

struct step_mark {
    enum step_kind kind;
    enum step_role role;
    int64_t number; /* NA unless the kind is STEP_NUMBERED */
};

struct marked_step {
    uint32_t thread, owner;
    int64_t start_ns, end_ns;
    struct step_mark mark;
};

struct steps { /* all zero is empty; its owner frees list.items */
    ARRAY(struct marked_step) list;
};

/* Whether a range with this text marks a step. */
bool steps_parse_mark(struct str text, struct step_mark *mark);
bool steps_is_mark(struct str text);

/* The span must have an end. */
void steps_add(struct steps *steps, uint32_t thread, const struct host_span *span,
               struct step_mark mark);

/* Call once, between the last addition and the first steps_find. */
void steps_settle(struct steps *steps, const struct host_events *events);

/* NA for an instant in no step. */
int64_t steps_find(const struct steps *steps, uint32_t owner, int64_t time_ns);

#endif
