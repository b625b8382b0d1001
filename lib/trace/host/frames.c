#include "trace/host/frames.h"

#include "base/mem.h"

/* Python's modules that call back into a program, or are on its stack while it waits. Sorted. */
/* clang-format off */
static const char *const standard_modules[] = {
    "_collections_abc", "_weakrefset", "abc", "argparse", "ast", "asyncio", "bdb", "cProfile",
    "codecs", "collections", "concurrent", "contextlib", "contextvars", "copy", "copyreg", "ctypes",
    "dataclasses", "encodings", "enum", "fnmatch", "functools", "genericpath", "glob", "gzip",
    "hashlib", "heapq", "http", "importlib", "inspect", "json", "linecache", "logging",
    "multiprocessing", "numbers", "os", "pathlib", "pdb", "pickle", "posixpath", "queue", "random",
    "re", "runpy", "sched", "selectors", "shutil", "signal", "socket", "socketserver", "ssl",
    "statistics", "string", "subprocess", "tempfile", "threading", "timeit", "tokenize",
    "traceback", "types", "typing", "unittest", "urllib", "uuid", "warnings", "weakref",
};
/* clang-format on */

/* Where the package is not on the search path, as in a build from source, its path is whole. A
 * folder named torch or triton may also be another package's, so the next name decides. */
static const char *const torch_parts[] = {
    "_",   "amp/",   "autograd/",    "cuda/",     "distributed/", "fx/", "functional.py",
    "nn/", "optim/", "overrides.py", "profiler/", "utils/",       NULL};
static const char *const triton_parts[] = {"backends/", "compiler/",  "knobs.py", "language/",
                                           "runtime/",  "testing.py", "tools/",   NULL};

static int compare_module(const void *name, const void *entry)
{
    return str_compare(*(const struct str *)name, str_of(*(const char *const *)entry));
}

static bool is_standard_module(struct str path)
{
    struct str name = {path.ptr, 0};
    while (name.len < path.len && path.ptr[name.len] != '/' && path.ptr[name.len] != '.')
        name.len++;
    return bsearch(&name, standard_modules, COUNT_OF(standard_modules), sizeof *standard_modules,
                   compare_module) != NULL;
}

static inline bool is_in_package(struct str path, const char *package, const char *const *parts)
{
    if (!str_starts(path, package))
        return false;
    for (; *parts; parts++)
        if (str_starts(str_slice(path, strlen(package), path.len), *parts))
            return true;
    return false;
}

bool frame_opens_as_library(struct str opening)
{
    return str_starts(opening, "<") || str_starts(opening, "torch/") ||
           str_starts(opening, "triton/");
}

bool frame_is_library(struct str frame)
{
    if (frame_opens_as_library(frame))
        return true;
    if (!str_starts(frame, "/"))
        return is_standard_module(frame);
    bool is_library = false;
    for (struct str rest = frame, folder; str_split(&rest, '/', &folder) && rest.ptr;) {
        if (str_ends(folder, "-packages"))
            return frame_opens_as_library(rest);
        is_library |= str_starts(rest, "lib/python3") || str_starts(rest, "torchinductor_") ||
                      is_in_package(rest, "torch/", torch_parts) ||
                      is_in_package(rest, "triton/", triton_parts);
    }
    return is_library;
}
