/* SPDX-License-Identifier: GPL-2.0 */
/* Stacks as text, for tests of the unwinder and of symbols to compare. */
#ifndef SELFTESTS_STACKS_DESCRIBE_H
#define SELFTESTS_STACKS_DESCRIBE_H

#include "recording/dictionary.h"

/* Takes records and keeps none. */
extern struct sink nowhere;

/*
 * "root;...;leaf", to be freed. A frame is "function" or "object+0xoffset", and
 * with @lines also "@file:line{text}", as far as that is known.
 */
char *describe_stack(const struct dictionary *dict, u32 stack, bool lines);

const char *describe_quality(enum stack_quality quality);

#endif
