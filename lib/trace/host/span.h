/* A stretch of time on one thread of the host. */
#ifndef UPLIFTER_TRACE_HOST_SPAN_H
#define UPLIFTER_TRACE_HOST_SPAN_H

#include <stdint.h>

struct host_span {
    uint64_t scope, thread;
    int64_t start_ns;
    int64_t end_ns; /* NA if it never ended, or the format does not say */
};

#endif
