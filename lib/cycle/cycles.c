/* The steps, each in a file of its own:
 *
 *   label/launches, rows   read the table: names become integers, and the text waits in a spool
 *   label/schedule         sorts the launches into sequences, by stream or by device
 *   detect/search          finds the patterns that describe those most briefly (start there)
 *   label/group, shapes    part a pattern's repetitions by phase and by shape
 *   label/labels           numbers cycles, repetitions and places */
#include "cycle/cycles.h"

#include "cycle/label/list.h"

/* The caller frees the result, which is NULL without a pattern. */
static bool *match_anchors(const struct launches *launches, const struct pattern *anchor,
                           struct error *err)
{
    if (!anchor)
        return NULL;
    bool *is_anchor = NEW(bool, intern_count(&launches->names)), matches_any = false;
    for (uint32_t name = 0; name < intern_count(&launches->names); name++) {
        is_anchor[name] = pattern_search(anchor, intern_text(&launches->names, name), NULL);
        matches_any |= is_anchor[name];
    }
    if (!matches_any)
        error_note(err,
                   "%s: warning: --anchor matches no kernel name and changes nothing; "
                   "cyclestats lists the names",
                   launches->source_name);
    return is_anchor;
}

static void write_label(struct tsv *tsv, const struct labels *labels, struct launch_label label)
{
    if (label.rep == NO_ID) {
        tsv_escaped(tsv, STR("0\tNA\tNA\tNA\tNA"));
        return;
    }
    struct labelled_rep rep = labels->reps.items[label.rep];
    tsv_int(tsv, rep.cycle);
    tsv_int(tsv, rep.number);
    tsv_int(tsv, label.index);
    if (rep.parent == NO_ID) {
        tsv_escaped(tsv, STR("NA\tNA"));
        return;
    }
    tsv_int(tsv, labels->reps.items[rep.parent].cycle);
    tsv_int(tsv, labels->reps.items[rep.parent].number);
}

static bool write_rows(const struct launches *launches, const struct labels *labels,
                       struct tsv *tsv, struct error *err)
{
    uint32_t name_count = intern_count(&launches->names);
    struct strbuf escaped = {0};
    size_t *name_starts = NEW(size_t, (size_t)name_count + 1);
    for (uint32_t name = 0; name < name_count; name++) {
        tsv_escape(&escaped, intern_text(&launches->names, name));
        name_starts[name + 1] = escaped.len;
    }
    tsv_names(tsv, "cycle rep index parent parent_rep");
    rows_write_header(launches->rows, tsv);
    tsv_end_row(tsv);
    bool ok = true;
    for (size_t row = 0; ok && row < launches->all.count; row++) {
        const size_t *start = &name_starts[launches->all.items[row].name];
        write_label(tsv, labels, labels->of_row[row]);
        ok = rows_write_next(launches->rows,
                             (struct str){escaped.ptr + start[0], start[1] - start[0]}, tsv, err);
        tsv_end_row(tsv);
    }
    free(name_starts);
    strbuf_free(&escaped);
    return ok;
}

static void note_no_cycle(const struct launches *launches, const struct cycles_options *options,
                          struct error *err)
{
    bool is_limited = options->min_reps || options->min_length;
    error_note(err,
               "%s: found no cycle in %zu launch%s%s; all are in cycle 0, so cyclestats will "
               "still give a flat profile, a row for each kernel name",
               launches->source_name, launches->all.count, launches->all.count == 1 ? "" : "es",
               is_limited ? " within the limits given" : "");
}

static bool label_launches(const struct launches *launches, const struct cycles_options *options,
                           const struct pattern *anchor, FILE *out, struct error *err)
{
    bool *is_anchor = launches->all.count ? match_anchors(launches, anchor, err) : NULL;
    struct labels labels = labels_find(launches, options, is_anchor);
    if (launches->all.count && labels.cycles.count == 0)
        note_no_cycle(launches, options, err);
    struct tsv tsv = tsv_start(out);
    bool ok = options->list ? list_write(launches, &labels, options->rules, &tsv, err)
                            : write_rows(launches, &labels, &tsv, err);
    labels_free(&labels);
    free(is_anchor);
    return tsv_finish(&tsv, err) && ok;
}

static bool compile(struct pattern **pattern, const char *expression, const char *option,
                    struct error *err)
{
    return !expression || (*pattern = pattern_compile(expression, option, err)) != NULL;
}

bool cycles_label(const char *path, const struct cycles_options *options, FILE *out,
                  struct error *err)
{
    struct pattern *anchor = NULL, *split_by = NULL;
    struct launches launches = {0};
    bool ok = compile(&anchor, options->anchor, "--anchor", err) &&
              compile(&split_by, options->split_by, "--split-by", err) &&
              launches_read(&launches, path, split_by, options, err);
    bool has_header = ok || (err->status == STATUS_NEGATIVE && launches.source_name);
    if (has_header)
        ok = label_launches(&launches, options, anchor, out, err) && ok;
    launches_free(&launches);
    pattern_free(split_by);
    pattern_free(anchor);
    return ok;
}
