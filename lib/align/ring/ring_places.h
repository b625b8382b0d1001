/* A ring: a sequence whose last place is followed by its first. */
#ifndef UPLIFTER_ALIGN_RING_RING_PLACES_H
#define UPLIFTER_ALIGN_RING_RING_PLACES_H

#include "base/intern.h"

struct ring_place {
    uint32_t name;
    float log_ns; /* of its typical time */
};

struct ring {
    struct ring_place *places;
    size_t length; /* above 0 */
};

#endif
