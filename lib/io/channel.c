#include "io/channel.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    PIPE_BYTES = 1 << 20,
    LOCKED_BYTE = 0x55504C47, /* change it with the binary format, so that versions fall to text */
};

static bool is_channel(int fd)
{
    struct stat status;
    return fstat(fd, &status) == 0 &&
           (S_ISFIFO(status.st_mode) || (S_ISREG(status.st_mode) && status.st_nlink == 0));
}

static struct flock lock_of(short type)
{
    return (struct flock){.l_type = type, .l_whence = SEEK_SET, .l_start = LOCKED_BYTE, .l_len = 1};
}

void channel_accept_binary(int fd)
{
    struct flock lock = lock_of(F_RDLCK);
    if (is_channel(fd))
        fcntl(fd, F_SETLK, &lock);
}

bool channel_accepts_binary(int fd)
{
    struct flock lock = lock_of(F_WRLCK);
    return is_channel(fd) && fcntl(fd, F_GETLK, &lock) == 0 && lock.l_type == F_RDLCK &&
           lock.l_start == LOCKED_BYTE && lock.l_len == 1;
}

void channel_widen(int fd)
{
    fcntl(fd, F_SETPIPE_SZ, PIPE_BYTES);
}
