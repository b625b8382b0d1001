/* A history's pictures on the page: the step's time over the runs, and a heat map of places. */
#ifndef UPLIFTER_RENDER_HTML_TREND_PICTURES_H
#define UPLIFTER_RENDER_HTML_TREND_PICTURES_H

#include "analysis/many_runs/trend.h"
#include "render/doc/doc.h"

/* Adds them to the trend's doc, if it is a history with times. They need no script. */
void trend_add_pictures(struct doc *doc, const struct trend *trend);

#endif
