/* The readers of hardware counter files, and the formulas over what they read. */
#include "counter/read/detect.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    struct error err = {0};
    struct recording recording = {.keeps_readings = count % 2};
    struct source *source = source_from_memory("input", fuzz_text(bytes, count), &err);
    bool ok = source && counter_read_source(&recording, source, NULL, &err);
    fuzz_check_outcome(ok, &err);
    for (uint32_t dispatch = 0; ok && dispatch < recording.dispatches.count; dispatch++)
        recording_row(&recording, dispatch);
    recording_free(&recording);
    source_close(source);
    return 0;
}
