/* A device is a process. Each of its streams has a thread for the spans, then one for each lane. */
#include "render/perfetto/timeline.h"

#include <errno.h>

#include "base/number.h"
#include "render/perfetto/scene.h"
#include "json/output.h"

struct painter {
    const struct scene *scene;
    uint32_t *first_threads; /* by stream */
    int64_t origin_ns;
    FILE *out;
    struct strbuf pending;
    bool has_event;
};

/* Writes the event before. */
static struct strbuf *start_event(struct painter *painter)
{
    fwrite(painter->pending.ptr, 1, painter->pending.len, painter->out);
    strbuf_set_len(&painter->pending, 0);
    strbuf_add_cstr(&painter->pending, painter->has_event ? ",\n" : "\n");
    painter->has_event = true;
    return &painter->pending;
}

static void add_field(struct strbuf *out, const char *key, int64_t value, int decimals)
{
    char digits[NUMBER_MAX_LEN];
    strbuf_add_cstr(out, ",\"");
    strbuf_add_cstr(out, key);
    strbuf_add_cstr(out, "\":");
    strbuf_add(out, (struct str){digits, number_format(digits, value, decimals)});
}

/* Track 0 holds the spans. Threads are numbered after the processes, as Perfetto takes a thread
 * with its process's number for the main one. */
static void add_track(struct painter *painter, uint32_t stream, uint32_t track)
{
    add_field(&painter->pending, "pid", painter->scene->streams.items[stream].device + 1, 0);
    add_field(&painter->pending, "tid", painter->first_threads[stream] + track, 0);
}

static void add_times(struct painter *painter, int64_t start_ns, int64_t end_ns)
{
    add_field(&painter->pending, "ts", start_ns - painter->origin_ns, 3);
    add_field(&painter->pending, "dur", end_ns - start_ns, 3);
}

static void name_track(struct painter *painter, uint32_t stream, uint32_t track)
{
    const struct scene *scene = painter->scene;
    struct strbuf *out = start_event(painter);
    strbuf_add_cstr(out, "{\"ph\":\"M\",\"name\":\"thread_name\"");
    add_track(painter, stream, track);
    strbuf_printf(out, ",\"args\":{\"name\":\"%s",
                  intern_text(&scene->texts, scene->streams.items[stream].title).ptr);
    if (track < 2)
        strbuf_add_cstr(out, track == 0 ? " cycles\"}}" : " kernels\"}}");
    else
        strbuf_printf(out, " kernels, lane %u\"}}", track);
}

static void name_tracks(struct painter *painter)
{
    const struct scene *scene = painter->scene;
    for (size_t device = 0; device < scene->device_titles.count; device++) {
        struct strbuf *out = start_event(painter);
        strbuf_printf(
            out,
            "{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":%zu,\"args\":{\"name\":", device + 1);
        json_add_string(out, intern_text(&scene->texts, scene->device_titles.items[device]));
        strbuf_add_cstr(out, "}}");
    }
    uint32_t thread = (uint32_t)scene->device_titles.count + 1;
    size_t span = 0;
    for (uint32_t stream = 0; stream < scene->streams.count; stream++) {
        size_t first_span = span;
        while (span < scene->spans.count && scene->spans.items[span].stream == stream)
            span++;
        uint32_t lane_count = scene->streams.items[stream].lane_count;
        painter->first_threads[stream] = thread;
        for (uint32_t track = span > first_span ? 0 : 1; track <= lane_count; track++)
            name_track(painter, stream, track);
        thread += 1 + lane_count;
    }
}

static void paint_span(struct painter *painter, struct span span)
{
    struct strbuf *out = start_event(painter);
    strbuf_printf(out, "{\"ph\":\"X\",\"cat\":\"cycle\",\"name\":\"cycle %u", span.cycle);
    if (span.last_rep == NO_ID)
        strbuf_printf(out, " rep %u\"", span.rep);
    else
        strbuf_printf(out, " (%u rep%s)\"", span.last_rep - span.rep + 1,
                      span.last_rep > span.rep ? "s" : "");
    add_track(painter, span.stream, 0);
    add_times(painter, span.start_ns, span.end_ns);
    strbuf_add_char(out, '}');
}

static void paint_launch(struct painter *painter, const struct scene_launch *launch)
{
    struct strbuf *out = start_event(painter);
    strbuf_add(out, intern_text(&painter->scene->texts, launch->head));
    add_track(painter, launch->stream, launch->lane + 1);
    add_times(painter, launch->start_ns, launch->end_ns);
    strbuf_add_cstr(out, ",\"args\":{");
    strbuf_add(out, intern_text(&painter->scene->texts, launch->tail));
    if (launch->cycle != NO_ID)
        add_field(out, "cycle", launch->cycle, 0);
    if (launch->rep != NO_ID)
        add_field(out, "rep", launch->rep, 0);
    if (launch->index != NO_ID)
        add_field(out, "index", launch->index, 0);
    strbuf_add_cstr(out, "}}");
}

static bool paint(const struct scene *scene, FILE *out, struct error *err)
{
    struct painter painter = {scene, NEW(uint32_t, scene->streams.count), .out = out};
    for (size_t i = 0; i < scene->launches.count; i++) /* Perfetto drops what lies before 0 */
        painter.origin_ns = MIN(painter.origin_ns, scene->launches.items[i].start_ns);
    strbuf_add_cstr(&painter.pending, "{\"traceEvents\":[");
    name_tracks(&painter);
    for (size_t i = 0; i < scene->spans.count; i++)
        paint_span(&painter, scene->spans.items[i]);
    for (size_t i = 0; i < scene->launches.count && !ferror(out); i++)
        paint_launch(&painter, &scene->launches.items[i]);
    fprintf(out, "%s\n]}\n", painter.pending.ptr);
    bool ok =
        !ferror(out) || error_write_failed(err, out == stdout ? "stdout" : "the trace", errno);
    strbuf_free(&painter.pending);
    free(painter.first_threads);
    return ok;
}

bool timeline_convert(const char *path, FILE *out, struct error *err)
{
    struct scene scene = {0};
    bool ok = scene_read(&scene, path, err);
    if (ok || err->status == STATUS_NEGATIVE) {
        scene_arrange(&scene);
        ok = paint(&scene, out, err) && ok;
    }
    scene_free(&scene);
    return ok;
}
