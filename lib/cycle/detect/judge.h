/* Which repeats are worth a name. All the detector's opinions are here. */
#ifndef UPLIFTER_CYCLE_DETECT_JUDGE_H
#define UPLIFTER_CYCLE_DETECT_JUDGE_H

#include "cycle/detect/catalog.h"
#include "cycle/detect/refine.h"

enum { JUDGE_STEP_LENGTH = 200 }; /* launches; a longer pattern is seldom a single layer */

enum standard { /* from the surest to the loosest */
                STANDARD_ANCHORED,
                STANDARD_MANY, /* many repetitions, nearly alike */
                STANDARD_FEW,
                STANDARD_LOOSE, /* short loops */
};

enum setting { /* the sequence is the recording, or one repetition of an enclosing pattern */
               SETTING_RECORDING,
               SETTING_STEP,      /* which the trace marks as a step */
               SETTING_MAIN_LOOP, /* which fills most of the recording, up to one of its ends */
               SETTING_BLOCK,     /* which may well be a layer */
};

struct judge {
    const struct catalog *catalog;
    const struct rules *rules;
    struct symbols symbols;
    enum setting setting;
    uint8_t *surprise;     /* of each item, in SEED_UNITS_PER_BIT: rare symbols say more */
    uint32_t min_surprise; /* that chance is expected to reach about once in the sequence */
};

/* Keeps its arguments. End the result with judge_free. */
struct judge judge_start(const struct catalog *catalog, const struct rules *rules,
                         struct symbols symbols, enum setting setting);

/* Whether a short run should keep only its exact part. A voted pattern has no noise, so an edit in
 * it is a real difference, and such launches are better left to the enclosing cycle. */
bool judge_wants_exact(const struct judge *judge, const struct walk *walk);

/* `beat` is draft_widen's result. */
bool judge_accepts(const struct judge *judge, enum standard standard, const struct draft *draft,
                   uint32_t beat);

/* Whether a walk, however short, is one more run of a pattern that has its name already. The
 * repetitions of a scattered one may have anything between them. */
bool judge_admits(const struct judge *judge, struct symbols pattern, const struct walk *walk,
                  bool is_scattered);

/* Whether a stretch of the sequence, seen `count` times with other launches between, is a cycle. */
bool judge_accepts_scattered(const struct judge *judge, struct symbols pattern, uint32_t count);

/* The same for a step of the trace's own that `count` steps resemble, itself included. */
bool judge_accepts_steps(const struct judge *judge, struct symbols pattern, uint32_t count);

void judge_free(struct judge *judge);

#endif
