/* SPDX-License-Identifier: GPL-2.0 */
/* What a function's name says of the waits that it is part of. */
#ifndef SAMPCTL_WAITS_FUNCTIONS_H
#define SAMPCTL_WAITS_FUNCTIONS_H

#include <stdbool.h>

/* Whether it is of the language's runtime, and not of the program. */
bool function_is_runtime(const char *name, const char *file, const char *object);

/* Whether it is of the scheduler, or a way into the kernel. */
bool function_is_kernel_plumbing(const char *name);

/* Whether it takes a lock that is built on a futex or a condition. */
bool function_takes_lock(const char *name);

#endif
