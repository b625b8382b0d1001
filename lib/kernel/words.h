/* Words in identifiers, however they are spelled: rms_norm, RMSNorm and rmsnorm are alike. */
#ifndef UPLIFTER_KERNEL_WORDS_H
#define UPLIFTER_KERNEL_WORDS_H

#include "base/str.h"

enum { WORDS_MAX_LEN = 320 }; /* what a kernel does is said before that */

struct words { /* the letters and digits of a text, in lower case */
    char letters[WORDS_MAX_LEN + 1];
    bool edge[WORDS_MAX_LEN + 1]; /* a word starts or ends before this letter */
    size_t len;
};

void words_init(struct words *words, struct str text);

/* Whether any of the cues, which have spaces between them, is found. A cue is whole words run
 * together ("rmsnorm"). A "*" lets it start or end inside a word ("*gemm*"), "^" holds it to the
 * start of the text, and "+" joins cues that must all be found ("attn+combine"). Digits are words
 * of their own. */
bool words_match(const struct words *words, const char *cues);

/* The same for a text that is asked only once. */
bool words_text_matches(struct str text, const char *cues);

/* Moves the next word of *rest to *word, as it is spelled. Here a word keeps its digits. */
bool words_next(struct str *rest, struct str *word);

/* Whether `word` is in a list that has spaces between its entries. An entry may end in "*". */
bool words_list_has(const char *list, struct str word);

#endif
