/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A reader of a session that only counts ticks: every thread must account
 * for each tick of its life exactly once. It shares no arithmetic with sampctl.
 * Any error or breach ends the process with a message.
 */
#ifndef SELFTESTS_FAULTS_AUDIT_H
#define SELFTESTS_FAULTS_AUDIT_H

#include "netlink/session.h"

struct account {
	u64 thread;
	u32 tid;
	char name[STACKSAMPLER_NAME_SIZE];
	u64 birth_tick;
	u64 next_tick;
	u64 ticks[STACKSAMPLER_STATE_LOST + 1];
	u32 last_state;
	u32 flags; /* Of the latest event. */

	/* Of the latest capture. */
	u32 kernel_frames;
	u32 user_bytes;
};

struct audit {
	struct transport *transport;
	struct session_status status;
	GHashTable *accounts; /* By thread. */
	u32 pauses;
	void (*observe)(const struct event *samples); /* If set, sees each. */
};

struct audit *audit_start(const struct session_request *request);

/* A session on one process, with defaults but for the rate. */
struct audit *audit_process(pid_t tgid, u32 hz);

void audit_destroy(struct audit *audit);
DEFINE_DESTROY(audit)

void audit_control(struct audit *audit, u8 cmd);

/* Drains once, and then for @ms more or until the session ends. */
void audit_run(struct audit *audit, u32 ms);

/* Stops the session, drains it to its end and closes every account. */
void audit_finish(struct audit *audit);

/* The account of a thread by its name, which must exist. */
const struct account *audit_named(const struct audit *audit, const char *name);

/*
 * Checks that each thread in /proc/@tgid/task, which are to have lived through
 * the whole session, has all of its ticks. Returns how many there are.
 */
u32 audit_all_threads(const struct audit *audit, pid_t tgid);

/* The ticks of all threads in @state. */
u64 audit_total(const struct audit *audit, u32 state);

#endif
