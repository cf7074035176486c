/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SAMPCTL_PROFILE_VOTE_H
#define SAMPCTL_PROFILE_VOTE_H

#include "util/intern.h"

/*
 * Finds the commonest pair of numbers, such as the two stacks of a wait. Any
 * number of votes, each zeroed at first and never moved, share a ballot box.
 */
struct vote {
	u32 first; /* The pair that leads. */
	u32 second;
	u64 count; /* Of that pair. */
	u32 nr_pairs;
};

struct intern *ballot_box_create(void);
void vote_cast(struct intern *box, struct vote *vote, u32 first, u32 second,
	       u64 count);

#endif
