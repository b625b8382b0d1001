/* A trace as every reader leaves it: its launches in order of start, and what they refer to.
 *
 * A launch takes 40 bytes, because all that launches share is held once, in tables that it
 * points into by id. A filter decides once for each entry of a table, then drops launches by
 * moving the others down. */
#ifndef UPLIFTER_TRACE_TRACE_H
#define UPLIFTER_TRACE_TRACE_H

#include "base/error.h"
#include "base/intern.h"
#include "base/number.h"
#include "base/random.h"

enum launch_kind { LAUNCH_KERNEL, LAUNCH_COPY, LAUNCH_MEMSET, LAUNCH_KINDS };

#define LAUNCH_UNNAMED "(unnamed)"

struct launch {
    int64_t start_ns; /* on the trace's own clock */
    int64_t duration_ns;
    int64_t dispatch; /* counts the trace's kernels from 0; NA for a copy or a memset */
    uint32_t name;    /* in names */
    uint32_t queue;   /* in queues */
    uint32_t work;    /* in works */
    uint32_t context; /* in contexts */
};

/* In the three tables below an unknown number is NA, and an unknown text is the empty one. */

struct launch_queue { /* where it ran */
    int64_t rank, device, stream;
    uint32_t gpu;   /* in texts */
    uint64_t track; /* tells apart ranks that were merged into one file */
};

struct launch_work { /* what it was */
    enum launch_kind kind;
    int64_t grid[3], block[3]; /* all 0 where unknown; the grid counts blocks */
};

struct launch_context { /* what the host was doing when it issued the launch */
    int64_t step;
    uint32_t range, op, shapes, dtypes, args, module, source; /* in texts */
    uint32_t padding; /* always 0, as contexts are interned as bytes */
};

enum launch_wait { WAIT_UNKNOWN, WAIT_HOST, WAIT_QUEUED };

struct launch_extra {  /* what only some options need, and launches do not share */
    int64_t issued_ns; /* when its call began, or NA */
    int64_t gap_ns;    /* how long its device had been idle */
    enum launch_wait wait;
    uint32_t host;   /* in texts: what the host did meanwhile */
    uint32_t op_id;  /* numbers the operators' calls, or NO_ID */
    uint32_t replay; /* is the same for the launches of one replay of a graph, or NO_ID */
};

struct trace {  /* owns all that it points to; a table may hold entries that no launch uses */
    char *name; /* for messages: the path, or "stdin" */
    const char *format; /* for people: "PyTorch profiler (Kineto) JSON"; static */
    ARRAY(struct launch) launches;
    struct launch_extra *extras; /* one for each launch, or NULL if no option needs them */
    ARRAY(struct launch_queue) queues;
    ARRAY(struct launch_work) works;
    ARRAY(struct launch_context) contexts;
    struct intern names;
    struct intern texts; /* id 0 is the empty text */
    size_t kernel_count; /* before any filter */
    size_t copy_count;   /* copies and memsets, whether or not they were kept */
    int64_t first_ns;    /* the start of the first kernel before any filter; else of a copy */
    int64_t epoch_ns;    /* when the trace's clock read 0, if the trace says; else 0 */
    uint32_t op_count;   /* above every op_id */
    bool is_cut;         /* the file ends before the recording did */
};

struct trace_options { /* all zero is the default */
    bool ops;          /* find each launch's operator and shapes */
    bool args;         /* and its op_id, dtypes and args; needs `ops` */
    bool where;        /* find its module and source */
    bool waits;        /* find the gap before it, and the cause */
    bool replays;      /* find which launches are one replay of a graph */
    bool captured;     /* the launches are the calls that graphs captured; each graph is a step */
    bool may_be_lost;  /* a file that lost all its kernels is a caveat, not a failure */
    bool copies;       /* keep copies and memsets */
    bool need_kernels; /* copies alone make no trace */
    bool raw_names;    /* do not demangle */
    bool strict;       /* damage is an error, not a warning */
    size_t threads;    /* 0 and 1 both mean the calling thread alone */
};

static inline bool launch_is_kernel(const struct trace *trace, const struct launch *launch)
{
    return trace->works.items[launch->work].kind == LAUNCH_KERNEL;
}

/* Is the same for the queues of one device. */
static inline uint64_t launch_device_key(const struct launch_queue *queue)
{
    return random_mix((uint64_t)queue->rank) + (uint64_t)queue->device;
}

/* For dropping launches: moves one down, with its extra. */
static inline void trace_move_launch(struct trace *trace, size_t to, size_t from)
{
    if (to == from)
        return;
    trace->launches.items[to] = trace->launches.items[from];
    if (trace->extras)
        trace->extras[to] = trace->extras[from];
}

/* Accepts NULL. */
void trace_free(struct trace *trace);

#endif
