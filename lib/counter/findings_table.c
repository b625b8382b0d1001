/* A kernel is compared with the earlier one of the same name. A fix often changes a template
 * argument or a parameter, so failing that it is the one of the same signature, if only one has
 * lost its name and only one has a new one. */
#include "counter/findings_table.h"

#include <math.h>

#include "base/human.h"
#include "counter/finding_advice.h"
#include "kernel/demangle.h"
#include "kernel/kernel.h"
#include "table/kind.h"

struct findings_job {
    const struct findings_options *options;
    struct error *err;
    struct counter_table before, after;
    struct kernel_rules *rules; /* NULL unless the user has some */
    bool compares;
    uint32_t *earlier; /* for each kernel after, its number before or NO_ID */
    bool *has_later;   /* for each kernel before */
    size_t flagged_count, unknown_count;
};

/* Numbers the kernels' names, or their signatures. The caller frees the result. */
static uint32_t *number_keys(const struct counter_table *counters, bool by_signature,
                             struct intern *keys)
{
    uint32_t *numbers = NEW(uint32_t, counters->kernels.count);
    struct strbuf name = {0}, signature = {0};
    for (size_t i = 0; i < counters->kernels.count; i++) {
        strbuf_set_len(&name, 0);
        strbuf_set_len(&signature, 0);
        kernel_demangle(&name, counters->kernels.items[i].name);
        if (by_signature)
            kernel_signature(&signature, strbuf_str(&name));
        numbers[i] = intern_add(keys, strbuf_str(by_signature ? &signature : &name));
    }
    strbuf_free(&name);
    strbuf_free(&signature);
    return numbers;
}

static void pair_kernels(struct findings_job *job, bool by_signature)
{
    struct intern keys = {0};
    uint32_t *before_key = number_keys(&job->before, by_signature, &keys);
    uint32_t *after_key = number_keys(&job->after, by_signature, &keys);
    struct holders {
        uint32_t longest_before, before_count, after_count;
    } *holders = NEW(struct holders, intern_count(&keys));

    for (uint32_t i = 0; i < job->before.kernels.count; i++)
        if (!job->has_later[i] && holders[before_key[i]].before_count++ == 0)
            holders[before_key[i]].longest_before = i;
    for (size_t i = 0; i < job->after.kernels.count; i++)
        holders[after_key[i]].after_count += job->earlier[i] == NO_ID;
    for (size_t i = 0; i < job->after.kernels.count; i++) {
        const struct holders *own = &holders[after_key[i]];
        bool is_sure =
            by_signature ? own->before_count == 1 && own->after_count == 1 : own->before_count > 0;
        if (job->earlier[i] == NO_ID && is_sure) {
            job->earlier[i] = own->longest_before;
            job->has_later[own->longest_before] = true;
        }
    }
    free(holders);
    free(before_key);
    free(after_key);
    intern_free(&keys);
}

static void write_header(struct tsv *tsv, const struct findings_job *job)
{
    struct str rest = str_of(kind_columns(TABLE_FINDINGS)), name;
    while (str_split(&rest, ' ', &name)) {
        if (job->compares && str_is(name, "source"))
            tsv_names(tsv, "before_value before_total_us");
        if (job->options->facts && str_is(name, "source"))
            tsv_names(tsv, "warning command");
        if (job->rules && str_is(name, "kernel_name"))
            tsv_names(tsv, "short_name");
        tsv_text(tsv, name);
    }
    tsv_end_row(tsv);
}

static void write_short_name(struct tsv *tsv, const struct kernel_rules *rules, struct str name)
{
    struct strbuf demangled = {0}, brief = {0};
    kernel_demangle(&demangled, name);
    kernel_short_name(&brief, rules, strbuf_str(&demangled));
    tsv_text(tsv, strbuf_str(&brief));
    strbuf_free(&demangled);
    strbuf_free(&brief);
}

static void write_finding(struct tsv *tsv, const struct findings_job *job,
                          const struct counter_kernel *kernel, const struct counter_kernel *before,
                          const struct finding *finding, const struct finding_advice *advice)
{
    static const char *const flags[] = {
        [FLAG_UNKNOWN] = "NA", [FLAG_NO] = "no", [FLAG_YES] = "yes"};
    tsv_cstr(tsv, diagnosis_name(finding->diagnosis));
    tsv_cstr(tsv, flags[finding->flag]);
    bool names_no_roof = finding->diagnosis == NEAREST_ROOF && isnan(finding->value);
    tsv_cstr(tsv, names_no_roof ? NULL : measure_name(finding->measure));
    tsv_double(tsv, finding->value, 3);
    tsv_double(tsv, finding->threshold, 3);
    tsv_int(tsv, (int64_t)kernel->rows.count);
    tsv_double(tsv, kernel->total_us, 3);
    tsv_double(tsv, 100 * kernel->total_us / job->after.source_us.items[kernel->source_number], 2);
    tsv_text(tsv, strbuf_str(&advice->text));
    if (job->compares) {
        tsv_double(tsv, before && !names_no_roof ? measure_mean(before, finding->measure) : NAN, 3);
        tsv_double(tsv, before ? before->total_us : NAN, 3);
    }
    if (job->options->facts) {
        tsv_text(tsv, strbuf_str(&advice->warning));
        tsv_text(tsv, strbuf_str(&advice->command));
    }
    tsv_text(tsv, kernel->source);
    if (job->rules)
        write_short_name(tsv, job->rules, kernel->name);
    tsv_text(tsv, kernel->name);
    tsv_end_row(tsv);
}

static bool is_asked(const struct findings_options *options, enum diagnosis diagnosis)
{
    return options->diagnosis == NEAREST_ROOF || options->diagnosis == diagnosis;
}

static bool is_flagged(const struct counter_kernel *kernel, const struct findings_options *options)
{
    for (enum diagnosis diagnosis = 0; diagnosis < DIAGNOSIS_COUNT; diagnosis++)
        if (is_asked(options, diagnosis) && diagnose(kernel, diagnosis).flag == FLAG_YES)
            return true;
    return false;
}

static void write_kernel(struct tsv *tsv, struct findings_job *job, size_t number)
{
    const struct findings_options *options = job->options;
    const struct counter_kernel *kernel = &job->after.kernels.items[number];
    uint32_t earlier = job->earlier[number];
    const struct counter_kernel *before =
        earlier == NO_ID ? NULL : &job->before.kernels.items[earlier];
    /* A fix that works may take its kernel out of the top, where it must still be seen. */
    if (number >= options->top &&
        !(before && earlier < options->top && is_flagged(before, options)))
        return;
    bool has_warned = false;
    for (enum diagnosis diagnosis = 0; diagnosis < DIAGNOSIS_COUNT; diagnosis++) {
        if (!is_asked(options, diagnosis))
            continue;
        struct finding finding = diagnose(kernel, diagnosis);
        struct finding_advice advice = finding_advise(&finding, kernel, before);
        job->flagged_count += finding.flag == FLAG_YES;
        job->unknown_count += finding.flag == FLAG_UNKNOWN && diagnosis != NEAREST_ROOF;
        write_finding(tsv, job, kernel, before, &finding, &advice);
        if (advice.warning.len > 0 && !has_warned)
            error_caveat(job->err, CAVEAT_OTHER, "%s: warning: %.*s: %s", job->after.name.ptr,
                         STR_BRIEF(kernel->name), advice.warning.ptr);
        has_warned |= advice.warning.len > 0;
        finding_advice_free(&advice);
    }
}

static void add_notes(const struct findings_job *job, const struct findings_options *options,
                      struct error *err)
{
    const struct counter_table *after = &job->after;
    for (size_t i = 0; i < MIN(job->before.kernels.count, options->top); i++) {
        const struct counter_kernel *kernel = &job->before.kernels.items[i];
        if (!job->has_later[i] && is_flagged(kernel, options))
            error_note(err, "%s: %.*s was flagged before, and has no counterpart here",
                       after->name.ptr, STR_BRIEF(kernel->name));
    }
    if (isnan(after->kernels.items->total_us) && after->kernels.count > options->top)
        error_note(err,
                   "%s: without durations, the top kernels are just the first; --top %zu "
                   "shows all",
                   after->name.ptr, after->kernels.count);
    if (options->fail && job->unknown_count > 0)
        error_caveat(err, CAVEAT_OTHER,
                     "%s: warning: %s not judged for want of counters; the advice says what "
                     "to collect",
                     after->name.ptr,
                     human_count((double)job->unknown_count, "row was", "rows were").text);
    if (options->fail && job->flagged_count > 0)
        error_negative(err, "%s: %s flagged", after->name.ptr,
                       human_count((double)job->flagged_count, "finding is", "findings are").text);
}

bool findings_report(const char *before_path, const char *path,
                     const struct findings_options *options, FILE *out, struct error *err)
{
    struct findings_job job = {options, err, .compares = before_path != NULL};
    if (options->rules && !(job.rules = kernel_rules_load(options->rules, err)))
        return false;
    bool ok = (!before_path || counter_table_read(&job.before, before_path, err)) &&
              counter_table_read(&job.after, path, err);
    job.earlier = NEW(uint32_t, job.after.kernels.count);
    job.has_later = NEW(bool, job.before.kernels.count);
    for (size_t i = 0; i < job.after.kernels.count; i++)
        job.earlier[i] = NO_ID;
    if (ok && job.compares) {
        pair_kernels(&job, false);
        pair_kernels(&job, true);
    }
    if (err->status != STATUS_ERROR) {
        struct tsv tsv = tsv_start(out);
        write_header(&tsv, &job);
        for (size_t i = 0; i < job.after.kernels.count; i++)
            write_kernel(&tsv, &job, i);
        if (tsv_finish(&tsv, err) && ok)
            add_notes(&job, options, err);
    }
    kernel_rules_free(job.rules);
    free(job.earlier);
    free(job.has_later);
    counter_table_free(&job.before);
    counter_table_free(&job.after);
    return err->status == STATUS_OK;
}
