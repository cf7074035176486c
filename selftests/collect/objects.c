// SPDX-License-Identifier: GPL-2.0
/* Which facts come of the module's OBJECT events, and when. */
#include <sys/stat.h>
#include <sys/syscall.h>

#include "collect/stage.h"
#include "lib/harness.h"
#include "waits/catalogue.h"

#define LOCK 0x1000
#define WAITER 1
#define READER 2
#define WRITE_LOCK "__schedule schedule rwsem_down_write_slowpath down_write "

FIXTURE(objects)
{
	struct sink tee;
	struct stage stage;
	struct fact_record facts[16];
	u32 nr_facts;
	u64 tick;
};

static void keep_fact(struct sink *sink, const struct record *record)
{
	__auto_type self = (FIXTURE_DATA(objects) *)sink;

	if (record->type == RECORD_FACT) {
		g_assert_cmpuint(self->nr_facts, <, G_N_ELEMENTS(self->facts));
		self->facts[self->nr_facts++] = record->fact;
	}
	sink_put(&self->stage.profile->sink, record);
}

FIXTURE_SETUP(objects)
{
	struct stage *stage = &self->stage;

	stage_init(stage);
	self->tee.put = keep_fact;
	collector_destroy(stage->collector);
	stage->collector = collector_create(stage->dict, &self->tee,
					    (struct resolver *)stage->dict, 0);
}

FIXTURE_TEARDOWN(objects)
{
	stage_deinit(&self->stage);
}

/* The thread is in @state from this tick on. */
static struct event capture(FIXTURE_DATA(objects) * self, u64 thread, u32 state,
			    const char *kernel, int syscall)
{
	struct event event = stage_event(thread, self->tick);

	stage_capture(&event, kernel, "main");
	event.birth_tick = self->tick;
	event.runs[event.nr_runs++] = (struct event_run){ state, 1 };
	event.flags = STACKSAMPLER_F_OPEN;
	event.since_ns = state >= STATE_SLEEPING;
	event.in_syscall = syscall >= 0;
	event.syscall = syscall;
	return event;
}

static void feed(FIXTURE_DATA(objects) * self, struct event event)
{
	collector_event(self->stage.collector, &event);
}

static void drain(FIXTURE_DATA(objects) * self)
{
	collector_reach(self->stage.collector, ++self->tick,
			self->stage.outsiders);
}

static struct event wants_lock(FIXTURE_DATA(objects) * self, u64 thread)
{
	struct event event = capture(self, thread, STATE_UNINTERRUPTIBLE,
				     WRITE_LOCK "driver_ioctl", SYS_ioctl);

	event.lock = LOCK;
	event.lock_kind = STACKSAMPLER_LOCK_RWSEM_WRITE;
	return event;
}

/* The waiter finds that @count readers have the lock, and @last was the last. */
static struct event readers_event(u32 count, u64 last)
{
	struct event event = stage_event(last, 0);

	event.cmd = STACKSAMPLER_CMD_OBJECT;
	event.thread = WAITER;
	event.object_kind = STACKSAMPLER_OBJECT_READERS;
	event.value = count;
	event.flags = STACKSAMPLER_F_OUTSIDE;
	return event;
}

static void find_readers(FIXTURE_DATA(objects) * self, u32 count, u64 last)
{
	feed(self, wants_lock(self, WAITER));
	feed(self, readers_event(count, last));
}

TEST_F(objects, the_last_reader_is_named_only_if_it_may_hold_a_lock)
{
	static const struct {
		const char *kernel;
		u32 state;
		int syscall;
		bool named;
	} cases[] = {
		{ "smaps_pte_range vfs_read", STATE_RUNNING, SYS_read, true },
		{ "clear_page handle_mm_fault", STATE_RUNNING, -1, true },
		{ "schedule io_schedule handle_mm_fault", STATE_UNINTERRUPTIBLE,
		  -1, true },
		{ "schedule request_wait_answer", STATE_SLEEPING, SYS_read, true },
		{ "", STATE_RUNNING, -1, false },
		{ "schedule irqentry_exit_to_user_mode", STATE_RUNNABLE, -1,
		  false },
		{ "schedule do_nanosleep", STATE_SLEEPING, SYS_clock_nanosleep,
		  false },
		{ "schedule ep_poll", STATE_SLEEPING, SYS_epoll_pwait, false },
		{ "schedule futex_wait", STATE_SLEEPING, SYS_futex, false },
		{ "schedule worker_thread", STATE_SLEEPING, -1, false },
		{ "schedule do_signal_stop", STATE_STOPPED, SYS_read, false },
	};

	for (u32 i = 0; i < G_N_ELEMENTS(cases); i++) {
		struct event reader = capture(self, READER + i, cases[i].state,
					      cases[i].kernel, cases[i].syscall);

		feed(self, reader);
		find_readers(self, i + 1, READER + i);
		drain(self);
		ASSERT_EQ(i + 1, self->nr_facts);
		EXPECT_EQ(FACT_LIKELY_HOLDER, self->facts[i].kind);
		EXPECT_EQ(i + 1, self->facts[i].value);
		EXPECT_EQ(cases[i].named * reader.tid, self->facts[i].who.tid)
		TH_LOG("%s", cases[i].kernel);
	}
}

TEST_F(objects, a_reader_that_now_wants_the_lock_has_left_it)
{
	feed(self, wants_lock(self, READER));
	find_readers(self, 1, READER);
	drain(self);
	ASSERT_EQ(1, self->nr_facts);
	EXPECT_EQ(0, self->facts[0].who.tid);
}

TEST_F(objects, an_outside_reader_is_followed_first_and_named_later)
{
	find_readers(self, 1, READER);
	drain(self);
	drain(self);
	ASSERT_EQ(1, self->nr_facts);
	EXPECT_EQ(0, self->facts[0].who.tid);
	EXPECT_TRUE(g_hash_table_contains(self->stage.outsiders,
					  GUINT_TO_POINTER(STAGE_TGID + READER)));

	feed(self, capture(self, READER, STATE_RUNNING, "vfs_read", SYS_read));
	drain(self);
	ASSERT_EQ(2, self->nr_facts);
	EXPECT_EQ(STAGE_TGID + READER, self->facts[1].who.tid);
	EXPECT_LT(self->facts[0].tick, self->facts[1].tick);

	/* The same again is no news. */
	find_readers(self, 1, READER);
	drain(self);
	EXPECT_EQ(2, self->nr_facts);
}

TEST_F(objects, sampctl_is_neither_named_nor_followed_for_its_own_read)
{
	struct event own =
		capture(self, READER, STATE_RUNNING, "vfs_read", SYS_read);
	struct event readers = readers_event(1, READER);

	own.tgid = readers.tgid = getpid();
	feed(self, own);
	feed(self, wants_lock(self, WAITER));
	feed(self, readers);
	drain(self);
	ASSERT_EQ(1, self->nr_facts);
	EXPECT_EQ(1, self->facts[0].value);
	EXPECT_EQ(0, self->facts[0].who.tid);
	EXPECT_EQ(0, g_hash_table_size(self->stage.outsiders));
}

static void answer(FIXTURE_DATA(objects) * self, u64 seconds)
{
	struct run run = {};
	struct fact_record about = { .thread = 1, .tick = self->tick - 1 };

	thread_run_at(self->stage.profile, 1, 0, &run);
	about.resource = run.resource;
	for (u32 kind = 0; kind < nr_wait_kinds; kind++)
		objects_join_answer(collector_objects(self->stage.collector),
				    &wait_kinds[kind], STAGE_TGID, &about,
				    seconds * NSEC_PER_SEC);
}

TEST_F(objects, a_page_joins_the_answers_of_the_finders_while_it_is_news)
{
	feed(self,
	     capture(self, WAITER, STATE_UNINTERRUPTIBLE,
		     "__schedule io_schedule folio_wait_bit_common filemap_fault handle_mm_fault",
		     -1));
	feed(self, (struct event){ .cmd = STACKSAMPLER_CMD_OBJECT,
				   .thread = WAITER,
				   .object_kind = STACKSAMPLER_OBJECT_LOCKED_PAGE,
				   .file = { S_IFREG, 1, 2, "index.db" } });
	drain(self);
	EXPECT_EQ(0, self->nr_facts);
	answer(self, 60);
	ASSERT_EQ(1, self->nr_facts);
	EXPECT_EQ(FACT_OBJECT, self->facts[0].kind);
	EXPECT_STREQ("index.db",
		     dictionary_text(self->stage.dict, self->facts[0].name));

	feed(self, capture(self, WAITER, STATE_RUNNING, "", -1));
	drain(self);
	answer(self, 1);
	EXPECT_EQ(2, self->nr_facts);
	answer(self, 60);
	EXPECT_EQ(2, self->nr_facts);
}

TEST_HARNESS_MAIN
