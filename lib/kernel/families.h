/* The built-in rules. Private to lib/kernel. */
#ifndef UPLIFTER_KERNEL_FAMILIES_H
#define UPLIFTER_KERNEL_FAMILIES_H

#include "kernel/traits.h"

struct family_rule {
    enum family family;
    enum kernel_part part;
    const char *label; /* the job, for a name that a library generated; or NULL */
    const char *cues;  /* as words_match takes them */
};

/* Tried in order. Ends with a rule that has no cues. */
extern const struct family_rule family_rules[];

#endif
