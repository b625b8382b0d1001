/* A spread's tables: the ranks, the places that compute, and the collectives. */
#include <inttypes.h>

#include "analysis/prose.h"
#include "render/doc/many_runs_doc.h"

static const char *heading(struct doc *doc, const char *what)
{
    return prose_format(&doc->texts, "%s, %s", what, doc->unit.name);
}

static void add_ranks(struct doc *doc, const struct rank_spread *spread, size_t most)
{
    static const struct doc_column columns[] = {
        {"Rank", COLUMN_LABEL, 0},
        {"Lost computing", COLUMN_NUMBER, 0},
        {"Others waited", COLUMN_NUMBER, 0},
        {"", COLUMN_WORDS, 0},
    };
    struct doc_block *table =
        doc_add_table(doc, heading(doc, "By rank"), columns, COUNT_OF(columns));
    for (size_t i = 0; i < MIN(spread->ranks.count, most); i++) {
        const struct spread_rank *rank = &spread->ranks.items[i];
        struct doc_cell *cells = doc_add_row(table)->cells;
        cells[0] = doc_text(prose_name(&doc->texts, rank->name), TONE_PLAIN);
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
    struct intern *texts = &doc->texts;
    double whole_ns = place->usual_ns + (place->is_collective ? place->excess_ns : 0);
    const char *where = naming_where(texts, &place->naming);
    if (place->ranks != NA && place->ranks < spread->rank_count)
        where = prose_format(texts, "%s%son %" PRId64 " of %" PRId64 " ranks", where,
                             *where ? " · " : "", place->ranks, spread->rank_count);
    struct doc_cell *cells = doc_add_row(table)->cells;
    cells[0] = doc_place_label(doc, &place->naming);
    cells[1] = doc_text(prose_name(texts, place->straggler), TONE_PLAIN);
    cells[2] = doc_number(doc, CELL_TIME, place->base_ns, TONE_PLAIN);
    cells[3] = cells[5] = doc_number(doc, CELL_TIME, place->impact_ns, TONE_PLAIN);
    cells[4] = doc_number(doc, place->is_collective ? CELL_PERCENT : CELL_PERCENT_CHANGE,
                          100 * place->excess_ns / whole_ns, TONE_PLAIN);
    cells[6] = doc_text(where, TONE_QUIET);
    cells[7] = doc_text(prose_format(texts, "%s + %s a launch", human_time(place->usual_ns).text,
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
        doc_add_table(doc, heading(doc, title[0]), columns, COUNT_OF(columns));
    for (size_t i = first; i < first + MIN(count, most); i++)
        add_place(doc, table, spread, &spread->places.items[i]);
    doc_add_left_out(doc, count - table->rows.count, "smaller one", "smaller ones");
}

void spread_outline(struct doc *doc, const struct rank_spread *spread,
                    const struct doc_limits *limits)
{
    doc_choose_unit(doc, fmax(spread->lost_ns, spread->waiting_ns));
    if (spread->ranks.count)
        add_ranks(doc, spread, limits->families);
    add_places(doc, spread, true, limits->rows);
    add_places(doc, spread, false, limits->rows);
    if (limits->detail != DETAIL_LEAST)
        doc_add(doc, BLOCK_PARAGRAPH, TONE_QUIET,
                "Times are sums over one rank's recording; the slowest rank stands against the "
                "median one. A collective ends on all ranks together, "
                "so it is shortest on the rank that came last: that time counts as transfer, and "
                "the others' further time as waiting.");
}
