#include "trace/builder/losses.h"
#include "base/human.h"

static void keep_first_place(struct losses *losses, const char *place)
{
    if (place && losses->place.len == 0)
        strbuf_printf(&losses->place, "%s: ", place);
}

void losses_skip(struct losses *losses, const char *place, const char *what, size_t count)
{
    if (count == 0)
        return;
    keep_first_place(losses, place);
    for (size_t i = 0; i < losses->skipped.count; i++) {
        if (strcmp(losses->skipped.items[i].what, what) == 0) {
            losses->skipped.items[i].count += count;
            return;
        }
    }
    ARRAY_PUSH(&losses->skipped, (struct loss){what, count});
}

void losses_cut(struct losses *losses, const char *place, const char *cause)
{
    keep_first_place(losses, place);
    if (!str_has(strbuf_str(&losses->cut), cause))
        strbuf_printf(&losses->cut, "%s%s", losses->cut.len ? ", and " : "", cause);
}

static void describe(const struct losses *losses, struct strbuf *out)
{
    strbuf_add(out, strbuf_str(&losses->cut));
    for (size_t i = 0; i < losses->skipped.count; i++) {
        const struct loss *loss = &losses->skipped.items[i];
        const char *joint = human_list_separator(i, losses->skipped.count);
        if (i == 0)
            joint = out->len ? "; skipped " : "skipped ";
        int noun_len = (int)strcspn(loss->what, " ");
        strbuf_printf(out, "%s%zu %.*s%s%s", joint, loss->count, noun_len, loss->what,
                      loss->count == 1 ? "" : "s", loss->what + noun_len);
    }
}

void losses_report_all(struct error *err, enum status status, bool may_be_lost, const char *name,
                       const char *why)
{
    if (may_be_lost)
        error_caveat(err, CAVEAT_FILE_LOST, "warning: left out %s: %s", name, why);
    else if (status == STATUS_NEGATIVE)
        error_negative(err, "%s: %s", name, why);
    else
        error_set(err, "%s: %s", name, why);
}

bool losses_report(const struct losses *losses, const char *name, size_t kept_kernels,
                   const struct trace_options *options, struct error *err)
{
    bool cut = losses->cut.len > 0;
    if (!cut && losses->skipped.count == 0)
        return true;
    struct strbuf what = {0}, why = {0};
    describe(losses, &what);
    const char *place = strbuf_str(&losses->place).ptr;
    const char *plural = kept_kernels == 1 ? "" : "s";
    if (kept_kernels == 0) {
        strbuf_printf(&why, "%s%s; %s; copy or record the trace again", place, what.ptr,
                      cut ? "the trace is cut short before its first kernel" : "no kernel is left");
        losses_report_all(err, STATUS_ERROR, options->may_be_lost, name, why.ptr);
    } else if (options->strict) {
        error_set(err, "%s: %s%s; without --strict, %zu kernel%s would be kept", name, place,
                  what.ptr, kept_kernels, plural);
    } else {
        error_caveat(err, cut ? CAVEAT_CUT : CAVEAT_DAMAGED,
                     "%s: %swarning: %s; kept %zu kernel%s; %s", name, place, what.ptr,
                     kept_kernels, plural,
                     cut ? "copy or record the trace again" : "record the trace again to have all");
    }
    strbuf_free(&what);
    strbuf_free(&why);
    return kept_kernels > 0 && !options->strict;
}

void losses_free(struct losses *losses)
{
    strbuf_free(&losses->place);
    strbuf_free(&losses->cut);
    free(losses->skipped.items);
}
