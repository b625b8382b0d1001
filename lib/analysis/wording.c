#include "analysis/wording.h"

#include "analysis/prose.h"
#include "base/human.h"
#include "kernel/kernel.h"
#include "role/role.h"

static const double SAME_WORK = 1.02; /* a ratio up to this is rounding, or a cut step */
static const double SAME_LAUNCHES = 1.1;

enum { MOST_NAMED_FAMILIES = 3 };

const char *wording_role(struct intern *store, struct str role)
{
    struct strbuf title = {0};
    role_add_title(&title, role);
    const char *kept = prose_quote(store, strbuf_str(&title));
    strbuf_free(&title);
    return kept;
}

const char *wording_share(struct intern *store, const struct result_group *group, bool finely)
{
    struct result_subject subject = result_subject(group->sums);
    struct str family = subject.stats->family;
    if (subject.role.len)
        return finely || !*role_part(subject.role) ? wording_role(store, subject.role)
                                                   : role_part(subject.role);
    if (family.len == 0 || str_is(family, FAMILY_UNKNOWN))
        return "other kernels without a role";
    return prose_format(store, "%s kernels without a role", prose_quote(store, family));
}

static const char *place_of(struct intern *store, const struct stats_row *row, const char *before)
{
    if (row->cycle <= 0 || row->index == NA)
        return "";
    return prose_format(store, "%s%lld:%lld", before, (long long)row->cycle, (long long)row->index);
}

const char *wording_place(struct intern *store, const struct results *results,
                          const struct result_group *group)
{
    struct result_subject subject = result_subject(group->sums);
    bool only_in_base = results->side_count == SIDES && subject.side == SIDE_BASE;
    if (!results->layout.by_place)
        return "";
    return place_of(store, subject.stats, only_in_base ? "base " : "");
}

const char *wording_at(struct intern *store, const struct stats_row *row)
{
    return place_of(store, row, " at ");
}

const char *wording_source(struct intern *store, struct str source)
{
    struct str path = str_slice(source, 0, str_find(source, "("));
    const char *slash = path.len ? memrchr(path.ptr, '/', path.len) : NULL;
    return prose_name(store,
                      str_slice(source, slash ? (size_t)(slash + 1 - source.ptr) : 0, source.len));
}

const char *wording_host(struct intern *store, struct str host)
{
    static const char joint[] = ", then ";
    size_t at = str_find(host, joint);
    struct str last = at != STR_NOT_FOUND ? str_slice(host, at + strlen(joint), host.len) : host;
    const char *name = str_has(last, "): ") ? wording_source(store, last) : prose_name(store, last);
    if (at == STR_NOT_FOUND)
        return name;
    return prose_format(store, "%s (then %s)", prose_name(store, str_slice(host, 0, at)), name);
}

const char *wording_cycle(struct intern *store, const struct results *results,
                          const struct result_pair *pair)
{
    struct result_subject subject = result_subject(pair->sums);
    bool only_in_base = results->side_count == SIDES && subject.side == SIDE_BASE;
    if (pair->number == 0)
        return "Outside cycles";
    if (subject.stats->cycle <= 0)
        return prose_format(store, "Pair %lld", (long long)pair->number);
    return prose_format(store, "%s %lld%s%s", only_in_base ? "Base cycle" : "Cycle",
                        (long long)subject.stats->cycle, subject.stats->layer.len ? ": " : "",
                        prose_quote(store, subject.stats->layer));
}

const char *wording_subject(struct intern *store, const struct result_group *group)
{
    struct result_subject subject = result_subject(group->sums);
    const char *role = wording_role(store, subject.role);
    const char *kernel = prose_format(store, "%s%s", prose_name(store, subject.label),
                                      wording_at(store, subject.stats));
    return *role && !result_is_collective(group) ? prose_format(store, "%s (%s)", role, kernel)
                                                 : kernel;
}

/* "2 copies", "1 norm", "3 elementwise kernels". */
static const char *count_of_family(struct intern *store, struct str family, double count)
{
    static const char *const nouns[][3] = {
        {"copy", "copy", "copies"},
        {"norm", "norm", "norms"},
        {"gemm", "GEMM", "GEMMs"},
        {"fill", "fill", "fills"},
        {"reduction", "reduction", "reductions"},
        {"activation", "activation", "activations"},
        {"convolution", "convolution", "convolutions"},
    };
    for (size_t i = 0; i < COUNT_OF(nouns); i++)
        if (str_is(family, nouns[i][0]))
            return prose_format(store, "%s", human_count(count, nouns[i][1], nouns[i][2]).text);
    return prose_format(store, "%s %s kernel%s", human_number(count, 0, false).text,
                        family.len ? prose_quote(store, family) : FAMILY_UNKNOWN,
                        count == 1 ? "" : "s");
}

static const char *list_kernels(struct intern *store, const struct result_group *group, int side)
{
    struct intern families = {0};
    double counts[MOST_NAMED_FAMILIES] = {0};
    for (size_t i = 0; i < group->row_count; i++) {
        uint32_t id = group->rows[i].has[side]
                          ? intern_add(&families, group->rows[i].sides[side].family)
                          : NO_ID;
        if (id < MOST_NAMED_FAMILIES)
            counts[id]++;
    }
    uint32_t count = intern_count(&families);
    const char *text = "";
    if (group->sums[side].rows == 1 || count > MOST_NAMED_FAMILIES)
        text = prose_format(store, "%s",
                            human_count((double)group->sums[side].rows, "kernel", "kernels").text);
    else
        for (uint32_t id = 0; id < count; id++)
            text = prose_format(store, "%s%s%s", text, human_list_separator(id, count),
                                count_of_family(store, intern_text(&families, id), counts[id]));
    intern_free(&families);
    return text;
}

static const char *replacement(struct intern *store, const struct result_group *group)
{
    const struct result_sum *base = &group->sums[SIDE_BASE], *fresh = &group->sums[SIDE_NEW];
    if (base->rows + fresh->rows == 1)
        return "";
    if (!result_is_paired(group->sums))
        return list_kernels(store, group, base->rows ? SIDE_BASE : SIDE_NEW);
    struct str old_name = base->heaviest->labels[SIDE_BASE];
    bool is_renamed = !str_equal(old_name, fresh->heaviest->labels[SIDE_NEW]);
    const char *was = is_renamed ? prose_format(store, "was %s", prose_name(store, old_name)) : "";
    if (str_is(group->rows->match_type, "fused") || str_is(group->rows->match_type, "split"))
        if (base->rows != fresh->rows)
            return prose_format(store, "%s became %s", list_kernels(store, group, SIDE_BASE),
                                list_kernels(store, group, SIDE_NEW));
    if (base->rows + fresh->rows == SIDES)
        return was;
    return prose_format(store, "%s, against %zu in the base%s%s",
                        human_count((double)fresh->rows, "place", "places").text, base->rows,
                        *was ? "; " : "", was);
}

const char *wording_replacement(struct intern *store, const struct result_group *group)
{
    const char *text = replacement(store, group);
    if (!group->judgement.doubt.len || !result_is_paired(group->sums))
        return text;
    return prose_format(store, "%s%sthe pairing is unsure", text, *text ? "; " : "");
}

/* A side's flops or bytes over all its launches, or NAN if a kernel's are unknown. */
static double work_of(const struct result_group *group, int side, bool flops)
{
    double work = 0, launches = 0;
    for (size_t i = 0; i < group->row_count; i++) {
        const struct stats_row *row = &group->rows[i].sides[side];
        if (group->rows[i].has[side]) {
            double amount = flops ? row->flops : row->bytes; /* 0 for a helper of another row */
            work += amount == 0 ? 0 : amount * number_or_nan(row->calls);
            launches += (double)row->count;
        }
    }
    return work * group->sums[side].launches / launches;
}

static const char *times_the(struct intern *store, double ratio, const char *what)
{
    return prose_format(store, "%s× the %s", human_number(ratio, ratio < 10 ? 2 : 0, false).text,
                        what);
}

const char *wording_work_change(struct intern *store, const struct result_group *group)
{
    const struct result_sum *base = &group->sums[SIDE_BASE], *fresh = &group->sums[SIDE_NEW];
    if (!result_is_paired(group->sums))
        return "";
    struct str family = result_subject(group->sums).stats->family;
    bool flops =
        str_is(family, "gemm") || str_is(family, "attention") || str_is(family, "convolution");
    const char *what = flops ? "flops" : "bytes";
    double ratio = work_of(group, SIDE_NEW, flops) / work_of(group, SIDE_BASE, flops);
    if (isfinite(ratio) && ratio > 0)
        return fmax(ratio, 1 / ratio) <= SAME_WORK ? prose_format(store, "same %s", what)
                                                   : times_the(store, ratio, what);
    ratio = fresh->launches / base->launches;
    if (base->rows == fresh->rows && fmax(ratio, 1 / ratio) > SAME_LAUNCHES)
        return times_the(store, ratio, "launches");
    const struct stats_row *before = &base->heaviest->sides[SIDE_BASE];
    const struct stats_row *after = &fresh->heaviest->sides[SIDE_NEW];
    if (!before->shapes.len || !after->shapes.len || !str_equal(before->op, after->op))
        return "";
    return str_equal(before->shapes, after->shapes) ? "same shapes" : "other shapes";
}

const char *wording_verdict_basis(const struct result_group *group)
{
    const double far_apart_pct = 10;
    const struct result_judgement *judgement = &group->judgement;
    bool opposed = judgement->typical_pct * judgement->change_pct < 0;
    bool apart = fabs(judgement->typical_pct - judgement->change_pct) > far_apart_pct;
    if (judgement->on_own_time && (apart || (opposed && judgement->verdict != RESULT_SAME)))
        return "judged without its wait after an early start";
    if (opposed && (judgement->verdict == RESULT_SLOWER || judgement->verdict == RESULT_FASTER))
        return "outliers turn the average the other way";
    return "";
}

const char *wording_limit(struct intern *store, const struct stats_row *row)
{
    static const char *const notes[][2] = {
        {"tf32", " for TF32"},
        {"tf32_assumed", ", if it runs as TF32"},
    };
    if (!isnan(row->bus_gb_s))
        return prose_format(store, "%s GB/s on the bus",
                            human_number(row->bus_gb_s, row->bus_gb_s < 10, false).text);
    if (isnan(row->pct_of_limit))
        return "";
    if (str_is(row->limit_note, "cache"))
        return "past the memory's limit, so from the cache";
    if (str_is(row->limit_note, "above_peak"))
        return "past the compute limit, so it saves flops or the limit is wrong";
    if (str_is(row->bound, "latency"))
        return "too small to reach a limit";
    const char *note = "";
    for (size_t i = 0; i < COUNT_OF(notes); i++)
        note = str_is(row->limit_note, notes[i][0]) ? notes[i][1] : note;
    return prose_format(store, "%s of the %s limit%s", human_percent(row->pct_of_limit, false).text,
                        prose_quote(store, row->bound), note);
}
