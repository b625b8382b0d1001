#include "render/doc/many_runs_doc.h"

#include "analysis/prose.h"

const int heat_least_pct[HEAT_STEPS] = {3, 6, 12, 25};

int heat_shade(double pct)
{
    int shade = 0;
    while (shade < HEAT_STEPS && fabs(pct) >= heat_least_pct[shade])
        shade++;
    return pct < 0 ? -shade : shade;
}

struct doc_cell doc_place_label(struct doc *doc, const struct place_naming *naming)
{
    struct doc_cell cell = doc_text(prose_name(&doc->texts, naming->name), TONE_PLAIN);
    if (!str_equal(naming->kernel_name, naming->name))
        cell.full = naming->kernel_name;
    return cell;
}

void doc_add_left_out(struct doc *doc, size_t count, const char *one, const char *many)
{
    if (count)
        doc_add(doc, BLOCK_PARAGRAPH, TONE_QUIET,
                prose_format(&doc->texts, "Not shown: %s.",
                             human_count((double)count, one, many).text));
}

static void add_lead(struct doc *doc, const char *headline, const char *explanation,
                     const struct remarks *warnings, const struct remarks *notes)
{
    doc_add(doc, BLOCK_HEADLINE, TONE_PLAIN, headline);
    if (*explanation)
        doc_add(doc, BLOCK_PARAGRAPH, TONE_PLAIN, explanation);
    for (size_t i = 0; i < warnings->count; i++)
        doc_add(doc, BLOCK_ITEM, TONE_WARNING, warnings->items[i].text);
    for (size_t i = 0; i < notes->count; i++)
        doc_add(doc, BLOCK_ITEM, TONE_PLAIN, notes->items[i].text);
}

void many_runs_outline(struct doc *doc, const struct many_runs *many,
                       const struct doc_limits *limits, bool has_pictures)
{
    const struct trend *trend = &many->trend;
    const struct rank_spread *spread = &many->spread;
    if (many->is_trend) {
        add_lead(doc, trend->headline, trend->explanation, &trend->warnings, &trend->notes);
        trend_outline(doc, trend, limits, has_pictures);
    } else {
        add_lead(doc, spread->headline, spread->explanation, &spread->warnings, &spread->notes);
        spread_outline(doc, spread, limits);
    }
}
