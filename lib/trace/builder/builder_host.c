/* Takes the host's events that a reader finds, and keeps those that the options need. */
#include "trace/builder/draft.h"
#include "trace/host/calls.h"
#include "trace/host/frames.h"
#include "trace/host/links.h"

#define MODULE_PREFIX "nn.Module: "

/* Without its start, an event places no launch. */
static bool is_timed(struct builder *builder, const struct host_span *span)
{
    bool timed = span->start_ns >= -MAX_TIME_NS && span->start_ns <= MAX_TIME_NS;
    if (!timed)
        builder_skipped(builder, NULL, "event of the host without a time", 1);
    return timed;
}

/* What never ended lasts to the end of the trace. */
static struct host_span with_end(const struct host_span *span)
{
    struct host_span ended = *span;
    ended.end_ns = span->end_ns == NA ? INT64_MAX : MAX(span->end_ns, span->start_ns);
    return ended;
}

static void add_span(struct builder *builder, enum span_kind kind, const struct host_span *span,
                     int64_t number, struct str text)
{
    struct host_span ended = with_end(span);
    events_add_span(&builder->host->events, kind, &ended, number, text);
}

static uint32_t thread_of(struct builder *builder, const struct host_span *span)
{
    return events_thread(&builder->host->events, span->scope, span->thread);
}

static struct host_thread *about_thread(struct builder *builder, uint64_t scope, uint64_t thread)
{
    uint32_t id = events_thread(&builder->host->events, scope, thread);
    return &builder->host->events.threads.items[id];
}

static void add_step(struct builder *builder, const struct host_span *span, struct step_mark mark)
{
    struct host_span ended = with_end(span);
    if (builder->options.captured == (mark.kind == STEP_CAPTURE))
        steps_add(&builder->host->steps, thread_of(builder, span), &ended, mark);
}

/* Under options.captured, a graph's capture is a step, and a call that would launch is a launch. */
static void add_captured(struct builder *builder, const struct host_span *span,
                         const struct call_record *call)
{
    struct launch_record record = launch_record_blank;
    bool begins = str_has(call->name, "StreamBeginCapture");
    if (begins || str_has(call->name, "StreamEndCapture"))
        add_step(builder, span,
                 (struct step_mark){STEP_CAPTURE, begins ? STEP_OPENS : STEP_CLOSES, NA});
    if (str_has(call->name, "Memcpy"))
        record.kind = LAUNCH_COPY;
    else if (str_has(call->name, "Memset"))
        record.kind = LAUNCH_MEMSET;
    else if (!str_has(call->name, "Launch") || !str_has(call->name, "Kernel"))
        return;
    record.name = call->kernel;
    record.start_ns = span->start_ns;
    record.duration_ns = 1;
    record.scope = span->scope;
    record.correlation = call->correlation;
    record.grid_unit = GRID_BY_CALL;
    draft_add_launch(builder, &record);
}

void builder_full_call(struct builder *builder, const struct host_span *span,
                       const struct call_record *call)
{
    if ((call->correlation == NA && span->start_ns == NA) || !is_timed(builder, span))
        return;
    struct host_span ended = *span;
    ended.end_ns = MAX(span->end_ns, span->start_ns); /* NA is the least of all times */
    if (builder->options.waits && call->name.len > 0)
        add_span(builder, SPAN_CALL, &ended, NA, str_slice(call->name, 0, BUILDER_MAX_NAME_BYTES));
    if (builder->options.captured)
        add_captured(builder, span, call);
    if (call->correlation == NA)
        return;
    builder->saw_launch_call = builder->saw_launch_call || str_has(call->name, "Launch");
    uint32_t work = call->grid[0] > 0 ? draft_add_work(builder, LAUNCH_KERNEL, GRID_BY_CALL,
                                                       call->grid, call->block)
                                      : NO_ID;
    uint32_t flags = call->is_stand_in                ? CALL_STAND_IN
                     : call_counts_items(call->name)  ? CALL_COUNTS_ITEMS
                     : call_replays_graph(call->name) ? CALL_REPLAYS_GRAPH
                                                      : 0;
    struct linked_call linked = {link_of(span->scope, call->correlation),
                                 {ended.start_ns, ended.end_ns, thread_of(builder, span),
                                  (work + 1) << CALL_FLAG_BITS | flags}};
    events_add_call(&builder->host->events, &linked);
}

void builder_call(struct builder *builder, const struct host_span *span, int64_t correlation,
                  struct str name)
{
    builder_full_call(builder, span,
                      &(struct call_record){.correlation = correlation, .name = name});
}

void builder_range(struct builder *builder, const struct host_span *span, struct str text)
{
    if (text.len == 0 || !is_timed(builder, span) || !draft_name_fits(builder, text))
        return;
    add_span(builder, SPAN_RANGE, span, NA, text);
    about_thread(builder, span->scope, span->thread)->has_ranges = true;
    struct step_mark mark;
    if (steps_parse_mark(text, &mark))
        add_step(builder, span, mark);
}

/* A text that is too long is left out, since part of it would be no JSON. */
static void add_op_text(struct strbuf *out, struct str text)
{
    if (text.len > 0 && text.len <= BUILDER_MAX_NAME_BYTES)
        strbuf_add(out, (struct str){text.ptr, strnlen(text.ptr, text.len)});
    strbuf_add_char(out, '\0');
}

static bool is_users_frame(struct str frame)
{
    return frame.len > 0 && frame.len <= BUILDER_MAX_NAME_BYTES &&
           !str_starts(frame, MODULE_PREFIX) && !frame_is_library(frame);
}

/* Older PyTorch has no events for frames. It gives each operator its whole stack. */
static void add_stack(struct builder *builder, const struct host_span *span, struct str stack)
{
    for (struct str frame; str_split(&stack, ';', &frame);) {
        if (is_users_frame(frame)) {
            add_span(builder, SPAN_FRAME, span, NA, frame);
            return;
        }
    }
}

void builder_full_op(struct builder *builder, const struct host_span *span,
                     const struct op_record *op)
{
    const struct trace_options *options = &builder->options;
    if (str_starts(op->name, BUILDER_BACKWARD_NODE))
        builder_autograd_thread(builder, span->scope, span->thread);
    if (!builder_needs_ops(builder) || !is_timed(builder, span) ||
        !draft_name_fits(builder, op->name))
        return;
    if (options->where && op->stack.len)
        add_stack(builder, span, op->stack);
    if (options->where && op->sequence >= 0)
        add_span(builder, op->is_backward ? SPAN_BACKWARD : SPAN_FORWARD, span, op->sequence,
                 STR(""));
    if (options->ops || options->waits) {
        struct strbuf *texts = &builder->scratch;
        strbuf_set_len(texts, 0);
        add_op_text(texts, op->name);
        add_op_text(texts, op->shapes);
        add_op_text(texts, op->dtypes);
        add_op_text(texts, op->args);
        add_span(builder, SPAN_OP, span, NA, strbuf_str(texts));
    }
}

void builder_op(struct builder *builder, const struct host_span *span, struct str name,
                struct str shapes)
{
    builder_full_op(builder, span,
                    &(struct op_record){.name = name, .shapes = shapes, .sequence = NA});
}

bool builder_needs_ops(const struct builder *builder)
{
    return builder->options.ops || builder->options.where || builder->options.waits;
}

bool builder_needs_frame(const struct builder *builder, struct str opening)
{
    return (builder->options.where || builder->options.waits) && !frame_opens_as_library(opening);
}

void builder_frame(struct builder *builder, const struct host_span *span, struct str text)
{
    if (!builder_needs_frame(builder, text) || text.len > BUILDER_MAX_NAME_BYTES ||
        !is_timed(builder, span))
        return;
    if (str_starts(text, MODULE_PREFIX))
        add_span(builder, SPAN_MODULE, span, NA, str_slice(text, strlen(MODULE_PREFIX), text.len));
    else if (is_users_frame(text))
        add_span(builder, SPAN_FRAME, span, NA, text);
}

void builder_backward_flow(struct builder *builder, const struct host_span *span, int64_t id,
                           bool is_start)
{
    if (builder->options.where && id != NA && is_timed(builder, span))
        add_span(builder, is_start ? SPAN_FLOW_START : SPAN_FLOW_END, span, id, STR(""));
}

void builder_step(struct builder *builder, const struct host_span *span, int64_t step)
{
    if (step != NA && is_timed(builder, span))
        add_step(builder, span, (struct step_mark){STEP_NUMBERED, STEP_OPENS, step});
}

void builder_autograd_thread(struct builder *builder, uint64_t scope, uint64_t thread)
{
    about_thread(builder, scope, thread)->backward_nodes++;
}

void builder_thread_process(struct builder *builder, uint64_t scope, uint64_t thread,
                            uint64_t process)
{
    events_set_process(&builder->host->events, scope, thread, process);
}
