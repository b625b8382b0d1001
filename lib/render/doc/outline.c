#include "render/doc/outline.h"

const int heat_least_pct[HEAT_STEPS] = {3, 6, 12, 25};

int heat_shade(double pct)
{
    int shade = 0;
    while (shade < HEAT_STEPS && fabs(pct) >= heat_least_pct[shade])
        shade++;
    return pct < 0 ? -shade : shade;
}

void outline_headline(struct doc *doc, const struct overview *overview)
{
    doc_add(doc, BLOCK_HEADLINE, TONE_PLAIN, overview->headline);
    if (*overview->explanation)
        doc_add(doc, BLOCK_PARAGRAPH, TONE_PLAIN, overview->explanation);
}

void outline_remarks(struct doc *doc, const struct remarks *remarks, enum tone tone, size_t most)
{
    for (size_t i = 0; i < MIN(remarks->count, most); i++)
        if (!remarks->items[i].is_minor || doc->limits.detail == DETAIL_FULL)
            doc_add(doc, BLOCK_ITEM, tone, remarks->items[i].text);
}

struct doc_cell outline_place(const struct place_naming *naming)
{
    bool is_shortened = !str_equal(naming->kernel_name, naming->name);
    return doc_name(prose_name(naming->name), is_shortened ? naming->kernel_name : STR(""));
}

static void add_overview(struct doc *doc, const struct overview *overview)
{
    outline_headline(doc, overview);
    outline_remarks(doc, &overview->warnings, TONE_WARNING, SIZE_MAX);
    outline_remarks(doc, &overview->notes, TONE_PLAIN, SIZE_MAX);
}

struct doc outline_report(const struct report *report, struct doc_limits limits)
{
    struct doc doc = {.limits = limits};
    switch (report->topic) {
    case REPORT_ON_RESULTS: /* its remarks stand under the tables that they concern */
        outline_results(&doc, &report->analysis);
        break;
    case REPORT_ON_TREND:
        add_overview(&doc, &report->trend.overview);
        outline_trend(&doc, &report->trend);
        break;
    case REPORT_ON_SPREAD:
        add_overview(&doc, &report->spread.overview);
        outline_spread(&doc, &report->spread);
        break;
    case REPORT_ON_FINDINGS:
        add_overview(&doc, &report->findings.overview);
        outline_findings(&doc, &report->findings);
        break;
    }
    return doc;
}
