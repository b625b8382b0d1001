/* gzip, member after member, with ISA-L where it is installed and zlib where not. */
#include <stdint.h>

#include "base/mem.h"
#include "io/layer.h"

#if HAVE_ISAL
#include <isa-l/igzip_lib.h>
#else
#define ZLIB_CONST
#include <zlib.h>
#endif

enum outcome { GOES_ON, MEMBER_ENDED, BAD_CHECKSUM, BAD_DATA };

struct inflate_step {
    enum outcome outcome;
    size_t consumed, produced;
};

struct gzip {
    bool in_member;
#if HAVE_ISAL
    struct inflate_state inflater;
#else
    z_stream inflater;
#endif
};

#if HAVE_ISAL

static void start_member(struct gzip *gzip)
{
    isal_inflate_init(&gzip->inflater);
    gzip->inflater.crc_flag = ISAL_GZIP;
}

static struct inflate_step inflate_some(struct gzip *gzip, struct str in, char *out,
                                        size_t capacity)
{
    struct inflate_state *inflater = &gzip->inflater;
    memcpy(&inflater->next_in, &in.ptr, sizeof in.ptr); /* it lacks const, and is only read */
    inflater->avail_in = (uint32_t)in.len;
    inflater->next_out = (uint8_t *)out;
    inflater->avail_out = (uint32_t)capacity;
    int result = isal_inflate(inflater);
    struct inflate_step step = {GOES_ON, in.len - inflater->avail_in,
                                capacity - inflater->avail_out};
    if (result < 0)
        step.outcome = result == ISAL_INCORRECT_CHECKSUM ? BAD_CHECKSUM : BAD_DATA;
    else if (inflater->block_state == ISAL_BLOCK_FINISH)
        step.outcome = MEMBER_ENDED;
    return step;
}

static void gzip_end(void *state)
{
    free(state);
}

#else

static void start_member(struct gzip *gzip)
{
    enum { WITH_GZIP_HEADER = 16 };
    if (inflateReset(&gzip->inflater) != Z_OK) /* a failure shows in inflate */
        inflateInit2(&gzip->inflater, WITH_GZIP_HEADER + MAX_WBITS);
}

static struct inflate_step inflate_some(struct gzip *gzip, struct str in, char *out,
                                        size_t capacity)
{
    z_stream *inflater = &gzip->inflater;
    inflater->next_in = (const Bytef *)in.ptr;
    inflater->avail_in = (uInt)in.len;
    inflater->next_out = (Bytef *)out;
    inflater->avail_out = (uInt)capacity;
    int result = inflate(inflater, Z_NO_FLUSH);
    struct inflate_step step = {GOES_ON, in.len - inflater->avail_in,
                                capacity - inflater->avail_out};
    if (result == Z_STREAM_END)
        step.outcome = MEMBER_ENDED;
    else if (result != Z_OK && result != Z_BUF_ERROR) /* only its text tells the two apart */
        step.outcome =
            inflater->msg && str_ends(str_of(inflater->msg), "check") ? BAD_CHECKSUM : BAD_DATA;
    return step;
}

static void gzip_end(void *state)
{
    struct gzip *gzip = state;
    inflateEnd(&gzip->inflater);
    free(gzip);
}

#endif

static bool gzip_recognises(struct str head)
{
    return str_starts(head, "\x1f\x8b");
}

static void *gzip_start(struct layer *layer)
{
    (void)layer;
    return NEW(struct gzip, 1);
}

/* Passes over the zeros that tapes and block devices add, and says whether a member follows. */
static bool find_member(struct layer *layer)
{
    enum { WHOLE_HEADER = 1 << 16 }; /* ISA-L mishandles a header that comes in pieces */
    struct str in;
    while ((in = layer_peek(layer->below, WHOLE_HEADER)).len && in.ptr[0] == '\0')
        layer_skip(layer->below, 1);
    if (in.len && !gzip_recognises(in))
        layer_fault(layer, "something that is not gzip follows the gzip stream");
    return gzip_recognises(in);
}

static size_t gzip_decode(struct layer *layer, char *out, size_t capacity)
{
    struct gzip *gzip = layer->state;
    size_t produced = 0;
    while (produced == 0 && !layer->ended) {
        if (!gzip->in_member) {
            if (!find_member(layer))
                break;
            start_member(gzip);
        }
        struct str in = layer_peek(layer->below, 1);
        struct inflate_step step = inflate_some(gzip, in, out, capacity);
        layer_skip(layer->below, step.consumed);
        produced = step.produced;
        gzip->in_member = step.outcome != MEMBER_ENDED;
        if (step.outcome == BAD_CHECKSUM)
            layer_fault(layer, "the gzip checksum is wrong, so some bytes have changed");
        else if (step.outcome == BAD_DATA)
            layer_fault(layer, "the gzip stream is damaged");
        else if (gzip->in_member && step.consumed == 0 && produced == 0)
            layer_fault(layer, "the gzip stream is cut short");
    }
    return produced;
}

const struct codec gzip_codec = {gzip_recognises, gzip_start, gzip_decode, gzip_end};
