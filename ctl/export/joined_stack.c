// SPDX-License-Identifier: GPL-2.0
/* Joins a run's user and kernel stacks, and marks missing frames. */
#include "export/joined_stack.h"

#include "profile/names.h"

enum mark {
	MARK_NO_ROOT,
	MARK_LOST,
	MARK_TRUNCATED,
	MARK_UNREADABLE,
	MARK_EMPTY,
	NR_MARKS,
};

#define MARK_FRAME(text)                                                \
	{                                                               \
		.name = (text), .file = "", .source = "", .named = true \
	}

static const struct frame marks[] = {
	[MARK_NO_ROOT] = MARK_FRAME("[no known root]"),
	[MARK_LOST] = MARK_FRAME("[lost]"),
	[MARK_TRUNCATED] = MARK_FRAME("[truncated]"),
	[MARK_UNREADABLE] = MARK_FRAME("[unreadable]"),
	[MARK_EMPTY] = MARK_FRAME("[no stack]"),
};

static u32 run_marks(const struct run *run)
{
	if (run->state == STATE_LOST)
		return 1 << MARK_LOST;
	if (run->quality == STACK_UNREADABLE)
		return 1 << MARK_UNREADABLE;
	if (run->user_stack)
		return run->quality == STACK_WHOLE ? 0 : 1 << MARK_TRUNCATED;
	return run->kernel_stack ? 0 : 1 << MARK_EMPTY;
}

struct joined_stack joined_stack_of(const struct run *run)
{
	return (struct joined_stack){ run_marks(run), run->user_stack,
				      run->kernel_stack };
}

struct joined_stack joined_stack_of_root(const struct critical_cursor *piece)
{
	struct joined_stack joined = joined_stack_of(&piece->run);

	if (piece->root.kind == ROOT_UNKNOWN)
		joined.marks |= 1 << MARK_NO_ROOT;
	return joined;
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
	for (int mark = 0; mark < NR_MARKS; mark++) {
		if (joined->marks & 1 << mark)
			g_ptr_array_add(frames, (void *)&marks[mark]);
	}
	append_stack(profile, joined->user_stack, frames);
	append_stack(profile, joined->kernel_stack, frames);
}

char *run_wait(const struct profile *profile, const struct run *run)
{
	return run_waits(run) ? run_describe(profile, run) : g_strdup("");
}
