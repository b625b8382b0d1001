/* Both tails together are the regularised incomplete beta function I(x; v/2, 1/2) at
 * x = v / (v + t^2). That is evaluated as the continued fraction of DLMF 8.17.22, by Lentz's
 * method. The quantile is found by bisection. */
#include "stats/student.h"

#include <math.h>

/* Beyond this, t is normal to seven digits, and the logarithms of gamma begin to lose them. */
static const double most_freedom = 1e8;

enum { MOST_TERMS = 100000, BISECTIONS = 44 }; /* the latter give 13 digits */

static double away_from_zero(double value)
{
    return fabs(value) < 1e-300 ? 1e-300 : value;
}

/* 1 + d(1) / (1 + d(2) / (1 + ...)) */
static double beta_fraction(double a, double b, double x)
{
    double value = 1, numerators = 1, denominators = 0;
    for (int term = 1; term < MOST_TERMS; term++) {
        double m = floor(term / 2.0);
        double d = term % 2 ? -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
                            : m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m));
        denominators = 1 / away_from_zero(1 + d * denominators);
        numerators = away_from_zero(1 + d / numerators);
        value *= numerators * denominators;
        if (fabs(numerators * denominators - 1) < 1e-15)
            break;
    }
    return value;
}

/* `rest` is 1 - x, which the caller knows more exactly than a subtraction would give it. */
static double incomplete_beta(double a, double b, double x, double rest)
{
    double front = exp(lgamma(a + b) - lgamma(a) - lgamma(b) + a * log(x) + b * log(rest));
    if (x < (a + 1) / (a + b + 2))
        return front / (a * beta_fraction(a, b, x));
    return 1 - front / (b * beta_fraction(b, a, rest));
}

double student_two_sided_p(double t, double freedom)
{
    if (isnan(t) || !(freedom > 0))
        return NAN;
    if (isinf(t * t))
        return 0;
    freedom = fmin(freedom, most_freedom);
    double sum = freedom + t * t;
    return incomplete_beta(freedom / 2, 0.5, freedom / sum, t * t / sum);
}

double student_quantile(double p, double freedom)
{
    if (!(p > 0 && p < 1 && freedom > 0))
        return NAN;
    double tails = 2 * fmin(p, 1 - p), low = 0, high = 1;
    while (student_two_sided_p(high, freedom) > tails)
        high *= 2;
    for (int step = 0; step < BISECTIONS; step++) {
        double middle = (low + high) / 2;
        if (student_two_sided_p(middle, freedom) > tails)
            low = middle;
        else
            high = middle;
    }
    return p < 0.5 ? -low : low;
}
