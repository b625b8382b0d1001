/* Seed and chain, as in sequence mapping. A seed is a few names in a row that occur once in each
 * ring, grown both ways while the names agree. The rings are cut at the longest seed, and the
 * longest chain of seeded pairs that rises in both is kept. The band follows that chain, and opens
 * to a rectangle between its links. Where the chain jumps off its diagonal, a seed may have met the
 * wrong one of two like blocks, so the band is wider than the longest jump. */
#include "align/ring/band.h"

#include "align/tuning.h"
#include "base/idmap.h"
#include "base/mem.h"

#define REPEATED (NO_ID - 1)

static uint64_t gram_at(struct ring ring, size_t at, size_t length)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < length; i++)
        hash = (hash + ring.places[(at + i) % ring.length].name + 1) * 0x9E3779B97F4A7C15U;
    return hash;
}

/* From each gram to its place, or to REPEATED. */
static struct idmap index_grams(struct ring ring, size_t length)
{
    struct idmap places = {0};
    for (uint32_t at = 0; at < ring.length; at++) {
        uint64_t gram = gram_at(ring, at, length);
        idmap_put(&places, gram, idmap_get(&places, gram) == NO_ID ? at : REPEATED);
    }
    return places;
}

/* Seeds free rows from this pair on, forwards or backwards, up to `most`. Returns how many. */
static size_t grow_seed(struct ring rows, struct ring columns, uint32_t *seeds, size_t row,
                        size_t column, bool forwards, size_t most)
{
    size_t count = 0;
    for (; count < most; count++) {
        row = (row + (forwards ? 1 : rows.length - 1)) % rows.length;
        column = (column + (forwards ? 1 : columns.length - 1)) % columns.length;
        if (seeds[row] != NO_ID || rows.places[row].name != columns.places[column].name)
            break;
        seeds[row] = (uint32_t)column;
    }
    return count;
}

/* Returns each row's column or NO_ID, and cuts the band in the middle of the longest seed, as its
 * ends may have grown over a neighbour of the same name. */
static uint32_t *find_seeds(struct ring rows, struct ring columns, size_t length, struct band *band)
{
    struct idmap in_rows = index_grams(rows, length), in_columns = index_grams(columns, length);
    uint32_t *seeds = NEW(uint32_t, rows.length);
    for (size_t row = 0; row < rows.length; row++)
        seeds[row] = NO_ID;
    size_t longest = 0, most = MIN(rows.length, columns.length) - 1;
    for (size_t row = 0; row < rows.length; row++) {
        if (seeds[row] != NO_ID || idmap_get(&in_rows, gram_at(rows, row, length)) == REPEATED)
            continue;
        uint32_t column = idmap_get(&in_columns, gram_at(rows, row, length));
        if (column >= REPEATED)
            continue;
        seeds[row] = column;
        size_t after = grow_seed(rows, columns, seeds, row, column, true, most);
        size_t before = grow_seed(rows, columns, seeds, row, column, false, most - after);
        if (before + 1 + after > longest) {
            longest = before + 1 + after;
            band->row = (row + rows.length - before + longest / 2) % rows.length;
            band->column = seeds[band->row];
        }
    }
    idmap_free(&in_rows);
    idmap_free(&in_columns);
    return seeds;
}

/* Keeps the longest rising subsequence, by patience sorting. Returns its length. */
static size_t keep_chain(uint32_t *seeds, size_t count)
{
    uint32_t *tops = NEW(uint32_t, count), *before = NEW(uint32_t, count);
    size_t length = 0;
    for (uint32_t row = 0; row < count; row++) {
        if (seeds[row] == NO_ID)
            continue;
        size_t low = 0, high = length;
        while (low < high) {
            size_t middle = (low + high) / 2;
            if (seeds[tops[middle]] < seeds[row])
                low = middle + 1;
            else
                high = middle;
        }
        before[row] = low ? tops[low - 1] : NO_ID;
        tops[low] = row;
        length = MAX(length, low + 1);
    }
    uint32_t link = length ? tops[length - 1] : NO_ID;
    for (size_t row = count; row-- > 0;) {
        if (row == link)
            link = before[row];
        else
            seeds[row] = NO_ID;
    }
    free(tops);
    free(before);
    return length;
}

/* The rows from `top` up to `bottom` get the columns from `left` up to `right`; or, where that is
 * too wide, those within `reach` of the diagonal. */
static void open_rectangle(struct band *band, size_t top, size_t bottom, size_t left, size_t right,
                           size_t reach)
{
    for (size_t row = top; row < bottom; row++) {
        size_t from = left + (right - left) * (row - top) / (bottom - top);
        size_t to = left + (right - left) * (row + 1 - top) / (bottom - top);
        band->first[row] = from - MIN(from - left, reach);
        band->end[row] = MIN(to + reach, right);
    }
}

struct band band_of_all(size_t rows, size_t columns)
{
    struct band band = {.first = NEW(size_t, rows), .end = NEW(size_t, rows)};
    open_rectangle(&band, 0, rows, 0, columns, columns);
    return band;
}

struct band band_around_seeds(struct ring rows, struct ring columns, size_t seed_length)
{
    struct band band = {.first = NEW(size_t, rows.length), .end = NEW(size_t, rows.length)};
    size_t reach = MAX(MOST_CELLS / 4 / rows.length, LEAST_REACH);
    uint32_t *seeds = find_seeds(rows, columns, seed_length, &band),
             *chain = NEW(uint32_t, rows.length);
    for (size_t row = 0; row < rows.length; row++) {
        uint32_t column = seeds[(band.row + row) % rows.length];
        chain[row] = column == NO_ID
                         ? NO_ID
                         : (uint32_t)((column + columns.length - band.column) % columns.length);
    }
    band.seeded = keep_chain(chain, rows.length);

    size_t top = 0, left = 0, jump = 0;
    for (size_t row = 1; row <= rows.length; row++) {
        if (row < rows.length && chain[row] == NO_ID)
            continue;
        size_t right = row < rows.length ? chain[row] : columns.length;
        open_rectangle(&band, top, row, left, right, reach);
        jump = MAX(jump, MAX(row - top, right - left) - MIN(row - top, right - left));
        top = row;
        left = right;
    }
    size_t margin = BAND_MARGIN + MIN(2 * jump, reach);
    for (size_t row = 0; row < rows.length; row++) {
        band.first[row] -= MIN(band.first[row], margin);
        band.end[row] = MIN(band.end[row] + margin, columns.length);
    }
    free(chain);
    free(seeds);
    return band;
}

void band_free(struct band *band)
{
    free(band->first);
    free(band->end);
}
