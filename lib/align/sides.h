/* The two sides of a comparison. */
#ifndef UPLIFTER_ALIGN_SIDES_H
#define UPLIFTER_ALIGN_SIDES_H

enum side { SIDE_BASE, SIDE_NEW, SIDES };

static inline enum side other_side(enum side side)
{
    return side == SIDE_BASE ? SIDE_NEW : SIDE_BASE;
}

#endif
