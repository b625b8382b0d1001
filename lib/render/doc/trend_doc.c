/* A trend's tables: its few runs side by side, its changes, and its history in glyphs. */
#include <inttypes.h>

#include "render/doc/outline.h"

enum { HISTORY_GLYPHS = 32, USUAL_CHANGES = 40 };

/* The glyphs of a history span at least so much, so that noise looks flat. */
static const double least_span_pct = 15;

static const char *where_changed(const struct trend_change *change)
{
    const char *place = naming_where(&change->naming);
    if (isnan(change->pct) || !change->places_before || !change->places_after ||
        change->places_before == change->places_after)
        return place;
    return prose_join(
        place, " · ",
        prose_format("%s became %zu",
                     human_count((double)change->places_before, "kernel", "kernels").text,
                     change->places_after));
}

/* Places are a small part of a step, and need a digit more. */
static void choose_unit_for_places(struct doc *doc, const struct trend *trend)
{
    doc_choose_unit(doc, trend->total.first_ns / 10);
}

static void add_changes(struct doc *doc, const struct trend *trend, size_t most)
{
    static const struct doc_column columns[] = {
        {"What changed", COLUMN_LABEL, 0}, {"Run", COLUMN_NUMBER, 0},
        {"Change", COLUMN_NUMBER, 0},      {"Impact", COLUMN_NUMBER, 0},
        {"Verdict", COLUMN_WORDS, 1},      {"", COLUMN_BAR, 2},
        {"From", COLUMN_ASIDE, 0},         {"Where", COLUMN_ASIDE, 0},
    };
    doc_choose_unit(doc, fabs(trend->largest->impact_ns));
    struct doc_block *table =
        doc_add_table(doc, doc_heading(doc, "Lasting changes"), columns, COUNT_OF(columns));
    for (size_t i = 0; i < trend->changes.count; i++) {
        const struct trend_change *change = &trend->changes.items[i];
        const struct trend_run *run = &trend->runs.items[change->run];
        if (change->rank >= most)
            continue;
        enum tone tone = change->impact_ns < 0 ? TONE_BETTER : TONE_WORSE;
        struct doc_cell *cells = doc_add_row(table)->cells;
        cells[0] = outline_place(&change->naming);
        cells[1] = doc_number(doc, CELL_COUNT, (double)run->number, TONE_PLAIN);
        cells[2] = doc_number(doc, CELL_PERCENT_CHANGE, change->pct, tone);
        cells[3] = cells[5] = doc_number(doc, CELL_TIME_CHANGE, change->impact_ns, tone);
        cells[4] = doc_text(prose_quote(change->verdict), tone);
        cells[6] = doc_text(run->is_just_number ? "" : prose_name(run->brief), TONE_QUIET);
        cells[7] = doc_text(where_changed(change), TONE_QUIET);
    }
    doc_add_left_out(doc, trend->changes.count - table->rows.count, "smaller change",
                     "smaller changes");
}

static const char *where(const struct trend_job *job)
{
    const char *place = naming_where(&job->naming);
    if (job->places < 2)
        return place;
    return prose_join(place, " · ", prose_format("%zu places over all runs", job->places));
}

static const char *history_glyphs(const struct trend *trend, const struct trend_job *job)
{
    static const char *const glyphs[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    size_t width = runs_in_column(trend, HISTORY_GLYPHS), count = 0;
    double pcts[HISTORY_GLYPHS], low = 0, high = 0;
    for (size_t run = 0; run < trend->runs.count; run += width, count++) {
        pcts[count] = trend_drift_pct(trend, job, run, MIN(run + width, trend->runs.count));
        low = isfinite(pcts[count]) ? fmin(low, pcts[count]) : low;
        high = isfinite(pcts[count]) ? fmax(high, pcts[count]) : high;
    }
    double span = fmax(high - low, least_span_pct), bottom = (low + high - span) / 2;
    size_t tallest = COUNT_OF(glyphs) - 1;
    const char *line = "";
    for (size_t i = 0; i < count; i++)
        line = prose_format(
            "%s%s", line,
            isfinite(pcts[i]) ? glyphs[lround((pcts[i] - bottom) / span * (double)tallest)] : "·");
    return line;
}

static void add_history(struct doc *doc, const struct trend *trend, size_t most)
{
    size_t runs = trend->runs.count;
    const struct doc_column columns[] = {
        {"Place", COLUMN_LABEL, 0},
        {"At first", COLUMN_NUMBER, 1},
        {"By now", COLUMN_NUMBER, 0},
        {prose_format("Runs %" PRId64 " to %" PRId64, trend->runs.items[0].number,
                      trend->runs.items[runs - 1].number),
         COLUMN_WORDS, 0},
        {"Where", COLUMN_ASIDE, 0},
    };
    choose_unit_for_places(doc, trend);
    struct doc_block *table =
        doc_add_table(doc, doc_heading(doc, "History"), columns, COUNT_OF(columns));
    for (size_t i = 0; i <= MIN(trend->jobs.count, most); i++) {
        const struct trend_job *job = i ? &trend->jobs.items[i - 1] : &trend->total;
        bool is_quiet = !job->is_total && !job->changes;
        struct doc_row *row = doc_add_row(table);
        row->is_total = job->is_total;
        row->cells[0] =
            job->is_total ? doc_text("Kernel time", TONE_PLAIN) : outline_place(&job->naming);
        row->cells[1] = doc_number(doc, CELL_TIME, job->first_ns, TONE_PLAIN);
        row->cells[2] = doc_number(doc, CELL_PERCENT_CHANGE, job->latest_pct,
                                   is_quiet ? TONE_QUIET : TONE_PLAIN);
        row->cells[3] = doc_text(history_glyphs(trend, job), is_quiet ? TONE_QUIET : TONE_ACCENT);
        row->cells[4] = doc_text(job->is_total ? "" : where(job), TONE_QUIET);
    }
}

/* A time is coloured against the first run's. */
static struct doc_cell time_beside(struct doc *doc, double ns, double first_ns)
{
    int shade = heat_shade(100 * (ns / first_ns - 1));
    return doc_number(doc, CELL_TIME, ns,
                      shade > 0   ? TONE_WORSE
                      : shade < 0 ? TONE_BETTER
                                  : TONE_PLAIN);
}

static void add_totals_beside(struct doc *doc, struct doc_block *table, const struct trend *trend)
{
    const struct trend_run *runs = trend->runs.items;
    for (int is_wall = 0; is_wall <= !isnan(runs->wall_ns); is_wall++) {
        struct doc_row *row = doc_add_row(table);
        row->is_total = true;
        row->cells[0].text = is_wall ? "Wall time" : "Kernel time";
        for (size_t run = 0; run < trend->runs.count; run++)
            row->cells[1 + run] =
                time_beside(doc, trend_run_ns(&runs[run], is_wall), trend_run_ns(runs, is_wall));
    }
}

/* A long name would push the columns off the screen, so its column goes by number, with a key. */
static const char *column_title(struct doc *doc, const struct trend *trend,
                                const struct trend_run *run)
{
    enum { ROOM = 54 };
    if (run->brief.len <= MIN(ROOM / trend->runs.count, ROOM / 3))
        return prose_name(run->brief);
    const char *title = prose_format("Run %" PRId64, run->number);
    doc_add(doc, BLOCK_PARAGRAPH, TONE_QUIET,
            prose_format("%s is %s.", title, prose_name(run->brief)));
    return title;
}

static void add_side_by_side(struct doc *doc, const struct trend *trend, size_t most)
{
    size_t runs = trend->runs.count, shown = MIN(trend->jobs.count, most);
    struct doc_column columns[DOC_MAX_COLUMNS] = {{"Place", COLUMN_LABEL, 0}};
    for (size_t run = 0; run < runs; run++)
        columns[1 + run] = (struct doc_column){column_title(doc, trend, &trend->runs.items[run]),
                                               COLUMN_NUMBER, 0};
    choose_unit_for_places(doc, trend);
    columns[1 + runs] = (struct doc_column){"Where", COLUMN_ASIDE, 0};
    struct doc_block *table =
        doc_add_table(doc, doc_heading(doc, "Side by side"), columns, runs + 2);
    add_totals_beside(doc, table, trend);
    for (size_t i = 0; i < shown; i++) {
        const struct trend_job *job = &trend->jobs.items[i];
        struct doc_cell *cells = doc_add_row(table)->cells;
        cells[0] = outline_place(&job->naming);
        for (size_t run = 0; run < runs; run++)
            cells[1 + run] = isnan(job->cells[run].ns)
                                 ? doc_text("absent", TONE_QUIET)
                                 : time_beside(doc, job->cells[run].ns, job->cells[0].ns);
        cells[1 + runs] = doc_text(where(job), TONE_QUIET);
    }
    doc_add_left_out(doc, trend->jobs.count - shown, "place that differs less",
                     "places that differ less");
}

void outline_trend(struct doc *doc, const struct trend *trend)
{
    const struct doc_limits *limits = &doc->limits;
    doc->per_step = trend->per_step;
    if (trend->is_side_by_side)
        add_side_by_side(doc, trend, limits->kernels);
    size_t changes = trend->is_side_by_side ? limits->rows : MAX(limits->rows, USUAL_CHANGES);
    if (trend->changes.count)
        add_changes(doc, trend, MIN(changes, limits->kernels));
    if (trend->is_history && !limits->has_pictures)
        add_history(doc, trend, limits->rows);
    if (limits->detail == DETAIL_LEAST || !(trend->changes.count || trend->has_times))
        return;
    doc_add(doc, BLOCK_PARAGRAPH, TONE_QUIET,
            trend->is_side_by_side && !trend->changes.count
                ? "A place is one launch in a repeating cycle, written cycle:index. Its time is "
                  "that of a typical launch, times its launches. Fused kernels share a row."
                : "A place is one launch in a repeating cycle, written cycle:index. A change lasts "
                  "if it holds for three runs, or for the last two, beyond the noise between runs. "
                  "Each run's overall pace is taken out of its places.");
}
