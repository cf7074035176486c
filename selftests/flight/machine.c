// SPDX-License-Identifier: GPL-2.0
/* The flight recorder on a whole machine: which processes trigger, and are saved. */
#include "flight/flight.h"
#include "flight/trigger_count.h"
#include "lib/harness.h"
#include "profile/timeline.h"

#define HZ 100
#define TICK_NS (NSEC_PER_SEC / HZ)
#define FIRST_STALL 1000
#define SECOND_STALL 3000
#define STALL_TICKS 50

/* The numbers of the threads, which are their ids too. */
enum {
	STALLER = 1,
	SIBLING, /* Of the same process. Each of the rest has its own. */
	HOLDER,
	PEER,
	PEER_OF_PEER,
	WAKES, /* At the second stall. */
	STOPPED,
	IDLE,
};

#define put(kind, ...) sink_put(sink, &(struct record){ kind, __VA_ARGS__ })

static void begin_wait(struct sink *sink, u32 thread, enum state state, u64 tick)
{
	put(RECORD_RUN, .run = { thread, state, tick, 1, RUN_OPEN });
}

static void name_peer(struct sink *sink, u32 thread, u32 peer, u64 tick)
{
	put(RECORD_FACT,
	    .fact = { FACT_PEER, thread, tick, .who = { peer, peer } });
}

static void stall(struct sink *sink, u64 tick, u64 asleep_since)
{
	put(RECORD_CLOSE, .close = { STALLER, tick - asleep_since });
	put(RECORD_RUN,
	    .run = { STALLER, STATE_UNINTERRUPTIBLE, tick, STALL_TICKS });
	begin_wait(sink, STALLER, STATE_SLEEPING, tick + STALL_TICKS);
	put(RECORD_HOLD, .hold = { 1, tick, STALL_TICKS, { HOLDER, HOLDER } });
}

static struct profile *fly(enum scope scope)
{
	struct flight_options options = { .trigger_ns = 20 * TICK_NS,
					  .keep_ns = 200 * TICK_NS,
					  .states = 1 << STATE_UNINTERRUPTIBLE };
	struct profile *p = profile_create();
	struct flight *flight __destroy(flight) =
		flight_create(&options, &p->sink);
	struct sink *sink = flight_sink(flight);

	put(RECORD_SESSION, .session = { HZ, .scope = scope });
	put(RECORD_RESOURCE, .resource.kind = RESOURCE_MUTEX);
	for (u32 id = STALLER; id <= IDLE; id++) {
		put(RECORD_THREAD,
		    .thread = { id, id == SIBLING ? STALLER : id });
		begin_wait(sink, id,
			   id == STOPPED ? STATE_STOPPED : STATE_SLEEPING, 0);
	}
	name_peer(sink, PEER, PEER_OF_PEER, 0);
	name_peer(sink, STALLER, PEER, 0);
	for (u64 tick = 10; tick < 4000; tick += 10) {
		if (tick == FIRST_STALL + STALL_TICKS + 10)
			stall(sink, FIRST_STALL, 0);
		if (tick == SECOND_STALL + STALL_TICKS + 10)
			stall(sink, SECOND_STALL, FIRST_STALL + STALL_TICKS);
		if (tick == SECOND_STALL + 100) {
			put(RECORD_CLOSE, .close = { WAKES, tick - 10 });
			begin_wait(sink, WAKES, STATE_SLEEPING, tick - 10);
		}
		put(RECORD_CLOCK, .clock = { tick, tick * TICK_NS });
	}
	put(RECORD_END, .note = {});
	return p;
}

static bool has_sample(const struct profile *p, u32 tid, u64 tick)
{
	struct run run;

	return thread_run_at(p, thread_by_tid(p, tid, tick), tick, &run);
}

TEST(only_the_first_window_has_a_sleeper_that_nothing_leads_to)
{
	struct profile *p __destroy(profile) = fly(SCOPE_ALL);

	for (u32 tid = STALLER; tid <= IDLE; tid++) {
		for (s64 offset = -100; offset < 120; offset++) {
			ASSERT_TRUE(has_sample(p, tid, FIRST_STALL + offset));
			ASSERT_EQ(tid != IDLE,
				  has_sample(p, tid, SECOND_STALL + offset))
			TH_LOG("thread %u", tid);
		}
	}
}

TEST(the_windows_of_a_named_process_have_every_thread)
{
	struct profile *p __destroy(profile) = fly(SCOPE_PROCESSES);

	for (u32 tid = STALLER; tid <= IDLE; tid++)
		EXPECT_TRUE(has_sample(p, tid, SECOND_STALL));
}

/* Plays what @script sends before tick 600, and ten seconds in which nothing happens. */
static struct profile *play(const struct flight_options *options,
			    void (*script)(struct sink *sink))
{
	struct profile *p = profile_create();
	struct flight *flight __destroy(flight) =
		flight_create(options, &p->sink);
	struct sink *sink = flight_sink(flight);

	put(RECORD_SESSION, .session = { HZ, .scope = SCOPE_ALL });
	put(RECORD_STRING, .string.text = "old");
	put(RECORD_STRING, .string.text = "new");
	put(RECORD_STRING, .string.text = "/moved");
	script(sink);
	for (u64 tick = 600; tick < 1600; tick += 10)
		put(RECORD_CLOCK, .clock = { tick, tick * TICK_NS });
	put(RECORD_END, .note = {});
	return p;
}

static void idle_machine(struct sink *sink)
{
	for (u32 id = 1; id <= 2; id++) {
		put(RECORD_PROCESS,
		    .process = { id, .flags = id == 1 ? PROCESS_KERNEL : 0 });
		put(RECORD_THREAD, .thread = { id, id });
		begin_wait(sink, id, STATE_SLEEPING, 0);
	}
}

static u32 idle_triggers(struct flight_options options)
{
	struct profile *p __destroy(profile) = NULL;

	options.trigger_ns = NSEC_PER_SEC;
	options.keep_ns = NSEC_PER_SEC;
	p = play(&options, idle_machine);
	return p->triggers->len;
}

TEST(sleep_triggers_only_when_asked_for)
{
	EXPECT_EQ(0, idle_triggers((struct flight_options){}));
	EXPECT_EQ(1, idle_triggers((struct flight_options){
			     .states = 1 << STATE_SLEEPING }));
	EXPECT_EQ(2, idle_triggers((struct flight_options){
			     .threads = { { "[12]" }, 1 } }));
}

static void begin_process(struct sink *sink, u32 tgid, u32 name, u64 tick)
{
	put(RECORD_PROCESS, .process = { tgid, tick, .name = name });
	put(RECORD_THREAD, .thread = { tgid, tgid, .name = name, tick });
}

/* Process 5 lives before the window. The id 7 is used twice within it. */
static void reused_id(struct sink *sink)
{
	for (u32 thread = 1; thread <= 2; thread++) {
		u64 tick = thread == 1 ? 0 : 480;

		begin_process(sink, thread == 1 ? 5 : 7, 1, tick);
		put(RECORD_RUN, .run = { thread, STATE_RUNNING, tick, 5 });
		put(RECORD_EXIT, .exit = { thread, tick + 5 });
	}
	begin_process(sink, 7, 2, 500);
	begin_wait(sink, 3, STATE_UNINTERRUPTIBLE, 500);
	put(RECORD_PROCESS, .process = { 7, 500, .name = 2, .cgroup = 3 });
}

TEST(a_saved_thread_has_its_own_process_and_no_other_is_saved)
{
	struct flight_options options = { .trigger_ns = NSEC_PER_SEC,
					  .keep_ns = NSEC_PER_SEC };
	struct profile *p __destroy(profile) = play(&options, reused_id);
	const struct process_info *old =
		thread_process(p, thread_by_tid(p, 7, 480));
	const struct process_info *new =
		thread_process(p, thread_by_tid(p, 7, 500));

	EXPECT_STREQ("old", old->name);
	EXPECT_STREQ("new", new->name);
	EXPECT_STREQ("/moved", new->cgroup);
	EXPECT_FALSE(g_hash_table_contains(p->tgids, GUINT_TO_POINTER(5)));
}

/* From AddressSanitizer, whose header for it GCC does not ship. */
size_t __sanitizer_get_current_allocated_bytes(void);

TEST(memory_stays_flat_as_processes_come_and_go)
{
	struct flight_options options = { .trigger_ns = 5 * TICK_NS,
					  .keep_ns = NSEC_PER_SEC };
	struct trigger_count triggers = { .sink.put = count_trigger };
	struct flight *flight __destroy(flight) =
		flight_create(&options, &triggers.sink);
	struct sink *sink = flight_sink(flight);
	size_t peaks[2] = {};

	put(RECORD_SESSION, .session = { HZ, .scope = SCOPE_ALL });
	for (u32 thread = 1; thread <= 50000; thread++) {
		u64 tick = 10 * (u64)thread;
		size_t *peak = &peaks[thread > 5000];

		begin_process(sink, 1 + thread % 30000, 0, tick);
		put(RECORD_RUN, .run = { thread,
					 thread % 100 ? STATE_RUNNING :
							STATE_UNINTERRUPTIBLE,
					 tick, 10 });
		put(RECORD_EXIT, .exit = { thread, tick + 10 });
		put(RECORD_CLOCK, .clock = { tick + 10, (tick + 10) * TICK_NS });
		*peak = MAX(*peak, __sanitizer_get_current_allocated_bytes());
	}
	EXPECT_EQ(500, triggers.count);
	EXPECT_GT(peaks[0] + 4096, peaks[1]);
}

TEST_HARNESS_MAIN
