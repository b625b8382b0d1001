/* Which of the Python frames that PyTorch records are the user's own. A frame reads
 * "model.py(35): forward", with the path cut to what Python's search path leaves of it. */
#ifndef UPLIFTER_TRACE_HOST_FRAMES_H
#define UPLIFTER_TRACE_HOST_FRAMES_H

#include "base/str.h"

/* Whether the frame is of PyTorch, Triton or Python's own library, or has no file. */
bool frame_is_library(struct str frame);

/* Whether every frame that begins so is. That holds for most of them. */
bool frame_opens_as_library(struct str opening);

#endif
