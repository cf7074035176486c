/* SPDX-License-Identifier: GPL-2.0 */
/* What the names in a stack tell of a wait or a wake-up, worked out once each. */
#ifndef SAMPCTL_WAITS_CLASSIFY_H
#define SAMPCTL_WAITS_CLASSIFY_H

#include "recording/dictionary.h"
#include "waits/futex.h"
#include "waits/recognise.h"

struct classifier;

struct kernel_wait {
	enum resource_kind kind; /* 0 if the frames do not say. */
	u32 locker; /* For a lock, the name of the function that takes it. */
	u32 flags; /* RUN_READER or RUN_WRITER. */
};

struct waker_source {
	enum waker_kind kind;
	u32 stack; /* Without the frames of a task that was merely interrupted. */
};

struct classifier *classifier_create(struct dictionary *dict);
void classifier_destroy(struct classifier *classifier);

/* A tracepoint with several probes calls them from a function of its own. */
u32 classify_strip_probe(const struct classifier *classifier, u32 kernel_stack);

const struct wait_kind *classify_wait(struct classifier *classifier,
				      const struct wait_sighting *sighting);
struct kernel_wait classify_kernel_wait(struct classifier *classifier,
					u32 kernel_stack);
/* The function that a kworker was called to run, or "". */
const char *classify_work_function(const struct classifier *classifier,
				   u32 kernel_stack);
struct futex_caller classify_futex(struct classifier *classifier, u32 user_stack);
struct waker_source classify_waker(struct classifier *classifier,
				   u32 kernel_stack,
				   enum stacksampler_context context);

#endif
