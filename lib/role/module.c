/* The column holds a nest of classes, perhaps numbered: "LlamaModel_0 > LlamaMLP_3 > Linear_25".
 * The innermost class whose name tells anything decides. */
#include "role/module.h"

#include "kernel/words.h"

#define ROLES_FROM(first, last) (ROLE_BIT((last) + 1) - ROLE_BIT(first))

/* These keep the role that their kernel's name gave them, in any module. */
#define ANYWHERE (ROLE_BIT(ROLE_NONE) | ROLE_BIT(ROLE_NORM) | ROLE_BIT(ROLE_COMM))

static const struct {
    const char *cues;
    enum role only;
    uint32_t allowed;
} classes[] = {
    {"*norm", ROLE_NORM, 0},
    {"model decoderlayer encoderlayer transformerblock for", ROLE_NONE, UINT32_MAX},
    {"rotary*", ROLE_ATTN_ROPE, 0},
    {"embedding", ROLE_EMBED, 0},
    {"qkv+linear", ROLE_ATTN_QKV, 0},
    {"logitsprocessor lmhead predictionhead", ROLE_HEAD, 0},
    {"sampler", ROLE_SAMPLE, 0},
    {"loss", ROLE_LOSS, 0},
    {"attention attn", ROLE_NONE,
     ROLES_FROM(ROLE_ATTN_QKV, ROLE_ATTN_OUT) | ROLES_FROM(ROLE_MIXER_IN, ROLE_MIXER_OUT)},
    {"mlp feedforward ffn moe experts", ROLE_NONE, ROLES_FROM(ROLE_MLP_UP, ROLE_MOE_COMBINE)},
};

/* Takes the outermost class from *nest, without its number. */
static bool next_class(struct str *nest, struct str *class)
{
    if (!nest->len || !str_split(nest, '>', class))
        return false;
    *class = str_trim(*class);
    size_t len = class->len;
    while (len > 0 && char_is_digit(class->ptr[len - 1]))
        len--;
    if (len > 1 && class->ptr[len - 1] == '_')
        class->len = len - 1;
    return true;
}

static size_t find_class(struct str class)
{
    struct words words;
    words_init(&words, class);
    size_t i = 0;
    while (i < COUNT_OF(classes) && !words_match(&words, classes[i].cues))
        i++;
    return i;
}

void module_constrain(struct token *token)
{
    size_t found = COUNT_OF(classes);
    for (struct str nest = token->row->module, class; next_class(&nest, &class);) {
        size_t inner = find_class(class);
        found = inner < COUNT_OF(classes) ? inner : found;
    }
    if (found == COUNT_OF(classes))
        return;
    enum role only = classes[found].only;
    token->ruled_out = ~(classes[found].allowed | ROLE_BIT(only) | ANYWHERE);
    if (only != ROLE_NONE && token->role != ROLE_COMM)
        token->role = only;
    if (only == ROLE_NORM && !token->is)
        token->may_be |= SYM_NORM | SYM_NORM_GRAD;
}

struct str module_common_class(struct tokens tokens)
{
    struct str first = {0}, innermost = {0};
    size_t depth = SIZE_MAX;
    for (size_t i = 0; i < tokens.count; i++) {
        struct str nest = tokens.items[i].row->module, one, other, shared = {0};
        if (!nest.len)
            continue;
        first = first.len ? first : nest;
        size_t same = 0;
        for (struct str rest = first; same < depth && next_class(&rest, &one) &&
                                      next_class(&nest, &other) && str_equal(one, other);
             same++)
            shared = one;
        depth = same;
        innermost = shared;
    }
    return innermost;
}
