/* The steps of a trace, and which of them a moment lies in. */
#ifndef UPLIFTER_TRACE_HOST_STEPS_H
#define UPLIFTER_TRACE_HOST_STEPS_H

#include "trace/builder.h"

enum step_mark {                /* where a trace has several kinds, the first counts */
                 STEP_NUMBERED, /* ProfilerStep#7, or a format's own */
                 STEP_VLLM,     /* execute_context_0(0)_generation_4(4) */
                 STEP_SGLANG,   /* step[DECODE bs=16] */
};

struct step {
    uint64_t scope;
    int64_t start_ns, end_ns, number;
    enum step_mark mark;
};

struct steps { /* all zero is empty; its owner frees list.items */
    ARRAY(struct step) list;
    size_t last_found;
};

/* The span must have an end. */
void steps_add(struct steps *steps, const struct host_span *span, int64_t number);

/* Adds the range if its text marks a step. */
void steps_add_if_marked(struct steps *steps, const struct host_span *span, struct str text);

/* Call once, between the last addition and the first steps_find. */
void steps_settle(struct steps *steps);

/* NA for a moment in no step. */
int64_t steps_find(struct steps *steps, uint64_t scope, int64_t time_ns);

#endif
