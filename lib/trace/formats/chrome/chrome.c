/* Chrome's trace event format, which many profilers write, each in a dialect of its own. walk.c
 * finds the events, pairs.c joins those that come in halves, and dialect.c passes them on. */

#include "trace/format.h"
#include "trace/formats/chrome/event.h"
#include "trace/formats/chrome/walk.h"
#include "trace/formats/conventions.h"

enum { NAMING_BYTES = 4096 };

static bool is_flow_to_kernel(struct str category)
{
    return str_is(category, "DataFlow") || str_is(category, "api_op");
}

static bool wants(void *context, struct str phase, struct str category, struct str opening)
{
    struct chrome *chrome = context;
    switch (event_phase(phase)) {
    case 0:
    case 'X':
        return !category.ptr || dialect_needs(chrome, event_kind(category), opening);
    case 'B':
    case 'E':
    case 'M':
        return true;
    case 's':
    case 't':
    case 'f':
        /* Only Kineto's flows have their category late. */
        if (!category.ptr || str_is(category, "fwdbwd"))
            return chrome->options->where;
        return is_flow_to_kernel(category);
    default:
        return false;
    }
}

static void on_event(void *context, const struct json_value *whole)
{
    struct chrome *chrome = context;
    struct event event;
    event_read(&event, whole);
    if (event.phase == 'X' && !dialect_needs(chrome, event_kind(event.category), event.name))
        return;
    event_read_times(&event);
    if (event.phase == 'X')
        dialect_event(chrome, &event);
    else if (event.phase == 'B' || event.phase == 'E')
        pairs_add(chrome, &event);
    else if (event.phase == 'M')
        tracks_name(chrome, &event);
    else if (is_flow_to_kernel(event.category))
        tracks_flow(chrome, &event);
    else if (str_is(event.category, "fwdbwd"))
        kineto_backward_flow(chrome, &event);
    else if (event.phase == 0 && event_kind(event.category) == EVENT_KERNEL)
        builder_skipped(chrome->builder, NULL, "kernel without a time", 1);
}

static void on_property(void *context, struct str key, const struct json_value *value)
{
    kineto_property(context, key, value);
}

static void on_end_document(void *context)
{
    struct chrome *chrome = context;
    pairs_end_document(chrome);
    tracks_end_document(chrome);
    kineto_end_document(chrome);
    chrome->scope++;
}

static void report_damage(struct builder *builder, const struct json_damage *damage)
{
    builder_skipped(builder, place_of_byte(damage->lost_byte).text, "event that could not be read",
                    damage->lost_count);
    if (damage->cut)
        builder_cut(builder, place_of_byte(damage->total_bytes).text,
                    damage->cut_in_record ? "the file ends inside an event"
                                          : "the file ends before the trace does");
}

static void advise_if_empty(const struct chrome *chrome, struct str head)
{
    if (chrome->saw_counters)
        builder_if_empty(chrome->builder,
                         "it holds hardware counters in their place; pmc2tsv reads those, or "
                         "record without profiler_metrics for the times");
    else if (chrome->saw_call)
        return;
    else if (chrome->saw_host_op || str_has(head, "\"schemaVersion\""))
        builder_if_empty(chrome->builder,
                         "it holds no GPU activity; add ProfilerActivity.CUDA (on ROCm too) to the "
                         "activities of torch.profiler.profile, or, from a server such as vLLM, "
                         "take a worker's trace rather than the front end's");
}

static void fail_other_json(struct builder *builder, struct str head, bool cut)
{
    const char *what = "this is JSON, but not a trace: it has no traceEvents and no list of events",
               *way_out = "give the file that the profiler wrote, such as *.pt.trace.json";
    if (str_has(head, "\"nodes\"") && str_has(head, "\"schema\"")) {
        what = "this is a PyTorch execution trace, a graph of operators without times";
        way_out = "give the file from torch.profiler's export_chrome_trace";
    } else if (str_has(head, "\"frame\"") && str_has(head, "\"metrics\"")) {
        what = "this is a Proton .hatchet file, which holds sums and no launches";
        way_out = "record with proton.start(data=\"trace\"), and give the .chrome_trace file";
    } else if (cut) {
        what = "this JSON is cut short before any event";
        way_out = "if it is a trace, copy or record it again";
    }
    error_set(builder_error(builder), "%s: %s; %s", builder_name(builder), what, way_out);
}

void chrome_read_json(struct json *json, struct builder *builder)
{
    char opening[NAMING_BYTES];
    struct str head = str_slice(json_ahead(json, sizeof opening), 0, sizeof opening);
    head.ptr = memcpy(opening, head.ptr, head.len);

    struct chrome chrome = {
        .builder = builder, .err = builder_error(builder), .options = builder_options(builder)};
    builder_scopes_are_documents(builder);
    const struct chrome_visitor visitor = {&chrome, wants, on_event, on_property, on_end_document};
    bool is_trace = chrome_walk(json, &visitor);
    struct json_damage damage = json_close(json);
    free(chrome.merged.items);
    strbuf_free(&chrome.scratch);
    operator_texts_free(&chrome.operator_texts);

    if (!is_trace && !(damage.cut && chrome.options->may_be_lost))
        fail_other_json(builder, head, damage.cut);
    report_damage(builder, &damage);
    advise_if_empty(&chrome, head);
}

static void read_chrome(struct source *source, struct builder *builder)
{
    size_t threads = builder_options(builder)->threads;
    chrome_read_json(json_open(source, threads, builder_error(builder)), builder);
}

/* A log may open with a bracket too: "[rank0]: ...", "[2025-01-01 ...". */
static bool detect_chrome(struct str head)
{
    head = str_trim(head);
    struct str rest = str_trim(str_slice(head, 1, head.len));
    if (head.len == 0 || (*head.ptr != '{' && *head.ptr != '['))
        return false;
    return rest.len == 0 || (*rest.ptr && strchr(*head.ptr == '{' ? "\"}" : "{[]\",", *rest.ptr));
}

const struct trace_format chrome_format = {"Chrome trace JSON", detect_chrome, read_chrome};
