/* Each side's totals, and what brings them to one step on one device. */
#include "analysis/steps.h"
#include "kernel/kernel.h"

/* Of a file's path, its name without the endings; any other name as it is. */
static struct str stem_of(struct str name)
{
    static const char *const endings[] = {".gz",  ".zst",    ".json", ".trace",  ".pt",
                                          ".tsv", ".csv",    ".db",   ".sqlite", ".pftrace",
                                          ".pb",  ".xplane", ".rpd"};
    struct str stem = name;
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (str_ends(stem, endings[i]))
            stem.len -= strlen(endings[i]);
    const char *slash = stem.len < name.len ? memrchr(stem.ptr, '/', stem.len) : NULL;
    stem = str_slice(stem, slash ? (size_t)(slash + 1 - stem.ptr) : 0, stem.len);
    return stem.len ? stem : name;
}

/* What sentences call a side: its stem if that tells it from the other, else its name without the
 * folders that the two share. */
static struct str brief_name(struct str name, struct str other)
{
    if (!str_equal(stem_of(name), stem_of(other)))
        return stem_of(name);
    size_t shared = 0;
    for (size_t i = 0; i + 1 < MIN(name.len, other.len) && name.ptr[i] == other.ptr[i]; i++)
        shared = name.ptr[i] == '/' ? i + 1 : shared;
    return str_slice(name, shared, name.len);
}

static void describe_side(struct analysis *analysis, int side, const char *const names[SIDES])
{
    static const char *const unnamed[] = {"the base run", "the new run"};
    struct side_totals *totals = &analysis->sides[side];
    struct str other = str_of(names[!side] ? names[!side] : "");
    totals->name = str_of(names[side] ? names[side] : "");
    totals->brief = brief_name(totals->name, other);
    totals->called = analysis->compared ? unnamed[side] : "the run";
    if (totals->name.len && !(analysis->compared && str_equal(totals->name, other)))
        totals->called = prose_name(totals->brief);
    totals->facts = &analysis->results.facts.sides[side];
}

static void choose_measure(struct analysis *analysis)
{
    const struct results *results = &analysis->results;
    double scale = results->scales[SIDE_NEW];
    double base_steps = number_or_nan(analysis->sides[SIDE_BASE].facts->steps);
    double new_steps = number_or_nan(analysis->sides[SIDE_NEW].facts->steps) * scale;
    double steps = isnan(base_steps) ? new_steps : base_steps;
    analysis->per_step = steps > 0 && !results_has_key(results, "step");
    analysis->divisor =
        analysis->per_step ? steps : (double)analysis->sides[SIDE_BASE].facts->devices;

    const double rounding = 0.005;
    double own_measure =
        analysis->per_step ? new_steps : (double)analysis->sides[SIDE_NEW].facts->devices * scale;
    analysis->is_scaled =
        fabs(scale - 1) >= rounding && !(fabs(own_measure / analysis->divisor - 1) < rounding);
}

static void add_to_wall(struct side_totals *totals, const struct stats_row *row,
                        enum wall_part part)
{
    totals->parts_ns[part] += number_or_nan(row->exposed_ns);
    totals->parts_ns[WALL_IDLE] += number_or_nan(row->idle_ns);
    totals->late_ns += number_or_nan(row->host_gap_ns);
    totals->queued_ns += number_or_nan(row->queued_gap_ns);
}

/* Leaves the parts of the wall time as they were recorded. */
static void sum_recorded(struct analysis *analysis, int side)
{
    const struct results *results = &analysis->results;
    struct side_totals *totals = &analysis->sides[side];
    bool families_known = true;
    for (size_t i = 0; i < results->rows.count; i++) {
        const struct stats_row *row = &results->rows.items[i].sides[side];
        if (!results->rows.items[i].has[side])
            continue;
        bool communicates = str_is(row->family, FAMILY_NAME_COMMUNICATION);
        add_to_wall(totals, row, communicates ? WALL_COMMUNICATION : WALL_COMPUTATION);
        totals->recorded.launches += (double)row->count;
        totals->recorded.kernel_ns += (double)row->total_ns;
        totals->early_ns += (double)row->total_ns - number_or_nan(row->own_total_ns);
        families_known &= row->family.len > 0;
    }
    for (size_t i = 0; i < results->copies[side].count; i++)
        add_to_wall(totals, &results->copies[side].items[i], WALL_COPIES);
    totals->recorded.wall_ns = results->sums[side].rows ? 0 : NAN;
    for (int part = 0; part < WALL_PARTS; part++)
        totals->recorded.wall_ns += totals->parts_ns[part];
    if (!families_known || isnan(totals->recorded.wall_ns)) {
        totals->parts_ns[WALL_COMPUTATION] += totals->parts_ns[WALL_COMMUNICATION];
        totals->parts_ns[WALL_COMMUNICATION] = NAN;
    }
}

/* Devices run side by side, so their wall times are averaged. A scale that counts steps or
 * repetitions has counted those of every device, and does that already. */
static void bring_to_measure(struct analysis *analysis, int side)
{
    struct side_totals *totals = &analysis->sides[side];
    double scale = analysis->results.scales[side], factor = scale / analysis->divisor;
    double wall_factor =
        scale == 1 && !analysis->per_step ? 1 / (double)totals->facts->devices : factor;
    bool has_own_steps = analysis->per_step && totals->facts->steps != NA;
    totals->launches =
        totals->recorded.launches / (has_own_steps ? (double)totals->facts->steps : 1);
    totals->kernel_ns = totals->recorded.kernel_ns * factor;
    totals->early_ns *= factor;
    totals->wall_ns = totals->recorded.wall_ns * wall_factor;
    totals->late_ns *= wall_factor;
    totals->queued_ns *= wall_factor;
    for (int part = 0; part < WALL_PARTS; part++)
        totals->parts_ns[part] *= wall_factor;
}

/* A table without rows of copies may be of a run without any, or of one whose copies nobody asked
 * for. uplifter asks for them along with the waits. If one side cannot tell, copies count as idle
 * time on both, so that the two stay alike. */
static void settle_copies(struct analysis *analysis)
{
    const struct results *results = &analysis->results;
    bool any = false, all_known = true;
    for (int side = 0; side < results->side_count; side++) {
        any |= results->copies[side].count > 0;
        all_known &= results->copies[side].count > 0 || !isnan(analysis->sides[side].late_ns);
    }
    for (int side = 0; side < results->side_count && !(any && all_known); side++) {
        double *parts_ns = analysis->sides[side].parts_ns;
        parts_ns[WALL_IDLE] += parts_ns[WALL_COPIES];
        parts_ns[WALL_COPIES] = NAN;
    }
}

/* Communication stands apart from computation only if both sides can tell it. */
static void compare_wall_parts(struct analysis *analysis)
{
    const double *base = analysis->sides[SIDE_BASE].parts_ns;
    const double *fresh = analysis->sides[SIDE_NEW].parts_ns;
    static const char *const names[] = {"computation", "exposed communication", "exposed copies",
                                        "idle"};
    for (int part = 0; part < WALL_PARTS; part++)
        analysis->wall_parts[part] = (struct share){names[part], {base[part], fresh[part]}, NAN};
    if (!isnan(base[WALL_COMMUNICATION] + fresh[WALL_COMMUNICATION]))
        return;
    struct share *busy = &analysis->wall_parts[WALL_COMPUTATION];
    busy->name = "busy";
    for (int side = 0; side < SIDES; side++)
        busy->ns[side] += fmax(analysis->sides[side].parts_ns[WALL_COMMUNICATION], 0);
}

void analysis_add_totals(struct analysis *analysis, const char *const names[SIDES])
{
    for (int side = 0; side < SIDES; side++)
        describe_side(analysis, side, names);
    choose_measure(analysis);
    for (int side = 0; side < analysis->results.side_count; side++) {
        sum_recorded(analysis, side);
        bring_to_measure(analysis, side);
    }
    settle_copies(analysis);
    compare_wall_parts(analysis);
    struct side_totals *sides = analysis->sides;
    analysis->has_wall = !isnan(sides[SIDE_BASE].wall_ns + sides[SIDE_NEW].wall_ns);
    for (int side = 0; side < SIDES; side++)
        sides[side].step_ns = analysis->has_wall ? sides[side].wall_ns : sides[side].kernel_ns;
    analysis->paired_pct = results_paired_pct(&analysis->results, true);
}
