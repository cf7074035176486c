/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SAMPCTL_COLLECT_CLUES_H
#define SAMPCTL_COLLECT_CLUES_H

#include "collect/futex.h"
#include "recording/dictionary.h"

/* What the names in a stack tell of a wait or a wake-up, worked out once each. */
struct clues;

struct wait_clues {
	enum resource_kind kind; /* 0 if the frames do not say. */
	u32 locker; /* For a lock, the name of the function that takes it. */
	u32 flags; /* RUN_READER or RUN_WRITER. */
};

struct waker_clues {
	enum waker_kind kind;
	u32 stack; /* Without the frames of a task that was merely interrupted. */
};

struct clues *clues_create(struct dictionary *dict);
void clues_destroy(struct clues *clues);

/* A tracepoint with several probes calls them from a function of its own. */
u32 clues_without_probe(const struct clues *clues, u32 kernel_stack);

struct wait_clues clues_of_wait(struct clues *clues, u32 kernel_stack);
struct futex_caller clues_of_futex(struct clues *clues, u32 user_stack);
struct waker_clues clues_of_waker(struct clues *clues, u32 kernel_stack,
				  enum stacksampler_context context);

#endif
