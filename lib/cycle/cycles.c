/* The steps, each in a file of its own:
 *
 *   label/launches         read the table: names become integers, and the text waits in a spool
 *   label/sequences        sorts the launches into sequences, by stream or by device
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

static void find_label_cells(struct typed_cell cells[5], const struct labels *labels,
                             struct launch_label label)
{
    const struct labelled_rep *rep = label.rep == NO_ID ? NULL : &labels->reps.items[label.rep];
    const struct labelled_rep *parent =
        !rep || rep->parent == NO_ID ? NULL : &labels->reps.items[rep->parent];
    cells[0] = typed_int(rep ? rep->cycle : 0);
    cells[1] = typed_int(rep ? rep->number : NA);
    cells[2] = typed_int(rep ? label.index : NA);
    cells[3] = typed_int(parent ? parent->cycle : NA);
    cells[4] = typed_int(parent ? parent->number : NA);
}

static bool write_rows(const struct launches *launches, const struct labels *labels,
                       struct tsv *tsv, struct error *err)
{
    extension_write_header(launches->rows, tsv);
    for (size_t row = 0; row < launches->all.count; row++) {
        struct typed_cell cells[5];
        find_label_cells(cells, labels, labels->of_row[row]);
        if (!extension_write_row(launches->rows, tsv, cells, err))
            return false;
    }
    return true;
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
