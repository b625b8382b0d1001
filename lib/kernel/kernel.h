/* What a kernel is, told from its demangled name. These are slow beside a hash: ask once a name. */
#ifndef UPLIFTER_KERNEL_KERNEL_H
#define UPLIFTER_KERNEL_KERNEL_H

#include "base/error.h"
#include "base/strbuf.h"
#include "kernel/rules.h"

/* Families that the programs treat apart from the others. */
#define FAMILY_NAME_COMMUNICATION "communication"
#define FAMILY_NAME_OTHER "other"

/* One lower-case word, such as "gemm", that lives as long as the rules. */
const char *kernel_family(const struct kernel_rules *rules, struct str name);

/* Whether a table's `family` cell, which a rule of the user's may have given, says something else
 * than the family told from the name. */
static inline bool kernel_family_overrules(struct str cell, const char *family)
{
    return cell.len && !str_is(cell, FAMILY_NAME_OTHER) && !str_is(cell, family);
}

/* Appends a few words by which an engineer knows the kernel. */
void kernel_short_name(struct strbuf *out, const struct kernel_rules *rules, struct str name);

/* Appends the name without what a rebuild changes: hashes, addresses, and the file and line of an
 * OpenMP target region. Regions of one function then have one name, and only order tells them
 * apart. */
void kernel_stable_name(struct strbuf *out, struct str name);

/* Appends the stable name without template arguments, tuning suffixes and trailing numbers. */
void kernel_signature(struct strbuf *out, struct str name);

/* Whether unrelated kernels can have this name: "triton_", "triton__0d1d2d", "kernel", a hash. */
bool kernel_name_says_nothing(struct str name);

#endif
