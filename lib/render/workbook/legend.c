/* The colours of a comparison's sheets, and the legend that explains them and the columns. */
#include "render/workbook/sheets.h"

#if HAVE_XLSXWRITER

static const struct match_colour {
    const char *types; /* with ", " between them */
    uint32_t fill;
    const char *meaning;
} match_colours[] = {
    {"exact", 0xE2EFDA, "The same kernel in both runs."},
    {"similar", 0xDDEBF7, "The same kernel with other template arguments or tuning."},
    {"replaced, fused, split", 0xE9E1F3, "Other kernels do the job."},
    {"new_only", 0xFFEB9C, "Only in the new run."},
    {"removed", 0xFFC7CE, "Only in the base run."},
};

uint32_t sheet_match_fill(struct str match_type)
{
    for (size_t i = 0; i < COUNT_OF(match_colours); i++) {
        struct str rest = str_of(match_colours[i].types), type;
        while (str_split(&rest, ',', &type))
            if (str_equal(str_trim(type), match_type))
                return match_colours[i].fill;
    }
    return 0;
}

struct style sheet_change_style(enum result_verdict verdict, bool longer)
{
    switch (verdict) {
    case RESULT_SLOWER:
        return (struct style){.fill = 0xFF0000, .ink = COLOUR_WHITE, .flags = STYLE_BOLD};
    case RESULT_FASTER:
        return (struct style){.fill = 0x00B050, .ink = COLOUR_WHITE, .flags = STYLE_BOLD};
    case RESULT_SAME:
        return (struct style){.fill = 0xFFC000};
    case RESULT_UNSURE:
        return (struct style){.fill = longer ? 0xFCDDD4 : 0xC6EFCE};
    default:
        return (struct style){.fill = verdict == RESULT_NEW ? 0xFFEB9C : 0xFFC7CE,
                              .flags = STYLE_BOLD};
    }
}

static void write_entry(struct pen *pen, const char *word, struct style style, const char *meaning,
                        struct sheet_grid grid)
{
    pen_text(pen, str_of(word), style);
    pen_paragraph(pen, str_of(meaning), grid.columns - 1, grid.width - grid.first_width,
                  (struct style){.flags = STYLE_INDENT});
    pen_next_row(pen);
}

static void write_colours(struct pen *pen, struct sheet_grid grid)
{
    static const struct {
        enum result_verdict verdict;
        const char *meaning;
    } verdicts[] = {
        {RESULT_SLOWER, "A typical launch is longer by more than the threshold, beyond the noise."},
        {RESULT_FASTER, "The same, but shorter."},
        {RESULT_SAME, "Within the threshold, even if the change is real."},
        {RESULT_UNSURE, "Past the threshold, but within the noise, with too few launches, or with "
                        "an unsure pairing: pale red for longer, pale green for shorter."},
    };
    for (size_t i = 0; i < COUNT_OF(verdicts); i++)
        write_entry(pen, result_verdict_word(verdicts[i].verdict),
                    sheet_change_style(verdicts[i].verdict, true), verdicts[i].meaning, grid);
    for (size_t i = 0; i < COUNT_OF(match_colours); i++)
        write_entry(pen, match_colours[i].types, (struct style){.fill = match_colours[i].fill},
                    match_colours[i].meaning, grid);
}

static bool has_rates(const struct results *results)
{
    for (size_t i = 0; i < results->rows.count; i++)
        for (int side = 0; side < SIDES; side++)
            if (!isnan(results->rows.items[i].sides[side].gb_s))
                return true;
    return false;
}

void sheet_write_legend(struct pen *pen, const struct analysis *analysis, struct sheet_grid grid)
{
    const struct style plain = {0};
    if (analysis->compared) {
        write_colours(pen, grid);
        write_entry(pen, SHEET_IN_GROUP, plain,
                    "Rows between two rules do one job, and are judged together. The group's "
                    "change, verdict and impact stand on its heaviest row.",
                    grid);
        write_entry(pen, "Change, Typical", plain,
                    "The change of a launch's average time, and that without outliers. Typical and "
                    "its 95% interval give the verdict. Where the two disagree, the column On the "
                    "Verdict says why.",
                    grid);
        write_entry(pen, "Impact", plain,
                    "The new total, scaled to the base run's work, less the base total: over the "
                    "whole recording, not a step. The impacts sum to the whole difference.",
                    grid);
    }
    write_entry(
        pen, analysis->compared ? "Avg, Count" : "Avg, Count, Total", plain,
        "Avg, Min and Max are of one launch, in µs. Counts and totals are as recorded, over "
        "all steps and devices.",
        grid);
    if (has_rates(&analysis->results))
        write_entry(pen, "TFLOP/s, GB/s, Limit", plain,
                    "Worked out from the operator's shapes, not from counters, and set against the "
                    "GPU's peak. Empty where the work is unknown.",
                    grid);
}

#endif
