/* Weighted alignment of two rings, by dynamic programming.
 *
 * An alignment is a series of stretches. A stretch earns the scores of its pairs and a bonus for
 * each pair that directly follows another. It pays for the places that it passes over, and for its
 * two ends. Places between stretches cost nothing. So two rings that are alike throughout are one
 * stretch with no end, and a layer inside a long step is found as a local alignment would.
 *
 * The rings must be cut open. Where they share several names in a row, those give the cut and a
 * narrow band (band.c), and the cost is near linear. Otherwise the whole grid is tried at every
 * rotation, or at as many as a fixed amount of work allows: where both start, and where the rarest
 * kernels meet. */
#include "align/ring/ring.h"

#include <math.h>

#include "align/ring/band.h"
#include "align/tuning.h"
#include "base/mem.h"
#include "base/sort.h"

struct grid {
    const struct ring_problem *problem;
    size_t rows, columns;
    uint8_t *scores; /* of all cells; or NULL, where each is asked for as it is needed */
};

struct cut { /* the pair with which both sequences start */
    size_t row, column;
    double score;
};

/* The best alignments up to a cell that end in a pair, inside a stretch, and outside one. */
struct cell {
    int32_t paired, inside, outside;
};

static const struct cell unreached = {INT32_MIN / 2, INT32_MIN / 2, INT32_MIN / 2};

/* Where each of the three came from. No bit means: a stretch opens, a column is passed over. */
enum {
    PAIR_AFTER_PAIR = 1 << 0,
    PAIR_AFTER_GAP = 1 << 1,
    INSIDE_BY_PAIR = 1 << 2,
    INSIDE_FROM_ABOVE = 1 << 3,
    OUTSIDE_BY_BREAK = 1 << 4,
    OUTSIDE_FROM_ABOVE = 1 << 5,
};

struct sweep {          /* all by column, counted from the cut */
    struct cell *cells; /* one more, for no column yet */
    uint8_t *scores, *gap_costs;
    int32_t break_cost;
};

static inline void advance_row(const struct sweep *sweep, size_t first, size_t end,
                               int32_t gap_cost, uint8_t *steps)
{
    struct cell diagonal = unreached, left = unreached;
    for (size_t j = first; j <= end; j++) {
        struct cell above = sweep->cells[j], cell;
        int32_t score = j > first ? sweep->scores[j - 1] : 0;
        int32_t adjacent = diagonal.paired + score / ADJACENT_PART;
        int32_t before = MAX(MAX(adjacent, diagonal.inside), diagonal.outside - sweep->break_cost);
        int32_t down = above.inside - gap_cost;
        int32_t across = left.inside - (j > first ? sweep->gap_costs[j - 1] : 0);
        cell.paired = score ? score + before : unreached.paired;
        cell.inside = MAX(cell.paired, MAX(down, across));
        cell.outside = MAX(cell.inside - sweep->break_cost, MAX(above.outside, left.outside));
        if (steps)
            *steps++ =
                (uint8_t)((before == adjacent) * PAIR_AFTER_PAIR |
                          (before == diagonal.inside) * PAIR_AFTER_GAP |
                          (cell.paired > MAX(down, across)) * INSIDE_BY_PAIR |
                          (down >= across) * INSIDE_FROM_ABOVE |
                          (cell.outside > MAX(above.outside, left.outside)) * OUTSIDE_BY_BREAK |
                          (above.outside >= left.outside) * OUTSIDE_FROM_ABOVE);
        diagonal = above;
        sweep->cells[j] = left = cell;
    }
}

static size_t wrapped(size_t at, size_t length)
{
    return at < length ? at : at - length;
}

static void score_row(const struct grid *grid, const struct band *band, size_t i, uint8_t *scores)
{
    const struct ring_problem *problem = grid->problem;
    size_t row = wrapped(band->row + i, grid->rows);
    for (size_t j = band->first[i]; j < band->end[i]; j++) {
        size_t column = wrapped(band->column + j, grid->columns);
        scores[j] = grid->scores ? grid->scores[row * grid->columns + column]
                                 : (uint8_t)problem->score(problem->context, row, column);
    }
}

static size_t steps_in_row(const struct band *band, size_t row)
{
    return band->end[row] - band->first[row] + 1;
}

/* Returns the last cell. Unless steps is NULL, it gets those of each row in turn. A stretch may run
 * through the cut, so it pays for no end there. */
static struct cell sweep_band(const struct grid *grid, const struct band *band, uint8_t *steps)
{
    const struct ring_problem *problem = grid->problem;
    size_t columns = grid->columns;
    struct sweep sweep = {NEW(struct cell, columns + 1), NEW(uint8_t, columns),
                          NEW(uint8_t, columns), problem->break_cost};
    sweep.cells[0] = (struct cell){unreached.paired, 0, 0};
    for (size_t j = 0; j < columns; j++) {
        sweep.gap_costs[j] = problem->gap_costs[1][wrapped(band->column + j, columns)];
        sweep.cells[j + 1] = j < band->end[0] ? sweep.cells[j] : unreached;
        sweep.cells[j + 1].inside -= sweep.gap_costs[j];
    }
    for (size_t i = 0; i < grid->rows; i++) {
        int32_t gap_cost = problem->gap_costs[0][wrapped(band->row + i, grid->rows)];
        score_row(grid, band, i, sweep.scores);
        if (steps) {
            advance_row(&sweep, band->first[i], band->end[i], gap_cost, steps);
            steps += steps_in_row(band, i);
        } else { /* a call of its own, from which the compiler drops the steps */
            advance_row(&sweep, band->first[i], band->end[i], gap_cost, NULL);
        }
    }
    struct cell last = sweep.cells[columns];
    free(sweep.cells);
    free(sweep.scores);
    free(sweep.gap_costs);
    return last;
}

/* `count` is that of the steps of all rows. */
static void trace_back(const struct grid *grid, const struct band *band, const uint8_t *steps,
                       size_t count, bool ends_inside, uint32_t *mates)
{
    enum { PAIRED, INSIDE, OUTSIDE } state = ends_inside ? INSIDE : OUTSIDE;
    size_t j = grid->columns;
    for (size_t i = grid->rows; i-- > 0;) {
        uint32_t *mate = &mates[wrapped(band->row + i, grid->rows)];
        *mate = NO_ID;
        count -= steps_in_row(band, i);
        for (;; j--) {
            uint8_t step = steps[count + j - band->first[i]];
            if (state == OUTSIDE && step & OUTSIDE_BY_BREAK)
                state = INSIDE;
            if (state == PAIRED || (state == INSIDE && step & INSIDE_BY_PAIR)) {
                *mate = (uint32_t)wrapped(band->column + --j, grid->columns);
                state = step & PAIR_AFTER_PAIR ? PAIRED : step & PAIR_AFTER_GAP ? INSIDE : OUTSIDE;
                break;
            }
            if (step & (state == INSIDE ? INSIDE_FROM_ABOVE : OUTSIDE_FROM_ABOVE))
                break;
        }
    }
}

static int by_score(const void *left, const void *right)
{
    const struct cut *a = left, *b = right;
    if (a->score != b->score)
        return ORDER(b->score, a->score);
    return ORDER(a->row, b->row);
}

/* A row is rare if its best score stands far above the rest of its scores. */
static double rarity_of(const struct grid *grid, size_t row)
{
    const uint8_t *scores = &grid->scores[row * grid->columns];
    int top = 0;
    size_t near_best = 0;
    for (size_t j = 0; j < grid->columns; j++)
        top = MAX(top, scores[j]);
    for (size_t j = 0; j < grid->columns; j++)
        near_best += 4 * scores[j] >= 3 * top;
    return top / (double)near_best;
}

/* The column at which the row and its neighbours fit best without a gap. */
static struct cut best_cut_of(const struct grid *grid, size_t row)
{
    struct cut best = {row, 0, 0};
    for (size_t j = 0; j < grid->columns; j++) {
        int own = grid->scores[row * grid->columns + j], around = 0;
        for (size_t k = 0; own && k < CUT_NEIGHBOURS; k++) {
            size_t near_row = (row + k + (grid->rows - 1) * (CUT_NEIGHBOURS / 2)) % grid->rows;
            size_t near_column =
                (j + k + (grid->columns - 1) * (CUT_NEIGHBOURS / 2)) % grid->columns;
            around += grid->scores[near_row * grid->columns + near_column];
        }
        if ((double)own * own * around > best.score)
            best = (struct cut){row, j, (double)own * own * around};
    }
    return best;
}

/* Fills `cuts`, which has room for a cut a row, with the likeliest first. Returns how many. */
static size_t propose_cuts(const struct grid *grid, struct cut *cuts)
{
    for (size_t i = 0; i < grid->rows; i++)
        cuts[i] = (struct cut){i, 0, rarity_of(grid, i)};
    qsort(cuts, grid->rows, sizeof *cuts, by_score);
    size_t count = MIN(grid->rows, MOST_CUTS);
    for (size_t i = 0; i < count; i++) {
        double rarity = cuts[i].score;
        cuts[i] = best_cut_of(grid, cuts[i].row);
        cuts[i].score *= rarity;
    }
    qsort(cuts, count, sizeof *cuts, by_score);
    return count;
}

/* Cuts a band of all cells where the alignment earns most. */
static void choose_cut(const struct grid *grid, struct band *band)
{
    const size_t *periods = grid->problem->periods;
    size_t affordable = MAX(CUT_SEARCH_CELLS / (grid->rows * grid->columns), FEWEST_CUTS);
    size_t count = MIN(periods[0], periods[1]);
    struct cut *cuts = NEW(struct cut, grid->rows + 1); /* the first is where both start */
    if (count <= affordable)
        for (size_t i = 0; i < count; i++)
            cuts[i] = periods[0] < periods[1] ? (struct cut){i, 0, 0} : (struct cut){0, i, 0};
    else
        count = MIN(1 + propose_cuts(grid, cuts + 1), affordable);

    struct cut best = {.score = -1};
    for (size_t i = 0; i < count; i++) {
        band->row = cuts[i].row;
        band->column = cuts[i].column;
        struct cell last = sweep_band(grid, band, NULL);
        if (MAX(last.inside, last.outside) > best.score)
            best = (struct cut){band->row, band->column, MAX(last.inside, last.outside)};
    }
    band->row = best.row;
    band->column = best.column;
    free(cuts);
}

static void score_all(struct grid *grid)
{
    const struct ring_problem *problem = grid->problem;
    const size_t *periods = problem->periods;
    uint8_t *score = grid->scores = mem_alloc(grid->rows, grid->columns);
    for (size_t i = 0; i < grid->rows; i++)
        for (size_t j = 0; j < grid->columns; j++, score++)
            *score = i >= periods[0]   ? *(score - periods[0] * grid->columns)
                     : j >= periods[1] ? *(score - periods[1])
                                       : (uint8_t)problem->score(problem->context, i, j);
}

/* The cheaper the whole grid is, the more the seeds must cover to be trusted without it. */
static bool trusts_seeds(const struct grid *grid, const struct band *band)
{
    size_t cells = grid->rows * grid->columns;
    double seeded = (double)band->seeded / (double)MAX(grid->rows, grid->columns);
    return seeded >= (cells > SMALL_GRID_CELLS ? SEEDED_IF_LARGE : SEEDED_IF_SMALL);
}

int64_t ring_align(const struct ring_problem *problem, uint32_t *mates)
{
    struct grid grid = {problem, problem->rings[0].length, problem->rings[1].length, NULL};
    struct band band = band_around_seeds(problem->rings[0], problem->rings[1], SEED_LENGTH);
    if (!trusts_seeds(&grid, &band) && grid.rows * grid.columns > SMALL_GRID_CELLS) {
        band_free(&band);
        band = band_around_seeds(problem->rings[0], problem->rings[1], LONG_SEED_LENGTH);
    }
    if (grid.rows * grid.columns <= MOST_CELLS && !trusts_seeds(&grid, &band)) {
        band_free(&band);
        band = band_of_all(grid.rows, grid.columns);
        score_all(&grid);
        choose_cut(&grid, &band);
    }
    size_t count = 0;
    for (size_t i = 0; i < grid.rows; i++)
        count += steps_in_row(&band, i);
    uint8_t *steps = mem_alloc(count, 1);
    struct cell last = sweep_band(&grid, &band, steps);
    trace_back(&grid, &band, steps, count, last.inside >= last.outside, mates);
    free(steps);
    free(grid.scores);
    band_free(&band);
    return MAX(last.inside, last.outside);
}
