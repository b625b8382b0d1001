/* At each place some rank is the slowest, if only by chance. So a rank is called late only if it
 * has far more than its even share of the waiting, or of the time lost in computing, and that is
 * more than noise. */
#include "analysis/many_runs/spread.h"

#include <inttypes.h>

#include "base/sort.h"

enum { EVEN_SHARES = 3 }; /* a late rank has so many, within the next two bounds */
static const double least_late_share = 0.25, most_late_share = 0.75;

/* Of all kernel time; ranks of one job differ by about so much anyway. */
static const double least_late_pct = 2;

struct spread_columns {
    int work, straggler, impact, ranks, median, distance, fastest, wait;
    struct naming_columns naming;
};

static const char *rank_called(struct str name)
{
    bool is_number = strspn(name.ptr, "0123456789,-") == name.len;
    const char *word = strpbrk(name.ptr, ",-") ? "ranks" : "rank";
    return is_number ? prose_format("%s %s", word, prose_quote(name)) : prose_name(name);
}

static void read_absence(struct rank_spread *spread, struct table *table,
                         const struct spread_columns *at)
{
    bool is_cut = str_is(table_text(table, at->work), "cut");
    const char *rank = rank_called(intern_keep(&spread->texts, table_text(table, at->straggler)));
    const char *why =
        table_is_na(table, at->naming.short_name)
            ? ""
            : prose_format(" (%s)", prose_quote(table_text(table, at->naming.short_name)));
    if (is_cut)
        remarks_add(&spread->overview.warnings, "rank_cut", SIDES,
                    "%s was cut, or recorded less%s. Its mean times are compared, but its sums are "
                    "too low.",
                    rank, why);
    else
        remarks_add(
            &spread->overview.warnings, "rank_missing", SIDES,
            "Missing: %s%s. The others are compared, and may all have waited for a missing rank.",
            rank, why);
}

static void read_place(struct rank_spread *spread, struct table *table,
                       const struct spread_columns *at)
{
    bool is_collective = str_is(table_text(table, at->work), "collective");
    struct spread_place place = {
        .naming = naming_read(&at->naming, table, &spread->texts),
        .is_collective = is_collective,
        .straggler = table_is_na(table, at->straggler)
                         ? STR("")
                         : intern_keep(&spread->texts, table_text(table, at->straggler)),
        .ranks = table_int(table, at->ranks),
        .usual_ns = number_or_nan(table_ns(table, is_collective ? at->fastest : at->median)),
        .excess_ns = number_or_nan(table_ns(table, is_collective ? at->wait : at->distance)),
        .impact_ns = number_or_nan(table_ns(table, at->impact)),
    };
    if (!(place.usual_ns >= 0 && place.excess_ns >= 0 && place.impact_ns >= 0))
        table_fail(table,
                   "a time is missing or below zero; make the table again with cycmerge --spread");
    place.base_ns = place.excess_ns > 0 ? place.usual_ns * place.impact_ns / place.excess_ns : NAN;
    place.excess_pct =
        100 * place.excess_ns / (place.usual_ns + (is_collective ? place.excess_ns : 0));
    ARRAY_PUSH(&spread->places, place);
}

static int by_kind_and_impact(const void *left, const void *right)
{
    const struct spread_place *a = left, *b = right;
    if (a->is_collective != b->is_collective)
        return ORDER(a->is_collective, b->is_collective);
    return a->impact_ns != b->impact_ns ? ORDER(b->impact_ns, a->impact_ns)
                                        : str_compare(a->naming.name, b->naming.name);
}

static int by_lateness(const void *left, const void *right)
{
    const struct spread_rank *a = left, *b = right;
    if (a->is_late != b->is_late)
        return ORDER(b->is_late, a->is_late);
    double one = a->waited_ns + a->lost_ns, other = b->waited_ns + b->lost_ns;
    return one != other ? ORDER(other, one) : str_compare(a->name, b->name);
}

static void add_up(struct rank_spread *spread)
{
    struct intern names = {0};
    for (size_t i = 0; i < spread->places.count; i++) {
        const struct spread_place *place = &spread->places.items[i];
        spread->rank_count = MAX(spread->rank_count, place->ranks);
        spread->collectives += place->is_collective;
        double usual_ns = isnan(place->base_ns) ? place->usual_ns : place->base_ns;
        if (place->is_collective) {
            spread->transfer_ns += usual_ns;
            spread->waiting_ns += place->impact_ns;
        } else {
            spread->computing_ns += usual_ns;
            spread->lost_ns += place->impact_ns;
        }
        if (place->straggler.len == 0)
            continue;
        uint32_t id = intern_add(&names, place->straggler);
        if (id == spread->ranks.count)
            ARRAY_PUSH(&spread->ranks, (struct spread_rank){.name = place->straggler});
        struct spread_rank *rank = &spread->ranks.items[id];
        if (place->is_collective)
            rank->waited_ns += place->impact_ns;
        else
            rank->lost_ns += place->impact_ns;
    }
    intern_free(&names);
}

void spread_load(struct rank_spread *spread, struct table *table)
{
    struct spread_columns at = {
        table_require(table, "work"),
        table_require(table, "straggler"),
        table_require(table, "impact_us"),
        table_require(table, "ranks"),
        table_require(table, "median_us"),
        table_require(table, "distance_us"),
        table_require(table, "fastest_us"),
        table_require(table, "wait_us"),
        naming_columns_find(table, 0, table_find(table, "work")),
    };
    while (table_next(table)) {
        struct str work = table_text(table, at.work);
        if (str_is(work, "cut") || str_is(work, "missing"))
            read_absence(spread, table, &at);
        else
            read_place(spread, table, &at);
    }
    if (!table_ok(table))
        return;
    ARRAY_SORT(&spread->places, by_kind_and_impact);
    add_up(spread);
}

static bool stands_out(const struct rank_spread *spread, double own_ns, double all_ranks_ns)
{
    double share =
        fmin(fmax(EVEN_SHARES / (double)spread->rank_count, least_late_share), most_late_share);
    double kernel_ns = spread->computing_ns + spread->transfer_ns + spread->waiting_ns;
    return own_ns >= share * all_ranks_ns && own_ns > least_late_pct / 100 * kernel_ns;
}

static const char *worst_place(const struct rank_spread *spread, const struct spread_rank *rank)
{
    for (size_t i = 0; i + spread->collectives < spread->places.count; i++) {
        const struct spread_place *place = &spread->places.items[i];
        if (str_equal(place->straggler, rank->name))
            return prose_format(", most of all in %s (%s)", naming_subject(&place->naming),
                                human_time(place->impact_ns).text);
    }
    return "";
}

static void name_late_rank(struct rank_spread *spread, const struct spread_rank *rank,
                           size_t others)
{
    const char *name = rank_called(rank->name);
    const char *more = "";
    if (others == 1)
        more = prose_format(", and so does %s", rank_called(rank[1].name));
    else if (others > 1)
        more = prose_format(", and so do %zu more", others);
    const char *slower = prose_format("Its kernels take %s longer than the median rank's%s.",
                                      human_time(rank->lost_ns).text, worst_place(spread, rank));
    if (!stands_out(spread, rank->waited_ns, spread->waiting_ns)) {
        spread->overview.headline =
            prose_sentence("%s computes more slowly than the others%s", name, more);
        spread->overview.explanation = prose_format(
            "%s%s", slower,
            spread->collectives ? " The collectives do not show that the others mainly wait for it."
                                : "");
        return;
    }
    spread->overview.headline = prose_sentence("%s comes late to the collectives%s", name, more);
    spread->overview.explanation = prose_format(
        "Each of the others waits %s for it. %s", human_time(rank->waited_ns).text,
        2 * rank->lost_ns >= rank->waited_ns
            ? slower
            : prose_format("Slower kernels account for only %s of that, so look at its host and "
                           "its idle time, with uplifter report on its trace.",
                           human_time(rank->lost_ns).text));
}

void spread_conclude(struct rank_spread *spread, const struct caveats *caveats)
{
    caveats_warn(caveats, &spread->overview.warnings);
    size_t late = 0;
    for (size_t i = 0; i < spread->ranks.count; i++) {
        struct spread_rank *rank = &spread->ranks.items[i];
        rank->is_late = stands_out(spread, rank->waited_ns, spread->waiting_ns) ||
                        stands_out(spread, rank->lost_ns, spread->lost_ns);
        late += rank->is_late;
    }
    ARRAY_SORT(&spread->ranks, by_lateness);
    spread->overview.headline = prose_format("None of the %" PRId64 " ranks stands out as late",
                                             MAX(spread->rank_count, 0));
    spread->overview.explanation = "";
    if (late)
        name_late_rank(spread, spread->ranks.items, late - 1);
    double collective_ns = spread->transfer_ns + spread->waiting_ns;
    if (collective_ns > 0)
        remarks_add(&spread->overview.notes, "collectives", SIDES,
                    "Of %s in collectives, at least %s is waiting, and the rest is transfer as far "
                    "as mean times show.",
                    human_time(collective_ns).text,
                    human_percent(100 * spread->waiting_ns / collective_ns, false).text);
    else
        remarks_add(
            &spread->overview.notes, "collectives", SIDES,
            "There is no collective, so a rank that is late because of its host would not show.");
}

void spread_free(struct rank_spread *spread)
{
    free(spread->places.items);
    free(spread->ranks.items);
    free(spread->overview.warnings.items);
    free(spread->overview.notes.items);
    intern_free(&spread->texts);
}
