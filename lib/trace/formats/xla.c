#include "trace/formats/xla.h"

const char *const xla_stat_names[XLA_STAT_COUNT] = {
    [XLA_KERNEL_DETAILS] = "kernel_details",
    [XLA_MEMCPY_DETAILS] = "memcpy_details",
    [XLA_MEMSET_DETAILS] = "memset_details",
    [XLA_CORRELATION] = "correlation_id",
    [XLA_GROUP] = "group_id",
    [XLA_STEP_NUMBER] = "step_num",
    [XLA_HLO_OP] = "hlo_op",
    [XLA_HLO_MODULE] = "hlo_module",
    [XLA_JAX_SCOPE] = "name",
    [XLA_TF_ANNOTATION] = "annotation",
    [XLA_TF_OP] = "tf_op",
    [XLA_TF_SHAPE] = "shape",
    [XLA_TENSOR_SHAPES] = "tensor_shapes",
    [XLA_GPU_NAME] = "gpu_device_name",
};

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

/* A copy's details hold "size:4", and a memset's "num_bytes:4". */
static int64_t bytes_in(struct str details)
{
    return number_after(details, str_has(details, "num_bytes:") ? "num_bytes:" : "size:");
}

static struct str either_text(const struct xla_value *first, const struct xla_value *second)
{
    return first->present ? first->text : second->text;
}

void xla_describe(const struct xla_value stats[XLA_STAT_COUNT], struct strbuf *range,
                  struct launch_record *record)
{
    const struct xla_value *copy = &stats[XLA_MEMCPY_DETAILS], *fill = &stats[XLA_MEMSET_DETAILS];
    if (copy->present || fill->present) {
        record->kind = copy->present ? LAUNCH_COPY : LAUNCH_MEMSET;
        record->bytes = bytes_in(either_text(copy, fill));
    }
    record->correlation = xla_number(&stats[XLA_CORRELATION]);
    record->step = xla_number(&stats[XLA_GROUP]);
    record->shapes = either_text(&stats[XLA_TF_SHAPE], &stats[XLA_TENSOR_SHAPES]);
    read_sizes(stats[XLA_KERNEL_DETAILS].text, "grid:", record->grid);
    read_sizes(stats[XLA_KERNEL_DETAILS].text, "block:", record->block);
    strbuf_set_len(range, 0);
    if (stats[XLA_HLO_OP].text.len) {
        strbuf_add(range, stats[XLA_HLO_MODULE].text);
        if (str_has(stats[XLA_JAX_SCOPE].text, "/"))
            add_scopes(range, stats[XLA_JAX_SCOPE].text);
        record->op = stats[XLA_HLO_OP].text;
    } else {
        describe_tensorflow_op(range, either_text(&stats[XLA_TF_OP], &stats[XLA_TF_ANNOTATION]),
                               record);
    }
    record->range = strbuf_str(range);
}
