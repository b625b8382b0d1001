/* Texts as small integers. Ids count from 0 in order of first sight, so hash order shows nowhere.
 */
#ifndef UPLIFTER_BASE_INTERN_H
#define UPLIFTER_BASE_INTERN_H

#include <stdint.h>

#include "base/mem.h"
#include "base/str.h"

#define NO_ID UINT32_MAX

struct intern_slot;

struct intern { /* all zero is empty; the fields are private */
    ARRAY(struct str) texts;
    ARRAY(char *) blocks;
    char *spare;
    size_t spare_len;
    struct intern_slot *slots;
    size_t slot_count;
};

/* Returns the id of text, which is copied if it is new. Any bytes will do. */
uint32_t intern_add(struct intern *set, struct str text);

/* Returns NO_ID for a text that was never added. */
uint32_t intern_find(const struct intern *set, struct str text);

/* The copy ends in NUL, and stays where it is until intern_free. */
static inline struct str intern_text(const struct intern *set, uint32_t id)
{
    return set->texts.items[id];
}

/* The set's own copy of text. */
static inline struct str intern_keep(struct intern *set, struct str text)
{
    return intern_text(set, intern_add(set, text));
}

/* The id of a struct or an array that has no padding, and the way back. */
#define INTERN_VALUE(set, value) \
    intern_add(set, (struct str){(const char *)&(value), sizeof(value)})
#define INTERN_RECALL(set, id, into) memcpy(into, intern_text(set, id).ptr, sizeof *(into))

static inline uint32_t intern_count(const struct intern *set)
{
    return (uint32_t)set->texts.count;
}

void intern_free(struct intern *set);

#endif
