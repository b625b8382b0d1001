/* Checking, mending and cutting UTF-8. */
#ifndef UPLIFTER_BASE_UTF8_H
#define UPLIFTER_BASE_UTF8_H

#include <stdint.h>

#include "base/strbuf.h"

enum { UTF8_NO_BREAK_SPACE = 0xA0, UTF8_BYTE_ORDER_MARK = 0xFEFF, UTF8_REPLACEMENT = 0xFFFD };

/* Returns the length of the character that opens text and stores its code point. Returns 0 if
 * text is empty or opens with something that is not UTF-8. */
size_t utf8_decode(struct str text, uint32_t *code);

/* Takes a character from text that is not empty; a byte that opens none reads as U+FFFD. */
uint32_t utf8_take(struct str *text);

bool utf8_is_ascii(struct str text);
bool utf8_is_valid(struct str text);

/* Appends one code point; a surrogate, or a value past Unicode, becomes U+FFFD. */
void utf8_add_code(struct strbuf *out, uint32_t code);

/* Appends a code point up to U+FFFF as an escape: \t, \n, \r, \\, \x1b or \u202e. */
void utf8_add_escape(struct strbuf *out, uint32_t code);

/* Takes such an escape from the start of text, and returns its code point; else returns 0. */
uint32_t utf8_take_escape(struct str *text);

/* Whether a terminal would act on the character: a control, or one that breaks the line or turns
 * the direction of writing. */
bool utf8_is_control(uint32_t code);

/* Appends text, with U+FFFD for each NUL and each byte that is not UTF-8. */
void utf8_add_mended(struct strbuf *out, struct str text);

/* Appends text that is safe on a terminal: mended, and with its controls as escapes. */
void utf8_add_printable(struct strbuf *out, struct str text);

/* The longest start of text that has at most max_bytes and ends between characters. */
struct str utf8_clip(struct str text, size_t max_bytes);

#endif
