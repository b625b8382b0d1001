/* Which of AMD's files make one recording.
 *
 * A workload of rocprof-compute has its passes joined in pmc_perf.csv, or else a file for each.
 * rocprofv3 writes a file a process, some folders down, and with several passes a tree for each
 * in pmc_1, pmc_2 and so on. */
#include <glob.h>

#include "counter/read/readers.h"
#include "counter/read/rocprof.h"

/* rocpd convert adds "_trace". */
#define COUNTER_FILE "counter_collection*.csv"

static struct str folder_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return (struct str){path, slash ? (size_t)(slash - path) + 1 : 0};
}

bool read_rocprof_file(struct recording *recording, struct csv *csv, const char *path,
                       struct error *err)
{
    struct rocprof rocprof = rocprof_start(recording, err);
    if (rocprof_add_file(&rocprof, csv, NA) && path) {
        struct str folder = folder_of(path);
        rocprof_add_agents(&rocprof, path, 0);
        rocprof_add_machine(&rocprof, folder);
        if (str_starts(str_of(path + folder.len), "pmc_perf"))
            rocprof_add_waves_pass(&rocprof, folder);
    }
    return rocprof_finish(&rocprof, table_name(csv->table));
}

static int compare_paths(const void *left, const void *right)
{
    return strverscmp(*(char *const *)left, *(char *const *)right);
}

/* Whether the pattern, plain or compressed, matches below folder. If so, the caller frees found,
 * in which pmc_2 comes before pmc_10. */
static bool find_files(glob_t *found, struct str folder, const char *pattern)
{
    struct strbuf whole = {0};
    for (size_t i = 0; i < folder.len; i++) {
        if (strchr("\\*?[", folder.ptr[i]))
            strbuf_add_char(&whole, '\\');
        strbuf_add_char(&whole, folder.ptr[i]);
    }
    strbuf_add_cstr(&whole, pattern);
    size_t plain_len = whole.len;
    static const char *const endings[] = {"", ".gz", ".zst"};
    *found = (glob_t){0};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        strbuf_set_len(&whole, plain_len);
        strbuf_add_cstr(&whole, endings[i]);
        glob(whole.ptr, GLOB_NOSORT | (i > 0 ? GLOB_APPEND : 0), NULL, found);
    }
    strbuf_free(&whole);
    if (found->gl_pathc == 0) {
        globfree(found);
        return false;
    }
    qsort(found->gl_pathv, found->gl_pathc, sizeof *found->gl_pathv, compare_paths);
    return true;
}

static bool add_path(struct rocprof *rocprof, const char *path, int64_t process)
{
    struct source *source = source_open(path, rocprof->err);
    struct csv csv = {0};
    bool ok = source && csv_open(&csv, source, ROCPROF_NAME_COLUMNS, rocprof->err) &&
              rocprof_add_file(rocprof, &csv, process);
    csv_close(&csv);
    source_close(source);
    return ok;
}

/* A file and its compressed copy are one. */
static bool is_copy_of_previous(const glob_t *files, size_t i)
{
    return i > 0 && str_equal(path_without_packing(str_of(files->gl_pathv[i])),
                              path_without_packing(str_of(files->gl_pathv[i - 1])));
}

static void add_workload(struct rocprof *rocprof, const glob_t *files, struct str folder)
{
    for (size_t i = 0; i < files->gl_pathc; i++)
        if (!is_copy_of_previous(files, i) && !add_path(rocprof, files->gl_pathv[i], 0))
            return;
    if (rocprof->recording->dispatches.count > 0) {
        rocprof_add_machine(rocprof, folder);
        rocprof_add_waves_pass(rocprof, folder);
    }
}

/* The folder of a pass that opens this path, or empty text. */
static struct str pass_of(struct str below)
{
    bool is_pass = str_starts(below, "pmc_") || str_starts(below, "pass_");
    size_t slash = str_find(below, "/");
    return str_slice(below, 0, is_pass && slash != STR_NOT_FOUND ? slash : 0);
}

/* Every pass starts the processes anew, so the nth file of one is joined to the nth of the next. */
static void add_processes(struct rocprof *rocprof, const glob_t *files, struct str folder)
{
    struct str pass = {0};
    int64_t process = 0;
    for (size_t i = 0; i < files->gl_pathc; i++) {
        const char *path = files->gl_pathv[i];
        bool is_sampled = strstr(path + folder_of(path).len, "spm_counter_collection");
        if (is_copy_of_previous(files, i) || is_sampled)
            continue;
        struct str own_pass = pass_of(str_slice(str_of(path), folder.len, SIZE_MAX));
        if (!str_equal(own_pass, pass))
            process = 0;
        pass = own_pass;
        uint32_t first = (uint32_t)rocprof->recording->dispatches.count;
        if (!add_path(rocprof, path, process++))
            return;
        rocprof_add_agents(rocprof, path, first);
    }
}

static bool refuse_folder(const char *name, struct str folder, struct error *err)
{
    glob_t below;
    if (find_files(&below, folder, "sysinfo.csv")) {
        error_set(err,
                  "%s: this workload has no pmc_perf.csv, results_*.csv or pmc_perf_*.csv; "
                  "the profiler stopped before its first pass, so see its log",
                  name);
    } else if (find_files(&below, folder, "*/sysinfo.csv") ||
               find_files(&below, folder, "*/*/sysinfo.csv")) {
        error_set(err, "%s: the workloads lie further down; name one, such as %.*s", name,
                  STR_ARG(folder_of(below.gl_pathv[0])));
    } else {
        return error_set(err,
                         "%s: this folder has no pmc_perf.csv, results_*.csv or "
                         "*counter_collection*.csv; name a profiler's folder, or the files "
                         "themselves",
                         name);
    }
    globfree(&below);
    return false;
}

static const struct folder_layout {
    const char *pattern;
    void (*add)(struct rocprof *rocprof, const glob_t *files, struct str folder);
} layouts[] = {
    {"pmc_perf.csv", add_workload},
    {"results*" COUNTER_FILE, add_processes}, /* rocprofv3 -o results */
    {"results_*.csv", add_workload},
    {"pmc_perf_*.csv", add_workload},
    {"*" COUNTER_FILE, add_processes},
    {"*/*" COUNTER_FILE, add_processes},
    {"*/*/*" COUNTER_FILE, add_processes},
};

bool read_rocprof_folder(struct recording *recording, const char *name, struct error *err)
{
    struct strbuf path = {0};
    strbuf_printf(&path, "%s%s", name, str_ends(str_of(name), "/") ? "" : "/");
    struct str folder = strbuf_str(&path);
    glob_t files;
    const struct folder_layout *layout = layouts, *end = layouts + COUNT_OF(layouts);
    while (layout < end && !find_files(&files, folder, layout->pattern))
        layout++;
    bool ok;
    if (layout == end) {
        ok = refuse_folder(name, folder, err);
    } else {
        struct rocprof rocprof = rocprof_start(recording, err);
        layout->add(&rocprof, &files, folder);
        ok = rocprof_finish(&rocprof, name);
        globfree(&files);
    }
    strbuf_free(&path);
    return ok;
}
