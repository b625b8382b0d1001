/* The end of a report on one run: what to do first. */
#include "analysis/prose.h"
#include "render/doc/outline.h"

void outline_advice(const struct outline *outline)
{
    const struct analysis *analysis = outline->analysis;
    struct doc *doc = outline->doc;
    if (analysis->hints.count)
        doc_add(doc, BLOCK_HEADING, TONE_PLAIN, "What the trace cannot tell");
    for (size_t i = 0; i < analysis->hints.count; i++)
        doc_add(doc, BLOCK_ITEM, TONE_PLAIN, analysis->hints.items[i].text);

    if (analysis->advice.count || analysis->counters_command.len)
        doc_add(doc, BLOCK_HEADING, TONE_PLAIN, "What to do first");
    for (size_t i = 0; i < MIN(analysis->advice.count, outline->limits.advice); i++) {
        const struct advice *advice = &analysis->advice.items[i];
        double pct = 100 * advice->gain_ns / analysis_step_ns(analysis, SIDE_BASE);
        struct doc_block *item =
            doc_add(doc, BLOCK_ITEM, TONE_PLAIN,
                    prose_format(&doc->texts, "Up to %s (%s of the %s). %s",
                                 human_time(advice->gain_ns).text, human_percent(pct, false).text,
                                 analysis->per_step ? "step" : "run", advice->text));
        if (advice->group)
            item->link = outline_link(&doc->texts, &analysis->results, advice->group);
    }
    if (!analysis->counters_command.len)
        return;
    doc_add(doc, BLOCK_ITEM, TONE_PLAIN,
            prose_format(&doc->texts,
                         "For the counters of the heaviest kernel, %s, put your program in place "
                         "of COMMAND:",
                         analysis->counters_kernel));
    doc_add(doc, BLOCK_COMMAND, TONE_PLAIN, prose_command(&doc->texts, analysis->counters_command));
}
