/* What one operand of pmc2tsv holds: its dispatches, and for each the inputs of the formulas.
 *
 * A reader names the vendor, adds dispatches, and gives them values in any order. Of two values
 * for one input the first holds, since profilers repeat some counters in several passes. */
#ifndef UPLIFTER_COUNTER_RECORDING_H
#define UPLIFTER_COUNTER_RECORDING_H

#include "counter/formula.h"

struct dispatch { /* the texts belong to the recording, and are empty where unknown */
    struct str kernel_name, arch;
    int64_t device;
};

struct reading { /* one counter of one dispatch, as recorded */
    uint32_t dispatch, counter;
    double value;
};

struct counter_use {
    uint32_t input; /* or NO_ID */
    bool keeps_readings;
};

/* Whose cycles AMD's count of waves is divided by: those of the pass that rocprof-compute takes,
 * or those of the pass that counted the waves. */
enum occupancy_basis { OCCUPANCY_VENDOR, OCCUPANCY_OWN_PASS };

struct recording {       /* all zero is empty, and the first three fields are the caller's to set */
    bool keeps_readings; /* all of them; else only those that the vendor needs */
    bool strict;         /* damage is an error, not a warning */
    enum occupancy_basis occupancy;

    ARRAY(struct dispatch) dispatches;
    ARRAY(struct reading) readings;
    struct intern counters; /* their names as recorded, by id */

    /* Private. */
    const struct vendor *vendor;
    struct formulas *formulas;
    ARRAY(double) inputs;
    ARRAY(struct counter_use) uses; /* by counter */
    struct intern names, texts;
    ARRAY(struct str) shown_names;
};

/* Comes before all that follows, once. */
void recording_start(struct recording *recording, const struct vendor *vendor);

/* Returns the new dispatch's number. A mangled name is demangled, and any other is kept. */
uint32_t recording_add_dispatch(struct recording *recording, struct str kernel_name,
                                int64_t device);

void recording_set_name(struct recording *recording, uint32_t dispatch, struct str kernel_name);
void recording_set_arch(struct recording *recording, uint32_t dispatch, struct str arch);

/* Returns the id of the counter of this name. */
uint32_t recording_counter(struct recording *recording, struct str name);

/* Whether the counter's values matter, so that a reader can leave the other cells unparsed. */
bool recording_wants(const struct recording *recording, uint32_t counter);

/* A value of NAN is a counter that was asked for and gave nothing. */
void recording_add_reading(struct recording *recording, uint32_t dispatch, uint32_t counter,
                           double value);

/* The formulas' input of this name, or NO_ID if none reads it. The next two accept NO_ID. */
uint32_t recording_find_input(struct recording *recording, struct str name);
void recording_set_input(struct recording *recording, uint32_t dispatch, uint32_t input,
                         double value);

/* NAN if it is missing. */
double recording_input(const struct recording *recording, uint32_t dispatch, uint32_t input);

/* The same by name, mostly for facts: inputs that are no counters, such as the GPU's clock. */
void recording_set(struct recording *recording, uint32_t dispatch, const char *name, double value);
double recording_get(struct recording *recording, uint32_t dispatch, const char *name);

/* The input that a counter gives, or NO_ID. */
uint32_t recording_input_of(const struct recording *recording, uint32_t counter);

/* Makes all of a dispatch's counters missing to the formulas. Its facts and readings stay. */
void recording_discard_counters(struct recording *recording, uint32_t dispatch);

/* Says what was lost from the file of this name: as a caveat, or if strict as a failure. */
void recording_report_loss(const struct recording *recording, const char *name, const char *loss,
                           struct error *err);

/* The dispatch as a row of the counter table, with no source. */
struct counter_row recording_row(struct recording *recording, uint32_t dispatch);

void recording_free(struct recording *recording);

#endif
