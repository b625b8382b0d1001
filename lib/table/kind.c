#include "table/kind.h"

#include <strings.h>

#include "base/mem.h"

#define LAUNCH_COLUMNS \
    "dispatch trace rank gpu device stream step start_us duration_us grid block range kernel_name"

/* clang-format off */
#define EACH_STATS_COLUMN(X) \
    X(cycle) X(index) X(count) X(avg_duration_us) X(min_duration_us) X(max_duration_us) \
    X(stddev_us) X(median_us) X(p95_us) X(trimmed_us) X(trimmed_se_us) X(total_us) X(exposed_us) \
    X(idle_us) X(pct_of_cycle) X(pct_of_trace) X(max_dispatch) X(parent) X(reps) X(steps) X(runs) \
    X(rank) X(gpu) X(range) X(op) X(shapes) X(family) X(short_name) X(kernel_name)
/* clang-format on */
#define ONCE(name) " " #name
#define FOR_BOTH_SIDES(name) " base_" #name " new_" #name

struct kind_entry {
    enum table_kind kind;
    const char *description;
    const char *writer; /* the program that makes it */
    unsigned made_from; /* by that program */
    const char
        *marks; /* columns that show the kind: any of these, with "+" for "and", "!" for "not" */
    const char *columns;
};

/* A table is of the first kind whose marks it has. */
static const struct kind_entry kinds[] = {
    {TABLE_GO_COMPARISON, "a comparison from the Go Uplifter", "uplifter compare-csv", 0,
     "eager_kernel+compiled_kernel", "eager_kernel compiled_kernel duration_us match_type"},
    {TABLE_COMPARISON, "a comparison table", "cycalign", TABLE_STATS | TABLE_GO_CYCLE,
     "match_type base_kernel_name new_kernel_name",
     "pair group match_type verdict change_pct delta_us impact_us typical_pct ci_low_pct "
     "ci_high_pct p_value" EACH_STATS_COLUMN(FOR_BOTH_SIDES)},
    {TABLE_FINDINGS, "a findings table", "kerndiag", TABLE_COUNTERS, "formula+flagged",
     "formula flagged metric value threshold calls total_us pct_of_time advice source kernel_name"},
    {TABLE_RAW_COUNTERS, "a table of raw counters", "pmc2tsv --raw", 0, "counter+value",
     "dispatch device counter value source kernel_name"},
    {TABLE_TREND, "a trend table", "cyctrend --all", 0, "run+verdict+place",
     "run name verdict change_pct impact_us p_value cycle index place group launches typical_us "
     "pace_pct steps step_us wall_us family short_name kernel_name"},
    {TABLE_CHANGES, "a table of lasting changes", "cyctrend", 0, "run+verdict",
     "run name verdict change_pct impact_us p_value cycle index family short_name kernel_name"},
    {TABLE_SPREAD, "a spread table", "cycmerge --spread", 0, "straggler+slowest_rank",
     "work straggler impact_us ranks median_us slowest_rank slowest_us distance_us distance_pct "
     "fastest_rank fastest_us wait_us"},
    {TABLE_CYCLE_LIST, "a list of cycles", "seqcycles --list", 0, "cycle+length+reps",
     "cycle parent length reps stream first_dispatch total_us pct_of_trace summary"},
    {TABLE_STATS, "a stats table", "cyclestats", TABLE_LAUNCHES | TABLE_LABELLED,
     "cycle+avg_duration_us total_us+avg_duration_us count+total_us", &EACH_STATS_COLUMN(ONCE)[1]},
    {TABLE_COUNTERS, "a counter table", "pmc2tsv", 0,
     "flops+!bytes flops_f16 flops_f32 flops_f64 flops_matrix lds_bytes l1_bytes l2_bytes l3_bytes "
     "dram_bytes lds_insts lds_conflicts conflicts_per_access coalescing_pct lines_per_request "
     "atomics atomic_latency_cycles atomic_busy_pct roof_basis",
     "dispatch device arch threads block_threads duration_us flops flops_f16 flops_f32 flops_f64 "
     "flops_matrix lds_bytes l1_bytes l2_bytes l3_bytes dram_bytes l1_hit_pct l2_hit_pct "
     "occupancy_pct lds_insts lds_conflicts conflicts_per_access coalescing_pct lines_per_request "
     "atomics atomic_latency_cycles atomic_busy_pct roof_basis roof_lds_gbs roof_l1_gbs "
     "roof_l2_gbs roof_l3_gbs roof_dram_gbs roof_f32_gflops roof_f64_gflops roof_matrix_gflops "
     "source kernel_name"},
    {TABLE_GO_CYCLE, "a cycle file", "uplifter -input", 0, "avg_duration_us",
     "index kernel_name avg_duration_us min_duration_us max_duration_us stddev_us count "
     "pct_of_cycle"},
    {TABLE_LABELLED, "a table of labelled launches", "seqcycles", TABLE_LAUNCHES,
     "cycle+index cycle+rep", "cycle rep index parent parent_rep " LAUNCH_COLUMNS},
    {TABLE_LAUNCHES, "a launch table", "trace2seq", 0, "kernel_name duration_us", LAUNCH_COLUMNS},
};

/* The order in which messages offer the kinds, which is that of the pipelines. */
static const enum table_kind pipeline[] = {TABLE_LAUNCHES,   TABLE_LABELLED, TABLE_STATS,
                                           TABLE_COMPARISON, TABLE_COUNTERS, TABLE_FINDINGS};

static const struct kind_entry *entry_of(enum table_kind kind)
{
    static const struct kind_entry foreign = {TABLE_FOREIGN, "none of our tables", "", 0, "", ""};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (kinds[i].kind == kind)
            return &kinds[i];
    return &foreign;
}

const char *kind_columns(enum table_kind kind)
{
    return entry_of(kind)->columns;
}

const char *kind_description(enum table_kind kind)
{
    return entry_of(kind)->description;
}

bool kind_knows_column(struct str name)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (!(kinds[i].kind & (TABLE_TREND | TABLE_CHANGES)) &&
            str_has_word(str_of(kinds[i].columns), name))
            return true;
    return str_has_word(STR("kind before_value before_total_us"), name);
}

static bool has_all(struct str mark, const struct str *names, size_t count)
{
    struct str wanted;
    while (str_split(&mark, '+', &wanted)) {
        bool must_lack = str_starts(wanted, "!");
        size_t i = 0;
        wanted = str_slice(wanted, must_lack, wanted.len);
        while (i < count &&
               !(names[i].len == wanted.len && !strncasecmp(names[i].ptr, wanted.ptr, wanted.len)))
            i++;
        if ((i == count) != must_lack)
            return false;
    }
    return true;
}

enum table_kind kind_of_columns(const struct str *names, size_t count)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        struct str rest = str_of(kinds[i].marks), mark;
        while (str_split(&rest, ' ', &mark))
            if (has_all(mark, names, count))
                return kinds[i].kind;
    }
    return TABLE_FOREIGN;
}

enum table_kind kind_of_width(size_t count)
{
    for (size_t i = 0; i < COUNT_OF(pipeline); i++) {
        size_t width = 1;
        for (const char *at = kind_columns(pipeline[i]); *at; at++)
            width += *at == ' ';
        if (width == count)
            return pipeline[i];
    }
    return TABLE_FOREIGN;
}

/* Appends the programs that lead from one kind to a wanted one. Returns false if none do. */
static bool add_route(struct strbuf *out, enum table_kind have, unsigned wanted)
{
    size_t start = out->len;
    for (size_t i = 0; i < COUNT_OF(pipeline) && !(have & wanted); i++) {
        const struct kind_entry *next = entry_of(pipeline[i]);
        if (!(next->made_from & have))
            continue;
        strbuf_printf(out, "%s%s", out->len == start ? "pass it through " : " | ", next->writer);
        have = next->kind;
    }
    if (have & wanted)
        strbuf_add_cstr(out, " first");
    else
        strbuf_set_len(out, start);
    return have & wanted;
}

void kind_add_way_out(struct strbuf *out, enum table_kind have, unsigned wanted)
{
    if (!(have & wanted) && add_route(out, have, wanted))
        return;
    const char *joint = "give it ";
    for (size_t i = 0; i < COUNT_OF(pipeline); i++) {
        if (!(pipeline[i] & wanted))
            continue;
        strbuf_printf(out, "%s%s from %s", joint, kind_description(pipeline[i]),
                      entry_of(pipeline[i])->writer);
        joint = ", or ";
    }
}
