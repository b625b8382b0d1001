/* A point is a ratio of sums over a kernel's rows: flops / bytes across, and flops / time up. The
 * roofs are those of the longest kernel's source. Where they follow a clock that varies, they are
 * its mean, weighted by time. */
#include "counter/roofline.h"

#include <math.h>

#include "base/human.h"

/* Roofs of two sources that differ by more than this factor are of two machines. */
#define SAME_MACHINE_RATIO 1.2

const char *roof_name(enum roof roof)
{
    static const char *const names[ROOF_COUNT] = {"lds",  "l1",  "l2",     "l3",   "dram",
                                                  "f32",  "f64", "matrix", "tf32", "f16",
                                                  "bf16", "f8",  "i8",     "f4"};
    return names[roof];
}

enum roof roof_named(struct str name)
{
    enum roof roof = 0;
    while (roof < ROOF_COUNT && !str_is_nocase(str_trim(name), roof_name(roof)))
        roof++;
    return roof;
}

static bool parse_levels(const struct cli_list *given, bool *is_chosen, struct error *err)
{
    for (size_t level = 0; level < LEVEL_COUNT; level++)
        is_chosen[level] = given->count == 0;
    for (size_t i = 0; i < given->count; i++) {
        struct str rest = str_of(given->items[i]), name;
        while (str_split(&rest, ',', &name)) {
            enum roof level = roof_named(name);
            if (level > ROOF_DRAM)
                return error_set(err,
                                 "--level: \"%.*s\" is no level; choose among lds, l1, l2, "
                                 "l3 and dram",
                                 STR_BRIEF(name));
            is_chosen[level] = true;
        }
    }
    return true;
}

static double roof_of_source(const struct counter_table *counters, uint32_t source, enum roof roof)
{
    struct mean timed = {0}, plain = {0};
    double of_busiest = NAN, most_matrix_flops = 0;
    for (size_t k = 0; k < counters->kernels.count; k++) {
        const struct counter_kernel *kernel = &counters->kernels.items[k];
        for (size_t i = 0; kernel->source_number == source && i < kernel->rows.count; i++) {
            const double *values = kernel->rows.items[i].values;
            double value = values[METRIC_FIRST_ROOF + roof];
            if (!roofline_can_plot(value))
                continue;
            mean_add(&timed, value, fmax(values[METRIC_DURATION_US], 0));
            mean_add(&plain, value, 1);
            if (roof == ROOF_MATRIX && values[METRIC_FLOPS_MATRIX] > most_matrix_flops) {
                most_matrix_flops = values[METRIC_FLOPS_MATRIX];
                of_busiest = value; /* each number type has its own, so a mean would suit none */
            }
        }
    }
    if (!isnan(of_busiest))
        return of_busiest;
    return roofline_can_plot(mean_of(&timed)) ? mean_of(&timed) : mean_of(&plain);
}

/* The longest kernel that has the roof, or NULL. */
static const struct counter_kernel *kernel_with_roof(const struct counter_table *counters,
                                                     enum roof roof)
{
    for (size_t k = 0; k < counters->kernels.count; k++)
        if (roofline_can_plot(
                counter_kernel_mean(&counters->kernels.items[k], METRIC_FIRST_ROOF + roof)))
            return &counters->kernels.items[k];
    return NULL;
}

/* Sets those of the roofs that are still missing, and returns a kernel that gave one, or NULL. */
static const struct counter_kernel *take_roofs(double *roofs, const struct counter_table *counters)
{
    const struct counter_kernel *first = NULL;
    for (enum roof roof = 0; roof <= ROOF_MATRIX; roof++) {
        const struct counter_kernel *kernel =
            isnan(roofs[roof]) ? kernel_with_roof(counters, roof) : NULL;
        if (kernel)
            roofs[roof] = roof_of_source(counters, kernel->source_number, roof);
        first = first ? first : kernel;
    }
    return first;
}

static bool take_roofs_of_file(double *roofs, const char *path, struct error *err)
{
    struct counter_table counters = {0};
    struct error own = {0};
    if (!counter_table_read(&counters, path, &own))
        error_set(err, "--roofs: %s (or give values, as dram=1600,f64=24000)", own.text);
    else if (!take_roofs(roofs, &counters))
        error_set(err, "--roofs: %s adds no roof; give values, as dram=1600,f64=24000", path);
    counter_table_free(&counters);
    return err->status == STATUS_OK;
}

static bool take_typed_roofs(double *roofs, struct str list, struct error *err)
{
    for (struct str item; str_split(&list, ',', &item);) {
        enum roof roof = roof_named(str_before(item, "="));
        double value;
        if (roof == ROOF_COUNT || !number_parse_double(str_trim(str_after(item, "=")), &value) ||
            !roofline_can_plot(value))
            return error_set(err,
                             "--roofs: \"%.*s\" is no roof; give lds, l1, l2, l3 or dram in "
                             "GB/s, and f32, f64, matrix or a precision such as bf16 in GFLOP/s, "
                             "as dram=1600,f64=24000",
                             STR_BRIEF(item));
        roofs[roof] = value;
    }
    return true;
}

static bool take_given_roofs(double *roofs, const struct cli_list *given, struct error *err)
{
    for (size_t i = 0; i < given->count; i++) {
        const char *text = given->items[i];
        bool is_list = strchr(text, '=') && !strchr(text, '/');
        if (!(is_list ? take_typed_roofs(roofs, str_of(text), err)
                      : take_roofs_of_file(roofs, text, err)))
            return false;
    }
    return true;
}

static void warn_of_other_machine(const struct counter_table *counters,
                                  const struct counter_kernel *chosen, struct error *err)
{
    double own = roof_of_source(counters, chosen->source_number, ROOF_DRAM);
    for (size_t k = 0; k < counters->kernels.count; k++) {
        const struct counter_kernel *other = &counters->kernels.items[k];
        double ratio = other->rows.items->values[METRIC_ROOF_DRAM_GBS] / own;
        bool differs =
            fmax(ratio, 1 / ratio) > SAME_MACHINE_RATIO ||
            (other->arch.len && chosen->arch.len && !str_equal(other->arch, chosen->arch));
        if (differs && other->source_number != chosen->source_number) {
            error_note(err,
                       "%s: warning: the roofs are those of %s, and %s has others; plot each "
                       "machine by itself",
                       counters->name.ptr, chosen->source.ptr, other->source.ptr);
            return;
        }
    }
}

static enum roof ceiling_of(enum precision precision)
{
    /* A packed pair of halves runs at the rate of single precision. */
    return precision == PRECISION_F64      ? ROOF_F64
           : precision == PRECISION_MATRIX ? ROOF_MATRIX
                                           : ROOF_F32;
}

/* Where the profiler does not split them, the user's word for their precision is taken. */
static double flops_of(const struct counter_row *row, enum precision precision)
{
    bool is_split = counter_row_has_precisions(row);
    return row->values[METRIC_FLOPS + (is_split ? precision : PRECISION_ALL)];
}

static double kernel_ceiling(const struct roofline *roofline, const struct counter_kernel *kernel)
{
    enum precision commonest = roofline->precision;
    double most = 0;
    for (enum precision p = PRECISION_F16; !roofline->precision && p <= PRECISION_MATRIX; p++) {
        double flops = counter_kernel_mean(kernel, METRIC_FLOPS + p);
        if (flops > most) {
            most = flops;
            commonest = p;
        }
    }
    if (commonest == PRECISION_ALL)
        return fmax(roofline->roofs[ROOF_F32], roofline->roofs[ROOF_F64]);
    return roofline->roofs[ceiling_of(commonest)] *
           (commonest == PRECISION_F16 ? counter_row_halves_per_single(kernel->rows.items) : 1);
}

struct left_out { /* rows, by the first thing that they lack */
    size_t flops, time, bytes;
};

static void add_points(struct roofline *roofline, const struct counter_kernel *kernel,
                       const bool *is_chosen, struct left_out *left_out)
{
    struct roofline_point points[LEVEL_COUNT] = {{0}};
    for (size_t i = 0; i < kernel->rows.count; i++) {
        const double *values = kernel->rows.items[i].values;
        double flops = flops_of(&kernel->rows.items[i], roofline->precision);
        double us = values[METRIC_DURATION_US];
        if (!(flops > 0 && us > 0)) {
            ++*(flops > 0 ? &left_out->time : &left_out->flops);
            continue;
        }
        bool has_bytes = false;
        for (size_t level = 0; level < LEVEL_COUNT; level++) {
            double bytes = values[METRIC_LDS_BYTES + level];
            if (!is_chosen[level] || !(bytes >= 0))
                continue;
            has_bytes |= bytes > 0;
            points[level].calls++;
            points[level].flops += flops;
            points[level].bytes += bytes;
            points[level].total_us += us;
        }
        left_out->bytes += !has_bytes;
    }
    for (enum roof level = 0; level <= ROOF_DRAM; level++) {
        struct roofline_point point = points[level];
        point.kernel = roofline->kernels.count;
        point.level = level;
        point.intensity = point.bytes > 0 ? point.flops / point.bytes : NAN;
        point.gflops = point.calls > 0 ? point.flops / point.total_us / 1000 : NAN;
        point.ceiling_gflops = kernel_ceiling(roofline, kernel);
        if (roofline_can_plot(point.intensity) && roofline_can_plot(point.gflops))
            ARRAY_PUSH(&roofline->points, point);
    }
    ARRAY_PUSH(&roofline->kernels,
               (struct roofline_kernel){.name = intern_keep(&roofline->texts, kernel->name),
                                        .source = intern_keep(&roofline->texts, kernel->source),
                                        .is_cpu_loop = kernel->maker == MAKER_CPU});
}

static void note_left_out(const struct roofline *roofline, size_t row_count,
                          struct left_out left_out, struct error *err)
{
    const struct {
        size_t count;
        const char *lack;
    } causes[] = {
        {left_out.flops, roofline->precision ? "flops of this precision" : "flops"},
        {left_out.time, "time"},
        {left_out.bytes, "bytes at the levels drawn"},
    };
    struct strbuf text = {0};
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        if (causes[i].count > 0)
            strbuf_printf(&text, "%s%s no %s", text.len ? ", " : "",
                          human_count((double)causes[i].count, "has", "have").text, causes[i].lack);
    if (text.len > 0)
        error_note(err, "%s: rows without a point: of %s, %s", roofline->name.ptr,
                   human_number((double)row_count, 0, false).text, text.ptr);
    strbuf_free(&text);
}

static void drop_unchosen_roofs(struct roofline *roofline, const bool *is_chosen)
{
    for (enum roof roof = 0; roof < ROOF_COUNT; roof++)
        if (roof <= ROOF_DRAM ? !is_chosen[roof]
                              : roofline->precision && roof != ceiling_of(roofline->precision))
            roofline->roofs[roof] = NAN;
}

static void add_counters(struct roofline *roofline, const struct counter_table *counters,
                         const bool *is_chosen, struct error *err)
{
    const struct counter_kernel *machine = take_roofs(roofline->roofs, counters);
    if (machine)
        warn_of_other_machine(counters, machine, err);
    roofline->basis = machine ? machine->rows.items->roof_basis : ROOFS_UNKNOWN;
    roofline->arch =
        intern_keep(&roofline->texts, (machine ? machine : counters->kernels.items)->arch);
    if (counters->source_us.count == 1)
        roofline->source = intern_keep(&roofline->texts, counters->kernels.items->source);
    drop_unchosen_roofs(roofline, is_chosen);

    struct left_out left_out = {0};
    for (size_t k = 0; k < counters->kernels.count; k++)
        add_points(roofline, &counters->kernels.items[k], is_chosen, &left_out);
    note_left_out(roofline, counters->row_count, left_out, err);
}

/* Closes the table. */
static bool load_table(struct roofline *roofline, struct table *table, const bool *is_chosen,
                       struct error *err)
{
    roofline->name = intern_keep(&roofline->texts, str_of(table_name(table)));
    roofline->is_of_stats = table_kind(table) == TABLE_STATS;
    if (roofline->is_of_stats && (roofline->precision || !is_chosen[ROOF_DRAM]))
        table_fail(table, "a stats table has only the level dram, and a ceiling for each row; "
                          "leave out --level and --precision");
    if (roofline->is_of_stats)
        return roofline_load_stats(roofline, table, err);
    struct counter_table counters = {0};
    bool ok = counter_table_load(&counters, table);
    if (ok)
        add_counters(roofline, &counters, is_chosen, err);
    counter_table_free(&counters);
    return ok;
}

bool roofline_read(struct roofline *roofline, const char *path,
                   const struct roofline_options *options, struct error *err)
{
    bool is_chosen[LEVEL_COUNT], has_roofs = false;
    for (size_t roof = 0; roof < ROOF_COUNT; roof++)
        roofline->roofs[roof] = NAN;
    roofline->precision = options->precision;
    if (!parse_levels(&options->levels, is_chosen, err) ||
        !take_given_roofs(roofline->roofs, &options->roofs, err))
        return false;
    struct table *table = table_open(path, TABLE_COUNTERS | TABLE_STATS, err);
    if (!table || !load_table(roofline, table, is_chosen, err))
        return false;
    if (options->roofs.count > 0)
        roofline->basis = ROOFS_UNKNOWN;

    for (size_t roof = 0; roof < ROOF_COUNT; roof++)
        has_roofs |= !isnan(roofline->roofs[roof]);
    if (!has_roofs && roofline->points.count == 0)
        return error_negative(err, "%s: there is no point and no roof to draw; %s",
                              roofline->name.ptr,
                              roofline->is_of_stats ? "seqwork(1) says what has flops and bytes"
                                                    : "kerndiag says what to collect");
    if (!has_roofs)
        error_note(err, "%s: no roof is known; give them as --roofs dram=1600,%s",
                   roofline->name.ptr, roofline->is_of_stats ? "bf16=180000" : "f64=24000");
    return true;
}

void roofline_free(struct roofline *roofline)
{
    free(roofline->kernels.items);
    free(roofline->points.items);
    intern_free(&roofline->texts);
    *roofline = (struct roofline){0};
}

size_t roofline_next_kernel(const struct roofline *roofline, size_t point)
{
    size_t kernel = roofline->points.items[point].kernel;
    while (point < roofline->points.count && roofline->points.items[point].kernel == kernel)
        point++;
    return point;
}

double roofline_limit(const struct roofline *roofline, const struct roofline_point *point)
{
    return fmin(point->intensity * roofline->roofs[point->level], point->ceiling_gflops);
}

bool roofline_write_tsv(const struct roofline *roofline, FILE *out, struct error *err)
{
    struct tsv tsv = tsv_start(out);
    tsv_names(&tsv, "level calls total_us flops bytes flops_per_byte gflops roof_gbs "
                    "ceiling_gflops pct_of_roof source kernel_name");
    tsv_end_row(&tsv);
    for (size_t i = 0; i < roofline->points.count; i++) {
        const struct roofline_point *point = &roofline->points.items[i];
        tsv_cstr(&tsv, roof_name(point->level));
        tsv_int(&tsv, (int64_t)point->calls);
        tsv_double(&tsv, point->total_us, 3);
        tsv_double(&tsv, point->flops, 0);
        tsv_double(&tsv, point->bytes, 0);
        tsv_double(&tsv, point->intensity, 6);
        tsv_double(&tsv, point->gflops, 6);
        tsv_double(&tsv, roofline->roofs[point->level], 3);
        tsv_double(&tsv, point->ceiling_gflops, 3);
        tsv_double(&tsv, 100 * point->gflops / roofline_limit(roofline, point), 2);
        tsv_text(&tsv, roofline->kernels.items[point->kernel].source);
        tsv_text(&tsv, roofline->kernels.items[point->kernel].name);
        tsv_end_row(&tsv);
    }
    return tsv_finish(&tsv, err);
}
