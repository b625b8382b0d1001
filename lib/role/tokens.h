/* A row of the stats table as the grammar sees it. Private to lib/role. */
#ifndef UPLIFTER_ROLE_TOKENS_H
#define UPLIFTER_ROLE_TOKENS_H

#include "kernel/traits.h"
#include "role/role.h"
#include "stats/table.h"

#define ROLE_BIT(role) (1U << (role))

/* The grammar's alphabet. A kernel with no symbol, such as a copy, may stand anywhere. */
enum symbol {
    SYM_GEMM = 1 << 0,
    SYM_SAME_WORK = 1 << 1, /* with SYM_GEMM: it does as much work as the GEMM before it */
    SYM_MINOR = 1 << 2,     /* with SYM_GEMM: far shorter than another since the last norm */
    SYM_MAJOR = 1 << 3,     /* with SYM_GEMM: not so */
    SYM_EXPERTS = 1 << 4,   /* a GEMM whose name speaks of experts */
    SYM_ATTENTION = 1 << 5,
    SYM_RECURRENT = 1 << 6,
    SYM_CONV = 1 << 7, /* also a batch norm, which no transformer has */
    SYM_NORM = 1 << 8,
    SYM_ACT = 1 << 9,
    SYM_SOFTMAX = 1 << 10,
    SYM_ROPE = 1 << 11, /* also a write to the KV cache */
    SYM_ROUTE = 1 << 12,
    SYM_COMBINE = 1 << 13,
    SYM_TOPK = 1 << 14,
    SYM_PICK = 1 << 15, /* an argmax or a sampler */
    SYM_LOSS = 1 << 16,
    SYM_COMM = 1 << 17,
    SYM_ADD = 1 << 18,
    SYM_MUL = 1 << 19,
    SYM_ATTENTION_GRAD = 1 << 20,
    SYM_NORM_GRAD = 1 << 21,
    SYM_ACT_GRAD = 1 << 22,
    SYM_SOFTMAX_GRAD = 1 << 23,
    SYM_APART = 1 << 24, /* cannot be inside a block: an embedding, a pooling */
};

enum {
    SYM_PRODUCT = SYM_GEMM | SYM_EXPERTS,
    SYM_HEAVY = SYM_PRODUCT | SYM_ATTENTION | SYM_RECURRENT | SYM_CONV | SYM_ATTENTION_GRAD,
    SYM_GRAD = SYM_ATTENTION_GRAD | SYM_NORM_GRAD | SYM_ACT_GRAD | SYM_SOFTMAX_GRAD,
};

struct token {
    struct stats_row *row;
    uint32_t kernel; /* the same for rows of one kernel name, and below the number of tokens */
    enum family family;
    enum kernel_part part;
    struct str job;      /* as in kernel_traits; the table owns the text */
    unsigned is, may_be; /* symbols: what the name says, and what a vague name leaves open */
    uint32_t ruled_out;  /* ROLE_BIT of each role that its module or neighbours contradict */
    enum role role;      /* at first, what the row alone shows */
    bool backward;
};

struct tokens { /* those of one cycle are a ring: the first follows the last */
    struct token *items;
    size_t count;
};

/* The token `offset` steps after the one at `at`, or before it if negative; at most one lap. */
static inline struct token *ring_at(struct tokens ring, size_t at, ptrdiff_t offset)
{
    return &ring.items[(at + ring.count + (size_t)offset) % ring.count];
}

/* A token for each row that is a kernel's. The caller frees `items`. */
struct tokens tokens_of(struct stats_table *stats);

/* Takes the tokens of the first cycle from *rest. Returns false at the end, and at cycle 0. */
bool tokens_next_cycle(struct tokens *rest, struct tokens *cycle);

/* Whether two times are close enough to be those of one kernel on equal work. */
bool times_are_alike(int64_t a_ns, int64_t b_ns);

#endif
