/* Events without a category are told by the names of their process and thread. XLA (JAX and
 * TensorFlow), rocprof v1 and rpd write such traces.
 *
 * The last two have no correlation, but draw a flow from each call to its kernel, as two events
 * in a row. The flow's end has the kernel's track and start, so a hash of these serves as one. */
#include "base/random.h"
#include "trace/formats/chrome/event.h"
#include "trace/formats/conventions.h"
#include "trace/formats/rocm.h"
#include "trace/formats/xla.h"

void tracks_name(struct chrome *chrome, const struct event *metadata)
{
    struct tracks *tracks = &chrome->tracks;
    bool process = str_is(metadata->name, "process_name");
    if (process || str_is(metadata->name, "thread_name"))
        idmap_put(process ? &tracks->processes : &tracks->threads,
                  process ? event_text_key(metadata->pid->text) : event_thread_key(metadata),
                  intern_add(&tracks->names, json_get(metadata->args, "name")->text));
}

/* The ptr is NULL for one that has no name yet. */
static struct str name_of(const struct tracks *tracks, const struct idmap *map, uint64_t key)
{
    uint32_t id = idmap_get(map, key);
    return id == NO_ID ? (struct str){0} : intern_text(&tracks->names, id);
}

static const struct json_value *first_of(const struct event *event, const char *key,
                                         const char *other_key)
{
    const struct json_value *value = json_get(event->args, key);
    return value->text.len > 0 ? value : json_get(event->args, other_key);
}

static int64_t flow_link(const struct event *event)
{
    return (int64_t)((random_mix(event_thread_key(event)) + (uint64_t)event->start_ns) & INT64_MAX);
}

static struct launch_record launch_of(const struct chrome *chrome, const struct event *event)
{
    struct launch_record record = launch_record_blank;
    record.name = event->name;
    record.start_ns = event->start_ns;
    record.duration_ns = event->duration_ns;
    record.scope = chrome->scope;
    record.correlation = flow_link(event);
    return record;
}

void tracks_flow(struct chrome *chrome, const struct event *flow)
{
    struct tracks *tracks = &chrome->tracks;
    int64_t id = json_int(json_get(flow->whole, "id"));
    if (flow->phase == 's') {
        tracks->flow_id = id;
        tracks->flow_start = event_span(flow, chrome->scope, event_text_key(flow->tid->text));
    } else if (id == tracks->flow_id && id != NA) {
        builder_call(chrome->builder, &tracks->flow_start, flow_link(flow), STR(""));
    }
}

/* XLA. */

/* A device's other threads repeat its kernels' time, by operator or by step. */
static void xla_device_event(struct chrome *chrome, const struct event *event, int64_t device,
                             struct str thread)
{
    builder_format(chrome->builder, "XLA (JAX, TensorFlow) trace JSON");
    if (!str_starts(thread, "Stream #"))
        return;
    struct launch_record record = launch_of(chrome, event);
    struct xla_value stats[XLA_STAT_COUNT];
    for (size_t i = 0; i < XLA_STAT_COUNT; i++) {
        const struct json_value *value = json_get(event->args, xla_stat_names[i]);
        stats[i] = (struct xla_value){value->text.len > 0, json_int(value), value->text};
    }
    if (!stats[XLA_KERNEL_DETAILS].present && str_starts(event->name, "Mem"))
        transfer_kind(event->name, &record.kind);
    record.device = device;
    record.stream = number_after(thread, "#");
    xla_describe(stats, &chrome->scratch, &record);
    builder_launch(chrome->builder, &record);
}

static void xla_host_event(struct chrome *chrome, const struct event *event)
{
    struct host_span span = event_span(event, chrome->scope, event_thread_key(event));
    builder_call(chrome->builder, &span, json_int(json_get(event->args, "correlation_id")),
                 event->name);
    builder_step(chrome->builder, &span, json_int(json_get(event->args, "step_num")));
}

/* rocprof v1. Its ts and dur are cut to whole microseconds. */

static void rocprof_event(struct chrome *chrome, const struct event *event, struct str process)
{
    builder_format(chrome->builder, "rocprof v1 JSON");
    struct launch_record record = launch_of(chrome, event);
    record.start_ns = json_int(json_get(event->args, "BeginNs"));
    record.duration_ns =
        launch_between(record.start_ns, json_int(json_get(event->args, "EndNs"))).duration_ns;
    if (str_starts(process, "Markers")) {
        struct host_span span = event_span(event, chrome->scope, event_text_key(event->tid->text));
        marker_add(chrome->builder, &span, event->name);
        return;
    }
    if (str_is(process, "COPY"))
        record.kind = str_starts(event->name, "Fill") ? LAUNCH_MEMSET : LAUNCH_COPY;
    else if (!str_starts(process, "GPU") || number_after(process, "GPU") == NA)
        return;
    record.device = json_int(first_of(event, "dev-id", "gpu-id"));
    if (record.device == NA)
        record.device = number_after(process, "GPU");
    record.stream = json_int(first_of(event, "stream-id", "queue-id"));
    record.grid[0] = json_int(json_get(event->args, "grd"));
    record.block[0] = json_int(json_get(event->args, "wgr"));
    record.grid_unit = GRID_ITEMS;
    builder_launch(chrome->builder, &record);
}

/* rpd. `type` is an operation's type, a call's arguments, or a range's text once more. An
 * operation without a name of its own has its type as one. */

static void rpd_event(struct chrome *chrome, const struct event *event, struct str process,
                      struct str type)
{
    builder_format(chrome->builder, "rpd trace JSON");
    bool on_device = str_starts(process, "GPU");
    struct launch_record record = launch_of(chrome, event);
    record.device = event_id_number(event->pid->text);
    record.stream = event_id_number(event->tid->text);
    if (!on_device && str_equal(type, event->name)) {
        struct host_span span = event_span(event, chrome->scope, event_text_key(event->tid->text));
        marker_add(chrome->builder, &span, event->name);
    } else if (rpd_is_kernel(type, !str_equal(type, event->name)) ||
               (on_device && transfer_kind(type, &record.kind))) {
        builder_launch(chrome->builder, &record);
    }
}

/* Returns false if that takes a name which has not come yet, unless this is the `last` chance. */
static bool sort_out(struct chrome *chrome, const struct event *event, bool last)
{
    struct tracks *tracks = &chrome->tracks;
    struct str process = name_of(tracks, &tracks->processes, event_text_key(event->pid->text));
    struct str thread = name_of(tracks, &tracks->threads, event_thread_key(event));
    const struct json_value *type = json_get(event->args, "desc");
    int64_t xla_device = number_after(process, "/device:GPU:");
    /* rpd names the host's threads, but not their process. */
    bool rpd_host = type->type == JSON_STRING && str_starts(thread, "Hip ");
    if (!last && (xla_device != NA ? !thread.ptr : !process.ptr && !rpd_host))
        return false;
    if (!process.ptr)
        process = STR("");
    if (xla_device != NA)
        xla_device_event(chrome, event, xla_device, thread);
    else if (str_has(process, "/host:"))
        xla_host_event(chrome, event);
    else if (json_get(event->args, "BeginNs") != &json_absent)
        rocprof_event(chrome, event, process);
    else if (type->type == JSON_STRING)
        rpd_event(chrome, event, process, type->text);
    return true;
}

void tracks_event(struct chrome *chrome, const struct event *event)
{
    if (!sort_out(chrome, event, false))
        shelf_put(chrome, &chrome->tracks.waiting, event);
}

void tracks_end_document(struct chrome *chrome)
{
    struct tracks *tracks = &chrome->tracks;
    if (tracks->processes.count > 0)
        for (struct event event; shelf_take(chrome, &tracks->waiting, &event);)
            sort_out(chrome, &event, true);
    shelf_free(&tracks->waiting);
    intern_free(&tracks->names);
    idmap_free(&tracks->processes);
    idmap_free(&tracks->threads);
    *tracks = (struct tracks){0};
}
