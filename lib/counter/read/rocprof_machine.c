/* The files beside AMD's counters: the GPU, its measured roofs, and the pass that counts waves. */
#include <math.h>

#include "counter/read/readers.h"
#include "counter/read/rocprof.h"

#define ARCH_COLUMNS "gpu_arch,gpu_soc"
#define NODE_COLUMNS "Logical_Node_Id,Node_Id"
#define MAX_CYCLES_RATIO 1.25 /* between passes that agree */

/* The input that the formulas read as PREFIX.COLUMN, or NO_ID. */
static uint32_t input_of_column(struct recording *recording, const char *prefix,
                                const struct table *table, int column)
{
    char name[128];
    snprintf(name, sizeof name, "%s.%.*s", prefix, STR_BRIEF(table_column_name(table, column)));
    return recording_find_input(recording, str_of(name));
}

/* Gives the current row to the dispatches from `first` on that ran on `device`; NA is any. */
static void describe(struct recording *recording, struct table *table, const char *prefix,
                     int arch_column, uint32_t first, int64_t device)
{
    struct str arch = str_before(table_text(table, arch_column), ":"); /* gfx90a:sramecc+:xnack- */
    for (int column = 0; column < table_width(table); column++) {
        uint32_t input = input_of_column(recording, prefix, table, column);
        for (uint32_t dispatch = first; dispatch < recording->dispatches.count; dispatch++) {
            if (device != NA && recording->dispatches.items[dispatch].device != device)
                continue;
            if (column == arch_column && str_starts(arch, "gfx"))
                recording_set_arch(recording, dispatch, arch);
            else if (input != NO_ID)
                recording_set_input(recording, dispatch, input, table_double(table, column));
        }
    }
}

static bool has_first_row(struct csv *csv)
{
    return table_next(csv->table) || table_fail(csv->table, "it has no row");
}

void rocprof_add_machine(const struct rocprof *rocprof, struct str folder)
{
    struct csv_side_file file;
    struct csv *csv = &file.csv;
    if (csv_side_open(&file, folder, "sysinfo.csv", ARCH_COLUMNS) && has_first_row(csv))
        describe(rocprof->recording, csv->table, "sysinfo", csv_find(csv, ARCH_COLUMNS), 0, NA);
    side_file_close(&file, rocprof->err);

    /* GPU_ID is a node of the system, and does not number these rows. */
    if (csv_side_open(&file, folder, "roofline.csv", "HBMBw,L2Bw") && has_first_row(csv))
        describe(rocprof->recording, csv->table, "roofline", -1, 0, NA);
    side_file_close(&file, rocprof->err);
}

/* A pass can count its own start-up among a brief kernel's cycles, several times over. */
static void choose_cycles(struct recording *recording, const char *name, struct error *err)
{
    double own_cycles = 0, other_cycles = 0;
    for (uint32_t dispatch = 0; dispatch < recording->dispatches.count; dispatch++) {
        if (recording->occupancy == OCCUPANCY_OWN_PASS)
            recording_set(recording, dispatch, "own_pass", 1);
        own_cycles += recording_get(recording, dispatch, "waves_pass.GRBM_GUI_ACTIVE");
        other_cycles += recording_get(recording, dispatch, "GRBM_GUI_ACTIVE");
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

struct wanted_column {
    int column;
    uint32_t input;
};

static void read_waves_pass(struct recording *recording, struct csv *csv, struct error *err)
{
    ARRAY(struct wanted_column) wanted = {0};
    for (int column = 0; column < table_width(csv->table); column++) {
        uint32_t input = input_of_column(recording, "waves_pass", csv->table, column);
        if (input != NO_ID)
            ARRAY_PUSH(&wanted, (struct wanted_column){column, input});
    }
    ARRAY(double) values = {0};
    size_t row_count = 0;
    for (; table_next(csv->table); row_count++) {
        bool is_whole = table_row_width(csv->table) >= table_width(csv->table);
        for (size_t i = 0; i < wanted.count; i++)
            ARRAY_PUSH(&values, is_whole ? csv_number_or_nan(csv, wanted.items[i].column) : NAN);
    }
    if (row_count == recording->dispatches.count)
        for (size_t i = 0; i < values.count; i++)
            recording_set_input(recording, (uint32_t)(i / wanted.count),
                                wanted.items[i % wanted.count].input, values.items[i]);
    else if (wanted.count > 0)
        error_caveat(err, CAVEAT_DAMAGED,
                     "%s: warning: it has %zu dispatches and the counters have %zu, so the "
                     "occupancy is unknown",
                     table_name(csv->table), row_count, recording->dispatches.count);
    choose_cycles(recording, table_name(csv->table), err);
    free(values.items);
    free(wanted.items);
}

void rocprof_add_waves_pass(const struct rocprof *rocprof, struct str folder)
{
    static const char *const names[] = {"SQ_LEVEL_WAVES.csv",
                                        "results_pmc_perf_SQ_LEVEL_WAVES_ACCUM.csv"};
    bool is_read = false;
    for (size_t i = 0; i < COUNT_OF(names) && !is_read; i++) {
        struct csv_side_file file;
        is_read = csv_side_open(&file, folder, names[i], ROCPROF_NAME_COLUMNS);
        if (is_read)
            read_waves_pass(rocprof->recording, &file.csv, rocprof->err);
        side_file_close(&file, rocprof->err);
    }
}

void rocprof_add_agents(const struct rocprof *rocprof, const char *counter_path,
                        uint32_t first_dispatch)
{
    struct str prefix = csv_side_prefix(counter_path, "counter_collection");
    if (!prefix.ptr)
        return;
    struct csv_side_file file;
    struct csv *csv = &file.csv;
    bool is_open = csv_side_open(&file, prefix, "agent_info.csv", NODE_COLUMNS);
    for (int64_t gpus = 0; is_open && table_next(csv->table);) {
        int name = table_find(csv->table, "Name");
        if (!str_starts(table_text(csv->table, name), "gfx"))
            continue;
        int64_t device = rocprof->counts_gpus_only
                             ? gpus++
                             : table_int_or_na(csv->table, csv_find(csv, NODE_COLUMNS));
        if (device != NA)
            describe(rocprof->recording, csv->table, "agent", name, first_dispatch, device);
    }
    side_file_close(&file, rocprof->err);
}
