#include "align/speed.h"

#include <math.h>

#include "align/tuning.h"

void speed_sample_add(struct speed_sample *sample, const struct item *item, double launches)
{
    if (item->kernel->is_nameless)
        sample->nameless_ns[item->side] += item->typical_ns * launches;
    else if (!item->kernel->is_copy)
        sample->ns[item->side][item->kernel->family] += item->typical_ns * launches;
}

/* A compiler may hide GEMMs under names that say nothing. The time that one side has more of those
 * is shared between GEMMs and light kernels, in the proportion in which it lacks them. */
static void share_out_nameless(struct speed_sample *sample)
{
    enum side side =
        sample->nameless_ns[SIDE_NEW] > sample->nameless_ns[SIDE_BASE] ? SIDE_NEW : SIDE_BASE;
    double *own = sample->ns[side], *other = sample->ns[other_side(side)], light_ns = 0;
    for (enum family family = 0; family < FAMILY_COUNT; family++)
        light_ns += FAMILY_BIT(family) & HEAVY_FAMILIES ? 0 : other[family] - own[family];
    double gemm_ns = fmax(other[FAMILY_GEMM] - own[FAMILY_GEMM], 0);
    double excess_ns = sample->nameless_ns[side] - sample->nameless_ns[other_side(side)];
    double hidden_ns = gemm_ns > 0 ? excess_ns * gemm_ns / (gemm_ns + fmax(light_ns, 0)) : 0;
    own[FAMILY_GEMM] += hidden_ns;
    own[FAMILY_OTHER] += sample->nameless_ns[side] - hidden_ns;
    other[FAMILY_OTHER] += sample->nameless_ns[other_side(side)];
}

/* By the families that fusion leaves alone, where they hold enough of the time. A collective's time
 * is mostly waiting, and says nothing of the GPU's speed. */
static double overall_log_ratio(const struct speed_sample *sample)
{
    double all_ns[SIDES] = {1, 1}, heavy_ns[SIDES] = {0};
    bool by_heavy = true;
    for (enum side side = SIDE_BASE; side < SIDES; side++) {
        for (enum family family = 0; family < FAMILY_COUNT; family++) {
            double ns = family == FAMILY_COMMUNICATION ? 0 : sample->ns[side][family];
            all_ns[side] += ns;
            heavy_ns[side] += FAMILY_BIT(family) & HEAVY_FAMILIES ? ns : 0;
        }
        by_heavy = by_heavy && heavy_ns[side] > LEAST_HEAVY_SHARE * all_ns[side];
    }
    const double *ns = by_heavy ? heavy_ns : all_ns;
    return log(ns[SIDE_NEW] / ns[SIDE_BASE]);
}

struct speed speed_of(struct speed_sample *sample)
{
    struct speed speed;
    share_out_nameless(sample);
    double overall = overall_log_ratio(sample);
    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        double base_ns = sample->ns[SIDE_BASE][family], new_ns = sample->ns[SIDE_NEW][family];
        bool has_own = FAMILY_BIT(family) & HEAVY_FAMILIES && base_ns > 0 && new_ns > 0;
        speed.log_ratios[family] = (float)(has_own ? log(new_ns / base_ns) : overall);
    }
    return speed;
}

float speed_misfit(const struct speed *speed, const struct kernel *a, const struct kernel *b,
                   float log_ratio)
{
    const struct kernel *heavier = kernel_is_landmark(a) ? a : b;
    float expected = speed->log_ratios[heavier->family], misfit = fabsf(log_ratio - expected);
    if (kernel_is_landmark(heavier)) /* one that is the same may well take as long as before */
        return kernels_are_same(a, b) ? MIN(misfit, fabsf(log_ratio)) : misfit;

    /* A light kernel gains anything from nothing to as much as the heavy ones. */
    float beyond = MAX(MAX(log_ratio - MAX(expected, 0), MIN(expected, 0) - log_ratio), 0);
    return beyond + LIGHT_MISFIT_SHARE * (misfit - beyond);
}

struct speed speed_of_pairs(const struct comparison *comparison)
{
    const struct side_rows *base = &comparison->sides[SIDE_BASE];
    struct speed_sample sample = {0};
    for (const struct item *item = base->items; item < base->items + base->count; item++) {
        if (item->mate && item->kernel->family == item->mate->kernel->family) {
            speed_sample_add(&sample, item, item->launches);
            speed_sample_add(&sample, item->mate, item->launches);
        }
    }
    return speed_of(&sample);
}
