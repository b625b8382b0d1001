/* Text that opens with a UTF-16 byte order mark, as PowerShell and spreadsheets write it. */
#include <errno.h>
#include <iconv.h>
#include <stdint.h>

#include "io/layer.h"

enum { UNIT_BYTES = 2, PAIR_BYTES = 4 };

static bool utf16_recognises(struct str head)
{
    return str_starts(head, "\xff\xfe") || str_starts(head, "\xfe\xff");
}

static void *utf16_start(struct layer *layer)
{
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter != -1)
        return converter;
    layer_fault(layer, "this system's iconv has no converter for UTF-16");
    return NULL;
}

static size_t utf16_decode(struct layer *layer, char *out, size_t capacity)
{
    char *end = out;
    while (end == out && !layer->ended) { /* the mark alone gives no text */
        struct str in = layer_peek(layer->below, PAIR_BYTES);
        union {
            const char *given;
            char *for_iconv;
        } at = {in.ptr};
        size_t left = in.len;
        if (left == 0)
            break;
        iconv(layer->state, &at.for_iconv, &left, &end, &capacity);
        if (left == in.len && errno == EILSEQ) { /* half of a surrogate pair */
            end = stpcpy(end, "\uFFFD");
            left -= UNIT_BYTES;
        } else if (left == in.len) {
            layer_fault(layer, "the UTF-16 text is cut short");
        }
        layer_skip(layer->below, in.len - left);
    }
    return (size_t)(end - out);
}

static void utf16_end(void *converter)
{
    if (converter)
        iconv_close(converter);
}

const struct codec utf16_codec = {utf16_recognises, utf16_start, utf16_decode, utf16_end};
