// SPDX-License-Identifier: GPL-2.0
/* Cuts stacks at the program's last frame, and picks the places that say most. */
#include "analysis/own_code.h"

#include "profile/pattern.h"

/* A place passes on this much of its samples if it only leads to another. */
#define PASSED_ON 0.9
#define ALWAYS 0.99

void run_keep_own_frames(const struct groups *groups, struct run *run)
{
	u32 own = state_is_blocked(run->state) ?
			  groups_call_site(groups, run->user_stack) :
			  groups_own_stack(groups, run->user_stack);

	run->user_stack = own ?: run->user_stack;
	/* No line of the program has called a softirq. */
	if (groups_in_softirq(groups, run))
		run->user_stack = 0;
	if (run->user_stack)
		run->kernel_stack = 0;
	else if (run->state != STATE_RUNNING)
		run->kernel_stack =
			recognise_kernel_caller(groups->sel->profile->recogniser,
						run->kernel_stack);
}

static bool only_leads_on(const struct place *place)
{
	return place->callee &&
	       share_of(place->callee_lead, place->total.samples) >= PASSED_ON &&
	       share_of(place->total.samples, place->callee->total.samples) >=
		       PASSED_ON;
}

/* It is where the runtime starts a thread, or a loop that is never left. */
static bool only_encloses(const struct usage *usage, const struct place *place)
{
	return !place->self.samples &&
	       (frame_is_plumbing(usage->profile, place->frame) ||
		share_of(place->total.samples, usage->all.samples) >= ALWAYS);
}

bool place_is_telling(const struct usage *usage, const struct place *place)
{
	return !only_leads_on(place) && !only_encloses(usage, place);
}
