/* Events whose category says what they are: those of PyTorch's profiler (Kineto), and of the
 * writers that follow it closely, which are Triton's Proton, ONNX Runtime and seq2trace. */
#include "base/random.h"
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
        builder_rank(chrome->builder, scope,
                     event_id_number(str_slice(tag, 0, str_find(tag, "-"))));
    }
    return scope;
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

/* Proton lists the scopes from ROOT down to the kernel itself. */
static struct str read_call_stack(struct chrome *chrome, const struct json_value *stack)
{
    builder_format(chrome->builder, "Triton Proton trace");
    strbuf_set_len(&chrome->scratch, 0);
    JSON_EACH (frame, stack) {
        if (frame + frame->size == stack + stack->size || str_is(frame->text, "ROOT"))
            continue;
        if (chrome->scratch.len > 0)
            strbuf_add_cstr(&chrome->scratch, " > ");
        strbuf_add(&chrome->scratch, frame->text);
    }
    return strbuf_str(&chrome->scratch);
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
    const struct json_value *device = event->pid, *stream = event->tid;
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
        else if (JSON_KEY_IS(arg, "op_name"))
            record.op = arg->text;
        else if (JSON_KEY_IS(arg, "call_stack"))
            record.range = read_call_stack(chrome, arg);
        else if (arg->key.len > 2 && arg->key.ptr[arg->key.len - 2] == '_')
            read_onnx_arg(chrome, &record, arg);
        else if (arg->key.len > 0 && arg->key.ptr[0] == 'u')
            read_own_arg(&record, arg);
    }
    record.device = event_id_number(device->text);
    record.stream = event_id_number(stream->text);
    builder_launch(chrome->builder, &record);
}

/* Some versions on ROCm give the sizes on the call alone. */
static void add_call(struct chrome *chrome, const struct event *event)
{
    int64_t correlation = NA;
    const struct json_value *grid = NULL, *block = NULL;
    JSON_EACH (arg, event->args) {
        if (JSON_KEY_IS(arg, "correlation"))
            correlation = json_int(arg);
        else if (JSON_KEY_IS(arg, "grid"))
            grid = arg;
        else if (JSON_KEY_IS(arg, "block"))
            block = arg;
    }
    struct host_span span = event_span(event, scope_of(chrome, event), event_thread_key(event));
    if (!grid || !block) {
        builder_call(chrome->builder, &span, correlation, event->name);
        return;
    }
    int64_t grid_sizes[3] = {0}, block_sizes[3] = {0};
    read_sizes(grid_sizes, grid);
    read_sizes(block_sizes, block);
    builder_sized_call(chrome->builder, &span, correlation, event->name, grid_sizes, block_sizes);
}

/* As JSON, but with every size a plain number, however a script has written it since. */
static void write_shapes(struct strbuf *out, const struct json_value *shapes)
{
    if (shapes->type == JSON_ARRAY) {
        strbuf_add_char(out, '[');
        JSON_EACH (shape, shapes) {
            if (shape > shapes + 1)
                strbuf_add_char(out, ',');
            write_shapes(out, shape);
        }
        strbuf_add_char(out, ']');
        return;
    }
    char digits[NUMBER_MAX_LEN];
    int64_t size = json_int(shapes);
    strbuf_add(out,
               size == NA ? shapes->text : (struct str){digits, number_format(digits, size, 0)});
}

/* Before 2022, steps were operators. */
static void add_span(struct chrome *chrome, const struct event *event, enum role role)
{
    struct host_span span = event_span(event, scope_of(chrome, event), event_thread_key(event));
    if (role == ROLE_RANGE || str_starts(event->name, "ProfilerStep#")) {
        builder_range(chrome->builder, &span, event->name);
        return;
    }
    const struct json_value *shapes = json_get(event->args, "Input Dims");
    if (shapes == &json_absent)
        shapes = json_get(event->args, "Input dims");
    strbuf_set_len(&chrome->scratch, 0);
    if (shapes->size > 1)
        write_shapes(&chrome->scratch, shapes);
    builder_op(chrome->builder, &span, event->name, strbuf_str(&chrome->scratch));
}

void kineto_event(struct chrome *chrome, const struct event *event, enum role role)
{
    switch (role) {
    case ROLE_KERNEL:
        add_launch(chrome, event, LAUNCH_KERNEL);
        break;
    case ROLE_COPY:
        add_launch(chrome, event, LAUNCH_COPY);
        break;
    case ROLE_MEMSET:
        add_launch(chrome, event, LAUNCH_MEMSET);
        break;
    case ROLE_MTIA:
        if (!str_is(event->name, "event_record") && !str_is(event->name, "event_wait"))
            add_launch(chrome, event,
                       str_is(event->name, "dma_request") ? LAUNCH_COPY : LAUNCH_KERNEL);
        break;
    case ROLE_CALL:
        add_call(chrome, event);
        break;
    case ROLE_RANGE:
    case ROLE_OP:
        add_span(chrome, event, role);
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
