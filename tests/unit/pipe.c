/* Lending pages to a pipe: whoever reads, and however late, gets the bytes that were sent. */
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/mem.h"
#include "io/pipe.h"
#include "unit.h"

enum { TOTAL_BYTES = 6 << 20, MOST_AT_ONCE = 400000 };

static char byte_at(size_t offset)
{
    return (char)(random_mix(offset / 7) >> 8);
}

/* Returns the offset that it reached, or 0 on a wrong byte. */
static size_t read_and_check(int fd, size_t offset, size_t limit)
{
    static char bytes[30000];
    for (ssize_t count; (count = read(fd, bytes, MIN(sizeof bytes, limit - offset))) > 0;)
        for (ssize_t i = 0; i < count; i++)
            if (bytes[i] != byte_at(offset++))
                return 0;
    return offset;
}

/* Sends pieces of every size, and returns how many bytes the feed took. */
static size_t send_all(int fd)
{
    static char bytes[MOST_AT_ONCE];
    struct random random = {1};
    struct pipe_feed feed = pipe_feed_start(fd);
    size_t lent = 0;
    for (size_t offset = 0; offset < TOTAL_BYTES;) {
        size_t len = 1 + random_below(&random, MOST_AT_ONCE);
        len = MIN(len, TOTAL_BYTES - offset);
        for (size_t i = 0; i < len; i++)
            bytes[i] = byte_at(offset++);
        struct str rest = pipe_feed(&feed, (struct str){bytes, len});
        lent += len - rest.len;
        assert_int_equal(write(fd, rest.ptr, rest.len), rest.len);
    }
    pipe_feed_end(&feed);
    return lent;
}

/* The reader runs in a child, closes `ready` when it is, and returns whether all was right. */
static size_t lent_to(bool (*reader)(int fd, int ready))
{
    int data[2], ready[2], status;
    char none;
    assert_int_equal(pipe(data), 0);
    assert_int_equal(pipe(ready), 0);
    pid_t child = fork();
    if (child == 0) {
        close(data[1]);
        _exit(!reader(data[0], ready[1]));
    }
    close(data[0]);
    close(ready[1]);
    assert_int_equal(read(ready[0], &none, 1), 0);
    close(ready[0]);
    size_t lent = send_all(data[1]);
    close(data[1]);
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    return lent;
}

/* Some sandboxes refuse one call or another, and there every reader gets write(2). */
static void skip_unless_pages_can_be_lent(void)
{
    static char byte;
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    bool able = fcntl(ends[0], F_SETLK, &(struct flock){.l_type = F_RDLCK}) == 0 &&
                vmsplice(ends[1], &(struct iovec){&byte, 1}, 1, 0) == 1;
    close(ends[0]);
    close(ends[1]);
    if (!able)
        skip();
}

static bool promises_and_reads(int fd, int ready)
{
    pipe_promise_to_read(fd);
    close(ready);
    return read_and_check(fd, 0, SIZE_MAX) == TOTAL_BYTES;
}

TEST(a_reader_that_promises_is_lent_every_byte)
{
    skip_unless_pages_can_be_lent();
    assert_int_equal(lent_to(promises_and_reads), TOTAL_BYTES);
}

/* Moves some pages to a pipe of its own, as pv does, and looks at them only after all the rest. */
static bool splices_from(int fd, size_t offset)
{
    int aside[2];
    ssize_t held = pipe(aside) == 0 ? splice(fd, NULL, aside[1], NULL, 30000, 0) : -1;
    size_t end = offset + (size_t)held;
    return held > 0 && read_and_check(fd, end, SIZE_MAX) == TOTAL_BYTES &&
           read_and_check(aside[0], offset, end) == end;
}

static bool splices(int fd, int ready)
{
    close(ready);
    return splices_from(fd, 0);
}

TEST(any_other_reader_is_lent_nothing)
{
    skip_unless_pages_can_be_lent();
    assert_int_equal(lent_to(splices), 0);
}

/* Closing any descriptor of the pipe ends the promise, as the reader's exit would. */
static bool promises_then_leaves_the_pipe_to_a_splicer(int fd, int ready)
{
    pipe_promise_to_read(fd);
    close(ready);
    size_t offset = read_and_check(fd, 0, TOTAL_BYTES / 3);
    close(dup(fd));
    return splices_from(fd, offset);
}

TEST(pages_stay_as_they_are_once_the_promise_ends)
{
    skip_unless_pages_can_be_lent();
    assert_in_range(lent_to(promises_then_leaves_the_pipe_to_a_splicer), TOTAL_BYTES / 3,
                    TOTAL_BYTES - 1);
}

int main(void)
{
    signal(SIGPIPE, SIG_IGN);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reader_that_promises_is_lent_every_byte),
        cmocka_unit_test(any_other_reader_is_lent_nothing),
        cmocka_unit_test(pages_stay_as_they_are_once_the_promise_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
