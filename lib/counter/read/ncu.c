/* Nsight Compute's exports, in their three shapes.
 *
 * The raw page has a row a launch, under a row of units. The details page has a row a metric, and
 * rows for the rules that fired. The window's export has a column a launch. The first two may be
 * mixed with what ncu and the program print, so a row counts only if it opens with a number. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "base/idmap.h"
#include "counter/read/ncu_values.h"
#include "counter/read/readers.h"
#include "counter/tensor.h"

#define NAME_COLUMNS "Kernel Name,Demangled Name,Function Name"

struct ncu {
    struct recording *recording;
    struct csv *csv;
    struct table *table;
    struct idmap failed; /* the dispatches whose collection did */
    int inner_width;     /* of the table that ncu is printing among the rows, or 0 */
};

struct metric_label { /* what the cells under or beside a name mean */
    uint32_t counter;
    struct ncu_unit unit;
    bool is_duration, is_whole;
};

struct launch_columns {
    int id, process, name, device, grid, block, capability;
};

static bool is_window_export(const struct table *table)
{
    int64_t id;
    return table_width(table) > 1 && number_parse_int(table_column_name(table, 1), &id);
}

bool is_ncu_export(const struct csv *csv)
{
    return csv_find(csv, "ID") >= 0 &&
           (csv_find(csv, NAME_COLUMNS) >= 0 || is_window_export(csv->table));
}

void set_nvidia_arch(struct recording *recording, uint32_t dispatch, int64_t major, int64_t minor)
{
    char arch[48] = "sm";
    if (major > 0 && minor >= 0)
        snprintf(arch, sizeof arch, "sm_%" PRId64 "%" PRId64, major, minor);
    recording_set_arch(recording, dispatch, str_of(arch));
}

static struct metric_label label_metric(struct ncu *ncu, struct str name, struct str unit)
{
    struct metric_label label = {.unit = ncu_unit_parse(unit)};
    label.is_duration = str_is_nocase(name, "Duration") ||
                        str_is_nocase(name, "gpu__time_duration.sum") ||
                        str_is_nocase(name, "gpu__time_duration.avg");
    label.is_whole = label.unit.is_smallest && (label.is_duration || str_ends(name, ".sum"));
    /* The details page has this label twice; the one in bytes a second is DRAM's. */
    if (str_is_nocase(name, "Memory Throughput") && !str_has(unit, "/"))
        name = STR("Memory Throughput [%]");
    label.counter = recording_counter(ncu->recording, name);
    return label;
}

static void read_metric(struct ncu *ncu, uint32_t dispatch, struct metric_label label, int column)
{
    struct recording *recording = ncu->recording;
    if (!recording_wants(recording, label.counter))
        return;
    struct str name = intern_text(&recording->counters, label.counter);
    double value;
    if (!ncu_read_number(ncu->table, column, label.is_whole, &value)) {
        if (recording_find_input(recording, name) != NO_ID || is_tensor_counter(name))
            table_fail(ncu->table,
                       "%s is \"%.*s\", not a plain number; export it again, with "
                       "LC_ALL=C",
                       name.ptr, STR_BRIEF(table_text(ncu->table, column)));
        return;
    }
    if (label.is_duration && !(value > 0))
        idmap_number(&ncu->failed, dispatch);
    else if (!isnan(value) &&
             (isnan(label.unit.scale) || (label.is_duration && !label.unit.is_time)))
        table_fail(ncu->table,
                   "the unit of %s is missing or unknown; export it again, with "
                   "`--print-units base`",
                   name.ptr);
    recording_add_reading(recording, dispatch, label.counter, value * label.unit.scale);
}

static struct launch_columns find_launch_columns(const struct csv *csv)
{
    return (struct launch_columns){
        .id = csv_find(csv, "ID"),
        .process = csv_find(csv, "Process ID"),
        .name = csv_find(csv, NAME_COLUMNS),
        .device = csv_find(csv, "Device"),
        .grid = csv_find(csv, "Grid Size"),
        .block = csv_find(csv, "Block Size,Block Size [block]"),
        .capability = csv_find(csv, "CC"),
    };
}

static uint32_t add_launch(struct ncu *ncu, const struct launch_columns *columns)
{
    struct table *table = ncu->table;
    uint32_t dispatch = recording_add_dispatch(ncu->recording, table_text(table, columns->name),
                                               table_int_or_na(table, columns->device));
    recording_set(ncu->recording, dispatch, "grid_blocks",
                  ncu_volume(table_text(table, columns->grid)));
    recording_set(ncu->recording, dispatch, "block_size",
                  ncu_volume(table_text(table, columns->block)));
    int64_t tenths;
    if (number_parse_fixed(table_number_text(table, columns->capability), 1, &tenths))
        set_nvidia_arch(ncu->recording, dispatch, tenths / 10, tenths % 10);
    return dispatch;
}

/* A program may print a line of numbers too, but hardly one as wide as a launch's. A cell that
 * still has its opening quote was cut. With --print-details all, small tables with headers of
 * their own, such as that of NUMA nodes, stand among the rows. */
static bool is_launch_row(struct ncu *ncu, const struct launch_columns *columns, int min_width)
{
    int width = table_row_width(ncu->table);
    if (table_int_or_na(ncu->table, columns->id) == NA) {
        ncu->inner_width = width < min_width ? width : 0;
        return str_starts(table_text(ncu->table, 0), "\"") && csv_skip_row(ncu->csv);
    }
    if ((width <= columns->name || width == ncu->inner_width) && !table_row_is_cut(ncu->table))
        return false;
    ncu->inner_width = 0;
    return csv_row_is_whole(ncu->csv, min_width);
}

/* As dram__bytes. The columns that describe a launch have no underscore, or have a colon. */
static bool is_metric_name(struct str name)
{
    return str_has(name, "_") && !str_has(name, ":");
}

static void label_columns(struct ncu *ncu, struct metric_label *labels, bool has_row_of_units)
{
    for (int column = 0; column < table_width(ncu->table); column++) {
        struct str unit, name = ncu_split_unit(table_column_name(ncu->table, column), &unit);
        if (has_row_of_units && !table_is_na(ncu->table, column))
            unit = table_text(ncu->table, column);
        labels[column] = is_metric_name(name) ? label_metric(ncu, name, unit)
                                              : (struct metric_label){.counter = NO_ID};
    }
}

static void read_raw_page(struct ncu *ncu)
{
    struct table *table = ncu->table;
    struct launch_columns columns = find_launch_columns(ncu->csv);
    int width = table_width(table);
    struct metric_label *labels = NEW(struct metric_label, (size_t)width);
    label_columns(ncu, labels, false);
    while (csv_next(ncu->csv)) {
        if (table_text(table, columns.id).len == 0 && table_text(table, columns.name).len == 0) {
            label_columns(ncu, labels, true);
        } else if (is_launch_row(ncu, &columns, width)) {
            uint32_t dispatch = add_launch(ncu, &columns);
            for (int column = 0; column < width; column++)
                if (labels[column].counter != NO_ID)
                    read_metric(ncu, dispatch, labels[column], column);
        }
    }
    free(labels);
}

/* Only its text tells what a rule measured. Older reports list single instructions instead. */
static void read_rule(struct recording *recording, uint32_t dispatch, struct str rule,
                      struct str description)
{
    static const char *const parts[] = {"excess", "total"};
    double values[COUNT_OF(parts)];
    if (!ncu_read_excess(description, &values[0], &values[1]))
        return;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        char name[128];
        snprintf(name, sizeof name, "%.*s.%s", STR_BRIEF(rule), parts[i]);
        recording_add_reading(recording, dispatch, recording_counter(recording, str_of(name)),
                              values[i]);
    }
}

static void read_details_page(struct ncu *ncu)
{
    struct table *table = ncu->table;
    struct launch_columns columns = find_launch_columns(ncu->csv);
    int name = table_find(table, "Metric Name"), unit = table_require(table, "Metric Unit");
    int value = table_require(table, "Metric Value");
    int rule = table_find(table, "Rule Name"), description = table_find(table, "Rule Description");
    struct idmap dispatches = {0};
    while (csv_next(ncu->csv)) {
        if (!is_launch_row(ncu, &columns, value + 1))
            continue;
        uint32_t dispatch =
            idmap_number(&dispatches, idmap_pair((uint32_t)table_int_or_na(table, columns.process),
                                                 (uint32_t)table_int_or_na(table, columns.id)));
        if (dispatch == ncu->recording->dispatches.count)
            add_launch(ncu, &columns);
        if (table_is_na(table, name))
            read_rule(ncu->recording, dispatch, table_text(table, rule),
                      table_text(table, description));
        else
            read_metric(ncu, dispatch,
                        label_metric(ncu, table_text(table, name), table_text(table, unit)), value);
    }
    idmap_free(&dispatches);
}

static void read_window_row(struct ncu *ncu)
{
    struct table *table = ncu->table;
    struct recording *recording = ncu->recording;
    struct str unit, name = ncu_split_unit(table_text(table, 0), &unit);
    for (uint32_t dispatch = 0; dispatch < recording->dispatches.count; dispatch++) {
        int column = (int)dispatch + 1;
        bool is_nameless = recording->dispatches.items[dispatch].kernel_name.len == 0;
        if (str_is_nocase(name, "Demangled Name") ||
            (is_nameless && str_is_nocase(name, "Function Name")))
            recording_set_name(recording, dispatch, table_text(table, column));
        else if (str_is_nocase(name, "Grid Size"))
            recording_set(ncu->recording, dispatch, "grid_blocks",
                          ncu_volume(table_text(table, column)));
        else if (str_is_nocase(name, "Block Size"))
            recording_set(ncu->recording, dispatch, "block_size",
                          ncu_volume(table_text(table, column)));
        else if (is_metric_name(name))
            read_metric(ncu, dispatch, label_metric(ncu, name, unit), column);
    }
}

static void read_window(struct ncu *ncu)
{
    for (int column = 1; column < table_width(ncu->table); column++)
        recording_add_dispatch(ncu->recording, STR(""), NA);
    while (csv_next_named(ncu->csv, 0))
        read_window_row(ncu);
}

static int64_t attribute(struct recording *recording, uint32_t dispatch, const char *name)
{
    double value = recording_get(recording, dispatch, name);
    return value >= 0 && value <= INT32_MAX ? (int64_t)value : NA;
}

/* Older versions and the window name the device only among its attributes. */
static void complete_devices(struct recording *recording)
{
    for (uint32_t i = 0; i < recording->dispatches.count; i++) {
        struct dispatch *dispatch = &recording->dispatches.items[i];
        if (dispatch->device == NA)
            dispatch->device = attribute(recording, i, "device__attribute_device_index");
        if (dispatch->arch.len == 0)
            set_nvidia_arch(recording, i,
                            attribute(recording, i, "device__attribute_compute_capability_major"),
                            attribute(recording, i, "device__attribute_compute_capability_minor"));
    }
}

static void discard_failures(struct ncu *ncu, struct error *err)
{
    size_t count = ncu->recording->dispatches.count;
    if (ncu->failed.count == 0)
        return;
    for (uint32_t dispatch = 0; dispatch < count; dispatch++)
        if (idmap_get(&ncu->failed, dispatch) != NO_ID)
            recording_discard_counters(ncu->recording, dispatch);
    char loss[256];
    snprintf(loss, sizeof loss,
             "the collection failed for %zu of %zu launches (they have no "
             "duration), so their counters are unknown; see what ncu printed, and profile again",
             ncu->failed.count, count);
    recording_report_loss(ncu->recording, table_name(ncu->table), loss, err);
}

bool read_ncu(struct recording *recording, struct csv *csv, struct error *err)
{
    struct ncu ncu = {.recording = recording, .csv = csv, .table = csv->table};
    recording_start(recording, &nvidia_vendor);
    if (is_window_export(csv->table))
        read_window(&ncu);
    else if (table_find(csv->table, "Metric Name") >= 0)
        read_details_page(&ncu);
    else
        read_raw_page(&ncu);
    if (csv_report_damage(csv, recording->strict, err)) {
        complete_devices(recording);
        tensor_add_totals(recording);
        discard_failures(&ncu, err);
        if (recording->dispatches.count == 0)
            error_negative(err,
                           "%s: no launch was profiled: either ncu's filter matched nothing, "
                           "or the program launched no kernel",
                           table_name(csv->table));
    }
    idmap_free(&ncu.failed);
    return err->status == STATUS_OK;
}
