/* The part of a name that says what the kernel does, and the short form. Private to lib/kernel. */
#ifndef UPLIFTER_KERNEL_SUBJECT_H
#define UPLIFTER_KERNEL_SUBJECT_H

#include "kernel/name.h"
#include "kernel/traits.h"

struct subject {
    struct str text;   /* points into the name's parts */
    bool is_argument;  /* the function is a launcher, and text is what it launches */
    bool is_inductor;  /* a loop that torch.compile wrote, named after operators that it touches */
    enum family fixed; /* the family of all that the launcher runs, or FAMILY_OTHER */
    enum family fallback; /* the family of what it runs and no rule knows */
};

struct subject subject_of(const struct name_parts *parts);

/* Fills the job and the details of traits. `label` is that of the family's rule, or NULL. */
void subject_describe(struct kernel_traits *traits, const struct name_parts *parts,
                      const struct subject *subject, const char *label);

#endif
