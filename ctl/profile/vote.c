// SPDX-License-Identifier: GPL-2.0
#include "profile/vote.h"

struct ballot {
	struct ballot_key {
		const struct vote *vote;
		u32 first;
		u32 second;
	} key;
	u64 count; /* Out of date while the pair leads. */
};

struct intern *ballot_box_create(void)
{
	return intern_create_for(struct ballot);
}

static struct ballot *ballot_for(struct intern *box, const struct vote *vote,
				 u32 first, u32 second)
{
	return intern_entry(box, &(struct ballot_key){ vote, first, second });
}

void vote_cast(struct intern *box, struct vote *vote, u32 first, u32 second,
	       u64 count)
{
	struct ballot *ballot;

	if (!vote->nr_pairs)
		*vote = (struct vote){ first, second, 0, 1 };
	if (first == vote->first && second == vote->second) {
		vote->count += count;
		return;
	}

	ballot = ballot_for(box, vote, first, second);
	vote->nr_pairs += !ballot->count;
	ballot->count += count;
	if (ballot->count > vote->count) {
		ballot_for(box, vote, vote->first, vote->second)->count =
			vote->count;
		vote->first = first;
		vote->second = second;
		vote->count = ballot->count;
	}
}
