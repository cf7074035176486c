// SPDX-License-Identifier: GPL-2.0
/*
 * Sessions search the stacks of waiters while what they wait for is being freed.
 * The kernel must not complain, and whatever is found must be true.
 */
#include <sys/stat.h>

#include "kmod/faults/kernel.h"
#include "lib/harness.h"
#include "lib/sampled.h"
#include "netlink/session.h"

/* On the debug kernel a session takes seconds, and few find a lock from before it. */
#undef TEST_TIMEOUT_DEFAULT
#define TEST_TIMEOUT_DEFAULT 1200

#define DRAINS_PER_SESSION 20
#define DRAINS_FOR_OLD_LOCKS 2 /* Only a session's beginning has those. */
#define ENOUGH 20

struct tally {
	pid_t target;
	u32 old_locks;
	u32 objects[STACKSAMPLER_OBJECT_WRITEBACK_PAGE + 1];
	u64 work_functions[2];
};

static u64 address_of(const char *function)
{
	return strtoull(output_of("grep -w %s /proc/kallsyms | grep -v __pfx",
				  function),
			NULL, 16);
}

static void check_object(struct __test_metadata *_metadata, struct tally *tally,
			 const struct event *event)
{
	ASSERT_GT(G_N_ELEMENTS(tally->objects), event->object_kind);
	tally->objects[event->object_kind]++;
	switch (event->object_kind) {
	case STACKSAMPLER_OBJECT_WORK:
		EXPECT_TRUE(event->address == tally->work_functions[0] ||
			    event->address == tally->work_functions[1])
		TH_LOG("it is '%s'",
		       output_of("grep ^%" PRIx64 " /proc/kallsyms || true",
				 event->address));
		EXPECT_TRUE(!event->tid ||
			    g_str_has_prefix(event->name, "kworker"));
		break;
	case STACKSAMPLER_OBJECT_LOCKED_PAGE:
		/* The workload's own code and libc's are read in too. */
		EXPECT_TRUE(S_ISREG(event->file.mode));
		break;
	case STACKSAMPLER_OBJECT_PERCPU_RWSEM:
		EXPECT_TRUE(!event->tid || event->tgid == (u32)tally->target);
		__attribute__((fallthrough));
	case STACKSAMPLER_OBJECT_READERS:
		/* The workload has 16 threads at a time, and a few that are ending. */
		EXPECT_GE(32, event->value);
		break;
	}
}

static void run_session(struct __test_metadata *_metadata, struct tally *tally,
			int drains)
{
	struct session_request request = {
		.tgids = { tally->target },
		.nr_tgids = 1,
		.hz = 1000,
		.stack_size = STACKSAMPLER_MIN_STACK_SIZE,
		/* One that grew would make each drain take minutes on a slow kernel. */
		.buffer_size = 4 << 20,
	};
	struct transport *transport = transport_create(NULL);
	struct session_status status;

	ASSERT_TRUE(session_start(transport, &request, &status, NULL));
	for (int i = 0; i < drains; i++) {
		g_autoptr(GPtrArray)
			events = g_ptr_array_new_with_free_func(g_free);

		g_usleep(2 * G_TIME_SPAN_MILLISECOND);
		ASSERT_TRUE(session_drain(transport, events, &status, NULL));
		for (u32 j = 0; j < events->len; j++) {
			const struct event *event = events->pdata[j];

			if (event->cmd == STACKSAMPLER_CMD_OBJECT)
				check_object(_metadata, tally, event);
			else if (event->flags & STACKSAMPLER_F_OLD && event->lock)
				tally->old_locks++;
		}
	}
	transport_destroy(transport);
}

static bool has_enough_objects(const struct tally *tally)
{
	for (u32 kind = STACKSAMPLER_OBJECT_READERS;
	     kind <= STACKSAMPLER_OBJECT_LOCKED_PAGE; kind++) {
		if (tally->objects[kind] < ENOUGH &&
		    (kind != STACKSAMPLER_OBJECT_READERS || !on_preempt_rt()))
			return false;
	}
	return true;
}

static void log_tally(struct __test_metadata *_metadata,
		      const struct tally *tally, u32 sessions)
{
	TH_LOG("%u sessions: %u old locks, %u readers, %u percpu rwsems, %u works, %u pages",
	       sessions, tally->old_locks,
	       tally->objects[STACKSAMPLER_OBJECT_READERS],
	       tally->objects[STACKSAMPLER_OBJECT_PERCPU_RWSEM],
	       tally->objects[STACKSAMPLER_OBJECT_WORK],
	       tally->objects[STACKSAMPLER_OBJECT_LOCKED_PAGE]);
}

TEST(objects_are_freed_under_the_reads)
{
	struct tally tally = {};

	ASSERT_TRUE(load_warehouse());
	tally.work_functions[0] = address_of("count_stock");
	tally.work_functions[1] = address_of("dust_shelf");
	tally.target = spawn_workload("kmod/warehouse/workloads/turnover 1");
	for (u32 sessions = 1;; sessions++) {
		if (!has_enough_objects(&tally))
			run_session(_metadata, &tally, DRAINS_PER_SESSION);
		else if (tally.old_locks < ENOUGH)
			run_session(_metadata, &tally, DRAINS_FOR_OLD_LOCKS);
		else
			break;
		/* So that a timeout tells a hang from a rare find. */
		if (!(sessions & (sessions - 1)))
			log_tally(_metadata, &tally, sessions);
	}
	EXPECT_EQ(128 + SIGKILL, finish(tally.target, SIGKILL));
}

TEST_HARNESS_MAIN
