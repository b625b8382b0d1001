/* What is to be drawn: launches on the lanes of their streams, and spans above them. */
#ifndef UPLIFTER_RENDER_PERFETTO_SCENE_H
#define UPLIFTER_RENDER_PERFETTO_SCENE_H

#include "base/error.h"
#include "base/intern.h"

struct scene_launch {
    int64_t start_ns, end_ns;
    uint32_t head, tail; /* in `texts`: the JSON before its times, and its further arguments */
    uint32_t stream, lane;
    uint32_t cycle, rep, index, parent, parent_rep; /* NO_ID for NA */
};

struct scene_stream {
    uint32_t device;
    uint32_t title; /* in `texts`, as is a device's */
    uint32_t lane_count;
};

struct span {
    int64_t start_ns, end_ns;
    uint32_t cycle, rep, last_rep; /* last_rep is NO_ID but in the span of a whole series */
    uint32_t stream;               /* the one that it is drawn above */
    uint32_t depth;                /* a series lies one level above its repetitions */
};

struct scene {                           /* all zero is empty; it owns all that it holds */
    ARRAY(struct scene_launch) launches; /* in the order of the rows */
    ARRAY(struct scene_stream) streams;
    ARRAY(uint32_t) device_titles;
    ARRAY(struct span) spans; /* by stream and start; an outer one before those inside it */
    struct intern texts;
};

/* Fills launches, streams and devices. On failure, fills err and returns false. */
bool scene_read(struct scene *scene, const char *path, struct error *err);

/* Gives each launch a lane and adds the spans, so that what shares a track nests properly. */
void scene_arrange(struct scene *scene);

void scene_free(struct scene *scene);

#endif
