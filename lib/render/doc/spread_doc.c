/* A spread's tables: the ranks, the places that compute, and the collectives. */
#include <inttypes.h>

#include "render/doc/outline.h"

static void add_ranks(struct doc *doc, const struct rank_spread *spread, size_t most)
{
    static const struct doc_column columns[] = {
        {"Rank", COLUMN_LABEL, 0},
        {"Lost computing", COLUMN_NUMBER, 0},
        {"Others waited", COLUMN_NUMBER, 0},
        {"", COLUMN_WORDS, 0},
    };
    struct doc_block *table =
        doc_add_table(doc, doc_heading(doc, "By rank"), columns, COUNT_OF(columns));
    for (size_t i = 0; i < MIN(spread->ranks.count, most); i++) {
        const struct spread_rank *rank = &spread->ranks.items[i];
        struct doc_cell *cells = doc_add_row(table)->cells;
        cells[0].text = prose_name(rank->name);
        cells[1] = doc_number(doc, CELL_TIME, rank->lost_ns, TONE_PLAIN);
        cells[2] =
            doc_number(doc, CELL_TIME, spread->collectives ? rank->waited_ns : NAN, TONE_PLAIN);
        cells[3] = doc_text(rank->is_late ? "late" : "", TONE_WORSE);
    }
    doc_drop_empty_columns(table);
    doc_add_left_out(doc, spread->ranks.count - table->rows.count, "more rank", "more ranks");
}

static void add_place(struct doc *doc, struct doc_block *table, const struct rank_spread *spread,
                      const struct spread_place *place)
{
    const char *where = naming_where(&place->naming);
    if (place->ranks != NA && place->ranks < spread->rank_count)
        where = prose_join(
            where, " · ",
            prose_format("on %" PRId64 " of %" PRId64 " ranks", place->ranks, spread->rank_count));
    struct doc_cell *cells = doc_add_row(table)->cells;
    cells[0] = outline_place(&place->naming);
    cells[1].text = prose_name(place->straggler);
    cells[2] = doc_number(doc, CELL_TIME, place->base_ns, TONE_PLAIN);
    cells[3] = cells[5] = doc_number(doc, CELL_TIME, place->impact_ns, TONE_PLAIN);
    cells[4] = doc_number(doc, place->is_collective ? CELL_PERCENT : CELL_PERCENT_CHANGE,
                          place->excess_pct, TONE_PLAIN);
    cells[6] = doc_text(where, TONE_QUIET);
    cells[7] = doc_text(prose_format("%s + %s a launch", human_time(place->usual_ns).text,
                                     human_time(place->excess_ns).text),
                        TONE_QUIET);
}

static void add_places(struct doc *doc, const struct rank_spread *spread, bool of_collectives,
                       size_t most)
{
    static const char *const titles[2][6] = {
        {"Computing", "Place", "Slowest", "Median", "Lost", "Longer"},
        {"Collectives", "Place", "Last rank", "Transfer", "Waiting", "Share"},
    };
    const char *const *title = titles[of_collectives];
    const struct doc_column columns[] = {
        {title[1], COLUMN_LABEL, 0},  {title[2], COLUMN_WORDS, 0},  {title[3], COLUMN_NUMBER, 1},
        {title[4], COLUMN_NUMBER, 0}, {title[5], COLUMN_NUMBER, 0}, {"", COLUMN_BAR, 2},
        {"Where", COLUMN_ASIDE, 0},   {"Times", COLUMN_ASIDE, 0},
    };
    size_t computing = spread->places.count - spread->collectives;
    size_t first = of_collectives ? computing : 0,
           count = of_collectives ? spread->collectives : computing;
    if (count == 0)
        return;
    struct doc_block *table =
        doc_add_table(doc, doc_heading(doc, title[0]), columns, COUNT_OF(columns));
    for (size_t i = first; i < first + MIN(count, most); i++)
        add_place(doc, table, spread, &spread->places.items[i]);
    doc_add_left_out(doc, count - table->rows.count, "smaller one", "smaller ones");
}

void outline_spread(struct doc *doc, const struct rank_spread *spread)
{
    doc_choose_unit(doc, fmax(spread->lost_ns, spread->waiting_ns));
    if (spread->ranks.count)
        add_ranks(doc, spread, doc->limits.families);
    add_places(doc, spread, true, doc->limits.rows);
    add_places(doc, spread, false, doc->limits.rows);
    if (doc->limits.detail != DETAIL_LEAST)
        doc_add(
            doc, BLOCK_PARAGRAPH, TONE_QUIET,
            "Times are sums over one rank's recording; the slowest rank stands against the median "
            "one. A collective ends on all ranks together, so it is shortest on the rank that came "
            "last: that time counts as transfer, and the others' further time as waiting.");
}
