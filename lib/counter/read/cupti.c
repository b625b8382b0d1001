/* PyTorch's traces with CUPTI counters: an event a kernel, with NVIDIA's metrics as its arguments.
 * The profiler spreads these events evenly over the trace, so their durations mean nothing. */

#include "base/idmap.h"
#include "counter/read/readers.h"
#include "counter/tensor.h"
#include "trace/formats/chrome/walk.h"

#define CATEGORY "cuda_profiler_range"

struct capability {
    int64_t major, minor;
};

struct cupti {
    struct recording *recording;
    struct idmap device_numbers;
    ARRAY(struct capability) capabilities; /* by device number */
};

static bool wants(void *context, struct str phase, struct str category, struct str name)
{
    (void)context, (void)phase, (void)name;
    return !category.ptr || str_is(category, CATEGORY);
}

static void take_event(void *context, const struct json_value *event)
{
    struct recording *recording = ((struct cupti *)context)->recording;
    const struct json_value *args = json_get(event, "args");
    if (!str_is(json_get(event, "cat")->text, CATEGORY) || args->type != JSON_OBJECT)
        return;
    uint32_t dispatch = recording_add_dispatch(recording, json_get(event, "name")->text,
                                               json_int(json_get(event, "pid")));
    JSON_EACH (metric, args) {
        double value;
        if (!str_has(metric->key, "__") || !number_parse_double(metric->text, &value))
            continue;
        if (str_starts(metric->key, "gpu__time_duration"))
            value /= 1e9; /* CUPTI counts nanoseconds */
        recording_add_reading(recording, dispatch, recording_counter(recording, metric->key),
                              value);
    }
}

static void take_property(void *context, struct str key, const struct json_value *value)
{
    struct cupti *cupti = context;
    if (!str_is(key, "deviceProperties") || value->type != JSON_ARRAY)
        return;
    JSON_EACH (device, value) {
        uint64_t id = (uint64_t)json_int(json_get(device, "id"));
        struct capability capability = {json_int(json_get(device, "computeMajor")),
                                        json_int(json_get(device, "computeMinor"))};
        if (idmap_number(&cupti->device_numbers, id) == cupti->capabilities.count)
            ARRAY_PUSH(&cupti->capabilities, capability);
    }
}

static void set_archs(const struct cupti *cupti)
{
    struct recording *recording = cupti->recording;
    for (uint32_t dispatch = 0; dispatch < recording->dispatches.count; dispatch++) {
        uint32_t number = idmap_get(&cupti->device_numbers,
                                    (uint64_t)recording->dispatches.items[dispatch].device);
        struct capability capability = number < cupti->capabilities.count
                                           ? cupti->capabilities.items[number]
                                           : (struct capability){NA, NA};
        set_nvidia_arch(recording, dispatch, capability.major, capability.minor);
    }
}

bool read_cupti(struct recording *recording, struct source *source, struct error *err)
{
    const char *name = source_name(source);
    recording_start(recording, &nvidia_vendor);
    struct cupti cupti = {.recording = recording};
    struct chrome_visitor visitor = {&cupti, wants, take_event, take_property, NULL};
    struct json *json = json_open(source, 1, err);
    bool is_trace = chrome_walk(json, &visitor);
    struct json_damage damage = json_close(json);
    set_archs(&cupti);
    tensor_add_totals(recording);
    idmap_free(&cupti.device_numbers);
    free(cupti.capabilities.items);

    bool is_damaged = damage.cut || damage.lost_count > 0 || source_fault(source);
    if (!is_trace)
        error_set(err,
                  "%s: this JSON is no PyTorch trace; for rocprofv3, record with "
                  "`--output-format csv`",
                  name);
    else if (recording->dispatches.count == 0 && is_damaged)
        error_set(err,
                  "%s: the trace is cut short or damaged, and what is left holds no counter; "
                  "copy or record it again",
                  name);
    else if (recording->dispatches.count == 0)
        error_negative(err,
                       "%s: this trace holds no counters; trace2seq reads its times, and "
                       "torch.profiler records counters when its experimental_config names "
                       "profiler_metrics",
                       name);
    else if (is_damaged)
        recording_report_loss(recording, name,
                              "the trace is cut short or damaged, so kernels may "
                              "be missing; copy or record it again",
                              err);
    return err->status == STATUS_OK;
}
