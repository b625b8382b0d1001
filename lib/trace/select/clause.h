/* The inside of a filter, shared by filter.c, which applies it, and filter_empty.c. */
#ifndef UPLIFTER_TRACE_SELECT_CLAUSE_H
#define UPLIFTER_TRACE_SELECT_CLAUSE_H

#include "base/intern.h"
#include "base/pattern.h"
#include "base/strbuf.h"
#include "kernel/rules.h"
#include "trace/select/filter.h"
#include "trace/select/number_set.h"

/* In the order in which they are applied. */
enum clause_key {
    CLAUSE_DEVICE,
    CLAUSE_STREAM,
    CLAUSE_WHOLE_STEPS,
    CLAUSE_STEP,
    CLAUSE_DISPATCH,
    CLAUSE_FROM,
    CLAUSE_TO,
    CLAUSE_RANGE,
    CLAUSE_KERNEL,
    CLAUSE_EXCLUDE,
    CLAUSE_KEY_COUNT,
};

struct clause_words {
    const char *option;
    const char *one, *several; /* what it chooses among */
};

extern const struct clause_words clause_words[CLAUSE_KEY_COUNT];

struct clause_interval {
    int64_t first, last;
};

struct clause_expression {
    const char *text;
    struct pattern *pattern;
};

/* One option. */
struct clause {
    enum clause_key key;
    struct strbuf typed; /* "--device 0 --device 2" */
    size_t reached, passed;

    ARRAY(struct clause_interval) intervals;
    struct number_set refused;

    ARRAY(struct clause_expression) expressions;
    struct intern texts;
    ARRAY(bool) text_matches; /* by id in texts */
};

struct filter {
    struct clause clauses[CLAUSE_KEY_COUNT];
    size_t count;
    struct kernel_rules *rules;
};

#endif
