/* The pattern that the repetitions around a seed agree on. */
#ifndef UPLIFTER_CYCLE_DETECT_CONSENSUS_H
#define UPLIFTER_CYCLE_DETECT_CONSENSUS_H

#include "cycle/detect/seeds.h"
#include "cycle/detect/walks.h"

struct consensus {
    uint32_t *symbols; /* the caller's to free; NULL if the seed's stretch does not repeat */
    uint32_t length;
    struct item_span walked; /* by the last vote */
    uint32_t edits;          /* in that walk */
};

/* Uses `walks` as working space. */
struct consensus consensus_at(struct walks *walks, struct seed seed);

#endif
