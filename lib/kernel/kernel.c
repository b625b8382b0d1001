/* Applies the rules to a name: the user's first, then those of families.c. */
#include "kernel/kernel.h"

#include "base/mem.h"
#include "base/random.h"
#include "kernel/families.h"
#include "kernel/name.h"
#include "kernel/rules.h"
#include "kernel/subject.h"
#include "kernel/words.h"

#define ALL_FAMILIES (FAMILY_BIT(FAMILY_COUNT) - 1)

/* Every kernel's arguments speak of indices, copies and scales. */
#define FAMILIES_IN_ARGUMENTS \
    (HEAVY_FAMILIES | FAMILY_BIT(FAMILY_NORM) | FAMILY_BIT(FAMILY_SOFTMAX) | \
     FAMILY_BIT(FAMILY_ACTIVATION))

/* The loop that adds a GEMM's bias has "addmm" in its name, and is no GEMM. */
#define FAMILIES_IN_LOOPS (ALL_FAMILIES & ~HEAVY_FAMILIES & ~FAMILY_BIT(FAMILY_ROUTING))

/* Returns the first rule among the `allowed` families that matches, or NULL. `named`, unless it is
 * NULL, gets the families of all that do. */
static const struct family_rule *find_rule(struct str text, uint32_t allowed, uint32_t *named)
{
    struct strbuf plain = {0}; /* a hash can spell a short cue by chance */
    name_add_without_hashes(&plain, str_slice(text, 0, 4 * (size_t)WORDS_MAX_LEN));
    struct words words;
    words_init(&words, strbuf_str(&plain));
    strbuf_free(&plain);
    const struct family_rule *first = NULL;
    for (const struct family_rule *rule = family_rules; rule->cues && (named || !first); rule++) {
        if (!(allowed & FAMILY_BIT(rule->family)) || !words_match(&words, rule->cues))
            continue;
        first = first ? first : rule;
        if (named)
            *named |= FAMILY_BIT(rule->family);
    }
    return first;
}

static struct family_rule classify(const struct name_parts *parts, const struct subject *subject,
                                   uint32_t *named)
{
    if (subject->fixed != FAMILY_OTHER)
        return (struct family_rule){.family = subject->fixed};
    uint32_t allowed = subject->is_inductor ? FAMILIES_IN_LOOPS : ALL_FAMILIES;
    const struct family_rule *rule = find_rule(subject->text, allowed, named);
    if (!rule && subject->fallback == FAMILY_OTHER)
        rule = find_rule(parts->function, allowed, NULL);
    if (!rule && subject->fallback == FAMILY_OTHER)
        rule = find_rule(parts->arguments, FAMILIES_IN_ARGUMENTS, NULL);
    return rule ? *rule : (struct family_rule){.family = subject->fallback};
}

struct kernel_traits kernel_traits_of(const struct kernel_rules *rules, struct str name)
{
    struct kernel_traits traits = {0};
    struct name_parts parts = name_parts_of(name);
    struct subject subject = subject_of(&parts);
    struct family_rule rule = classify(&parts, &subject, &traits.named);
    traits.family = family_name(rule.family);
    traits.part = rule.part;
    traits.named |= FAMILY_BIT(rule.family);
    traits.is_primitive =
        subject.is_argument && (subject.fixed != FAMILY_OTHER || subject.fallback != FAMILY_OTHER);
    traits.is_backward = words_text_matches(subject.text, "backward bwd bw bprop wrw *grad dgated");
    traits.is_fusion =
        subject.is_inductor ||
        (!subject.is_argument && words_text_matches(subject.text, "*fused* fusion nvfuser* and"));

    const struct user_rule *user = user_rule_find(rules, name);
    if (user) {
        if (strcmp(user->family, traits.family) != 0)
            traits.part = PART_WHOLE;
        traits.family = user->family;
        traits.by_user_rule = true;
        strbuf_add_cstr(&traits.job, user->short_name);
    }
    if (!traits.job.len)
        subject_describe(&traits, &parts, &subject, rule.label);
    name_parts_free(&parts);
    return traits;
}

void kernel_traits_short_name(struct strbuf *out, const struct kernel_traits *traits)
{
    strbuf_add(out, strbuf_str(&traits->job));
    if (traits->details.len)
        strbuf_printf(out, " %s", traits->details.ptr);
}

void kernel_traits_free(struct kernel_traits *traits)
{
    strbuf_free(&traits->job);
    strbuf_free(&traits->details);
}

const char *kernel_family(const struct kernel_rules *rules, struct str name)
{
    const struct user_rule *user = user_rule_find(rules, name);
    if (user)
        return user->family;
    struct name_parts parts = name_parts_of(name);
    struct subject subject = subject_of(&parts);
    enum family family = classify(&parts, &subject, NULL).family;
    name_parts_free(&parts);
    return family_name(family);
}

void kernel_short_name(struct strbuf *out, const struct kernel_rules *rules, struct str name)
{
    struct kernel_traits traits = kernel_traits_of(rules, name);
    kernel_traits_short_name(out, &traits);
    kernel_traits_free(&traits);
}

void kernel_stable_name(struct strbuf *out, struct str name)
{
    struct str function, line;
    if (name_split_openmp(name, &function, &line))
        strbuf_printf(out, "__omp_offloading_%.*s", STR_ARG(function));
    else
        name_add_without_hashes(out, name);
}

void kernel_signature(struct strbuf *out, struct str name)
{
    struct strbuf stable = {0};
    kernel_stable_name(&stable, name);
    struct name_parts parts = name_parts_of(strbuf_str(&stable));
    strbuf_add(out, str_slice(parts.function, 0, parts.function.len - parts.own.len));
    strbuf_add(out, name_without_tuning(parts.own));
    name_parts_free(&parts);
    strbuf_free(&stable);
}

bool kernel_name_says_nothing(struct str name)
{
    for (struct str word; words_next(&name, &word);)
        if (!name_is_hash(word) && !words_list_has("triton kernel Kernel main void NA", word))
            return false;
    return true;
}

static struct str usual_spelling(struct str word)
{
    static const char *const spellings[][2] = {
        {"attn", "attention"}, {"fmha", "attention"}, {"flash", "attention"}, {"rotary", "rope"},
        {"clone", "copy"},     {"fwd", "forward"},    {"bwd", "backward"},    {"matmul", "gemm"},
        {"rmsnorm", "norm"},   {"layernorm", "norm"}, {"quantize", "quant"},  {"plus", "add"},
        {"multiplies", "mul"}, {"threshold", "relu"}, {"clamp", "relu"},
    };
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (str_is_nocase(word, spellings[i][0]))
            return str_of(spellings[i][1]);
    return word;
}

void kernel_words_add(struct kernel_words *words, struct str text)
{
    for (struct str word; words->count < KERNEL_MAX_WORDS && words_next(&text, &word);) {
        word = usual_spelling(word);
        uint32_t hash = 0, at = 0;
        for (size_t i = 0; i < word.len; i++)
            hash =
                (uint32_t)random_mix((uint64_t)hash << 8 | (unsigned char)char_lower(word.ptr[i]));
        while (at < words->count && words->hashes[at] < hash)
            at++;
        if (at < words->count && words->hashes[at] == hash)
            continue;
        memmove(&words->hashes[at + 1], &words->hashes[at], (words->count++ - at) * sizeof hash);
        words->hashes[at] = hash;
    }
}

uint32_t kernel_words_shared(const struct kernel_words *a, const struct kernel_words *b)
{
    uint32_t shared = 0;
    for (uint32_t i = 0, j = 0; i < a->count && j < b->count;) {
        uint32_t one = a->hashes[i], other = b->hashes[j];
        shared += one == other;
        i += one <= other;
        j += other <= one;
    }
    return shared;
}
