/* SPDX-License-Identifier: GPL-2.0 */
/* The next step that the summary suggests. */
#ifndef SAMPCTL_OUTPUT_HINT_H
#define SAMPCTL_OUTPUT_HINT_H

#include "analysis/verdict.h"

/* To be freed. NULL if no step would help. */
char *verdict_hint(const struct verdict *verdict);

#endif
