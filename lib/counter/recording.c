#include "counter/recording.h"

#include <math.h>

#include "kernel/demangle.h"

void recording_start(struct recording *recording, const struct vendor *vendor)
{
    recording->vendor = vendor;
    recording->formulas = formulas_compile(vendor);
}

static double *inputs_of(const struct recording *recording, uint32_t dispatch)
{
    return recording->inputs.items + (size_t)dispatch * formulas_input_count(recording->formulas);
}

static struct str shown_name(struct recording *recording, struct str recorded)
{
    uint32_t id = intern_add(&recording->names, recorded);
    if (id == recording->shown_names.count) {
        struct str name = intern_text(&recording->names, id);
        if (str_starts(name, "_Z")) {
            struct strbuf demangled = {0};
            kernel_demangle(&demangled, name);
            name = intern_keep(&recording->texts, strbuf_str(&demangled));
            strbuf_free(&demangled);
        }
        ARRAY_PUSH(&recording->shown_names, name);
    }
    return recording->shown_names.items[id];
}

uint32_t recording_add_dispatch(struct recording *recording, struct str kernel_name, int64_t device)
{
    struct dispatch dispatch = {shown_name(recording, kernel_name), STR(""), device};
    ARRAY_PUSH(&recording->dispatches, dispatch);
    for (uint32_t i = formulas_input_count(recording->formulas); i > 0; i--)
        ARRAY_PUSH(&recording->inputs, NAN);
    return (uint32_t)recording->dispatches.count - 1;
}

void recording_set_name(struct recording *recording, uint32_t dispatch, struct str kernel_name)
{
    recording->dispatches.items[dispatch].kernel_name = shown_name(recording, kernel_name);
}

void recording_set_arch(struct recording *recording, uint32_t dispatch, struct str arch)
{
    recording->dispatches.items[dispatch].arch = intern_keep(&recording->texts, arch);
}

uint32_t recording_counter(struct recording *recording, struct str name)
{
    uint32_t counter = intern_add(&recording->counters, name);
    if (counter == recording->uses.count) {
        const struct vendor *vendor = recording->vendor;
        bool keeps =
            recording->keeps_readings || (vendor->needs_readings && vendor->needs_readings(name));
        ARRAY_PUSH(&recording->uses,
                   (struct counter_use){recording_find_input(recording, name), keeps});
    }
    return counter;
}

uint32_t recording_input_of(const struct recording *recording, uint32_t counter)
{
    return recording->uses.items[counter].input;
}

bool recording_wants(const struct recording *recording, uint32_t counter)
{
    return recording->uses.items[counter].keeps_readings ||
           recording_input_of(recording, counter) != NO_ID;
}

void recording_add_reading(struct recording *recording, uint32_t dispatch, uint32_t counter,
                           double value)
{
    if (recording->uses.items[counter].keeps_readings)
        ARRAY_PUSH(&recording->readings, (struct reading){dispatch, counter, value});
    recording_set_input(recording, dispatch, recording_input_of(recording, counter), value);
}

uint32_t recording_find_input(struct recording *recording, struct str name)
{
    return formulas_find_input(recording->formulas, name);
}

void recording_set_input(struct recording *recording, uint32_t dispatch, uint32_t input,
                         double value)
{
    if (input != NO_ID && isnan(inputs_of(recording, dispatch)[input]))
        inputs_of(recording, dispatch)[input] = value;
}

double recording_input(const struct recording *recording, uint32_t dispatch, uint32_t input)
{
    return input == NO_ID ? NAN : inputs_of(recording, dispatch)[input];
}

void recording_set(struct recording *recording, uint32_t dispatch, const char *name, double value)
{
    recording_set_input(recording, dispatch, recording_find_input(recording, str_of(name)), value);
}

double recording_get(struct recording *recording, uint32_t dispatch, const char *name)
{
    return recording_input(recording, dispatch, recording_find_input(recording, str_of(name)));
}

void recording_discard_counters(struct recording *recording, uint32_t dispatch)
{
    for (uint32_t counter = 0; counter < recording->uses.count; counter++)
        if (recording_input_of(recording, counter) != NO_ID)
            inputs_of(recording, dispatch)[recording_input_of(recording, counter)] = NAN;
}

void recording_report_loss(const struct recording *recording, const char *name, const char *loss,
                           struct error *err)
{
    if (recording->strict)
        error_set(err, "%s: %s", name, loss);
    else
        error_caveat(err, CAVEAT_DAMAGED, "%s: warning: %s", name, loss);
}

struct counter_row recording_row(struct recording *recording, uint32_t dispatch)
{
    const struct dispatch *known = &recording->dispatches.items[dispatch];
    struct counter_row row = {.dispatch = dispatch,
                              .device = known->device,
                              .arch = known->arch,
                              .kernel_name = known->kernel_name};
    formulas_apply(recording->formulas, inputs_of(recording, dispatch), &row);
    return row;
}

void recording_free(struct recording *recording)
{
    free(recording->dispatches.items);
    free(recording->readings.items);
    intern_free(&recording->counters);
    formulas_free(recording->formulas);
    free(recording->inputs.items);
    free(recording->uses.items);
    intern_free(&recording->names);
    intern_free(&recording->texts);
    free(recording->shown_names.items);
    *recording = (struct recording){0};
}
