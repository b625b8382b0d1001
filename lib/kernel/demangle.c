#include "kernel/demangle.h"
#include "base/mem.h"

#include <stdlib.h>

/* From libiberty, whose header each distribution puts elsewhere, and conda leaves out. */
char *cplus_demangle_v3(const char *mangled, int options);
enum { DMGL_PARAMS = 1 << 0, DMGL_ANSI = 1 << 1, DMGL_NO_RECURSE_LIMIT = 1 << 18 };

/* The demangler's stack grows with the name. Real kernels stay under 6 KB, and its own limit of
 * 1 KB would refuse many of them. */
enum { MANGLED_MAX_LEN = 16384 };

static struct str without_descriptor_ending(struct str name)
{
    static const char *const endings[] = {" [clone .kd]", " (.kd)", ".kd"};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        size_t len = strlen(endings[i]);
        if (name.len > len && str_ends(name, endings[i]))
            return str_slice(name, 0, name.len - len);
    }
    return name;
}

void kernel_demangle(struct strbuf *out, struct str recorded)
{
    struct str name = without_descriptor_ending(recorded);
    char *demangled = NULL;
    if (str_starts(name, "_Z") && name.len <= MANGLED_MAX_LEN && !memchr(name.ptr, 0, name.len)) {
        char *mangled = str_copy(name);
        demangled = cplus_demangle_v3(mangled, DMGL_PARAMS | DMGL_ANSI | DMGL_NO_RECURSE_LIMIT);
        free(mangled);
    }
    strbuf_add(out, demangled ? str_of(demangled) : name);
    free(demangled);
}
