/* The counter files of rocprof, rocprofv3 and rocprof-compute.
 *
 * A wide file has a row a dispatch and a column a counter. A long one has a row a counter, and the
 * rows of a dispatch share its id. The hardware counts only a few events at once, so a profiler
 * runs the program once a pass, and a dispatch has a duration in each: it gets their median. */
#include "counter/read/rocprof.h"

#include <math.h>

#include "base/sort.h"
#include "counter/read/readers.h"

#define ID_COLUMNS "Dispatch_ID,Index"

/* The columns of a wide file that are no counters. A later pass repeats some as NAME_1. */
static const char described_columns[] =
    "Index Dispatch_ID KernelName Kernel_Name Kernel_ID Correlation_ID gpu-id GPU_ID Agent_Id "
    "queue-id Queue_ID queue-index Queue_Index pid Process_Id tid Thread_Id grd Grid_Size wgr "
    "Workgroup_Size lds LDS_Per_Workgroup LDS_Block_Size scr Scratch_Per_Workitem Scratch_Size "
    "vgpr Arch_VGPR Accum_VGPR VGPR_Count Accum_VGPR_Count SGPR SGPR_Count Wave_Size fbar sig obj "
    "XCC_Index DispatchNs BeginNs EndNs CompleteNs DurationNs Start_Timestamp End_Timestamp";

/* A timestamp in powers of ten must be good to 10^2 ns. A spreadsheet's 15 digits are. */
enum { COARSEST_TICK_EXPONENT = 2 };

/* rocprofv2 may leave the start at 0 beside an end that is the time since boot. */
#define SHORTEST_UPTIME_NS INT64_C(10000000000)

struct dispatch_key {
    int64_t process, device, id, name;
};

struct dispatch_shape {
    int64_t process, device, name, grid, workgroup;
};

struct rocprof_columns {
    int name, id, process, device, grid, workgroup, start, end, duration;
    int counter_name, counter_value;
};

bool is_rocprof_file(const struct csv *csv)
{
    return csv_find(csv, ROCPROF_NAME_COLUMNS) >= 0 && csv_find(csv, ID_COLUMNS) >= 0;
}

struct rocprof rocprof_start(struct recording *recording, struct error *err)
{
    recording_start(recording, &amd_vendor);
    return (struct rocprof){.recording = recording, .err = err};
}

static struct rocprof_columns find_columns(const struct csv *csv)
{
    return (struct rocprof_columns){
        .name = csv_find(csv, ROCPROF_NAME_COLUMNS),
        .id = csv_find(csv, ID_COLUMNS),
        .process = csv_find(csv, "Process_Id"),
        .device = csv_find(csv, "GPU_ID,gpu-id,Agent_Id"),
        .grid = csv_find(csv, "Grid_Size,grd"),
        .workgroup = csv_find(csv, "Workgroup_Size,wgr"),
        .start = csv_find(csv, "Start_Timestamp,BeginNs"),
        .end = csv_find(csv, "End_Timestamp,EndNs"),
        .duration = csv_find(csv, "DurationNs"),
        .counter_name = csv_find(csv, "Counter_Name"),
        .counter_value = csv_find(csv, "Counter_Value"),
    };
}

static bool is_counter_column(struct str name)
{
    size_t stem_len = name.len;
    while (stem_len > 0 && char_is_digit(name.ptr[stem_len - 1]))
        stem_len--;
    if (stem_len > 0 && stem_len < name.len && name.ptr[stem_len - 1] == '_')
        name.len = stem_len - 1;
    char *stem = str_copy(name);
    struct str rest = str_of(described_columns), word;
    bool is_counter = name.len > 0;
    while (is_counter && str_split(&rest, ' ', &word))
        is_counter = !str_is_nocase(word, stem);
    free(stem);
    return is_counter;
}

/* "2", "Agent 2" or "GPU 0". */
static int64_t read_device(struct rocprof *rocprof, struct table *table, int column)
{
    struct str text = table_text(table, column);
    rocprof->counts_gpus_only |= str_starts(text, "GPU");
    return str_has(text, " ") ? number_after(text, " ") : table_int_or_na(table, column);
}

/* Whether a spreadsheet has cut the number to a few digits, as 8.1097E+14. */
static bool is_rounded(struct str number)
{
    size_t point = str_find(number, "."), e = MIN(str_find(number, "E"), str_find(number, "e"));
    int64_t exponent;
    if (e == STR_NOT_FOUND || !number_parse_int(str_slice(number, e + 1, number.len), &exponent))
        return false;
    return exponent > COARSEST_TICK_EXPONENT + (point < e ? (int64_t)(e - point - 1) : 0);
}

static int64_t read_timestamp(struct rocprof *rocprof, struct csv *csv, int column)
{
    struct str text;
    int64_t ns = csv_ns(csv, column, 0, &text);
    if (ns == NA) {
        table_double(csv->table, column); /* fails the table, if the cell holds words */
        return NA;
    }
    if (is_rounded(text)) {
        rocprof->saw_rounded_time = true;
        return NA;
    }
    return ns >= 0 ? ns : NA;
}

static void add_timing(struct rocprof *rocprof, struct csv *csv,
                       const struct rocprof_columns *columns, uint32_t dispatch)
{
    int64_t start_ns = read_timestamp(rocprof, csv, columns->start);
    int64_t end_ns = read_timestamp(rocprof, csv, columns->end);
    int64_t duration_ns = start_ns != NA && end_ns != NA
                              ? end_ns - start_ns
                              : table_int_or_na(csv->table, columns->duration);
    if (duration_ns <= 0 || (start_ns == 0 && end_ns > SHORTEST_UPTIME_NS))
        return;
    struct rocprof_timing *timings = rocprof->timings.items;
    size_t count = rocprof->timings.count;
    if (count > 0 && timings[count - 1].dispatch == dispatch &&
        timings[count - 1].duration_ns == duration_ns)
        timings[count - 1].row_count++;
    else
        ARRAY_PUSH(&rocprof->timings, (struct rocprof_timing){dispatch, 1, duration_ns});
}

/* The name is part of the key, so that passes that ran different kernels are never mixed. */
static uint32_t take_dispatch(struct rocprof *rocprof, struct csv *csv,
                              const struct rocprof_columns *columns, int64_t process, int64_t id)
{
    struct recording *recording = rocprof->recording;
    struct table *table = csv->table;
    struct str name = table_text(table, columns->name);
    struct dispatch_key key = {
        .process = process != NA ? process : table_int_or_na(table, columns->process),
        .device = read_device(rocprof, table, columns->device),
        .id = id,
        .name = intern_add(&rocprof->names, name),
    };
    uint32_t dispatch = INTERN_VALUE(&rocprof->keys, key);
    if (dispatch == recording->dispatches.count) {
        recording_add_dispatch(recording, name, key.device);
        recording_set(recording, dispatch, "grid_threads", table_double(table, columns->grid));
        recording_set(recording, dispatch, "workgroup_threads",
                      table_double(table, columns->workgroup));
        struct dispatch_shape shape = {key.process, key.device, key.name,
                                       table_int_or_na(table, columns->grid),
                                       table_int_or_na(table, columns->workgroup)};
        ARRAY_PUSH(&rocprof->shape_of, INTERN_VALUE(&rocprof->shapes, shape));
    }
    add_timing(rocprof, csv, columns, dispatch);
    return dispatch;
}

/* Passes number their dispatches differently, so rows are joined by their order. A damaged
 * row keeps its number, or all after it would join the wrong ones. */
static void read_wide(struct rocprof *rocprof, struct csv *csv,
                      const struct rocprof_columns *columns, int64_t process)
{
    struct recording *recording = rocprof->recording;
    int width = table_width(csv->table);
    uint32_t *counters = NEW(uint32_t, (size_t)width);
    for (int column = 0; column < width; column++) {
        struct str name = table_column_name(csv->table, column);
        counters[column] = is_counter_column(name) ? recording_counter(recording, name) : NO_ID;
    }
    while (csv_next_named(csv, columns->name)) {
        int64_t row = (int64_t)(csv->whole_count + csv->damaged_count) - 1;
        uint32_t dispatch = take_dispatch(rocprof, csv, columns, process, row);
        for (int column = 0; column < width; column++)
            if (counters[column] != NO_ID && recording_wants(recording, counters[column]))
                recording_add_reading(recording, dispatch, counters[column],
                                      table_double(csv->table, column));
    }
    free(counters);
}

/* Adjacent rows that name one counter of one pass are its instances, and are summed. */
static void read_long(struct rocprof *rocprof, struct csv *csv,
                      const struct rocprof_columns *columns, int64_t process)
{
    struct recording *recording = rocprof->recording;
    struct table *table = csv->table;
    struct reading sum = {NO_ID, NO_ID, 0};
    int64_t pass_start = NA;
    while (csv_next_named(csv, columns->name)) {
        struct reading row = {
            take_dispatch(rocprof, csv, columns, process, table_int(table, columns->id)),
            recording_counter(recording, table_text(table, columns->counter_name)), 0};
        if (!recording_wants(recording, row.counter))
            continue;
        row.value = table_double(table, columns->counter_value);
        int64_t start = table_int_or_na(table, columns->start);
        if (row.dispatch == sum.dispatch && row.counter == sum.counter && start == pass_start) {
            sum.value += row.value;
            continue;
        }
        if (sum.dispatch != NO_ID)
            recording_add_reading(recording, sum.dispatch, sum.counter, sum.value);
        sum = row;
        pass_start = start;
    }
    if (sum.dispatch != NO_ID)
        recording_add_reading(recording, sum.dispatch, sum.counter, sum.value);
}

bool rocprof_add_file(struct rocprof *rocprof, struct csv *csv, int64_t process)
{
    struct rocprof_columns columns = find_columns(csv);
    if (table_find(csv->table, "Grid_Size_X") >= 0 && columns.counter_name < 0)
        return error_set(rocprof->err,
                         "%s: this is a trace of kernels, with no counters; give it to "
                         "trace2seq, or record with `rocprofv3 --pmc COUNTERS`",
                         table_name(csv->table));
    if (columns.counter_name < 0 && columns.counter_value < 0)
        read_wide(rocprof, csv, &columns, process);
    else if (table_require(csv->table, "Counter_Name") >= 0 &&
             table_require(csv->table, "Counter_Value") >= 0)
        read_long(rocprof, csv, &columns, process);
    return csv_report_damage(csv, rocprof->recording->strict, rocprof->err);
}

static int compare_timings(const void *left, const void *right)
{
    const struct rocprof_timing *a = left, *b = right;
    return a->dispatch != b->dispatch ? ORDER(a->dispatch, b->dispatch)
                                      : ORDER(a->duration_ns, b->duration_ns);
}

static double duration_of_row(const struct rocprof_timing *sorted, uint64_t row)
{
    for (; row >= sorted->row_count; sorted++)
        row -= sorted->row_count;
    return (double)sorted->duration_ns;
}

static void set_durations(struct rocprof *rocprof)
{
    struct rocprof_timing *timings = rocprof->timings.items;
    size_t count = rocprof->timings.count;
    if (count > 1)
        qsort(timings, count, sizeof *timings, compare_timings);
    for (size_t first = 0, end = 0; first < count; first = end) {
        uint64_t rows = 0;
        for (; end < count && timings[end].dispatch == timings[first].dispatch; end++)
            rows += timings[end].row_count;
        double low = duration_of_row(timings + first, (rows - 1) / 2);
        double high = duration_of_row(timings + first, rows / 2);
        recording_set(rocprof->recording, timings[first].dispatch, "duration_ns", (low + high) / 2);
    }
}

/* A profiler that fails to read the hardware can leave the same stale buffer in every row. It
 * shows as accesses to the L1 cache that no wavefront asked for, equal for different kernels. */
static bool is_garbled(const struct rocprof *rocprof)
{
    struct recording *recording = rocprof->recording;
    uint32_t accesses = recording_find_input(recording, STR("TCP_TOTAL_CACHE_ACCESSES"));
    uint32_t requests = recording_find_input(recording, STR("TA_TOTAL_WAVEFRONTS"));
    for (uint32_t dispatch = 0; dispatch < recording->dispatches.count; dispatch++) {
        double count = recording_input(recording, dispatch, accesses);
        if (count <= 0 || count != recording_input(recording, 0, accesses) ||
            recording_input(recording, dispatch, requests) != 0)
            return false;
    }
    return intern_count(&rocprof->names) > 1;
}

static void report_damage(struct rocprof *rocprof, const char *name, struct error *err)
{
    struct recording *recording = rocprof->recording;
    if (rocprof->saw_rounded_time)
        recording_report_loss(recording, name,
                              "a spreadsheet has rounded the timestamps to powers of ten, so the "
                              "durations are unknown; use the file as the profiler wrote it",
                              err);
    if (!is_garbled(rocprof))
        return;
    recording_report_loss(recording, name,
                          "every dispatch has the same impossible counters (cache accesses without "
                          "a request), so none is used; record them again",
                          err);
    for (uint32_t dispatch = 0; dispatch < recording->dispatches.count; dispatch++)
        recording_discard_counters(recording, dispatch);
}

bool rocprof_finish(struct rocprof *rocprof, const char *name)
{
    struct error *err = rocprof->err;
    if (rocprof->recording->dispatches.count == 0)
        error_negative(err,
                       "%s: no dispatch was recorded: either the profiler's filter (--kernel, "
                       "--dispatch, --device) matched nothing, or the program launched no kernel; "
                       "record again without a filter, and give the filter to pmc2tsv",
                       name);
    if (err->status == STATUS_OK) {
        set_durations(rocprof);
        if (!rocprof->recording->keeps_readings)
            rocprof_join_multiplexed(rocprof, name);
        report_damage(rocprof, name, err);
    }
    intern_free(&rocprof->keys);
    intern_free(&rocprof->names);
    intern_free(&rocprof->shapes);
    free(rocprof->shape_of.items);
    free(rocprof->timings.items);
    return err->status == STATUS_OK;
}
