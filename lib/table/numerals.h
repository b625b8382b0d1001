/* Numbers as spreadsheets write them: 1,234.5 and 1.234,5 and 1 234,5. Private to table/.
 *
 * "1,234" alone may be a fraction or a thousand and more, and our times have just three decimals.
 * So the decimal mark is learnt from numbers that can be read in one way only, such as "0,5". */
#ifndef UPLIFTER_TABLE_NUMERALS_H
#define UPLIFTER_TABLE_NUMERALS_H

#include "base/strbuf.h"

struct numerals { /* cells that can only be read with a decimal point, or comma */
    size_t point_votes, comma_votes;
};

/* Counts the cell's vote, if it has one. */
void numerals_observe(struct numerals *numerals, struct str cell);

/* In another program's CSV, a few cells against many are text: a version, a list of devices. */
static inline bool numerals_votes_count(size_t votes, size_t against)
{
    return votes * 8 > against;
}

/* Whether some of the file has decimal commas; if not, a point is always a decimal point. */
static inline bool numerals_have_commas(const struct numerals *numerals)
{
    return numerals_votes_count(numerals->comma_votes, numerals->point_votes);
}

/* Sets out to the cell with a decimal point and no grouping, or as it is if it is no such number.
 * Returns false if it can be read in two ways. `may_be_grouped` allows 1.234 to be a thousand
 * and more in a file of decimal commas. */
bool numerals_normalise(const struct numerals *numerals, struct str cell, bool may_be_grouped,
                        struct strbuf *out);

#endif
