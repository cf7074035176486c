/* SPDX-License-Identifier: GPL-2.0 */
/* What the words that a programmer chose say of a wait. */
#ifndef SAMPCTL_WAITS_WORDS_H
#define SAMPCTL_WAITS_WORDS_H

#include <stdbool.h>

/* Each splits @name at punctuation, digits and capitals, and ignores case. */

/* "take_job", "has_work": of a function or a variable. */
bool name_speaks_of_work(const char *name);

/* "not_full", "wait_job_done": it outweighs any word for work. */
bool name_speaks_of_delay(const char *name);

/* "my_cond_wait", "sleep_for": the function's caller tells why it waits. */
bool name_wraps_wait(const char *name);

/* "pool-1-thread-3", "Common-Cleaner": of a thread that often has nothing to do. */
bool name_speaks_of_pool(const char *name);

#endif
