/* trace2seq: the kernel launches of profiler traces, as a table. */
#include "base/cli.h"
#include "trace/capture/capture.h"
#include "trace/info.h"
#include "trace/select/select.h"

struct request {
    struct trace_options reading;
    struct filter_options filters;
    const char *capture;
    bool absolute, prefer_steps, info;
};

static bool add_captures(struct trace_set *traces, const struct request *want, struct error *err)
{
    struct trace_set captures = {0};
    bool ok = !want->capture || (capture_read(&captures, want->capture, &want->reading, err) &&
                                 capture_apply(traces, &captures, want->capture, err));
    trace_set_free(&captures);
    return ok;
}

static void list_launches(const struct trace_files *files, struct filter *filter,
                          const struct request *want, struct error *err)
{
    struct trace_set traces = {0};
    if (trace_set_read(&traces, files, &want->reading, err) && add_captures(&traces, want, err)) {
        trace_set_drop_repeats(&traces, files, err);
        if (want->prefer_steps)
            trace_set_prefer_steps(&traces, err);
        trace_set_filter(&traces, filter, want->absolute, err);
    }
    if (err->status != STATUS_ERROR && want->info)
        trace_set_describe(&traces, stdout);
    else if (err->status != STATUS_ERROR)
        trace_set_write(&traces, &want->reading, want->absolute, stdout, err);
    trace_set_free(&traces);
}

int main(int argc, char **argv)
{
    struct request want = {0};
    const struct cli_option options[] = {
        CLI_FLAG("info", &want.info, "say what each trace holds, in place of the table"),
        FILTER_KERNEL_OPTIONS(&want.filters),
        CLI_LIST("stream", "N|A:B", &want.filters.stream, "keep these streams"),
        CLI_LIST("step", "N|A:B", &want.filters.step, "keep these steps"),
        CLI_FLAG("whole-steps", &want.filters.whole_steps, "drop the launches that are in no step"),
        CLI_FLAG("prefer-steps", &want.prefer_steps,
                 "the same where a trace has steps, and drop an incomplete step"),
        CLI_LIST("range", "REGEX", &want.filters.range, "keep the launches whose range matches"),
        CLI_TEXT("from", "TIME", &want.filters.from,
                 "keep what starts at or after TIME: start_us, or as 2.5ms"),
        CLI_TEXT("to", "TIME", &want.filters.to, "keep what starts before TIME"),
        CLI_FLAG("ops", &want.reading.ops,
                 "add the columns op and shapes: the operator behind a launch"),
        CLI_FLAG("args", &want.reading.args,
                 "the same, and op_id, dtypes and args: what else decides the work"),
        CLI_FLAG("where", &want.reading.where,
                 "add module and source: the nn.Module and the line of Python"),
        CLI_FLAG("waits", &want.reading.waits,
                 "add issued_us, gap_us, wait and host: why the GPU was idle"),
        CLI_TEXT("capture", "FILE", &want.capture,
                 "give replayed kernels the operators of the graphs' capture in FILE"),
        CLI_FLAG("copies", &want.reading.copies, "add copies and memsets, and the column kind"),
        CLI_FLAG("need-kernels", &want.reading.need_kernels,
                 "with --copies, a trace of copies alone is still empty"),
        CLI_FLAG("absolute", &want.absolute, "keep the trace's own clock in start_us"),
        CLI_FLAG("raw-names", &want.reading.raw_names, "keep names as recorded, not demangled"),
        CLI_FLAG("strict", &want.reading.strict,
                 "fail on a damaged trace, in place of the warning"),
        CLI_COUNT("j,jobs", &want.reading.threads, 1, 1024,
                  "use N threads (default: the cores that this process may run on)"),
        CLI_END,
    };
    const struct cli_program program = {
        .name = "trace2seq",
        .operands = "[TRACE...]",
        .max_operands = CLI_ANY_NUMBER,
        .summary = "Lists the kernel launches of GPU profiler traces, one row each. A folder "
                   "stands for the traces in it.",
        .example = "trace2seq run.json.gz | seqcycles | cyclestats > run.tsv",
        .options = options,
        .writes_table = true,
    };
    struct cli_operands operands = cli_parse(argc, argv, &program);
    want.reading.replays = want.capture != NULL;
    want.reading.ops |= want.reading.args || (want.capture && !want.reading.where);

    struct error err = {0};
    struct trace_files files = {.strict = want.reading.strict};
    struct filter *filter = filter_new(&want.filters, &err);
    for (size_t i = 0; i < operands.count && err.status == STATUS_OK; i++)
        trace_files_add(&files, operands.paths[i], &err);
    if (err.status == STATUS_OK)
        list_launches(&files, filter, &want, &err);
    filter_free(filter);
    trace_files_free(&files);
    return cli_finish(&err);
}
