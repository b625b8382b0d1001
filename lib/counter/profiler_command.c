#include "counter/profiler_command.h"

#include "kernel/name.h"

/* ncu chooses between .ncu-rep and .ncu-repz unless the name has its ending. */
#define NCU_RUN "-o R.ncu-rep COMMAND && ncu --import R.ncu-rep --page raw --csv"
#define DIAGNOSE "kerndiag | cycreport"

/* ncu runs a kernel some forty times for each launch that it profiles. */
enum { NCU_LAUNCHES = 3 };

/* Profilers spell built-in types, lambdas and anonymous namespaces each their own way, in words
 * that are all shorter than this. */
enum { MIN_TEMPLATE_WORD = 10, MAX_TEMPLATE_WORDS = 2 };

static enum maker maker_of_model(struct str gpu)
{
    static const struct {
        const char *word;
        enum maker maker;
    } words[] = {
        {"AMD", MAKER_AMD},       {"Instinct", MAKER_AMD},   {"Radeon", MAKER_AMD},
        {"gfx", MAKER_AMD},       {"NVIDIA", MAKER_NVIDIA},  {"Tesla", MAKER_NVIDIA},
        {"Quadro", MAKER_NVIDIA}, {"GeForce", MAKER_NVIDIA}, {"TITAN", MAKER_NVIDIA},
        {"-SXM", MAKER_NVIDIA},   {"-PCIE", MAKER_NVIDIA},
    };
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (str_has(gpu, words[i].word))
            return words[i].maker;
    return MAKER_UNKNOWN;
}

/* Appends a regex for the text, fit to stand between single quotes. What no quoting would carry
 * safely through a report and a profiler's own shell becomes a wildcard. */
static void add_literal(struct strbuf *out, struct str text)
{
    for (size_t i = 0; i < text.len; i++) {
        char c = text.ptr[i];
        if (char_is_alpha(c) || char_is_digit(c) || c == '_')
            strbuf_add_char(out, c);
        else if (c && strchr(".*+?()[]{}|^$", c))
            strbuf_printf(out, "\\%c", c);
        else
            strbuf_add_char(out, '.');
    }
}

/* The function's own name and the first long words of its template arguments, which tell its
 * instances apart: "vectorized_elementwise_kernel.*CUDAFunctor_add". */
static void add_name_pattern(struct strbuf *out, struct str kernel_name)
{
    struct name_parts parts = name_parts_of(kernel_name);
    add_literal(out, parts.own.len > 0 ? parts.own : kernel_name);
    struct str rest = parts.arguments, word;
    for (int count = 0; count < MAX_TEMPLATE_WORDS && name_next_identifier(&rest, &word);) {
        if (word.len < MIN_TEMPLATE_WORD)
            continue;
        strbuf_add_cstr(out, ".*");
        add_literal(out, word);
        count++;
    }
    name_parts_free(&parts);
}

bool profiler_command_for_kernel(struct strbuf *out, struct str gpu, struct str kernel_name)
{
    enum maker maker = maker_of_model(gpu);
    if (maker == MAKER_UNKNOWN || kernel_name.len == 0 || str_starts(kernel_name, "(unnamed") ||
        name_is_whole_graph(kernel_name))
        return false;
    if (maker == MAKER_NVIDIA) {
        strbuf_printf(out, "ncu --set full -c %d --kernel-name-base %s -k 'regex:", NCU_LAUNCHES,
                      str_starts(kernel_name, "_Z") ? "mangled" : "demangled");
        add_name_pattern(out, kernel_name);
        strbuf_add_cstr(out, "' " NCU_RUN " | pmc2tsv | " DIAGNOSE);
    } else {
        strbuf_add_cstr(out, "rocprof-compute profile -n kernel -k '");
        add_name_pattern(out, kernel_name);
        strbuf_add_cstr(out, "' -- COMMAND && pmc2tsv workloads/kernel/* | " DIAGNOSE);
    }
    return true;
}

void profiler_command_for_amd(struct strbuf *out, enum diagnosis diagnosis, struct str arch)
{
    static const char *const counters[DIAGNOSIS_COUNT] = {
        [BANK_CONFLICT] = "SQ_LDS_BANK_CONFLICT SQ_LDS_IDX_ACTIVE SQ_INSTS_LDS",
        [MEMORY_ACCESS] =
            "TA_TOTAL_WAVEFRONTS_sum TCP_TOTAL_ACCESSES_sum TCP_TOTAL_CACHE_ACCESSES_sum",
        [ATOMIC_CONTENTION] = "TCP_TCC_ATOMIC_WITH_RET_REQ_sum TCP_TCC_ATOMIC_WITHOUT_RET_REQ_sum",
    };
    if (diagnosis == NEAREST_ROOF) {
        strbuf_add_cstr(out, "rocprof-compute profile -n NAME --roof-only -- COMMAND");
        return;
    }
    strbuf_printf(out, "rocprofv3 --output-format csv -d DIR --pmc %s", counters[diagnosis]);
    const char *fabric = str_starts(arch, "gfx94") || str_starts(arch, "gfx95") ? "EA0" : "EA";
    if (diagnosis == ATOMIC_CONTENTION)
        strbuf_printf(out, " TCC_%s_ATOMIC_sum TCC_%s_ATOMIC_LEVEL_sum", fabric, fabric);
    strbuf_add_cstr(out, " -- COMMAND");
}

void profiler_command_for_nvidia(struct strbuf *out, enum diagnosis diagnosis)
{
    strbuf_add_cstr(out, "ncu --set full ");
    if (diagnosis == ATOMIC_CONTENTION)
        strbuf_add_cstr(
            out, "--metrics lts__d_atomic_input_cycles_active.max.pct_of_peak_sustained_elapsed ");
    else if (diagnosis == NEAREST_ROOF) /* older versions leave some charts out of the full set */
        strbuf_add_cstr(out, "--section 'regex:.*RooflineChart' ");
    strbuf_add_cstr(out, NCU_RUN);
}
