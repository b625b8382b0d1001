/* What a user may ask of a comparison. */
#ifndef UPLIFTER_ALIGN_OPTIONS_H
#define UPLIFTER_ALIGN_OPTIONS_H

#include <stdbool.h>

enum compare_mode { COMPARE_ALIGN, COMPARE_MATCH };
enum compare_pair_by { PAIR_BY_LIKENESS, PAIR_BY_NUMBER };

struct compare_options {
    enum compare_mode mode;
    enum compare_pair_by pair_by;
    double threshold_pct;
    double alpha;
    double scale; /* of the new run's times; 0 is to work it out */
    bool facts;   /* write the columns that say what the comparison rests on */
};

#define COMPARE_DEFAULTS ((struct compare_options){.threshold_pct = 5, .alpha = 0.05})

#endif
