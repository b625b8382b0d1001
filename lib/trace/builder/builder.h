/* What a reader feeds, in any order, and what makes a trace of it.
 *
 * The builder joins each launch to the host's call of the same correlation, and finds the ranges
 * and the operator around that call on its thread, and the step around it on any thread. Calls,
 * ranges and operators wait in a spool, so a reader may hand over all that a file has. Every text
 * is copied, and may hold any bytes.
 *
 * A `scope` keeps apart the processes of one file, whose correlations, threads and steps would
 * collide. Any number will do, and most files need only 0. Processes that each call their GPU
 * device 0 would be taken for one stream. Where that happens they are told apart as ranks, in the
 * order of their scopes. A scope of NA is an unknown process, and gets no rank. */
#ifndef UPLIFTER_TRACE_BUILDER_BUILDER_H
#define UPLIFTER_TRACE_BUILDER_BUILDER_H

#include "trace/host/span.h"
#include "trace/trace.h"

enum { BUILDER_MAX_NAME_BYTES = 1 << 20 }; /* a longer name or range fails the trace */

/* How the name of the operator around each node of a backward pass begins. */
#define BUILDER_BACKWARD_NODE "autograd::engine::evaluate_function"

struct builder;

enum grid_unit {
    GRID_BLOCKS,
    GRID_ITEMS,   /* work-items, which the builder divides by the block */
    GRID_BY_CALL, /* work-items if the call was hipExtModuleLaunchKernel or its like */
};

struct launch_record { /* start from launch_record_blank */
    enum launch_kind kind;
    struct str name;               /* as recorded: the builder demangles it */
    int64_t start_ns, duration_ns; /* NA or nonsense is skipped and counted as a loss */
    uint64_t scope;
    int64_t device, stream;
    int64_t correlation;
    int64_t grid[3], block[3]; /* 0 or NA where unknown; a lone product goes in [0] */
    enum grid_unit grid_unit;
    int64_t bytes; /* of a copy or a memset */
    uint64_t
        track; /* with builder_thread_process: the same for the launches of one process's GPU */

    /* For formats that say these on the launch itself. What is given here is not looked for. */
    int64_t rank, step;
    struct str gpu, range, op, shapes;
    struct str args; /* of a kernel: a JSON object, as in trace/args.h */
};

/* An object, as copying one is several times faster than the code for a compound literal. */
extern const struct launch_record launch_record_blank;

struct call_record { /* what is unknown is 0, but a correlation is NA */
    int64_t correlation;
    struct str name;
    int64_t grid[3], block[3]; /* a launch without them takes these */
    struct str kernel;         /* the name of what it launches */
    bool is_stand_in;          /* the span only lies around the call, so it tells no wait */
};

struct op_record {
    struct str name;
    struct str shapes, dtypes, args; /* as the table shows them */
    struct str stack;                /* its Python frames, innermost first and joined by ";" */
    int64_t sequence;                /* autograd's sequence number, or NA */
    bool is_backward;                /* it is the node that has this number */
};

/* For readers. */

const struct trace_options *builder_options(const struct builder *builder);

/* The file's name, and where its failure and its caveats go. */
const char *builder_name(const struct builder *builder);
struct error *builder_error(const struct builder *builder);

/* Whether the builder has failed (a limit, a full spool), so that reading on is of no use. */
bool builder_failed(const struct builder *builder);

/* A kernel, a copy or a memset. Copies are counted, and kept only if the options say so. */
void builder_launch(struct builder *builder, const struct launch_record *record);

/* A call into the runtime, whether or not it launches anything. Its name ("cudaGraphLaunch") may be
 * empty; it tells the grid's unit, that a graph's kernels have no operator, and why the host waits.
 * The second form is for formats that say more. */
void builder_call(struct builder *builder, const struct host_span *span, int64_t correlation,
                  struct str name);
void builder_full_call(struct builder *builder, const struct host_span *span,
                       const struct call_record *call);

/* An annotation. One that marks a step, as "ProfilerStep#7" does, is taken as that too. */
void builder_range(struct builder *builder, const struct host_span *span, struct str text);

/* A framework's operator; the innermost counts. Unless builder_needs_ops, only those matter that
 * begin with BUILDER_BACKWARD_NODE. */
void builder_op(struct builder *builder, const struct host_span *span, struct str name,
                struct str shapes);
void builder_full_op(struct builder *builder, const struct host_span *span,
                     const struct op_record *op);
bool builder_needs_ops(const struct builder *builder);

/* A Python frame, or an nn.Module's call, as PyTorch names them. The second says whether one whose
 * text begins so can matter. */
void builder_frame(struct builder *builder, const struct host_span *span, struct str text);
bool builder_needs_frame(const struct builder *builder, struct str opening);

/* One end of the flow from a forward operator to its backward one, at that operator's start. */
void builder_backward_flow(struct builder *builder, const struct host_span *span, int64_t id,
                           bool is_start);

/* Says that the thread runs backward passes for another, whose ranges then hold its launches. */
void builder_autograd_thread(struct builder *builder, uint64_t scope, uint64_t thread);

/* For formats in which a launch does not name its process, and so one scope may hold several. Each
 * track of launches is then paired with one of them. */
void builder_thread_process(struct builder *builder, uint64_t scope, uint64_t thread,
                            uint64_t process);

/* Says that the scopes are documents of one file, which one process may have written. They then get
 * no ranks but those of builder_rank. */
void builder_scopes_are_documents(struct builder *builder);

/* A step that no annotation marks. The span's thread does not matter. */
void builder_step(struct builder *builder, const struct host_span *span, int64_t step);

/* The model of a device; with a device of NA, of all the scope's others. */
void builder_gpu(struct builder *builder, uint64_t scope, int64_t device, struct str model);
void builder_rank(struct builder *builder, uint64_t scope, int64_t rank);
void builder_epoch(struct builder *builder, int64_t epoch_ns);

/* Names the format more closely. The text must be static. */
void builder_format(struct builder *builder, const char *name);

/* Losses, which together make the one warning. `place` is "byte 812", "line 7" or NULL, and the
 * first one given opens the warning. */

/* Counts what was skipped: `what` is a static noun phrase whose first word takes an s, as "row
 * with too few fields" or "packet that is no protobuf". */
void builder_skipped(struct builder *builder, const char *place, const char *what, size_t count);

/* The input ended early or is broken from here on; `cause` is a clause, as "the file ends inside
 * an event". With no kernel before it, the trace fails as cut short rather than as empty. */
void builder_cut(struct builder *builder, const char *place, const char *cause);

/* What to say if the trace turns out to hold no kernel, as "cause; way out". The text is copied,
 * and replaces a general one. */
void builder_if_empty(struct builder *builder, const char *advice);

/* For trace_read, and for tests. */

/* Copies name and options. err must outlive the builder, which builder_finish frees. */
struct builder *builder_new(const char *name, const char *format,
                            const struct trace_options *options, struct error *err);

/* Returns the trace, or NULL if err holds a failure, from before or from now. */
struct trace *builder_finish(struct builder *builder);

#endif
