/* A kernel's name taken apart. */
#ifndef UPLIFTER_KERNEL_NAME_H
#define UPLIFTER_KERNEL_NAME_H

#include "base/strbuf.h"

/* The name of a graph that the profiler recorded as one launch. Its number may follow. */
#define WHOLE_GRAPH_NAME "CUDA graph"

static inline bool name_is_whole_graph(struct str name)
{
    return str_is(name, WHOLE_GRAPH_NAME) || str_starts(name, WHOLE_GRAPH_NAME " ");
}

struct name_parts {       /* the texts live until name_parts_free */
    struct str function;  /* with its namespaces; no return type, arguments or parameters */
    struct str own;       /* the function without its namespaces */
    struct str arguments; /* of its templates */
    struct strbuf function_text, arguments_text;
};

/* Takes any text: a name that is not C++ is all function. */
struct name_parts name_parts_of(struct str name);
void name_parts_free(struct name_parts *parts);

/* Moves the next identifier in *rest, without its namespaces, to *identifier. */
bool name_next_identifier(struct str *rest, struct str *identifier);

/* The part of a word such as "MT256x128x64" that gives a tile's size, or empty text. */
struct str name_find_tile(struct str text);

/* Whether a word is a hash, an address, or Triton's list of argument properties ("0d1d2de"). */
bool name_is_hash(struct str word);

/* Appends the name without its hashes and the character before each. The first word stays. */
void name_add_without_hashes(struct strbuf *out, struct str name);

/* Of "__omp_offloading_32_6b6b_solve_l18", the function "solve" and the line "18". Returns false
 * for any other kind of name. */
bool name_split_openmp(struct str name, struct str *function, struct str *line);

/* A function's name without its tuning suffixes and trailing numbers. */
struct str name_without_tuning(struct str function);

#endif
