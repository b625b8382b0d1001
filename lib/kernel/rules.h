/* The rules that tell a kernel's family and short name: a user's own, then the built-in ones. */
#ifndef UPLIFTER_KERNEL_RULES_H
#define UPLIFTER_KERNEL_RULES_H

#include "base/error.h"
#include "base/pattern.h"

struct kernel_rules;

/* Serves wherever rules are asked for. Use it only where no table and no option can tell a user's
 * families. */
#define BUILT_IN_RULES ((const struct kernel_rules *)NULL)

/* The built-in rules, after those of the user's file at path unless that is NULL. The caller owns
 * the result. On failure, fills err and returns NULL. */
struct kernel_rules *kernel_rules_load(const char *path, struct error *err);

/* Accepts NULL. */
void kernel_rules_free(struct kernel_rules *rules);

struct user_rule {
    char *family;
    struct pattern *pattern;
    char *short_name; /* may be empty */
};

/* The first rule that matches the name, or NULL. It lives as long as the rules. */
const struct user_rule *user_rule_find(const struct kernel_rules *rules, struct str name);

#endif
