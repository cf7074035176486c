// SPDX-License-Identifier: GPL-2.0
/* Each stack takes its answer from its caller's, which comes before it. */
#include "analysis/stack_owners.h"

#include "profile/pattern.h"

/* Where a perf map names a script's functions, the interpreter is its runtime. */
static bool serves_script(const struct profile *p, const u32 *own_stacks,
			  const struct stack *stack)
{
	const struct frame *above = profile_leaf(p, own_stacks[stack->caller]);

	return above->named &&
	       profile_object(p, above->object)->kind == OBJECT_JIT &&
	       frame_is_interpreter(p, profile_frame(p, stack->frame));
}

u32 *own_stacks_of(const struct profile *p)
{
	g_autofree bool *runtime = g_new0(bool, p->frames->len);
	u32 *own_stacks = g_new0(u32, p->stacks->len);

	for (u32 id = 1; id < p->frames->len; id++)
		runtime[id] = frame_is_runtime(p, profile_frame(p, id));
	for (u32 id = 1; id < p->stacks->len; id++) {
		const struct stack *stack = profile_stack(p, id);
		bool own = !runtime[stack->frame] &&
			   !serves_script(p, own_stacks, stack);

		own_stacks[id] = own ? id : own_stacks[stack->caller];
	}
	return own_stacks;
}

/* To run softirqs is the very job of ksoftirqd. */
bool *softirq_stacks_of(const struct profile *p)
{
	g_autofree bool *own_job = g_new0(bool, p->stacks->len);
	bool *in_softirq = g_new0(bool, p->stacks->len);

	for (u32 id = 1; id < p->stacks->len; id++) {
		const struct frame *frame = profile_leaf(p, id);
		u32 caller = profile_stack(p, id)->caller;

		if (!frame->kernel)
			continue;
		own_job[id] = own_job[caller] ||
			      function_is_among(frame->name,
						"run_ksoftirqd run_ktimerd");
		in_softirq[id] =
			in_softirq[caller] ||
			(!own_job[id] &&
			 function_is_among(frame->name,
					   "do_softirq handle_softirqs"));
	}
	return in_softirq;
}
