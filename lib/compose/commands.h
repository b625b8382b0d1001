/* `uplifter diff`, `report` and `trend`: from traces to the result, by running the filters. */
#ifndef UPLIFTER_COMPOSE_COMMANDS_H
#define UPLIFTER_COMPOSE_COMMANDS_H

#include "align/comparison_table.h"
#include "compose/output.h"
#include "merge/trend/trend_table.h"

struct compose_options {
    struct side_options sides;
    struct compare_options compare;
    struct trend_options trend;
    struct output_options output;
};

#define COMPOSE_DEFAULTS \
    ((struct compose_options){ \
        .compare = COMPARE_DEFAULTS, .trend = TREND_DEFAULTS, .output = OUTPUT_DEFAULTS})

/* They take two operands, one, and any number. On failure, and when the gate fails, all fill err
 * and return false. */
bool compose_diff(struct cli_operands operands, struct compose_options options, struct error *err);
bool compose_report(struct cli_operands operands, struct compose_options options,
                    struct error *err);
bool compose_trend(struct cli_operands operands, struct compose_options options, struct error *err);

#endif
