#include "trace/info.h"

#include "base/human.h"
#include "base/utf8.h"
#include "trace/select/number_set.h"

struct trace_tally {
    struct number_set ranks, devices, streams, steps;
    struct idmap gpus, names;
    struct strbuf models;
    size_t kernels, in_steps, in_ranges;
    double kernel_ns;
    int64_t first_ns, last_ns;
};

static void count_queue(struct trace_tally *tally, const struct trace *trace,
                        const struct launch_queue *queue)
{
    number_set_add(&tally->ranks, queue->rank);
    number_set_add(&tally->devices, queue->device);
    number_set_add(&tally->streams, queue->stream);
    size_t known = tally->gpus.count;
    if (queue->gpu && idmap_number(&tally->gpus, queue->gpu) == known) {
        strbuf_add_cstr(&tally->models, known ? ", " : "");
        utf8_add_printable(&tally->models, intern_text(&trace->texts, queue->gpu));
    }
}

static struct trace_tally count(const struct trace *trace)
{
    struct trace_tally tally = {.first_ns = trace->launches.items[0].start_ns, .last_ns = NA};
    for (size_t i = 0; i < trace->launches.count; i++) {
        const struct launch *launch = &trace->launches.items[i];
        const struct launch_context *context = &trace->contexts.items[launch->context];
        count_queue(&tally, trace, &trace->queues.items[launch->queue]);
        number_set_add(&tally.steps, context->step);
        tally.last_ns = MAX(tally.last_ns, launch->start_ns + launch->duration_ns);
        if (launch->dispatch == NA)
            continue;
        idmap_number(&tally.names, launch->name);
        tally.kernels++;
        tally.in_steps += context->step != NA;
        tally.in_ranges += context->range != 0;
        tally.kernel_ns += (double)launch->duration_ns;
    }
    return tally;
}

static void add_label(struct strbuf *out, const char *label)
{
    strbuf_printf(out, "\n  %-9s", label);
}

static void add_numbers(struct strbuf *out, const char *label, const struct number_set *set)
{
    add_label(out, label);
    if (!set->values.count)
        strbuf_add_cstr(out, "not recorded");
    number_set_describe(out, set);
}

static void add_share(struct strbuf *out, const char *before, size_t part, size_t kernels)
{
    if (part == kernels)
        strbuf_printf(out, "%sall kernels", before);
    else
        strbuf_printf(out, "%s%s of the kernels", before,
                      human_number((double)part, 0, false).text);
}

static void describe(struct strbuf *out, const struct trace *trace, const struct trace_tally *tally)
{
    utf8_add_printable(out, str_of(trace->name));
    add_label(out, "format");
    strbuf_add_cstr(out, trace->format);
    add_label(out, "gpu");
    strbuf_add_cstr(out, tally->models.len ? tally->models.ptr : "not recorded");
    add_numbers(out, "ranks", &tally->ranks);
    add_numbers(out, "devices", &tally->devices);
    add_numbers(out, "streams", &tally->streams);
    add_numbers(out, "steps", &tally->steps);
    if (tally->in_steps)
        add_share(out, ", with ", tally->in_steps, tally->kernels);
    add_label(out, "ranges");
    if (tally->in_ranges)
        add_share(out, "around ", tally->in_ranges, tally->kernels);
    else
        strbuf_add_cstr(out, "not recorded");
    add_label(out, "kernels");
    strbuf_printf(out, "%s of %s", human_count((double)tally->kernels, "launch", "launches").text,
                  human_count((double)tally->names.count, "name", "names").text);
    add_label(out, "copies");
    strbuf_printf(out, "%s in the whole trace, with memsets",
                  human_number((double)trace->copy_count, 0, false).text);
    add_label(out, "time");
    strbuf_printf(out, "%s in kernels, over %s\n", human_time(tally->kernel_ns).text,
                  human_time((double)(tally->last_ns - tally->first_ns)).text);
}

static void free_tally(struct trace_tally *tally)
{
    number_set_free(&tally->ranks);
    number_set_free(&tally->devices);
    number_set_free(&tally->streams);
    number_set_free(&tally->steps);
    idmap_free(&tally->gpus);
    idmap_free(&tally->names);
    strbuf_free(&tally->models);
}

void trace_set_describe(const struct trace_set *set, FILE *out)
{
    struct strbuf text = {0};
    for (size_t i = 0; i < set->count; i++) {
        if (!set->items[i] || !set->items[i]->launches.count)
            continue;
        struct trace_tally tally = count(set->items[i]);
        strbuf_add_cstr(&text, text.len ? "\n" : "");
        describe(&text, set->items[i], &tally);
        free_tally(&tally);
    }
    fputs(strbuf_str(&text).ptr, out);
    strbuf_free(&text);
}
