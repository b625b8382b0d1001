#include "analysis/wording.h"

#include "analysis/prose.h"
#include "base/human.h"
#include "kernel/kernel.h"
#include "role/role.h"

static const double SAME_WORK = 1.02; /* a ratio up to this is rounding, or a cut step */
static const double SAME_LAUNCHES = 1.1;

enum { MOST_NAMED_FAMILIES = 3 };

const char *wording_role(struct str role)
{
    struct strbuf title = {0};
    role_add_title(&title, role);
    const char *kept = prose_quote(strbuf_str(&title));
    strbuf_free(&title);
    return kept;
}

const char *wording_share(const struct result_group *group, bool finely)
{
    const struct result_subject *subject = &group->subject;
    struct str family = subject->stats->family;
    if (subject->role.len)
        return finely || !*role_part(subject->role) ? wording_role(subject->role)
                                                    : role_part(subject->role);
    if (family.len == 0 || str_is(family, FAMILY_NAME_OTHER))
        return "other kernels without a role";
    return prose_format("%s kernels without a role", prose_quote(family));
}

const char *wording_family(struct str family)
{
    return family.len ? prose_quote(family) : "mixed";
}

const char *wording_place(int64_t cycle, int64_t index)
{
    return cycle <= 0 || index == NA
               ? ""
               : prose_format("%lld:%lld", (long long)cycle, (long long)index);
}

const char *wording_group_place(const struct result_group *group)
{
    const struct result_subject *subject = &group->subject;
    if (!subject->has_place)
        return "";
    return prose_format("%s%s", subject->is_gone ? "base " : "",
                        wording_place(subject->stats->cycle, subject->stats->index));
}

const char *wording_at(const struct stats_row *row)
{
    const char *place = wording_place(row->cycle, row->index);
    return *place ? prose_format(" at %s", place) : "";
}

const char *wording_source(struct str source)
{
    struct str path = str_slice(source, 0, str_find(source, "("));
    const char *slash = path.len ? memrchr(path.ptr, '/', path.len) : NULL;
    return prose_name(str_slice(source, slash ? (size_t)(slash + 1 - source.ptr) : 0, source.len));
}

const char *wording_host(struct str host)
{
    static const char joint[] = ", then ";
    size_t at = str_find(host, joint);
    struct str last = at != STR_NOT_FOUND ? str_slice(host, at + strlen(joint), host.len) : host;
    const char *name = str_has(last, "): ") ? wording_source(last) : prose_name(last);
    if (at == STR_NOT_FOUND)
        return name;
    return prose_format("%s (then %s)", prose_name(str_slice(host, 0, at)), name);
}

const char *wording_cycle(const struct result_pair *pair)
{
    const struct result_subject *subject = &pair->subject;
    if (pair->number == 0)
        return "Outside cycles";
    if (subject->stats->cycle <= 0)
        return prose_format("Pair %lld", (long long)pair->number);
    return prose_format("%s %lld%s%s", subject->is_gone ? "Base cycle" : "Cycle",
                        (long long)subject->stats->cycle, subject->stats->layer.len ? ": " : "",
                        prose_quote(subject->stats->layer));
}

const char *wording_kernel(struct str role, struct str name, int64_t cycle, int64_t index)
{
    const char *kernel = prose_join(prose_name(name), " at ", wording_place(cycle, index));
    return role.len ? prose_format("%s (%s)", wording_role(role), kernel) : kernel;
}

const char *wording_subject(const struct result_group *group)
{
    const struct result_subject *subject = &group->subject;
    return wording_kernel(group->is_collective ? STR("") : subject->role, subject->label,
                          subject->stats->cycle, subject->stats->index);
}

/* "2 copies", "1 norm", "3 elementwise kernels". */
static const char *count_of_family(struct str family, double count)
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
            return prose_of(human_count(count, nouns[i][1], nouns[i][2]));
    return prose_format("%s %s kernel%s", human_number(count, 0, false).text,
                        family.len ? prose_quote(family) : FAMILY_NAME_OTHER,
                        count == 1 ? "" : "s");
}

static const char *list_kernels(const struct result_group *group, int side)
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
        text = prose_of(human_count((double)group->sums[side].rows, "kernel", "kernels"));
    else
        for (uint32_t id = 0; id < count; id++)
            text = prose_format("%s%s%s", text, human_list_separator(id, count),
                                count_of_family(intern_text(&families, id), counts[id]));
    intern_free(&families);
    return text;
}

static const char *replacement(const struct result_group *group)
{
    const struct result_sum *base = &group->sums[SIDE_BASE], *fresh = &group->sums[SIDE_NEW];
    if (base->rows + fresh->rows == 1)
        return "";
    if (!result_is_paired(group->sums))
        return list_kernels(group, base->rows ? SIDE_BASE : SIDE_NEW);
    struct str old_name = base->heaviest->labels[SIDE_BASE];
    bool is_renamed = !str_equal(old_name, fresh->heaviest->labels[SIDE_NEW]);
    const char *was = is_renamed ? prose_format("was %s", prose_name(old_name)) : "";
    struct str match_type = group->rows->match_type;
    if ((str_is(match_type, "fused") || str_is(match_type, "split")) && base->rows != fresh->rows)
        return prose_format("%s became %s", list_kernels(group, SIDE_BASE),
                            list_kernels(group, SIDE_NEW));
    if (base->rows + fresh->rows == SIDES)
        return was;
    return prose_format("%s, against %zu in the base%s%s",
                        human_count((double)fresh->rows, "place", "places").text, base->rows,
                        *was ? "; " : "", was);
}

const char *wording_replacement(const struct result_group *group)
{
    const char *text = replacement(group);
    if (!group->judgement.doubt.len || !result_is_paired(group->sums))
        return text;
    return prose_join(text, "; ", "the pairing is unsure");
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

static const char *times_the(double ratio, const char *what)
{
    return prose_format("%s× the %s", human_number(ratio, ratio < 10 ? 2 : 0, false).text, what);
}

const char *wording_work_change(const struct result_group *group)
{
    const struct result_sum *base = &group->sums[SIDE_BASE], *fresh = &group->sums[SIDE_NEW];
    if (!result_is_paired(group->sums))
        return "";
    struct str family = group->subject.stats->family;
    bool flops =
        str_is(family, "gemm") || str_is(family, "attention") || str_is(family, "convolution");
    const char *what = flops ? "flops" : "bytes";
    double ratio = work_of(group, SIDE_NEW, flops) / work_of(group, SIDE_BASE, flops);
    if (isfinite(ratio) && ratio > 0)
        return fmax(ratio, 1 / ratio) <= SAME_WORK ? prose_format("same %s", what)
                                                   : times_the(ratio, what);
    ratio = fresh->launches / base->launches;
    if (base->rows == fresh->rows && fmax(ratio, 1 / ratio) > SAME_LAUNCHES)
        return times_the(ratio, "launches");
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

const char *wording_limit(const struct stats_row *row)
{
    if (!isnan(row->bus_gb_s))
        return prose_format("%s GB/s on the bus",
                            human_number(row->bus_gb_s, row->bus_gb_s < 10, false).text);
    if (isnan(row->pct_of_limit))
        return "";
    if (str_is(row->limit_note, "cache"))
        return "past the memory's limit, so from the cache";
    if (str_is(row->limit_note, "above_peak"))
        return "past the compute limit, so it saves flops or the limit is wrong";
    if (str_is(row->bound, "latency"))
        return "too small to reach a limit";
    const char *note = str_is(row->limit_note, "tf32")           ? " for TF32"
                       : str_is(row->limit_note, "tf32_assumed") ? ", if it runs as TF32"
                                                                 : "";
    return prose_format("%s of the %s limit%s", human_percent(row->pct_of_limit, false).text,
                        prose_quote(row->bound), note);
}
