/* Each expression is cut into tokens once, and evaluated by recursive descent for each dispatch.
 * Every name has a slot: the table's columns first, then the other results, then the inputs. A
 * missing value is NAN, which the arithmetic carries along by itself. */
#include "counter/formula.h"

#include <math.h>

#define SIGNS "+-*/(),?"

enum { MAX_ARGUMENTS = 32 };

/* A token of any other kind is one of SIGNS. */
enum { TOKEN_END, TOKEN_NUMBER, TOKEN_NAME, TOKEN_KNOWN, TOKEN_ZERO, TOKEN_BUSIEST };

struct formula_token {
    int kind;
    uint32_t slot;
    double number;
};

struct compiled_formula {
    const char *archs;
    uint32_t result, first_token;
};

enum formula_group { METRICS, MEASURED_ROOFS, PEAK_ROOFS, GROUP_COUNT };

struct formulas {
    const struct vendor *vendor;
    struct intern names; /* in lower case; a name's id is its slot */
    uint32_t first_input;
    ARRAY(struct formula_token) tokens;
    ARRAY(struct compiled_formula) groups[GROUP_COUNT];
    double *slots;
    struct strbuf name;
};

static void require(bool holds)
{
    if (!holds)
        abort();
}

static struct str lowered(struct strbuf *name)
{
    for (size_t i = 0; i < name->len; i++)
        name->ptr[i] = char_lower(name->ptr[i]);
    return strbuf_str(name);
}

static uint32_t slot_of(struct formulas *formulas, struct str name)
{
    strbuf_set_len(&formulas->name, 0);
    strbuf_add(&formulas->name, name);
    return intern_add(&formulas->names, lowered(&formulas->name));
}

static struct formula_token token_of(struct formulas *formulas, struct str word)
{
    struct formula_token token = {.kind = str_is(word, "known")     ? TOKEN_KNOWN
                                          : str_is(word, "zero")    ? TOKEN_ZERO
                                          : str_is(word, "busiest") ? TOKEN_BUSIEST
                                                                    : TOKEN_NAME};
    if (number_parse_double(word, &token.number))
        token.kind = TOKEN_NUMBER;
    else if (token.kind == TOKEN_NAME)
        token.slot = slot_of(formulas, word);
    return token;
}

static void compile(struct formulas *formulas, enum formula_group group,
                    const struct formula *formula)
{
    struct compiled_formula compiled = {formula->archs, slot_of(formulas, str_of(formula->result)),
                                        (uint32_t)formulas->tokens.count};
    ARRAY_PUSH(&formulas->groups[group], compiled);
    for (const char *at = formula->expression; *(at += strspn(at, " "));) {
        if (strchr(SIGNS, *at)) {
            ARRAY_PUSH(&formulas->tokens, (struct formula_token){.kind = *at++});
            continue;
        }
        bool is_quoted = *at == '\'';
        struct str word = {at + is_quoted, strcspn(at + is_quoted, is_quoted ? "'" : " " SIGNS)};
        ARRAY_PUSH(&formulas->tokens, token_of(formulas, word));
        at = word.ptr + word.len;
        require(!is_quoted || *at++ == '\'');
    }
    ARRAY_PUSH(&formulas->tokens, (struct formula_token){.kind = TOKEN_END});
}

struct formulas *formulas_compile(const struct vendor *vendor)
{
    const struct formula_list lists[GROUP_COUNT] = {vendor->metrics, vendor->measured_roofs,
                                                    vendor->peak_roofs};
    struct formulas *formulas = NEW(struct formulas, 1);
    formulas->vendor = vendor;
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        slot_of(formulas, str_of(metric_name(metric)));
    for (enum formula_group group = 0; group < GROUP_COUNT; group++)
        for (size_t i = 0; i < lists[group].count; i++)
            slot_of(formulas, str_of(lists[group].items[i].result));
    formulas->first_input = intern_count(&formulas->names);
    for (enum formula_group group = 0; group < GROUP_COUNT; group++)
        for (size_t i = 0; i < lists[group].count; i++)
            compile(formulas, group, &lists[group].items[i]);
    formulas->slots = NEW(double, intern_count(&formulas->names));
    return formulas;
}

void formulas_free(struct formulas *formulas)
{
    if (!formulas)
        return;
    intern_free(&formulas->names);
    free(formulas->tokens.items);
    for (enum formula_group group = 0; group < GROUP_COUNT; group++)
        free(formulas->groups[group].items);
    free(formulas->slots);
    strbuf_free(&formulas->name);
    free(formulas);
}

uint32_t formulas_input_count(const struct formulas *formulas)
{
    return intern_count(&formulas->names) - formulas->first_input;
}

uint32_t formulas_find_input(struct formulas *formulas, struct str recorded)
{
    strbuf_set_len(&formulas->name, 0);
    if (formulas->vendor->respell)
        formulas->vendor->respell(&formulas->name, recorded);
    else
        strbuf_add(&formulas->name, recorded);
    uint32_t slot = intern_find(&formulas->names, lowered(&formulas->name));
    return slot == NO_ID || slot < formulas->first_input ? NO_ID : slot - formulas->first_input;
}

static double value_of_busiest(const double *pairs, uint32_t count)
{
    double greatest = 0, value = pairs[1];
    for (uint32_t i = 0; i < count; i += 2)
        if (pairs[i] > greatest) {
            greatest = pairs[i];
            value = pairs[i + 1];
        }
    return value;
}

struct evaluation {
    const struct formula_token *next;
    const double *slots;
};

static bool take(struct evaluation *at, int kind)
{
    bool is_next = at->next->kind == kind;
    at->next += is_next;
    return is_next;
}

static double take_sum(struct evaluation *at);

static double take_call(struct evaluation *at, int function)
{
    double arguments[MAX_ARGUMENTS];
    uint32_t count = 0;
    require(take(at, '('));
    do
        arguments[count++] = take_sum(at);
    while (count < MAX_ARGUMENTS && take(at, ','));
    require(take(at, ')'));
    if (function == TOKEN_ZERO && count == 1)
        return arguments[0] == 0 ? 0 : NAN;
    if (function == TOKEN_BUSIEST && count % 2 == 0)
        return value_of_busiest(arguments, count);
    require(function == TOKEN_KNOWN);
    return sum_of_known(arguments, count);
}

static double take_operand(struct evaluation *at)
{
    const struct formula_token *token = at->next++;
    if (token->kind == TOKEN_NUMBER)
        return token->number;
    if (token->kind == TOKEN_NAME)
        return take(at, '?') && isnan(at->slots[token->slot]) ? 0 : at->slots[token->slot];
    if (token->kind != '(')
        return take_call(at, token->kind);
    double value = take_sum(at);
    require(take(at, ')'));
    return value;
}

static double take_product(struct evaluation *at)
{
    double value = take_operand(at);
    for (bool times; (times = take(at, '*')) || take(at, '/');) {
        double factor = take_operand(at);
        value = times ? value * factor : factor == 0 ? NAN : value / factor;
    }
    return value;
}

static double take_sum(struct evaluation *at)
{
    double value = take_product(at);
    for (bool plus; (plus = take(at, '+')) || take(at, '-');)
        value += plus ? take_product(at) : -take_product(at);
    return value;
}

static void run(struct formulas *formulas, const struct compiled_formula *formula)
{
    struct evaluation at = {formulas->tokens.items + formula->first_token, formulas->slots};
    double value = take_sum(&at);
    require(take(&at, TOKEN_END));
    /* A profiler writes 0 for a clock or a roof that it could not measure. */
    bool is_roof = formula->result >= METRIC_FIRST_ROOF && formula->result < METRIC_COUNT;
    if (isnan(formulas->slots[formula->result]) && isfinite(value) && (!is_roof || value > 0))
        formulas->slots[formula->result] = value;
}

static bool suits(const char *archs, struct str arch)
{
    if (*archs == '!')
        return !suits(archs + 1, arch);
    struct str rest = str_of(archs), beginning;
    while (str_split(&rest, ' ', &beginning))
        if (str_equal(str_slice(arch, 0, beginning.len), beginning))
            return true;
    return false;
}

/* Returns whether any roof is known afterwards. */
static bool run_group(struct formulas *formulas, enum formula_group group, struct str arch)
{
    for (size_t i = 0; i < formulas->groups[group].count; i++) {
        const struct compiled_formula *formula = &formulas->groups[group].items[i];
        if (suits(formula->archs, arch))
            run(formulas, formula);
    }
    return !isnan(
        sum_of_known(formulas->slots + METRIC_FIRST_ROOF, METRIC_COUNT - METRIC_FIRST_ROOF));
}

void formulas_apply(struct formulas *formulas, const double *inputs, struct counter_row *row)
{
    for (uint32_t slot = 0; slot < formulas->first_input; slot++)
        formulas->slots[slot] = NAN;
    memcpy(formulas->slots + formulas->first_input, inputs,
           formulas_input_count(formulas) * sizeof *inputs);
    run_group(formulas, METRICS, row->arch);
    row->roof_basis = run_group(formulas, MEASURED_ROOFS, row->arch) ? ROOFS_MEASURED
                      : run_group(formulas, PEAK_ROOFS, row->arch)   ? ROOFS_PEAK
                                                                     : ROOFS_UNKNOWN;
    memcpy(row->values, formulas->slots, sizeof row->values);
}
