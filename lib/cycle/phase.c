/* The outermost annotation that names a phase decides: an inner one may be a library's wrapper,
 * such as a prefill attention that also serves decoding. */
#include "cycle/phase.h"

#include "base/mem.h"

struct phase_word {
    const char *word, *phase;
};

static const struct phase_word phase_words[] = {
    {"prefill", "prefill"}, {"extend", "prefill"}, {"decode", "decode"},
    {"decoding", "decode"}, {"draft", "draft"},    {"verify", "verify"},
};

/* Servers that batch both phases give a count of requests for each, with a word beside it. */
struct counted_form {
    const char *prefills, *decodes;
    bool count_comes_first;
};

static const struct counted_form counted_forms[] = {
    {"_context_", "_generation_", false}, /* vLLM: execute_context_0(0)_generation_4(4) */
    {"execute_new_", "_cached_", false},  /* earlier vLLM: execute_new_1_cached_3 */
    {" ctx reqs", " gen reqs", true},     /* TensorRT-LLM: 2 ctx reqs, 512 ctx tokens, 0 gen reqs */
};

/* The first digit of the count beside `word`, or 0 if there is none. */
static char count_beside(struct str range, const char *word, bool count_comes_first)
{
    size_t at = str_find(range, word);
    if (at == STR_NOT_FOUND)
        return 0;
    if (!count_comes_first)
        at += strlen(word);
    while (count_comes_first && at > 0 && char_is_digit(range.ptr[at - 1]))
        at--;
    return (char)(at < range.len && char_is_digit(range.ptr[at]) ? range.ptr[at] : 0);
}

static const char *phase_by_counts(struct str range)
{
    for (size_t i = 0; i < COUNT_OF(counted_forms); i++) {
        struct counted_form form = counted_forms[i];
        char decodes = count_beside(range, form.decodes, form.count_comes_first);
        if (!decodes)
            continue;
        char prefills = count_beside(range, form.prefills, form.count_comes_first);
        if (prefills)
            return prefills == '0' ? "decode" : decodes == '0' ? "prefill" : "mixed";
    }
    return str_has(range, "[MIXED") ? "mixed" : NULL; /* SGLang: step[MIXED bs=16] */
}

/* A word ends at anything but a letter, and where a capital follows a small letter. */
static size_t word_end(struct str text, size_t from)
{
    size_t end = from + 1;
    while (end < text.len && char_is_alpha(text.ptr[end]) &&
           !(text.ptr[end] <= 'Z' && text.ptr[end - 1] >= 'a'))
        end++;
    return end;
}

static const char *phase_by_words(struct str range)
{
    for (size_t from = 0; from < range.len; from++) {
        if (!char_is_alpha(range.ptr[from]))
            continue;
        struct str word = str_slice(range, from, word_end(range, from));
        for (size_t i = 0; i < COUNT_OF(phase_words); i++)
            if (char_lower(word.ptr[0]) == phase_words[i].word[0] &&
                str_is_nocase(word, phase_words[i].word))
                return phase_words[i].phase;
        from += word.len - 1;
    }
    return NULL;
}

const char *phase_of_range(struct str range)
{
    const char *phase = phase_by_counts(range);
    return phase ? phase : phase_by_words(range);
}
