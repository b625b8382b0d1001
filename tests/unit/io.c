/* Byte sources and output files. */
#include <dirent.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#define ZLIB_CONST
#include <zlib.h>

#include "base/mem.h"
#include "base/strbuf.h"
#include "io/outfile.h"
#include "io/source.h"
#include "unit.h"

static void add_gzip(struct strbuf *out, struct str text)
{
    z_stream stream = {.next_in = (const Bytef *)text.ptr, .avail_in = (uInt)text.len};
    deflateInit2(&stream, 1, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY);
    stream.avail_out = (uInt)deflateBound(&stream, text.len);
    stream.next_out = (Bytef *)strbuf_reserve(out, stream.avail_out);
    deflate(&stream, Z_FINISH);
    strbuf_set_len(out, out->len + stream.total_out);
    deflateEnd(&stream);
}

/* Reads in pieces of `piece` bytes. Returns whether the source ended without a fault. */
static bool read_all(struct str stored, size_t piece, struct strbuf *out)
{
    struct error err = {0};
    struct source *source = source_from_memory("s", stored, &err);
    strbuf_set_len(out, 0);
    for (size_t count; source && (count = source_read(source, strbuf_reserve(out, piece), piece));)
        strbuf_set_len(out, out->len + count);
    bool is_sound = source && !source_fault(source);
    source_close(source);
    return is_sound;
}

static void draw_text(struct random *random, uint32_t size, struct strbuf *text)
{
    while (text->len < size)
        strbuf_printf(text, "word%u ", random_below(random, 1U << random_below(random, 30)));
}

static bool members_join(struct random *random, uint32_t size)
{
    struct strbuf text = {0}, packed = {0}, twice = {0}, got = {0};
    draw_text(random, size, &text);
    for (size_t at = 0, len; at < text.len; at += len) {
        len = random_below(random, size + 1);
        add_gzip(&packed, str_slice(strbuf_str(&text), at, at + len));
    }
    strbuf_add(&packed, STR("\0\0\0"));
    add_gzip(&twice, strbuf_str(&packed));
    size_t piece = 1 + random_below(random, size);
    bool holds = read_all(strbuf_str(random_below(random, 2) ? &packed : &twice), piece, &got) &&
                 str_equal(strbuf_str(&got), strbuf_str(&text));
    strbuf_free(&text);
    strbuf_free(&packed);
    strbuf_free(&twice);
    strbuf_free(&got);
    return holds;
}

TEST(gzip_members_padding_and_nesting_give_the_text)
{
    check_property(members_join, 100, 300);
    check_property(members_join, 6, 900000);
}

TEST(gzip_cut_at_any_byte_gives_a_start_of_the_text_and_a_fault)
{
    struct random random = {1};
    struct strbuf text = {0}, packed = {0}, got = {0};
    draw_text(&random, 1000, &text);
    add_gzip(&packed, strbuf_str(&text));
    for (size_t cut = 2; cut < packed.len; cut++) {
        assert_false(read_all(str_slice(strbuf_str(&packed), 0, cut), 4096, &got));
        assert_true(str_starts(strbuf_str(&text), strbuf_str(&got).ptr));
    }
    assert_int_equal(got.len, text.len);
    strbuf_free(&text);
    strbuf_free(&packed);
    strbuf_free(&got);
}

TEST(a_wrong_checksum_gives_all_the_text_and_a_fault)
{
    struct strbuf packed = {0}, got = {0};
    add_gzip(&packed, STR("some text"));
    packed.ptr[packed.len - 6] ^= 1;
    assert_false(read_all(strbuf_str(&packed), 4096, &got));
    assert_str(strbuf_str(&got), "some text");
    strbuf_free(&packed);
    strbuf_free(&got);
}

TEST(utf16_becomes_utf8)
{
    struct strbuf got = {0};
    assert_true(read_all(STR("\xff\xfe\x61\0\xb5\0\x3d\xd8\x00\xde"), 3, &got));
    assert_str(strbuf_str(&got), "aµ😀");
    assert_true(read_all(STR("\xfe\xff\0h\xd8\x3d\0a\0l\0f"), 100, &got));
    assert_str(strbuf_str(&got), "h\uFFFDalf");
    assert_false(read_all(STR("\xfe\xff\0a\0"), 100, &got));
    strbuf_free(&got);
}

static int files_in(const char *path)
{
    int count = -2;
    DIR *folder = opendir(path);
    while (folder && readdir(folder))
        count++;
    if (folder)
        closedir(folder);
    return count;
}

TEST(an_output_file_appears_only_on_commit)
{
    char folder[] = "/tmp/uplifter-test-XXXXXX", path[64];
    snprintf(path, sizeof path, "%s/out", mkdtemp(folder));
    struct error err = {0};
    outfile_abort(outfile_open(path, &err));
    assert_int_equal(files_in(folder), 0);

    pid_t child = fork();
    if (child == 0) {
        signal(SIGINT, SIG_DFL);
        fputs("half", outfile_stream(outfile_open(path, &err)));
        raise(SIGINT);
        _exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    assert_true(WIFSIGNALED(status));
    assert_int_equal(files_in(folder), 0);

    struct outfile *file = outfile_open(path, &err);
    assert_int_not_equal(access(path, F_OK), 0);
    assert_true(outfile_commit(file, &err));
    assert_int_equal(unlink(path), 0);
    assert_int_equal(rmdir(folder), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gzip_members_padding_and_nesting_give_the_text),
        cmocka_unit_test(gzip_cut_at_any_byte_gives_a_start_of_the_text_and_a_fault),
        cmocka_unit_test(a_wrong_checksum_gives_all_the_text_and_a_fault),
        cmocka_unit_test(utf16_becomes_utf8),
        cmocka_unit_test(an_output_file_appears_only_on_commit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
