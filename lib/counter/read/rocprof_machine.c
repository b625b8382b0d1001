/* The files beside AMD's counters: the GPU, its measured roofs, and the pass that counts waves. */
#include <math.h>

#include "counter/read/readers.h"
#include "counter/read/rocprof.h"

#define ARCH_COLUMNS "gpu_arch,gpu_soc"
#define NODE_COLUMNS "Logical_Node_Id,Node_Id"
#define MAX_CYCLES_RATIO 1.25 /* between passes that agree */

struct fact_column {
    int column;
    uint32_t fact;
};

typedef ARRAY(struct fact_column) fact_columns;

/* The columns that the formulas read as PREFIX.COLUMN. The caller frees the items. */
static fact_columns find_facts(struct recording *recording, const struct table *table,
                               const char *prefix)
{
    fact_columns found = {0};
    struct strbuf name = {0};
    for (int column = 0; column < table_width(table); column++) {
        strbuf_set_len(&name, 0);
        strbuf_printf(&name, "%s.%s", prefix, table_column_name(table, column).ptr);
        uint32_t fact = recording_fact(recording, strbuf_str(&name));
        if (fact != NO_ID)
            ARRAY_PUSH(&found, (struct fact_column){column, fact});
    }
    strbuf_free(&name);
    return found;
}

/* Gives the current row to the dispatches from `first` on that ran on `device`; NA is any. */
static void describe(struct recording *recording, struct table *table, const char *prefix,
                     int arch_column, uint32_t first, int64_t device)
{
    fact_columns facts = find_facts(recording, table, prefix);
    struct str arch = table_text(table, arch_column);
    arch = str_slice(arch, 0, str_find(arch, ":")); /* gfx90a:sramecc+:xnack- */
    for (uint32_t dispatch = first; dispatch < recording->dispatches.count; dispatch++) {
        if (device != NA && recording->dispatches.items[dispatch].device != device)
            continue;
        if (str_starts(arch, "gfx"))
            recording_set_arch(recording, dispatch, arch);
        for (size_t i = 0; i < facts.count; i++)
            recording_set_fact(recording, dispatch, facts.items[i].fact,
                               table_double(table, facts.items[i].column));
    }
    free(facts.items);
}

static bool has_first_row(struct csv *csv)
{
    return table_next(csv->table) || table_fail(csv->table, "it has no row");
}

void rocprof_add_machine(struct recording *recording, struct str folder, struct error *err)
{
    struct csv_side_file file;
    struct csv *csv = &file.csv;
    if (csv_side_open(&file, folder, "sysinfo.csv", ARCH_COLUMNS) && has_first_row(csv))
        describe(recording, csv->table, "sysinfo", csv_find(csv, ARCH_COLUMNS), 0, NA);
    side_file_close(&file, err);

    /* GPU_ID is a node of the system, and does not number these rows. */
    if (csv_side_open(&file, folder, "roofline.csv", "HBMBw,L2Bw") && has_first_row(csv))
        describe(recording, csv->table, "roofline", -1, 0, NA);
    side_file_close(&file, err);
}

/* A pass can count its own start-up among a brief kernel's cycles, several times over. */
static void choose_cycles(struct recording *recording, const char *name, struct error *err)
{
    uint32_t own = recording_fact(recording, STR("waves_pass.GRBM_GUI_ACTIVE"));
    uint32_t other = recording_fact(recording, STR("GRBM_GUI_ACTIVE"));
    uint32_t own_pass = recording_fact(recording, STR("own_pass"));
    double own_cycles = 0, other_cycles = 0;
    for (uint32_t dispatch = 0; dispatch < recording->dispatches.count; dispatch++) {
        if (recording->occupancy == OCCUPANCY_OWN_PASS)
            recording_set_fact(recording, dispatch, own_pass, 1);
        own_cycles += recording_input(recording, dispatch, own);
        other_cycles += recording_input(recording, dispatch, other);
    }
    double ratio = other_cycles / own_cycles;
    if (recording->occupancy == OCCUPANCY_VENDOR && !recording->keeps_readings && isnormal(ratio) &&
        fmax(ratio, 1 / ratio) > MAX_CYCLES_RATIO)
        error_caveat(
            err, CAVEAT_OTHER,
            "%s: warning: occupancy_pct is about %.1f times too %s: like rocprof-compute's, "
            "it divides this pass's waves by the cycles of another, and the two disagree; "
            "--occupancy pass takes both from this one",
            name, fmax(ratio, 1 / ratio), ratio > 1 ? "low" : "high");
}

static void read_waves_pass(struct recording *recording, struct csv *csv, struct error *err)
{
    fact_columns facts = find_facts(recording, csv->table, "waves_pass");
    ARRAY(double) values = {0};
    size_t row_count = 0;
    for (; table_next(csv->table); row_count++) {
        bool is_whole = table_row_width(csv->table) >= table_width(csv->table);
        for (size_t i = 0; i < facts.count; i++)
            ARRAY_PUSH(&values, is_whole ? csv_number_or_nan(csv, facts.items[i].column) : NAN);
    }
    if (row_count == recording->dispatches.count)
        for (size_t i = 0; i < values.count; i++)
            recording_set_fact(recording, (uint32_t)(i / facts.count),
                               facts.items[i % facts.count].fact, values.items[i]);
    else if (facts.count > 0)
        error_caveat(err, CAVEAT_DAMAGED,
                     "%s: warning: it has %zu dispatches and the counters have %zu, so the "
                     "occupancy is unknown",
                     table_name(csv->table), row_count, recording->dispatches.count);
    choose_cycles(recording, table_name(csv->table), err);
    free(values.items);
    free(facts.items);
}

void rocprof_add_waves_pass(struct recording *recording, struct str folder, struct error *err)
{
    static const char *const names[] = {"SQ_LEVEL_WAVES.csv",
                                        "results_pmc_perf_SQ_LEVEL_WAVES_ACCUM.csv"};
    bool is_read = false;
    for (size_t i = 0; i < COUNT_OF(names) && !is_read; i++) {
        struct csv_side_file file;
        is_read = csv_side_open(&file, folder, names[i], ROCPROF_NAME_COLUMNS);
        if (is_read)
            read_waves_pass(recording, &file.csv, err);
        side_file_close(&file, err);
    }
}

void rocprof_add_agents(struct recording *recording, const char *counter_path,
                        uint32_t first_dispatch, struct error *err)
{
    struct str prefix = csv_side_prefix(counter_path, "counter_collection");
    if (!prefix.ptr)
        return;
    struct csv_side_file file;
    struct csv *csv = &file.csv;
    bool is_open = csv_side_open(&file, prefix, "agent_info.csv", NODE_COLUMNS);
    while (is_open && table_next(csv->table)) {
        int64_t node = table_int_or_na(csv->table, csv_find(csv, NODE_COLUMNS));
        int name = table_find(csv->table, "Name");
        if (node != NA && str_starts(table_text(csv->table, name), "gfx"))
            describe(recording, csv->table, "agent", name, first_dispatch, node);
    }
    side_file_close(&file, err);
}
