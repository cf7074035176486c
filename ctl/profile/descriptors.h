/* SPDX-License-Identifier: GPL-2.0 */
/* What the descriptors of a read or a poll come to, by the finders' facts. */
#ifndef SAMPCTL_PROFILE_DESCRIPTORS_H
#define SAMPCTL_PROFILE_DESCRIPTORS_H

#include "profile/profile.h"

struct descriptors {
	const struct fact_record *owed; /* An answer, or room to write. */
	const struct fact_record *open; /* Another process may have more to say. */
	const struct fact_record *just_sent; /* A request, or only a heartbeat. */
	bool serves;
	bool any;
	bool unanswered; /* The finders ran out of time, so no role is known. */
};

/* Both take a whole run. */
struct descriptors run_descriptors(const struct profile *profile,
				   const struct run *run);

/* The descriptor that it is held up by, or NULL if none is known. */
const struct fact_record *run_awaited_descriptor(const struct profile *profile,
						 const struct run *run);

#endif
