/* Events whose category says what they are: those of PyTorch's profiler (Kineto), and of the
 * writers that follow it closely, which are Triton's Proton, ONNX Runtime and seq2trace. */
#include "base/random.h"
#include "trace/args.h"
#include "trace/formats/chrome/event.h"
#include "json/output.h"

/* SGLang merges ranks into one document, and puts a tag before each pid: "[TP01-DP00] 4120".
 * Returns the scope of the event's process. */
static uint64_t scope_of(struct chrome *chrome, const struct event *event)
{
    struct str pid = event->pid->text;
    const char *end = pid.len > 0 && *pid.ptr == '[' ? memchr(pid.ptr, ']', pid.len) : NULL;
    if (!end)
        return chrome->scope;
    struct str tag = {pid.ptr, (size_t)(end - pid.ptr)};
    uint64_t scope = random_mix(event_text_key(tag)) + chrome->scope;
    if (idmap_number(&chrome->merged_scopes, scope) == chrome->merged.count) {
        ARRAY_PUSH(&chrome->merged, scope);
        builder_rank(chrome->builder, scope, event_id_number(str_before(tag, "-")));
    }
    return scope;
}

/* Other scripts that merge ranks only keep the pids apart, so the builder is told each thread's. */
static struct host_span span_of(struct chrome *chrome, const struct event *event)
{
    struct host_span span = event_span(event, scope_of(chrome, event), event_thread_key(event));
    if (span.thread + span.scope != chrome->last_thread)
        builder_thread_process(chrome->builder, span.scope, span.thread,
                               event_text_key(event->pid->text));
    chrome->last_thread = span.thread + span.scope;
    return span;
}

static void read_sizes(int64_t sizes[3], const struct json_value *list)
{
    size_t count = 0;
    JSON_EACH (size, list)
        if (count < 3)
            sizes[count++] = json_int(size);
}

/* ONNX Runtime has a key for each of the six sizes, and marks a copy by sizes of -1. */
static void read_onnx_arg(struct chrome *chrome, struct launch_record *record,
                          const struct json_value *arg)
{
    bool grid = arg->key.len == strlen("grid_x") && str_starts(arg->key, "grid_");
    bool block = arg->key.len == strlen("block_x") && str_starts(arg->key, "block_");
    size_t axis = grid || block ? (size_t)(arg->key.ptr[arg->key.len - 1] - 'x') : SIZE_MAX;
    if (axis > 2)
        return;
    builder_format(chrome->builder, "ONNX Runtime profile");
    int64_t size = json_int(arg);
    if (grid)
        record->grid[axis] = size;
    else
        record->block[axis] = size;
    if (size == -1)
        record->kind = str_has(record->name, "emset") ? LAUNCH_MEMSET : LAUNCH_COPY;
}

/* Proton lists the scopes from ROOT down to the kernel itself. Newer versions draw a stream on a
 * lane whose number is offset. */
static void read_proton(struct chrome *chrome, struct launch_record *record,
                        const struct json_value *stack)
{
    enum { FIRST_GPU_LANE = 200000 };
    if (record->stream >= FIRST_GPU_LANE)
        record->stream -= FIRST_GPU_LANE;
    builder_format(chrome->builder, "Triton Proton trace");
    strbuf_set_len(&chrome->scratch, 0);
    JSON_EACH (frame, stack) {
        if (frame + frame->size == stack + stack->size || str_is(frame->text, "ROOT"))
            continue;
        if (chrome->scratch.len > 0)
            strbuf_add_cstr(&chrome->scratch, " > ");
        strbuf_add(&chrome->scratch, frame->text);
    }
    record->range = strbuf_str(&chrome->scratch);
}

/* A collective's kernel may repeat its operator's arguments. */
static struct str read_kernel_args(struct chrome *chrome, const struct event *event)
{
    struct strbuf *args = &chrome->operator_texts.args;
    strbuf_set_len(args, 0);
    JSON_EACH (arg, event->args)
        operator_add_arg(args, arg);
    return args_close(args);
}

/* What seq2trace writes on a launch, since it has no host events to say it. */
static void read_own_arg(struct launch_record *record, const struct json_value *arg)
{
    if (JSON_KEY_IS(arg, "uplifter.rank"))
        record->rank = json_int(arg);
    else if (JSON_KEY_IS(arg, "uplifter.step"))
        record->step = json_int(arg);
    else if (JSON_KEY_IS(arg, "uplifter.gpu"))
        record->gpu = arg->text;
    else if (JSON_KEY_IS(arg, "uplifter.range"))
        record->range = arg->text;
    else if (JSON_KEY_IS(arg, "uplifter.op"))
        record->op = arg->text;
    else if (JSON_KEY_IS(arg, "uplifter.shapes"))
        record->shapes = arg->text;
}

static void add_launch(struct chrome *chrome, const struct event *event, enum launch_kind kind)
{
    struct launch_record record = launch_record_blank;
    record.kind = kind;
    record.name = event->name;
    record.start_ns = event->start_ns;
    record.duration_ns = event->duration_ns;
    record.scope = scope_of(chrome, event);
    record.grid_unit = GRID_BY_CALL;
    const struct json_value *device = event->pid, *stream = event->tid, *call_stack = NULL;
    JSON_EACH (arg, event->args) {
        if (JSON_KEY_IS(arg, "device"))
            device = arg;
        else if (JSON_KEY_IS(arg, "stream"))
            stream = arg;
        else if (JSON_KEY_IS(arg, "correlation"))
            record.correlation = json_int(arg);
        else if (JSON_KEY_IS(arg, "grid"))
            read_sizes(record.grid, arg);
        else if (JSON_KEY_IS(arg, "block"))
            read_sizes(record.block, arg);
        else if (JSON_KEY_IS(arg, "rank")) /* from a script that merged ranks */
            record.rank = json_int(arg);
        else if (JSON_KEY_IS(arg, "bytes"))
            record.bytes = json_int(arg);
        else if (JSON_KEY_IS(arg, "op_name"))
            record.op = arg->text;
        else if (JSON_KEY_IS(arg, "Collective name") && chrome->options->args)
            record.args = read_kernel_args(chrome, event);
        else if (JSON_KEY_IS(arg, "call_stack"))
            call_stack = arg;
        else if (arg->key.len > 2 && arg->key.ptr[arg->key.len - 2] == '_')
            read_onnx_arg(chrome, &record, arg);
        else if (arg->key.len > 0 && arg->key.ptr[0] == 'u')
            read_own_arg(&record, arg);
    }
    record.track = event_text_key(event->pid->text) ^ random_mix((uint64_t)record.rank);
    record.device = event_id_number(device->text);
    record.stream = event_id_number(stream->text);
    if (call_stack)
        read_proton(chrome, &record, call_stack);
    builder_launch(chrome->builder, &record);
}

/* Some versions on ROCm give the sizes on the call alone. */
static void add_call(struct chrome *chrome, const struct event *event)
{
    struct call_record call = {.correlation = NA, .name = event->name};
    JSON_EACH (arg, event->args) {
        if (JSON_KEY_IS(arg, "correlation"))
            call.correlation = json_int(arg);
        else if (JSON_KEY_IS(arg, "grid"))
            read_sizes(call.grid, arg);
        else if (JSON_KEY_IS(arg, "block"))
            read_sizes(call.block, arg);
        else if (JSON_KEY_IS(arg, "kernel"))
            call.kernel = arg->text;
    }
    struct host_span span = span_of(chrome, event);
    builder_full_call(chrome->builder, &span, &call);
}

/* Before 2022, steps were operators. */
static void add_span(struct chrome *chrome, const struct event *event, enum event_kind kind)
{
    struct host_span span = span_of(chrome, event);
    if (kind == EVENT_FRAME) {
        builder_frame(chrome->builder, &span, event->name);
    } else if (kind == EVENT_RANGE || str_starts(event->name, "ProfilerStep#")) {
        builder_range(chrome->builder, &span, event->name);
    } else if (!builder_needs_ops(chrome->builder)) {
        builder_op(chrome->builder, &span, event->name, STR(""));
    } else {
        struct op_record op = operator_read(&chrome->operator_texts, event, chrome->options);
        builder_full_op(chrome->builder, &span, &op);
    }
}

void kineto_backward_flow(struct chrome *chrome, const struct event *flow)
{
    struct host_span span = span_of(chrome, flow);
    builder_backward_flow(chrome->builder, &span, json_int(json_get(flow->whole, "id")),
                          flow->phase == 's');
}

void kineto_event(struct chrome *chrome, const struct event *event, enum event_kind kind)
{
    switch (kind) {
    case EVENT_KERNEL:
        add_launch(chrome, event, LAUNCH_KERNEL);
        break;
    case EVENT_COPY:
        add_launch(chrome, event, LAUNCH_COPY);
        break;
    case EVENT_MEMSET:
        add_launch(chrome, event, LAUNCH_MEMSET);
        break;
    case EVENT_MTIA:
        if (!str_is(event->name, "event_record") && !str_is(event->name, "event_wait"))
            add_launch(chrome, event,
                       str_is(event->name, "dma_request") ? LAUNCH_COPY : LAUNCH_KERNEL);
        break;
    case EVENT_CALL:
        add_call(chrome, event);
        break;
    case EVENT_RANGE:
    case EVENT_OP:
    case EVENT_FRAME:
        add_span(chrome, event, kind);
        break;
    default:
        break;
    }
}

void kineto_property(struct chrome *chrome, struct str key, const struct json_value *value)
{
    builder_format(chrome->builder, "PyTorch profiler (Kineto) JSON");
    if (str_is(key, "rank")) {
        builder_rank(chrome->builder, chrome->scope, json_int(value));
    } else if (str_is(key, "baseTimeNanoseconds")) {
        builder_epoch(chrome->builder, json_int(value));
    } else {
        strbuf_set_len(&chrome->devices, 0);
        json_write(&chrome->devices, value);
    }
}

/* On ROCm a kernel's device is a node number, which is not the id of its properties. A machine
 * whose devices are all of one model leaves no doubt. */
static void name_devices(struct builder *builder, uint64_t scope, const struct json_value *devices)
{
    struct str common = {0};
    JSON_EACH (device, devices) {
        struct str model = json_get(device, "name")->text;
        int64_t id = json_int(json_get(device, "id"));
        if (id != NA)
            builder_gpu(builder, scope, id, model);
        common = device == devices + 1 || str_equal(model, common) ? model : (struct str){0};
    }
    builder_gpu(builder, scope, NA, common);
}

void kineto_end_document(struct chrome *chrome)
{
    struct json_tree tree = {0};
    const struct json_value *devices = tree_parse(&tree, strbuf_str(&chrome->devices));
    if (devices) {
        name_devices(chrome->builder, chrome->scope, devices);
        for (size_t i = 0; i < chrome->merged.count; i++)
            name_devices(chrome->builder, chrome->merged.items[i], devices);
    }
    tree_free(&tree);
    strbuf_free(&chrome->devices);
    idmap_free(&chrome->merged_scopes);
    chrome->merged.count = 0;
}
