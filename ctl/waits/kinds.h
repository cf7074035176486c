/* SPDX-License-Identifier: GPL-2.0 */
/* The kinds of resource that a recording tells apart. */
#ifndef SAMPCTL_WAITS_KINDS_H
#define SAMPCTL_WAITS_KINDS_H

#include "recording/record.h"

/* As CSV and JSON have them. Scripts rely on these words. */
extern const char *const resource_kind_names[NR_RESOURCE_KINDS];

#endif
