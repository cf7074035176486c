/* SPDX-License-Identifier: GPL-2.0 */
/* The kinds of thing that a thread can wait for. */
#ifndef SAMPCTL_WAITS_KINDS_H
#define SAMPCTL_WAITS_KINDS_H

#include "recording/record.h"

/* As CSV and JSON have them. Scripts rely on these words. */
extern const char *const resource_kind_names[NR_RESOURCE_KINDS];

/* The kind as a sentence has it: "block I/O". */
const char *resource_kind_text(enum resource_kind kind);

/* Whether a thread that waits for @kind wants what another one has. */
bool resource_is_lock(enum resource_kind kind);

/* A thread waits for a thing, but is in a system call or a fault. */
bool resource_is_thing(enum resource_kind kind);

#endif
