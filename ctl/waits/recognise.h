/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the row of the catalogue that a wait belongs to. */
#ifndef SAMPCTL_WAITS_RECOGNISE_H
#define SAMPCTL_WAITS_RECOGNISE_H

#include "waits/catalogue.h"
#include "waits/functions.h"

/* Its texts are never NULL, and stay where they are. */
struct frame_names {
	const char *function;
	const char *file;
	const char *object; /* The last component of the path. */
	bool inlined;
};

/* Describes the innermost frame of @stack, and returns the stack of its caller. */
typedef u32 (*stack_reader)(const void *stacks, u32 stack,
			    struct frame_names *frame);

/* What was seen of a wait. Whatever was not is 0 or NULL. */
struct wait_sighting {
	const char *syscall;
	const char *resource_name;
	u32 kernel_stack;
	u32 user_stack;
	u32 waker_stack;
	u16 resource_kind;
	u8 state;
	u8 one_descriptor;
};

/* It remembers its answers, by the numbers of stacks and addresses of texts. */
struct recogniser;

struct recogniser *recogniser_create(stack_reader read, const void *stacks);
void recogniser_destroy(struct recogniser *r);

/* An index into wait_kinds[]. For a thread on a CPU, it may be 0. */
u8 recognise(struct recogniser *r, const struct wait_sighting *sighting);

/* @kernel_stack, less the frames of the scheduler and of the lock itself. */
u32 recognise_kernel_caller(const struct recogniser *r, u32 kernel_stack);

/* @kernel_stack from the function that a kworker was called to run, or 0. */
u32 recognise_work(const struct recogniser *r, u32 kernel_stack);

/* @user_stack, less the frames by which a wait of @kind is recognised. */
u32 recognise_user_caller(const struct recogniser *r, u8 kind, u32 user_stack);

/*
 * How many calls on @user_stack are of the functions that run with a lock of
 * @kind held. A function and its own helpers count as one call.
 */
u32 recognise_holding(struct recogniser *r, u8 kind, u32 user_stack);

#endif
