/* What PyTorch records of an operator's arguments, as the texts of `shapes`, `dtypes` and `args`.
 */
#include <inttypes.h>

#include "trace/args.h"
#include "trace/formats/chrome/event.h"
#include "json/output.h"

/* Kineto's keys that go into `args` as they are, and our names for them. */
static const struct {
    struct str recorded;
    const char *ours;
} plain_keys[] = {
#define KEY(recorded, ours) \
    { \
        {recorded, sizeof(recorded) - 1}, ours \
    }
    KEY("Collective name", "collective"),  KEY("In msg nelems", "in_elements"),
    KEY("Out msg nelems", "out_elements"), KEY("dtype", "dtype"),
    KEY("Group size", "group_size"),       KEY("Process Group Description", "group"),
    KEY("kernel_backend", "backend"),      KEY("kernel_flop", "kernel_flops"),
    KEY("kernel_num_gb", "kernel_num_gb"),
#undef KEY
};

static bool is_digits(struct str text)
{
    for (size_t i = 0; i < text.len; i++)
        if (!char_is_digit(text.ptr[i]))
            return false;
    return true;
}

/* As JSON, but with every size a plain number, however a script has written it since. */
static void write_sizes(struct strbuf *out, const struct json_value *sizes)
{
    if (sizes->type == JSON_NUMBER && is_digits(sizes->text)) {
        strbuf_add(out, sizes->text);
    } else if (sizes->type == JSON_ARRAY) {
        strbuf_add_char(out, '[');
        JSON_EACH (item, sizes) {
            if (item > sizes + 1)
                strbuf_add_char(out, ',');
            write_sizes(out, item);
        }
        strbuf_add_char(out, ']');
    } else if (json_int(sizes) != NA) {
        strbuf_printf(out, "%" PRId64, json_int(sizes));
    } else {
        json_write(out, sizes);
    }
}

static bool has_text(const struct json_value *list)
{
    JSON_EACH (item, list)
        if (item->text.len > 0 || item->size > 1)
            return true;
    return false;
}

void operator_add_arg(struct strbuf *args, const struct json_value *arg)
{
    if (JSON_KEY_IS(arg, "Concrete Inputs") && has_text(arg)) {
        args_add_key(args, "inputs");
        json_write(args, arg);
    } else if (JSON_KEY_IS(arg, "Input Strides") && has_text(arg)) {
        args_add_key(args, "strides");
        write_sizes(args, arg);
    }
    for (size_t i = 0; i < COUNT_OF(plain_keys); i++) {
        if (str_equal(arg->key, plain_keys[i].recorded)) {
            args_add_key(args, plain_keys[i].ours);
            json_write(args, arg);
        }
    }
}

struct op_record operator_read(struct operator_texts *texts, const struct event *event,
                               const struct trace_options *options)
{
    struct op_record op = {.name = event->name, .sequence = NA};
    strbuf_set_len(&texts->shapes, 0);
    strbuf_set_len(&texts->dtypes, 0);
    strbuf_set_len(&texts->args, 0);
    JSON_EACH (arg, event->args) {
        if (JSON_KEY_IS(arg, "Sequence number")) {
            op.sequence = json_int(arg);
        } else if (JSON_KEY_IS(arg, "Fwd thread id")) {
            op.is_backward = json_int(arg) > 0;
        } else if (JSON_KEY_IS(arg, "Call stack")) {
            op.stack = arg->type == JSON_STRING ? arg->text : STR("");
        } else if (JSON_KEY_IS(arg, "Input Dims") || JSON_KEY_IS(arg, "Input dims")) {
            if (options->ops && arg->size > 1 && texts->shapes.len == 0)
                write_sizes(&texts->shapes, arg);
        } else if (options->args && JSON_KEY_IS(arg, "Input type")) {
            if (arg->size > 1 && texts->dtypes.len == 0)
                json_write(&texts->dtypes, arg);
        } else if (options->args) {
            operator_add_arg(&texts->args, arg);
        }
    }
    op.shapes = strbuf_str(&texts->shapes);
    op.dtypes = strbuf_str(&texts->dtypes);
    op.args = args_close(&texts->args);
    return op;
}

void operator_texts_free(struct operator_texts *texts)
{
    strbuf_free(&texts->shapes);
    strbuf_free(&texts->dtypes);
    strbuf_free(&texts->args);
}
