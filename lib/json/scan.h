/* Finding where a JSON object ends, 64 bytes at a time, without parsing it. */
#ifndef UPLIFTER_JSON_SCAN_H
#define UPLIFTER_JSON_SCAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SCAN_MAX_BYTES = 64 * 1024, SCAN_MAX_DEPTH = 32 }; /* bound what a missing brace costs */

struct scan {
    size_t len;   /* of the object, with both its braces */
    bool escapes; /* it holds a backslash */
    /* A bit for each byte, set where a string opens or closes. Those past len mean nothing. */
    uint64_t quotes[SCAN_MAX_BYTES / 64];
};

enum scan_result {
    SCAN_FOUND,
    SCAN_SHORT,  /* the text ends first */
    SCAN_UNSURE, /* the object is damaged, or past those bounds */
};

/* Scans the object that opens text, which must be followed by 64 zeros. */
typedef enum scan_result scan_function(const char *text, size_t len, struct scan *scan);

scan_function scan_portable;

/* The one with vector instructions if this processor has them, else scan_portable. Without AVX2,
 * the pipeline takes 35 to 110% more processor time. */
scan_function *scan_fastest(void);

#endif
