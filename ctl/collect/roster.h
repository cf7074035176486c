/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SAMPCTL_COLLECT_ROSTER_H
#define SAMPCTL_COLLECT_ROSTER_H

#include "netlink/event.h"
#include "recording/dictionary.h"

/* The live threads of a session: their numbers, their names and their runs. */
struct roster;

struct member {
	u64 key; /* The module's number for it. */
	u32 id; /* The recording's; 0 until it has had samples. */
	u32 ns_tid;
	struct party party;
	char name[STACKSAMPLER_NAME_SIZE];

	/* Its latest capture, which the caller fills in, and its latest run. */
	struct run_record run;
	u32 wait_resource;
	u32 wait_flags;
	struct wake wake; /* Of the wait that is ending. */
	bool open;
	u64 end_tick; /* Of its runs, short of an open one. */
};

struct roster *roster_create(struct dictionary *dict, struct sink *sink);
void roster_destroy(struct roster *roster);

/* Makes the member if need be. */
struct member *roster_member(struct roster *roster, u64 key);

/* Sends what a SAMPLES event says of who the thread is. */
void roster_identify(struct roster *roster, struct member *member,
		     const struct event *event);

/* The thread of @tgid that calls itself @ns_tid, or NULL. */
const struct member *roster_find(const struct roster *roster, u32 tgid,
				 u32 ns_tid);

/* Sends the member's exit. It can be found until roster_forget_exited(). */
void roster_exit(struct roster *roster, struct member *member, u64 end_tick);
void roster_forget_exited(struct roster *roster);

/* The members that have not exited, by number. */
GList *roster_living(const struct roster *roster);

#endif
