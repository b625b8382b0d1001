/* The inside of a filter, shared by filter.c, which applies it, and filter_empty.c. */
#ifndef UPLIFTER_TRACE_SELECT_SIEVE_H
#define UPLIFTER_TRACE_SELECT_SIEVE_H

#include "base/intern.h"
#include "base/pattern.h"
#include "base/strbuf.h"
#include "trace/select/filter.h"
#include "trace/select/number_set.h"

enum sieve_key { /* in the order in which they are applied */
                 SIEVE_DEVICE,
                 SIEVE_STREAM,
                 SIEVE_WHOLE_STEPS,
                 SIEVE_STEP,
                 SIEVE_DISPATCH,
                 SIEVE_FROM,
                 SIEVE_TO,
                 SIEVE_RANGE,
                 SIEVE_KERNEL,
                 SIEVE_EXCLUDE,
                 SIEVE_KEY_COUNT,
};

struct sieve_interval {
    int64_t first, last;
};

struct sieve_expression {
    const char *text;
    struct pattern *pattern;
};

/* One option. */
struct sieve {
    enum sieve_key key;
    struct strbuf typed; /* "--device 0 --device 2" */
    size_t reached, passed;

    ARRAY(struct sieve_interval) intervals;
    struct number_set refused;

    ARRAY(struct sieve_expression) expressions;
    struct intern texts;
    ARRAY(bool) text_matches; /* by id in texts */
};

struct filter {
    struct sieve sieves[SIEVE_KEY_COUNT];
    size_t count;
};

#endif
