#include "table/selection.h"

#include "base/mem.h"

struct selection {
    const char *names;
    bool has_header;
    ARRAY(size_t) columns;   /* the selected ones, in the order of output */
    ARRAY(struct str) cells; /* of the row in hand */
    struct error mistake;
};

struct selection *selection_new(const char *names)
{
    struct selection *selection = NEW(struct selection, 1);
    selection->names = names;
    return selection;
}

static void refuse_unknown(struct selection *selection, struct str name)
{
    struct str_nearest nearest = str_nearest_to(name);
    struct strbuf all = {0};
    for (size_t i = 0; i < selection->cells.count; i++) {
        str_nearest_try(&nearest, selection->cells.items[i]);
        strbuf_printf(&all, "%s%.*s", i ? "," : "", STR_ARG(selection->cells.items[i]));
    }
    error_set(&selection->mistake, "--columns: the table has no column \"%.*s\"; %s %.*s",
              STR_BRIEF(name), nearest.best.len ? "the nearest is" : "it has",
              STR_ARG(nearest.best.len ? nearest.best : strbuf_str(&all)));
    strbuf_free(&all);
}

/* Finds a name among the header's cells. As in the reader, case does not matter. */
static void select_column(struct selection *selection, struct str name)
{
    char *wanted = str_copy(name);
    size_t column = 0;
    while (column < selection->cells.count &&
           !str_is_nocase(selection->cells.items[column], wanted))
        column++;
    if (column == selection->cells.count)
        refuse_unknown(selection, name);
    for (size_t i = 0; i < selection->columns.count; i++)
        if (selection->columns.items[i] == column)
            error_set(&selection->mistake, "--columns: %s is named twice; drop one", wanted);
    ARRAY_PUSH(&selection->columns, column);
    free(wanted);
}

void selection_add_row(struct selection *selection, struct str row, struct strbuf *out)
{
    struct str cell, name;
    selection->cells.count = 0;
    while (str_split(&row, '\t', &cell))
        ARRAY_PUSH(&selection->cells, cell);
    if (!selection->has_header)
        for (struct str rest = str_of(selection->names); str_split(&rest, ',', &name);)
            select_column(selection, str_trim(name));
    selection->has_header = true;
    for (size_t i = 0; i < selection->columns.count && !selection->mistake.status; i++) {
        size_t column = selection->columns.items[i];
        strbuf_add(out, i ? STR("\t") : STR(""));
        strbuf_add(out,
                   column < selection->cells.count ? selection->cells.items[column] : STR("NA"));
    }
}

bool selection_end(struct selection *selection, struct error *err)
{
    bool ok = selection->mistake.status == STATUS_OK;
    error_merge(err, &selection->mistake);
    free(selection->columns.items);
    free(selection->cells.items);
    free(selection);
    return ok;
}
