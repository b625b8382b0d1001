/* libxlsxwriter builds each part of a workbook in a temporary file and does not check its writes,
 * so on a full disk it packs half a sheet and reports success. This unpacks each part again, and
 * looks for the tag that closes the first one. */
#include "render/workbook/book.h"

#define ZLIB_CONST
#include <zlib.h>

enum { HEADER_BYTES = 30, EDGE_BYTES = 128, CHUNK_BYTES = 16384 };

struct edges { /* the first and the last bytes of a part */
    struct strbuf head, tail;
};

static void add_chunk(struct edges *edges, struct str chunk)
{
    strbuf_add(&edges->head, str_slice(chunk, 0, EDGE_BYTES - edges->head.len));
    strbuf_add(&edges->tail, chunk);
    size_t surplus = edges->tail.len - MIN(edges->tail.len, EDGE_BYTES);
    memmove(edges->tail.ptr, edges->tail.ptr + surplus, edges->tail.len - surplus);
    strbuf_set_len(&edges->tail, edges->tail.len - surplus);
}

static bool ends_as_it_began(const struct edges *edges)
{
    struct str head = strbuf_str(&edges->head);
    const char *root = strchr(head.ptr + str_starts(head, "<?"), '<'); /* past a declaration */
    if (!root)
        return false;
    struct strbuf end = {0};
    strbuf_printf(&end, "</%.*s>", (int)strcspn(root + 1, " >"), root + 1);
    bool closed = str_ends(str_trim(strbuf_str(&edges->tail)), end.ptr);
    strbuf_free(&end);
    return closed;
}

/* Takes one deflated part from the start of *rest. */
static bool take_part(struct str *rest)
{
    z_stream stream = {.next_in = (const Bytef *)rest->ptr,
                       .avail_in = (uInt)MIN(rest->len, UINT32_MAX)};
    struct edges edges = {0};
    int status = inflateInit2(&stream, -MAX_WBITS);
    while (status == Z_OK) {
        char chunk[CHUNK_BYTES];
        stream.next_out = (Bytef *)chunk;
        stream.avail_out = sizeof chunk;
        status = inflate(&stream, Z_NO_FLUSH);
        add_chunk(&edges, (struct str){chunk, sizeof chunk - stream.avail_out});
    }
    bool whole = status == Z_STREAM_END && ends_as_it_began(&edges);
    *rest = str_slice(*rest, stream.total_in, rest->len);
    inflateEnd(&stream);
    strbuf_free(&edges.head);
    strbuf_free(&edges.tail);
    return whole;
}

static size_t little_endian_16(const char *bytes)
{
    return (size_t)(unsigned char)bytes[0] | (size_t)(unsigned char)bytes[1] << 8;
}

bool book_is_whole(struct str archive)
{
    enum { NAME_LENGTH_AT = 26, EXTRA_LENGTH_AT = 28, END_RECORD_BYTES = 22 };
    struct str rest = archive;
    while (rest.len >= HEADER_BYTES && str_starts(rest, "PK\3\4")) {
        size_t header = HEADER_BYTES + little_endian_16(rest.ptr + NAME_LENGTH_AT) +
                        little_endian_16(rest.ptr + EXTRA_LENGTH_AT);
        rest = str_slice(rest, header, rest.len);
        if (!take_part(&rest))
            return false;
    }
    return rest.len > END_RECORD_BYTES && str_starts(rest, "PK\1\2") &&
           str_starts(str_slice(rest, rest.len - END_RECORD_BYTES, rest.len), "PK\5\6");
}
