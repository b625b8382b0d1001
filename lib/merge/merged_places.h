/* The places of several stats tables, numbered so that one job has one number in all of them. */
#ifndef UPLIFTER_MERGE_MERGED_PLACES_H
#define UPLIFTER_MERGE_MERGED_PLACES_H

#include "base/idmap.h"
#include "stats/table.h"

struct merged_place {
    /* The keys and names of its first row, but no name that its rows differ in; a range; and the
     * sums of count and total_ns. */
    struct stats_row row;
    uint32_t name;  /* in places.names */
    uint32_t cycle; /* in places.cycles, or NO_ID outside cycles and in a table made with --by */
};

struct merged_cycle {
    int64_t number, reps, launches; /* reps may be NA */
    uint32_t parent;                /* in places.cycles, or NO_ID */
    uint32_t earlier_copy; /* the same: the last that began with these kernels and ranges */
    const char *phase;     /* or NULL */
    bool has_twin;         /* another had the same kernels in the same phase */
    struct {
        uint32_t *items;
        size_t count;
    } members; /* in order; none for a step that is all layers */
};

struct merged_places { /* all zero is empty */
    struct stats_layout layout;
    ARRAY(struct merged_place) all;
    ARRAY(struct merged_cycle) cycles;
    struct intern texts; /* owns the texts of the layout and the rows */

    struct intern recorded, names; /* kernels' names as the tables have them, and demangled */
    ARRAY(uint32_t) name_of_recorded;
    struct idmap loose; /* the places in no cycle: by name, or by their keys in a --by table */
    struct idmap cycle_of_pattern; /* by ranged_pattern: the last cycle that began with it */
};

/* Finds or makes the place of each row, and adds the row's count and total to it; the caller sees
 * to it that they fit. Returns the places by row, which the caller frees. */
uint32_t *places_add(struct merged_places *places, const struct stats_table *table);

/* The place in cycle 0 of the kernel at `place`. A new one starts with no launches. */
uint32_t places_outside(struct merged_places *places, uint32_t place);

/* Sets cycle, index, parent and reps in the rows of cycles. */
void places_number(struct merged_places *places);

void places_free(struct merged_places *places);

/* What merged_places.c and join_cycles.c share. */

uint32_t places_name(struct merged_places *places, struct str recorded);
uint32_t places_make(struct merged_places *places, const struct stats_row *row, uint32_t cycle);

/* Sets place_of for the first `count` rows, which are those in cycles. */
void places_add_cycles(struct merged_places *places, const struct stats_row *rows, size_t count,
                       uint32_t *place_of);

#endif
