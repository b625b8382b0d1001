/* The formulas, on a line of op, shapes, dtypes, args and kernel name with tabs between them. */
#include <math.h>

#include "fuzz.h"
#include "work/cost.h"

static void check_cost(struct op_cost cost)
{
    REQUIRE(isnan(cost.flops) || (cost.flops >= 0 && cost.flops < 0x1p63));
    REQUIRE(isnan(cost.bytes) || (cost.bytes >= 0 && cost.bytes < 0x1p63));
    REQUIRE(cost.arithmetic <= ARITHMETIC_UNKNOWN);
    REQUIRE(cost.group_size >= 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    struct op_call call = {0};
    for (struct str rest = fuzz_text(bytes, count), line; str_split(&rest, '\n', &line);) {
        struct op_cells cells = {0};
        struct str *texts[] = {&cells.op, &cells.shapes, &cells.dtypes, &cells.args,
                               &cells.kernel_name};
        for (size_t i = 0; i < COUNT_OF(texts) && str_split(&line, '\t', texts[i]); i++)
            ;
        check_cost(op_cost_of(&call, &cells));
        check_cost(op_cost_of_copy(&call, &cells));
        gpu_model_of(cells.kernel_name);
    }
    op_call_free(&call);
    return 0;
}
