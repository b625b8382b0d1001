/* When two names mean one kernel, and when one name does not. */
#include "kernel/kernel.h"
#include "kernel/name.h"
#include "kernel/words.h"

void kernel_stable_name(struct strbuf *out, struct str name)
{
    struct str function, line;
    if (name_split_openmp(name, &function, &line))
        strbuf_printf(out, "__omp_offloading_%.*s", STR_ARG(function));
    else
        name_add_without_hashes(out, name);
}

void kernel_signature(struct strbuf *out, struct str name)
{
    struct strbuf stable = {0};
    kernel_stable_name(&stable, name);
    struct name_parts parts = name_parts_of(strbuf_str(&stable));
    strbuf_add(out, str_slice(parts.function, 0, parts.function.len - parts.own.len));
    strbuf_add(out, name_without_tuning(parts.own));
    name_parts_free(&parts);
    strbuf_free(&stable);
}

bool kernel_name_says_nothing(struct str name)
{
    for (struct str word; words_next(&name, &word);)
        if (!name_is_hash(word) && !words_list_has("triton kernel Kernel main void NA", word))
            return false;
    return true;
}
