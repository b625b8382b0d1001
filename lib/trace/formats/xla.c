#include "trace/formats/xla.h"

/* Reads "grid:16,1,1" out of the kernel's details. */
static void read_sizes(struct str details, const char *key, int64_t sizes[3])
{
    for (struct str word, number; str_split(&details, ' ', &word);) {
        if (!str_starts(word, key))
            continue;
        word = str_slice(word, strlen(key), word.len);
        for (int i = 0; i < 3 && str_split(&word, ',', &number); i++)
            number_parse_int(number, &sizes[i]);
    }
}

static void add_scopes(struct strbuf *range, struct str path)
{
    struct str scope;
    while (str_split(&path, '/', &scope))
        if (scope.len)
            strbuf_printf(range, "%s%.*s", range->len ? " > " : "", STR_ARG(scope));
}

/* TensorFlow writes "scope/node:Type#key=value#", and joins nested annotations with "::". */
static void describe_tensorflow_op(struct strbuf *range, struct str annotation,
                                   struct launch_record *record)
{
    while (str_has(annotation, "::"))
        annotation = str_after(annotation, "::");
    annotation = str_before(annotation, "#");
    if (!str_has(annotation, ":"))
        return;
    add_scopes(range, str_before(annotation, ":"));
    record->op = str_after(annotation, ":");
}

void xla_describe(const struct xla_stats *stats, struct strbuf *range, struct launch_record *record)
{
    read_sizes(stats->kernel_details, "grid:", record->grid);
    read_sizes(stats->kernel_details, "block:", record->block);
    strbuf_set_len(range, 0);
    if (stats->hlo_op.len) {
        strbuf_add(range, stats->hlo_module);
        if (str_has(stats->jax_scope, "/"))
            add_scopes(range, stats->jax_scope);
        record->op = stats->hlo_op;
    } else {
        describe_tensorflow_op(range, stats->tf_op, record);
    }
    record->range = strbuf_str(range);
}
