#include "trace/formats/rocm.h"

void rocm_region_add(struct builder *builder, const struct host_span *span, int64_t correlation,
                     struct str text, bool is_range)
{
    struct call_record call = {
        .correlation = correlation, .name = is_range ? STR("") : text, .is_stand_in = is_range};
    if (!is_range || span->start_ns != NA) /* a range without a time is one loss, not two */
        builder_full_call(builder, span, &call);
    if (is_range && !str_starts(text, "roctx")) /* the call's name stands in for a missing text */
        marker_add(builder, span, text);
}

int64_t rocm_copy_device(struct str direction, int64_t source, int64_t destination)
{
    return str_ends(direction, "TO_HOST") ? source : destination;
}

struct str rocm_gpu_model(struct str product, struct str architecture)
{
    bool vague =
        !product.len || str_is(product, "unknown") || str_is(product, "AMD Radeon Graphics");
    return vague && architecture.len ? architecture : product;
}

bool rpd_is_kernel(struct str type, bool has_name)
{
    return str_has_word(STR("KernelExecution Kernel ConcurrentKernel"), type) ||
           (has_name && str_is(type, "Task"));
}

struct waiting_launch {
    struct launch_record record;
    int64_t queue, name;
};

static void hand_over(struct rocm_launches *launches, struct launch_record record, int64_t queue)
{
    if (record.stream == NA || !launches->has_streams)
        record.stream = queue;
    launch_add_named(launches->builder, &record);
}

void rocm_launches_flush(struct rocm_launches *launches)
{
    struct waiting_launch launch;
    while (launches->waiting && !builder_failed(launches->builder) &&
           spool_read(launches->waiting, (char *)&launch, sizeof launch,
                      builder_error(launches->builder)) == sizeof launch) {
        launch.record.name = intern_text(&launches->names, (uint32_t)launch.name);
        hand_over(launches, launch.record, launch.queue);
    }
    spool_free(launches->waiting);
    launches->waiting = NULL;
    intern_free(&launches->names);
}

void rocm_launch(struct rocm_launches *launches, const struct launch_record *record, int64_t queue)
{
    if (record->stream != 0 && record->stream != NA && !launches->has_streams) {
        launches->has_streams = true;
        rocm_launches_flush(launches);
    }
    if (launches->has_streams || record->stream == NA) {
        hand_over(launches, *record, queue);
        return;
    }
    if (!launches->waiting)
        launches->waiting = spool_new();
    struct waiting_launch launch = {*record, queue, intern_add(&launches->names, record->name)};
    spool_write(launches->waiting, (struct str){(const char *)&launch, sizeof launch},
                builder_error(launches->builder));
}
