#include <stdio.h>

#include "base/cli.h"
#include "compat/commands.h"
#include "compat/flags.h"
#include "compose/commands.h"

static const char help[] =
    "usage: uplifter report [OPTION...] RUN\n"
    "       uplifter diff [OPTION...] BASE NEW\n"
    "       uplifter trend [OPTION...] RUN...\n"
    "\n"
    "Explain one run, compare two, or follow many. Each is a trace, a table or a\n"
    "folder of them; see uplifter report --help, and likewise diff and trend.\n"
    "\n"
    "The command lines of the Go Uplifter work too:\n"
    "  uplifter -input TRACE [-output BASE] [-mode all|llm] [-summary=false]\n"
    "  uplifter kmer -input TRACE [-output BASE]\n"
    "  uplifter compare-csv -baseline A.csv -new B.csv [-output F.csv|F.xlsx]\n"
    "                       [-mode align|match] [-summary=false]\n"
    "  uplifter compare-all -baseline A -new B -output F.xlsx [-smart]\n"
    "\n"
    "example:\n"
    "  uplifter report run.json.gz\n"
    "  uplifter diff base.json.gz new.json.gz\n"
    "  uplifter diff base.json.gz new.json.gz -o diff.xlsx\n";

static void diff(int argc, char **argv, struct error *err)
{
    struct compose_options want = COMPOSE_DEFAULTS;
    const struct cli_option options[] = {
        OUTPUT_OPTIONS(&want.output),
        CLI_FLAG("all-columns", &want.output.all_columns,
                 "in a table, add roles, rates, sources and copies to the default columns"),
        SIDE_OPTIONS(&want.sides),
        COMPARE_OPTIONS(want.compare),
        GATE_OPTIONS(&want.output.gate),
        CLI_END,
    };
    const struct cli_program program = {
        .name = "uplifter diff",
        .operands = "BASE NEW",
        .min_operands = 2,
        .max_operands = 2,
        .summary = "Say which kernels got slower or faster. Each side is a trace, a table from "
                   "trace2seq, seqcycles or cyclestats, or a folder of ranks or runs.",
        .example = "uplifter diff base.json.gz new.json.gz\n"
                   "uplifter diff base.tsv new.json.gz -o diff.html --fail-on slower",
        .options = options,
        .writes_table = true,
    };
    struct cli_operands operands = cli_parse(argc, argv, &program);
    gate_check_options(&want.output.gate);
    cli_start("uplifter");
    compose_diff(operands, want, err);
}

static void report(int argc, char **argv, struct error *err)
{
    struct compose_options want = COMPOSE_DEFAULTS;
    const struct cli_option options[] = {
        OUTPUT_OPTIONS(&want.output),
        SIDE_OPTIONS(&want.sides),
        CLI_END,
    };
    const struct cli_program program = {
        .name = "uplifter report",
        .operands = "[RUN]",
        .max_operands = 1,
        .summary = "Say where a run's time goes in the model's words, and what to do first. The "
                   "run is a trace, a table made from one, or a folder of ranks.",
        .example = "uplifter report run.json.gz\n"
                   "uplifter report ranks/ -o run.html",
        .options = options,
        .writes_table = true,
    };
    struct cli_operands operands = cli_parse(argc, argv, &program);
    cli_start("uplifter");
    compose_report(operands, want, err);
}

static void trend(int argc, char **argv, struct error *err)
{
    struct compose_options want = COMPOSE_DEFAULTS;
    const struct cli_option options[] = {
        OUTPUT_OPTIONS(&want.output),
        SIDE_OPTIONS(&want.sides),
        TREND_OPTIONS(&want.trend),
        CLI_END,
    };
    const struct cli_program program = {
        .name = "uplifter trend",
        .operands = "RUN...",
        .min_operands = 1,
        .max_operands = CLI_ANY_NUMBER,
        .summary = "Say at which run each kernel changed for good, or set up to six runs side by "
                   "side. Each run is a trace, a table made from one, or a folder of ranks.",
        .example = "uplifter trend nightly/*.json.gz -o trend.html\n"
                   "uplifter trend eager.json.gz compiled.json.gz graphs.json.gz",
        .options = options,
        .writes_table = true,
    };
    struct cli_operands operands = cli_parse(argc, argv, &program);
    cli_start("uplifter");
    compose_trend(operands, want, err);
}

/* The Go Uplifter exits with 2 on a bad flag, and with 1 on any other failure. */
static int go_command(char **argv, struct error *err)
{
    struct go_options want = {"", "", "", "", "", .summary = true};
    const struct go_flag input = {"input", &want.input, NULL}, mode = {"mode", &want.mode, NULL},
                         output = {"output", &want.output, NULL}, new = {"new", &want.new, NULL},
                         baseline = {"baseline", &want.baseline, NULL},
                         summary = {"summary", NULL, &want.summary},
                         smart = {"smart", NULL, &want.smart};
    const struct {
        const char *name;
        bool (*run)(const struct go_options *, struct error *);
        struct go_flag flags[6];
    } commands[] = {
        {"", go_extract, {input, output, mode, summary}},
        {"kmer", go_kmer, {input, output, summary}},
        {"compare-csv", go_compare_csv, {baseline, new, output, mode, summary}},
        {"compare-all", go_compare_all, {baseline, new, output, smart}},
    };
    const char *name = *argv && **argv != '-' ? *argv++ : "";
    size_t i = 0;
    while (i < COUNT_OF(commands) && strcmp(name, commands[i].name) != 0)
        i++;
    bool wants_help = false;
    if (i == COUNT_OF(commands))
        error_set(err, "no command \"%s\"; to compare two traces, run uplifter diff BASE NEW",
                  name);
    else if (!go_flags_parse(argv, commands[i].flags, &wants_help, err))
        return cli_finish(err);
    else if (wants_help)
        fputs(help, stdout);
    else
        commands[i].run(&want, err);
    return cli_finish(err) == STATUS_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    struct error err = {0};
    const char *first = argc > 1 ? argv[1] : "";
    cli_start("uplifter");
    if (!strcmp(first, "diff"))
        diff(argc - 1, argv + 1, &err);
    else if (!strcmp(first, "report"))
        report(argc - 1, argv + 1, &err);
    else if (!strcmp(first, "trend"))
        trend(argc - 1, argv + 1, &err);
    else if (!strcmp(first, "--version") || !strcmp(first, "-version"))
        cli_print_version();
    else if (!strcmp(first, "help"))
        fputs(help, stdout);
    else if (argc > 1)
        return go_command(argv + 1, &err);
    else
        error_negative(&err, "nothing to do; try uplifter diff BASE NEW, or see uplifter --help");
    return cli_finish(&err);
}
