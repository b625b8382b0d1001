/* What the targets for trace formats share. */
#ifndef UPLIFTER_TESTS_FUZZ_TRACE_H
#define UPLIFTER_TESTS_FUZZ_TRACE_H

#include "base/utf8.h"
#include "fuzz.h"
#include "trace/capture/capture.h"
#include "trace/format.h"
#include "trace/info.h"
#include "trace/select/select.h"

static inline void check_launches(const struct trace *trace)
{
    int64_t kernels = 0;
    for (size_t i = 0; i < trace->launches.count; i++) {
        const struct launch *launch = &trace->launches.items[i];
        REQUIRE(i == 0 || launch[-1].start_ns <= launch->start_ns);
        REQUIRE(launch->duration_ns >= 0);
        REQUIRE(launch->dispatch == NA || launch->dispatch == kernels++);
        const struct launch_extra *extra = trace->extras ? &trace->extras[i] : NULL;
        REQUIRE(!extra || (extra->gap_ns >= 0 && (extra->gap_ns > 0 || !extra->wait)));
    }
    REQUIRE((size_t)kernels == trace->kernel_count);
}

/* The input serves as its own capture. */
static inline void check_capture(struct trace *trace, struct str input,
                                 const struct trace_options *options)
{
    struct trace_options reading = *options;
    reading.captured = reading.copies = true;
    struct error err = {0};
    struct source *source = source_from_memory("capture", input, &err);
    struct trace *capture = trace_read(source, &reading, &err);
    if (capture)
        capture_apply(&(struct trace_set){&trace, 1}, &(struct trace_set){&capture, 1}, "capture",
                      &err);
    trace_free(capture);
    source_close(source);
}

static inline void check_output(struct trace *trace, const struct trace_options *options)
{
    struct trace_set set = {&trace, 1};
    struct error err = {0};
    char *text;
    size_t len, lines = 0;
    if (!options->copies || options->where)
        trace_set_prefer_steps(&set, &err);
    REQUIRE(trace->launches.count > 0);
    FILE *out = open_memstream(&text, &len);
    REQUIRE(trace_set_write(&set, options, false, out, &err));
    for (size_t i = 0; i < len; i++)
        lines += text[i] == '\n';
    REQUIRE(lines == trace->launches.count + 1);
    trace_set_describe(&set, out);
    fclose(out);
    REQUIRE(utf8_is_valid((struct str){text, len}));
    free(text);
}

/* Reads the input if it is of one of the formats, a list that ends in NULL, or of none at all. */
static inline int fuzz_trace(struct str input, const struct trace_format *const *formats)
{
    struct trace_options options = {.ops = input.len % 4 != 0, .copies = input.len % 8 != 1};
    options.args = options.ops && input.len % 3 != 0;
    options.replays = input.len % 2 == 0;
    options.where = input.len % 5 != 0;
    options.waits = input.len % 7 != 0;
    struct error err = {0};
    struct source *source = source_from_memory("input", input, &err);
    const struct trace_format *format = source ? format_detect(source) : NULL;
    while (*formats && *formats != format)
        formats++;
    if (source && *formats == format) {
        struct trace *trace = trace_read(source, &options, &err);
        fuzz_check_outcome(trace != NULL, &err);
        if (trace) {
            check_launches(trace);
            if (options.replays)
                check_capture(trace, input, &options);
            check_output(trace, &options);
        }
        trace_free(trace);
    }
    source_close(source);
    return 0;
}

#define FUZZ_TRACE(bytes, count, ...) \
    fuzz_trace(fuzz_text(bytes, count), (const struct trace_format *const[]){__VA_ARGS__, NULL})

#endif
