/* rocprofv3's JSON: for each process, tables of agents, symbols and strings, and buffers of
 * records that point into them.
 *
 * The profiler writes the tables first, but a tool that sorts keys does not. So the records wait
 * in a spool, as a few numbers each, until their process's object has ended. */

#include "io/spool.h"
#include "trace/format.h"
#include "trace/formats/dictionary.h"
#include "trace/formats/rocm.h"
#include "json/stream.h"

#define ROOT_KEY "rocprofiler-sdk-tool"

enum record_type { RECORD_KERNEL, RECORD_COPY, RECORD_CALL, RECORD_RANGE };

struct spooled_record {
    int64_t type, start_ns, end_ns, correlation, thread, stream, queue;
    int64_t name; /* the kernel's id, or the kind and operation as one key */
    int64_t agent, source_agent, bytes, grid[3], block[3];
};

struct json_process {
    struct json *json;
    struct builder *builder;
    uint64_t scope;
    struct idmap devices; /* by an agent's handle */
    struct dictionary symbols, operations, markers;
    uint32_t kind_count;
    struct spool *records;
    struct strbuf text;
};

static int64_t int_at(const struct json_value *object, const char *key)
{
    return json_int(json_get(object, key));
}

static int64_t handle_at(const struct json_value *object, const char *key)
{
    return int_at(json_get(object, key), "handle");
}

static struct str text_at(const struct json_value *object, const char *key)
{
    const struct json_value *value = json_get(object, key);
    return value->type == JSON_STRING ? value->text : STR("");
}

static void take_agent(struct json_process *process, const struct json_value *agent)
{
    int64_t device = int_at(agent, "logical_node_id");
    if (device == NA)
        device = int_at(agent, "node_id");
    if (device < 0 || device >= NO_ID)
        return;
    idmap_put(&process->devices, (uint64_t)handle_at(agent, "id"), (uint32_t)device);
    builder_gpu(process->builder, process->scope, device,
                rocm_gpu_model(text_at(agent, "product_name"), text_at(agent, "name")));
}

static void take_symbol(struct json_process *process, const struct json_value *symbol)
{
    struct str name = text_at(symbol, "formatted_kernel_name");
    dictionary_put(&process->symbols, (uint64_t)int_at(symbol, "kernel_id"),
                   name.len ? name : text_at(symbol, "kernel_name"));
}

/* A kind's number, and an operation's, is its position in these lists. */
static void take_operations(struct json_process *process, const struct json_value *kind)
{
    uint32_t number = 0;
    JSON_EACH (operation, json_get(kind, "operations"))
        dictionary_put(&process->operations, idmap_pair(process->kind_count, number++),
                       operation->text);
    process->kind_count++;
}

static void take_marker(struct json_process *process, const struct json_value *entry)
{
    strbuf_set_len(&process->text, 0);
    marker_add_without_serials(&process->text, text_at(entry, "value"));
    dictionary_put(&process->markers, (uint64_t)int_at(entry, "key"), strbuf_str(&process->text));
}

static void read_sizes(const struct json_value *sizes, int64_t out[3])
{
    static const char *const axes[] = {"x", "y", "z"};
    for (int axis = 0; axis < 3; axis++)
        out[axis] = int_at(sizes, axes[axis]);
}

static void take_record(struct json_process *process, const struct json_value *value,
                        enum record_type type)
{
    struct spooled_record record = {
        .type = type,
        .start_ns = int_at(value, "start_timestamp"),
        .end_ns = int_at(value, "end_timestamp"),
        .correlation = int_at(json_get(value, "correlation_id"), "internal"),
        .thread = int_at(value, "thread_id"),
        .stream = handle_at(value, "stream_id"),
        .queue = NA,
        .name = (int64_t)idmap_pair((uint32_t)int_at(value, "kind"),
                                    (uint32_t)int_at(value, "operation")),
    };
    if (type == RECORD_KERNEL) {
        const struct json_value *info = json_get(value, "dispatch_info");
        record.name = int_at(info, "kernel_id");
        record.agent = handle_at(info, "agent_id");
        record.queue = handle_at(info, "queue_id");
        read_sizes(json_get(info, "grid_size"), record.grid);
        read_sizes(json_get(info, "workgroup_size"), record.block);
    } else if (type == RECORD_COPY) {
        record.agent = handle_at(value, "dst_agent_id");
        record.source_agent = handle_at(value, "src_agent_id");
        record.bytes = int_at(value, "bytes");
    }
    spool_write(process->records, (struct str){(const char *)&record, sizeof record},
                builder_error(process->builder));
}

static void read_table(struct json_process *process,
                       void (*take)(struct json_process *, const struct json_value *))
{
    if (json_enter(process->json, JSON_ARRAY))
        for (const struct json_value *entry; (entry = json_next_record(process->json));)
            take(process, entry);
}

static void read_strings(struct json_process *process)
{
    for (struct str key; json_next_key(process->json, &key);) {
        if (str_is(key, "buffer_records"))
            read_table(process, take_operations);
        else if (str_is(key, "marker_api"))
            read_table(process, take_marker);
    }
}

static void read_buffers(struct json_process *process)
{
    static const struct {
        const char *key;
        enum record_type type;
    } buffers[] = {
        {"kernel_dispatch", RECORD_KERNEL}, {"memory_copy", RECORD_COPY},
        {"hip_api", RECORD_CALL},           {"hsa_api", RECORD_CALL},
        {"rccl_api", RECORD_CALL},          {"marker_api", RECORD_RANGE},
    };
    for (struct str key; json_next_key(process->json, &key);) {
        size_t at = 0;
        while (at < COUNT_OF(buffers) && !str_is(key, buffers[at].key))
            at++;
        if (at < COUNT_OF(buffers) && json_enter(process->json, JSON_ARRAY))
            for (const struct json_value *value; (value = json_next_record(process->json));)
                take_record(process, value, buffers[at].type);
    }
}

static int64_t device_of(const struct json_process *process, int64_t handle)
{
    uint32_t device = idmap_get(&process->devices, (uint64_t)handle);
    return device == NO_ID ? NA : device;
}

static void add_launch(const struct json_process *process, const struct spooled_record *record,
                       struct rocm_launches *launches)
{
    struct launch_record launch = launch_between(record->start_ns, record->end_ns);
    launch.scope = process->scope;
    launch.device = device_of(process, record->agent);
    launch.stream = record->stream;
    launch.correlation = record->correlation;
    if (record->type == RECORD_KERNEL) {
        launch.name = dictionary_get(&process->symbols, (uint64_t)record->name);
        memcpy(launch.grid, record->grid, sizeof launch.grid);
        memcpy(launch.block, record->block, sizeof launch.block);
        launch.grid_unit = GRID_ITEMS;
    } else {
        struct str direction = dictionary_get(&process->operations, (uint64_t)record->name);
        launch.kind = LAUNCH_COPY;
        launch.bytes = record->bytes;
        launch.name = direction.len ? direction : STR("MEMORY_COPY");
        launch.device =
            rocm_copy_device(direction, device_of(process, record->source_agent), launch.device);
    }
    rocm_launch(launches, &launch, record->queue);
}

static void add_region(const struct json_process *process, const struct spooled_record *record)
{
    struct host_span span = {process->scope, (uint64_t)record->thread, record->start_ns,
                             record->end_ns};
    bool is_range = record->type == RECORD_RANGE;
    struct str text = is_range ? dictionary_get(&process->markers, (uint64_t)record->correlation)
                               : dictionary_get(&process->operations, (uint64_t)record->name);
    rocm_region_add(process->builder, &span, record->correlation, text, is_range);
}

static void read_process(struct json_process *process, struct rocm_launches *launches)
{
    for (struct str key; json_next_key(process->json, &key);) {
        if (str_is(key, "agents"))
            read_table(process, take_agent);
        else if (str_is(key, "kernel_symbols"))
            read_table(process, take_symbol);
        else if (str_is(key, "strings") && json_enter(process->json, JSON_OBJECT))
            read_strings(process);
        else if (str_is(key, "buffer_records") && json_enter(process->json, JSON_OBJECT))
            read_buffers(process);
    }
    struct spooled_record record;
    while (!builder_failed(process->builder) &&
           spool_read(process->records, (char *)&record, sizeof record,
                      builder_error(process->builder))) {
        if (record.type == RECORD_KERNEL || record.type == RECORD_COPY)
            add_launch(process, &record, launches);
        else
            add_region(process, &record);
    }
}

static void free_process(struct json_process *process)
{
    idmap_free(&process->devices);
    dictionary_free(&process->symbols);
    dictionary_free(&process->operations);
    dictionary_free(&process->markers);
    spool_free(process->records);
    strbuf_free(&process->text);
}

static void read_processes(struct json *json, struct rocm_launches *launches, uint64_t *count)
{
    while (json_next_item(json)) {
        if (!json_enter(json, JSON_OBJECT))
            continue;
        struct json_process process = {json, launches->builder, (*count)++, .records = spool_new()};
        process.markers.err = builder_error(launches->builder);
        read_process(&process, launches);
        free_process(&process);
    }
}

static void report_damage(struct builder *builder, struct json_damage damage)
{
    builder_skipped(builder, place_of_byte(damage.lost_byte).text, "record that is no JSON",
                    damage.lost_count);
    if (damage.cut)
        builder_cut(builder, place_of_byte(damage.total_bytes).text,
                    damage.cut_in_record ? "the file ends inside a record" : "the file ends early");
}

static void read_rocprofv3_json(struct source *source, struct builder *builder)
{
    struct json *json =
        json_open(source, builder_options(builder)->threads, builder_error(builder));
    struct rocm_launches launches = {.builder = builder};
    uint64_t process_count = 0;
    builder_if_empty(builder, ROCM_IF_EMPTY);
    while (json_next_item(json)) {
        if (!json_enter(json, JSON_OBJECT))
            continue;
        for (struct str key; json_next_key(json, &key);)
            if (str_is(key, ROOT_KEY) && json_enter(json, JSON_ARRAY))
                read_processes(json, &launches, &process_count);
    }
    rocm_launches_flush(&launches);
    report_damage(builder, json_close(json));
}

static bool detect_rocprofv3_json(struct str head)
{
    head = str_trim(head);
    return str_starts(head, "{") &&
           str_starts(str_trim(str_slice(head, 1, head.len)), "\"" ROOT_KEY "\"");
}

const struct trace_format rocprofv3_json_format = {"rocprofv3 JSON", detect_rocprofv3_json,
                                                   read_rocprofv3_json};
