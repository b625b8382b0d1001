#include "cycle/label/places.h"

#include "cycle/detect/tally.h"

struct place {
    struct tally filler;    /* a name or, for an inner run, its group */
    struct tally rep_count; /* of an inner run */
    int32_t regularity;     /* rises with each usual inner run, and falls faster with any other */
    uint32_t slot;
    bool is_flattened;
};

struct plan { /* of one group */
    size_t first_place;
    uint32_t width;
    enum { UNMEASURED, MEASURING, MEASURED } state;
};

struct places {
    const struct forest *forest;
    const struct grouping *grouping;
    struct plan *plans;
    struct place *all;
};

/* NULL for a stray, and in a repetition that belongs to no cycle. */
static struct place *place_at(const struct places *places, struct seat seat)
{
    uint32_t group = seat.place == NO_ID ? NO_ID : places->grouping->group_of[seat.rep];
    return group == NO_ID ? NULL : &places->all[places->plans[group].first_place + seat.place];
}

static bool is_whole(const struct forest_run *run)
{
    return !run->opens_recording && !run->closes_recording;
}

/* A run that the recording has cut votes only if no other does. */
static void vote_on_inner_runs(struct places *places)
{
    const struct forest *forest = places->forest;
    const uint32_t *group_of = places->grouping->group_of;
    for (int of_whole = 1; of_whole >= 0; of_whole--) {
        for (size_t i = 0; i < forest->runs.count; i++) {
            const struct forest_run *run = &forest->runs.items[i];
            struct place *place = place_at(places, run->seat);
            if (!place || is_whole(run) != of_whole || group_of[run->first_rep] == NO_ID ||
                (!of_whole && tally_leader(place->filler) != NO_ID))
                continue;
            tally_add(&place->filler, group_of[run->first_rep], 1);
            tally_add(&place->rep_count, run->rep_count, 1);
        }
    }
    for (size_t i = 0; i < forest->runs.count; i++) {
        const struct forest_run *run = &forest->runs.items[i];
        struct place *place = place_at(places, run->seat);
        if (place && is_whole(run))
            place->regularity += run->rep_count == tally_leader(place->rep_count) ? 1 : -2;
    }
}

static uint32_t measure(struct places *places, uint32_t group, bool flattens);

/* How many slots an inner run takes in its enclosing cycle. */
static uint64_t flatten(struct places *places, struct place *place, uint32_t room)
{
    uint32_t inner = tally_leader(place->filler);
    if (inner == NO_ID || place->regularity < 0 || places->plans[inner].state == MEASURING)
        return 0;
    uint64_t width = (uint64_t)tally_leader(place->rep_count) * measure(places, inner, true);
    place->is_flattened = width <= room;
    return place->is_flattened ? width : 0;
}

static uint32_t measure(struct places *places, uint32_t group, bool flattens)
{
    struct plan *plan = &places->plans[group];
    if (plan->state == MEASURED)
        return plan->width;
    plan->state = MEASURING;
    const struct catalog *catalog = &places->forest->catalog;
    struct group facts = places->grouping->groups.items[group];
    for (uint32_t i = 0; i < catalog_symbols(catalog, facts.pattern).count; i++) {
        struct place *place = &places->all[plan->first_place + i];
        place->slot = plan->width;
        if (!catalog_is_fold(catalog, forest_symbol(places->forest, facts.pattern, i)))
            plan->width++;
        else if (flattens)
            plan->width += (uint32_t)flatten(places, place, 2 * facts.launches);
    }
    plan->state = MEASURED;
    return plan->width;
}

struct places *places_new(const struct findings *findings, const struct grouping *grouping,
                          bool flattens)
{
    struct places *places = NEW(struct places, 1);
    *places =
        (struct places){findings->forest, grouping, NEW(struct plan, grouping->groups.count), NULL};
    size_t place_count = 0;
    for (size_t group = 0; group < grouping->groups.count; group++) {
        places->plans[group].first_place = place_count;
        uint32_t pattern = grouping->groups.items[group].pattern;
        place_count += catalog_symbols(&findings->forest->catalog, pattern).count;
    }
    places->all = NEW(struct place, place_count);
    for (size_t i = 0; i < findings->schedule->count; i++) {
        struct place *place = place_at(places, findings->seats[i]);
        if (place)
            tally_add(&place->filler,
                      findings->launches->all.items[findings->schedule->rows[i]].name, 1);
    }
    vote_on_inner_runs(places);
    for (uint32_t group = 0; group < grouping->groups.count; group++)
        measure(places, group, flattens);
    return places;
}

uint32_t places_missed_reps(const struct places *places, const struct forest_run *run)
{
    const struct place *place = run->opens_recording ? place_at(places, run->seat) : NULL;
    uint32_t usual = place && place->regularity >= 0 ? tally_leader(place->rep_count) : NO_ID;
    return usual != NO_ID && usual > run->rep_count ? usual - run->rep_count : 0;
}

struct seat places_locate(const struct places *places, struct seat seat, uint32_t name)
{
    const struct seat nowhere = {NO_ID, NO_ID};
    const struct place *place = place_at(places, seat);
    if (!place || tally_leader(place->filler) != name)
        return nowhere;
    const struct forest *forest = places->forest;
    for (struct seat slot = {seat.rep, place->slot};;) {
        const struct forest_run *run = &forest->runs.items[forest->reps.items[slot.rep].run];
        uint32_t group = places->grouping->group_of[slot.rep];
        place = place_at(places, run->seat);
        if (!place || !place->is_flattened || tally_leader(place->filler) != group)
            return slot;
        uint32_t ordinal = slot.rep - run->first_rep + places_missed_reps(places, run);
        if (ordinal >= tally_leader(place->rep_count))
            return nowhere;
        slot = (struct seat){run->seat.rep,
                             place->slot + ordinal * places->plans[group].width + slot.place};
    }
}

uint32_t places_width(const struct places *places, uint32_t group)
{
    return places->plans[group].width;
}

void places_free(struct places *places)
{
    free(places->plans);
    free(places->all);
    free(places);
}
