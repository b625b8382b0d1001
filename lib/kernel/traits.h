/* What a name says of a kernel beyond its family: the evidence by which kernels are paired. */
#ifndef UPLIFTER_KERNEL_TRAITS_H
#define UPLIFTER_KERNEL_TRAITS_H

#include <stdint.h>

#include "kernel/kernel.h"

/* The built-in families. */
enum family {
    FAMILY_OTHER,
    FAMILY_GEMM,
    FAMILY_ATTENTION,
    FAMILY_CONVOLUTION,
    FAMILY_RECURRENT,
    FAMILY_FFT,
    FAMILY_COMMUNICATION,
    FAMILY_NORM,
    FAMILY_SOFTMAX,
    FAMILY_ACTIVATION,
    FAMILY_ELEMENTWISE,
    FAMILY_ROPE,
    FAMILY_REDUCTION,
    FAMILY_COPY,
    FAMILY_FILL,
    FAMILY_INDEX,
    FAMILY_EMBEDDING,
    FAMILY_CACHE,
    FAMILY_ROUTING,
    FAMILY_QUANTISATION,
    FAMILY_OPTIMIZER,
    FAMILY_LOSS,
    FAMILY_POOLING,
    FAMILY_SORT,
    FAMILY_GRAPH, /* a whole graph that the profiler recorded as one launch */
    FAMILY_COUNT,
};

#define FAMILY_BIT(family) (1U << (family))

/* The landmarks of a model: no compiler fuses these away. */
#define HEAVY_FAMILIES \
    (FAMILY_BIT(FAMILY_GEMM) | FAMILY_BIT(FAMILY_ATTENTION) | FAMILY_BIT(FAMILY_CONVOLUTION) | \
     FAMILY_BIT(FAMILY_RECURRENT) | FAMILY_BIT(FAMILY_FFT) | FAMILY_BIT(FAMILY_COMMUNICATION))

/* A library may launch helpers around the kernel that does a job. */
enum kernel_part { PART_WHOLE, PART_PREPARES, PART_FINISHES };

struct kernel_traits {
    const char *family; /* as kernel_family gives it */
    bool by_user_rule;
    enum kernel_part part;
    bool is_fusion;        /* the name says that several operators were joined */
    bool is_primitive;     /* it is one operator of a framework, and its name says which */
    bool is_backward;      /* it computes a gradient */
    uint32_t named;        /* FAMILY_BIT of each family that the name speaks of, its own too */
    struct strbuf job;     /* the short name up to its details: "add", "gemm" */
    struct strbuf details; /* the rest of it: "bf16", "256x128x64 TN (Tensile)" */
};

/* The caller frees the result. */
struct kernel_traits kernel_traits_of(const struct kernel_rules *rules, struct str name);
void kernel_traits_free(struct kernel_traits *traits);

/* Appends the job and the details. */
void kernel_traits_short_name(struct strbuf *out, const struct kernel_traits *traits);

enum { KERNEL_MAX_WORDS = 15 };

struct kernel_words { /* a set; all zero is empty, and only count is public */
    uint32_t count;
    uint32_t hashes[KERNEL_MAX_WORDS]; /* ascending */
};

/* Adds the words of a job or its details, with one spelling for "attn" and "attention". */
void kernel_words_add(struct kernel_words *words, struct str text);

uint32_t kernel_words_shared(const struct kernel_words *a, const struct kernel_words *b);

const char *family_name(enum family family);

/* FAMILY_OTHER for a family of the user's own. */
enum family family_from_name(struct str name);

#endif
