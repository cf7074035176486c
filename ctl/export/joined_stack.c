// SPDX-License-Identifier: GPL-2.0
/* Joins a run's user and kernel stacks, and marks missing frames. */
#include "export/joined_stack.h"

#include "profile/names.h"

enum mark {
	MARK_NONE,
	MARK_LOST,
	MARK_TRUNCATED,
	MARK_UNREADABLE,
	MARK_EMPTY,
};

#define MARK_FRAME(text)                                                \
	{                                                               \
		.name = (text), .file = "", .source = "", .named = true \
	}

static const struct frame marks[] = {
	[MARK_LOST] = MARK_FRAME("[lost]"),
	[MARK_TRUNCATED] = MARK_FRAME("[truncated]"),
	[MARK_UNREADABLE] = MARK_FRAME("[unreadable]"),
	[MARK_EMPTY] = MARK_FRAME("[no stack]"),
};

static enum mark run_mark(const struct run *run)
{
	if (run->state == STATE_LOST)
		return MARK_LOST;
	if (run->quality == STACK_UNREADABLE)
		return MARK_UNREADABLE;
	if (run->user_stack)
		return run->quality == STACK_WHOLE ? MARK_NONE : MARK_TRUNCATED;
	return run->kernel_stack ? MARK_NONE : MARK_EMPTY;
}

struct joined_stack joined_stack_of(const struct run *run)
{
	return (struct joined_stack){ run_mark(run), run->user_stack,
				      run->kernel_stack };
}

static void append_stack(const struct profile *profile, u32 stack,
			 GPtrArray *frames)
{
	u32 end = frames->len + profile_stack(profile, stack)->depth;

	g_ptr_array_set_size(frames, (int)end);
	for_each_caller(profile, at, stack)
		frames->pdata[--end] = (void *)profile_leaf(profile, at);
}

void joined_stack_frames(const struct profile *profile,
			 const struct joined_stack *joined, GPtrArray *frames)
{
	g_ptr_array_set_size(frames, 0);
	if (joined->mark)
		g_ptr_array_add(frames, (void *)&marks[joined->mark]);
	append_stack(profile, joined->user_stack, frames);
	append_stack(profile, joined->kernel_stack, frames);
}

char *run_wait(const struct profile *profile, const struct run *run)
{
	return run_waits(run) ? run_describe(profile, run) : g_strdup("");
}
