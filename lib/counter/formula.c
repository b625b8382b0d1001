/* Each expression is compiled once, by recursive descent, to steps of a stack machine. Every name
 * has a slot: the table's columns first, then the other results, then the inputs. A missing value
 * is NAN, which the arithmetic carries along by itself. */
#include "counter/formula.h"

#include <math.h>

enum { STACK_DEPTH = 32 };

enum operation {
    PUSH_NUMBER,
    PUSH_SLOT,
    PUSH_SLOT_OR_ZERO,
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    CALL_KNOWN,
    CALL_ZERO,
    CALL_BUSIEST,
    STORE,
};

struct step {
    enum operation operation;
    uint32_t operand; /* a slot, or how many values the step takes from the stack */
    double number;
};

struct compiled {
    const char *archs;
    uint32_t first_step;
};

enum group { METRICS, MEASURED_ROOFS, PEAK_ROOFS, GROUP_COUNT };

struct formulas {
    const struct vendor *vendor;
    struct intern names; /* in lower case; a name's id is its slot */
    uint32_t first_input;
    ARRAY(struct step) steps;
    ARRAY(struct compiled) groups[GROUP_COUNT];
    double *slots;
    struct strbuf name;
};

struct parser {
    struct formulas *formulas;
    const char *at;
    uint32_t depth; /* of the stack, after the steps so far */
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

static void emit_push(struct parser *parser, struct step step)
{
    require(++parser->depth <= STACK_DEPTH);
    ARRAY_PUSH(&parser->formulas->steps, step);
}

static void emit_operation(struct parser *parser, enum operation operation, uint32_t takes)
{
    parser->depth -= takes;
    emit_push(parser, (struct step){operation, takes, 0});
}

static bool take(struct parser *parser, char c)
{
    while (*parser->at == ' ')
        parser->at++;
    if (*parser->at != c)
        return false;
    parser->at++;
    return true;
}

static struct str take_name(struct parser *parser)
{
    bool quoted = take(parser, '\'');
    struct str name = {parser->at, strcspn(parser->at, quoted ? "'" : " +-*/(),?")};
    parser->at += name.len;
    require(name.len > 0 && (!quoted || take(parser, '\'')));
    return name;
}

static void parse_sum(struct parser *parser);

static void parse_call(struct parser *parser, struct str function)
{
    uint32_t count = 0;
    do {
        parse_sum(parser);
        count++;
    } while (take(parser, ','));
    require(take(parser, ')'));
    if (str_is(function, "zero") && count == 1)
        emit_operation(parser, CALL_ZERO, count);
    else if (str_is(function, "busiest") && count % 2 == 0)
        emit_operation(parser, CALL_BUSIEST, count);
    else if (str_is(function, "known"))
        emit_operation(parser, CALL_KNOWN, count);
    else
        abort();
}

static void parse_operand(struct parser *parser)
{
    if (take(parser, '(')) {
        parse_sum(parser);
        require(take(parser, ')'));
        return;
    }
    struct str name = take_name(parser);
    double number;
    if (number_parse_double(name, &number)) {
        emit_push(parser, (struct step){PUSH_NUMBER, 0, number});
    } else if (take(parser, '(')) {
        parse_call(parser, name);
    } else {
        enum operation push = take(parser, '?') ? PUSH_SLOT_OR_ZERO : PUSH_SLOT;
        emit_push(parser, (struct step){push, slot_of(parser->formulas, name), 0});
    }
}

static void parse_product(struct parser *parser)
{
    parse_operand(parser);
    for (bool times; (times = take(parser, '*')) || take(parser, '/');) {
        parse_operand(parser);
        emit_operation(parser, times ? MULTIPLY : DIVIDE, 2);
    }
}

static void parse_sum(struct parser *parser)
{
    parse_product(parser);
    for (bool plus; (plus = take(parser, '+')) || take(parser, '-');) {
        parse_product(parser);
        emit_operation(parser, plus ? ADD : SUBTRACT, 2);
    }
}

static void compile(struct formulas *formulas, enum group group, const struct formula *formula)
{
    struct compiled compiled = {formula->archs, (uint32_t)formulas->steps.count};
    ARRAY_PUSH(&formulas->groups[group], compiled);
    struct parser parser = {formulas, formula->expression, 0};
    parse_sum(&parser);
    require(*parser.at == '\0');
    struct step store = {STORE, slot_of(formulas, str_of(formula->result)), 0};
    ARRAY_PUSH(&formulas->steps, store);
}

struct formulas *formulas_compile(const struct vendor *vendor)
{
    const struct formula_list lists[GROUP_COUNT] = {vendor->metrics, vendor->measured_roofs,
                                                    vendor->peak_roofs};
    struct formulas *formulas = NEW(struct formulas, 1);
    formulas->vendor = vendor;
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        slot_of(formulas, str_of(metric_name(metric)));
    for (enum group group = 0; group < GROUP_COUNT; group++)
        for (size_t i = 0; i < lists[group].count; i++)
            slot_of(formulas, str_of(lists[group].items[i].result));
    formulas->first_input = intern_count(&formulas->names);
    for (enum group group = 0; group < GROUP_COUNT; group++)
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
    free(formulas->steps.items);
    for (enum group group = 0; group < GROUP_COUNT; group++)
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

static double operate(const struct step *step, const double *values)
{
    switch (step->operation) {
    case ADD:
        return values[0] + values[1];
    case SUBTRACT:
        return values[0] - values[1];
    case MULTIPLY:
        return values[0] * values[1];
    case DIVIDE:
        return values[1] == 0 ? NAN : values[0] / values[1];
    case CALL_ZERO:
        return values[0] == 0 ? 0 : NAN;
    case CALL_BUSIEST:
        return value_of_busiest(values, step->operand);
    default:
        return sum_of_known(values, step->operand);
    }
}

static void run(const struct step *step, double *slots)
{
    double stack[STACK_DEPTH] = {0};
    uint32_t depth = 0;
    for (; step->operation != STORE; step++, depth++) {
        if (step->operation == PUSH_NUMBER) {
            stack[depth] = step->number;
        } else if (step->operation == PUSH_SLOT) {
            stack[depth] = slots[step->operand];
        } else if (step->operation == PUSH_SLOT_OR_ZERO) {
            stack[depth] = isnan(slots[step->operand]) ? 0 : slots[step->operand];
        } else {
            depth -= step->operand;
            stack[depth] = operate(step, stack + depth);
        }
    }
    /* A profiler writes 0 for a clock or a roof that it could not measure. */
    bool is_roof = step->operand >= METRIC_FIRST_ROOF && step->operand < METRIC_COUNT;
    if (isnan(slots[step->operand]) && isfinite(stack[0]) && (!is_roof || stack[0] > 0))
        slots[step->operand] = stack[0];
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
static bool run_group(struct formulas *formulas, enum group group, struct str arch)
{
    for (size_t i = 0; i < formulas->groups[group].count; i++) {
        const struct compiled *formula = &formulas->groups[group].items[i];
        if (suits(formula->archs, arch))
            run(&formulas->steps.items[formula->first_step], formulas->slots);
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
