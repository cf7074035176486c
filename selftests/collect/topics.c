// SPDX-License-Identifier: GPL-2.0
/* Which waits are put to the finders, and how often. A drain comes each ten ticks. */
#include "collect/topics.h"

#include "lib/harness.h"
#include "waits/finders.h"

#define HZ 100
#define TICK_NS (NSEC_PER_SEC / HZ)
#define START_NS (1000 * NSEC_PER_SEC)
#define DRAIN 10
#define NR_THREADS 8
#define MACHINE_CPUS 4
#define TARGET 100

FIXTURE(topics)
{
	struct topics *topics;
	struct live_thread threads[NR_THREADS];
	u64 tick;
	u64 lag_ns;
	u32 culprit; /* Whom the finders name; 0 for nobody. */
	bool listens; /* They find a listener instead. */
	bool poor; /* They have used up half of their credit. */
	u32 most; /* Questions at a drain; 0 for any number. */
	u32 nr_asked;
	u32 nr_recorded;
	struct topic last;
};

typedef FIXTURE_DATA(topics) scene_t;

FIXTURE_SETUP(topics)
{
	memset(self, 0, sizeof(*self));
	self->topics = topics_create(MACHINE_CPUS);
	self->culprit = 7;
	for (u32 i = 0; i < NR_THREADS; i++)
		self->threads[i] =
			(struct live_thread){ .id = i + 1,
					      .ref = { TARGET + i, TARGET } };
}

FIXTURE_TEARDOWN(topics)
{
	topics_destroy(self->topics);
}

struct spell {
	u32 thread;
	enum state state;
	u64 count; /* 0: it goes on. */
	u32 finders;
	u32 resource;
	u32 stack;
	bool faulting;
	u32 volume;
	enum wait_class class;
	bool certain;
};

/* The thread does this from the latest drain on. */
static void add_spell(scene_t *self, struct spell spell)
{
	struct live_thread *live = &self->threads[spell.thread];
	struct event event = { .since_ns = START_NS + self->tick * TICK_NS + 1 };
	struct run_record *run = &live->run;

	if (live->ref.tgid != TARGET)
		event.flags = STACKSAMPLER_F_OUTSIDE;
	live->end_tick = self->tick;
	topics_close(self->topics, live);
	event.time_ns = event.since_ns + spell.count * TICK_NS;
	event.woken_ns = spell.count ? event.time_ns : 0;
	live->wait_resource = spell.resource;
	*run = (struct run_record){ .state = spell.state,
				    .tick = self->tick,
				    .count = spell.count ?: 1,
				    .flags = spell.count ? 0 : RUN_OPEN,
				    .user_stack = spell.stack };
	topics_capture(self->topics, live, &event,
		       (struct capture_class){ GUINT_TO_POINTER(spell.finders),
					       spell.finders, spell.faulting,
					       spell.volume, spell.class,
					       spell.certain });
	topics_run(self->topics, live, &event, run);
}

#define does(...) add_spell(self, (struct spell){ __VA_ARGS__ })
#define waits(...) does(.state = STATE_SLEEPING, __VA_ARGS__)

static GPtrArray *due_after(scene_t *self, u64 ticks, u32 state)
{
	struct session_status status = { .hz = HZ,
					 .state = state,
					 .reported = self->tick += ticks };

	status.time_ns = START_NS + self->tick * TICK_NS;
	return topics_due(self->topics, &status,
			  (struct ask_limits){ .most = self->most ?: UINT32_MAX,
					       .spare = !self->poor,
					       .repeats = !self->poor,
					       .lag_ns = self->lag_ns });
}

static void answer(scene_t *self, const GPtrArray *due)
{
	struct finder_fact fact = { self->culprit ? FACT_PEER : FACT_NOTHING,
				    self->culprit, .tgid = self->culprit,
				    .follow = true };
	g_autoptr(GPtrArray) facts = g_ptr_array_new();

	if (self->listens)
		fact = (struct finder_fact){ FACT_DESCRIPTOR,
					     .value = DESCRIPTOR_LISTENER };
	g_ptr_array_add(facts, &fact);
	for (u32 i = 0; i < due->len; i++) {
		self->last = *(struct topic *)due->pdata[i];
		self->nr_recorded +=
			topics_answer(self->topics, due->pdata[i], facts);
	}
	self->nr_asked += due->len;
}

/* Returns how many questions so many drains bring. */
static u32 drain(scene_t *self, u32 count)
{
	u32 before = self->nr_asked;

	while (count--) {
		g_autoptr(GPtrArray) due =
			due_after(self, DRAIN, STACKSAMPLER_SESSION_SAMPLING);

		answer(self, due);
	}
	return self->nr_asked - before;
}

TEST_F(topics, a_wait_that_lasts_is_asked_about_at_once_and_then_seldom)
{
	waits(.thread = 2, .finders = FIND_PEER, .resource = 5);
	waits(.thread = 3, .resource = 6);
	EXPECT_EQ(1, drain(self, 1));
	EXPECT_EQ(102, self->last.question.tid);
	EXPECT_EQ(3, self->last.about.thread);
	EXPECT_EQ(5, self->last.about.resource);
	EXPECT_GT(DRAIN, self->last.about.tick);
	/* After 2, 10 and 42 s, and then every 32 s. */
	EXPECT_EQ(0, drain(self, 19));
	EXPECT_EQ(3, drain(self, 401));
	EXPECT_EQ(10, drain(self, 3200));
}

TEST_F(topics, short_waits_count_once_they_add_up)
{
	for (u32 i = 0; i < 5; i++) {
		waits(.thread = i, .count = 1, .finders = FIND_PEER,
		      .resource = 5);
		waits(.thread = 7, .count = 1, .finders = FIND_PEER,
		      .resource = 10 + i);
		EXPECT_EQ(i == 4, drain(self, 1));
	}
	EXPECT_EQ(5, self->last.about.resource);
}

TEST_F(topics, polls_are_told_apart_by_their_stacks_and_other_waits_are_not)
{
	for (u32 i = 0; i < 3; i++) {
		waits(.thread = i, .finders = FIND_PEER, .resource = 5,
		      .stack = i);
		waits(.thread = 3 + i, .finders = FIND_POLLED, .resource = 6,
		      .stack = i % 2);
	}
	EXPECT_EQ(3, drain(self, 1));
}

TEST_F(topics, the_example_is_a_wait_that_goes_on)
{
	waits(.thread = 1, .finders = FIND_PEER);
	waits(.thread = 2, .finders = FIND_PEER, .count = 9);
	EXPECT_EQ(1, drain(self, 1));
	EXPECT_EQ(101, self->last.question.tid);
}

TEST_F(topics, the_next_oldest_wait_takes_over_when_the_example_ends)
{
	for (u32 i = 0; i < NR_THREADS; i++) {
		waits(.thread = i, .finders = FIND_PEER);
		drain(self, 1);
	}
	for (u32 i = 0; i < NR_THREADS; i++) {
		ASSERT_LT(0, drain(self, 330));
		EXPECT_EQ(TARGET + i, self->last.question.tid);
		does(i, STATE_RUNNING, .count = 1);
	}
	EXPECT_EQ(0, drain(self, 330));
}

TEST_F(topics, a_loop_that_times_out_backs_off_until_one_wait_stands_out)
{
	for (u32 i = 0; i < 150; i++) {
		waits(.finders = FIND_POLLED);
		drain(self, 1);
	}
	EXPECT_EQ(3, self->nr_asked);
	EXPECT_EQ(1, drain(self, 5));
}

TEST_F(topics, each_wait_for_a_file_lock_may_have_a_new_holder)
{
	for (u32 i = 0; i < 10; i++) {
		waits(.finders = FIND_FILE_LOCK);
		EXPECT_EQ(1, drain(self, 3));
	}
}

TEST_F(topics, the_death_of_the_culprit_renews_the_question)
{
	self->culprit = 104;
	self->threads[4].ref.tgid = 104;
	waits(.thread = 4);
	waits(.finders = FIND_PEER);
	EXPECT_EQ(1, drain(self, 5));
	EXPECT_TRUE(topics_has_thread(self->topics, 104));
	topics_exit(self->topics, &self->threads[4]);
	EXPECT_FALSE(topics_has_thread(self->topics, 104));
	EXPECT_EQ(1, drain(self, 1));
}

TEST_F(topics, finding_nothing_replaces_a_fact_only_while_the_wait_goes_on)
{
	waits(.finders = FIND_PEER);
	drain(self, 1);
	self->culprit = 0;
	for (u32 i = 0; i < 30; i++) {
		waits(.finders = FIND_PEER, .count = 9);
		drain(self, 1);
	}
	EXPECT_EQ(2, self->nr_asked);
	EXPECT_EQ(1, self->nr_recorded);
	waits(.finders = FIND_PEER);
	drain(self, 10);
	EXPECT_LT(1, self->nr_recorded);
}

TEST_F(topics, a_process_that_queues_or_faults_is_asked_about_as_a_whole)
{
	for (u32 i = 0; i < 50; i++) {
		does(0, STATE_RUNNING, .count = 9);
		does(0, STATE_RUNNABLE, .count = 1);
		does(1, STATE_RUNNING, .count = 1, .faulting = true);
		EXPECT_EQ(0, drain(self, 1));
	}
	does(0, STATE_RUNNABLE, .count = 0, .stack = 9);
	EXPECT_EQ(1, drain(self, 5));
	EXPECT_EQ(FIND_CPU_USERS | FIND_CPU_LIMIT, self->last.question.finders);
	EXPECT_EQ(0, self->last.about.user_stack);
	does(1, STATE_RUNNING, .count = 0, .faulting = true);
	EXPECT_EQ(1, drain(self, 5));
	EXPECT_EQ(FIND_CPU_USERS | FIND_CPU_LIMIT | FIND_MEMORY_LIMIT,
		  self->last.question.finders);
}

TEST_F(topics, a_loop_that_listens_is_left_alone_until_one_wait_stands_out)
{
	self->listens = true;
	for (u32 i = 0; i < 300; i++) {
		waits(.finders = FIND_POLLED, .count = 9);
		drain(self, 1);
	}
	EXPECT_EQ(1, self->nr_asked);
	EXPECT_TRUE(topics_awaits_work(self->topics, self->threads));
	waits(.finders = FIND_POLLED);
	EXPECT_EQ(1, drain(self, 5));
}

TEST_F(topics, a_peer_that_answers_briskly_is_left_alone_until_one_wait_lasts)
{
	for (u32 i = 0; i < 300; i++) {
		waits(.finders = FIND_PEER, .count = 1);
		drain(self, 1);
	}
	EXPECT_EQ(1, self->nr_asked);
	waits(.finders = FIND_PEER);
	EXPECT_EQ(1, drain(self, 1));
}

TEST_F(topics, a_process_that_goes_on_queueing_is_watched_seldom)
{
	does(0, STATE_RUNNABLE, .count = 0);
	EXPECT_EQ(1, drain(self, 80));
	EXPECT_EQ(1, drain(self, 320));
}

TEST_F(topics, a_process_that_fills_the_machine_has_no_rival_to_look_for)
{
	for (u32 i = 0; i < NR_THREADS; i++)
		does(i, i < MACHINE_CPUS ? STATE_RUNNING : STATE_RUNNABLE,
		     .count = 0);
	EXPECT_EQ(0, drain(self, 50));
	does(0, STATE_RUNNABLE, .count = 0);
	EXPECT_LT(0, drain(self, 15));
}

/* How many questions follow when that thread, an outsider, begins a new wait. */
static u32 questions_about(scene_t *self, u32 thread)
{
	u32 count = 0;

	self->threads[thread].ref.tgid = TARGET + thread;
	waits(.thread = thread, .finders = FIND_PEER, .resource = self->tick + 1);
	for (u32 i = 0; i < 2; i++) {
		g_autoptr(GPtrArray) due =
			due_after(self, DRAIN, STACKSAMPLER_SESSION_SAMPLING);

		for (u32 j = 0; j < due->len; j++)
			count += ((struct topic *)due->pdata[j])->key.tgid ==
				 TARGET + thread;
		answer(self, due);
	}
	return count;
}

TEST_F(topics, an_outsider_matters_while_facts_lead_to_it)
{
	self->culprit = TARGET + 1;
	waits(.finders = FIND_PEER, .class = WAIT_BLOCKED);
	drain(self, 15);
	EXPECT_EQ(0, questions_about(self, 3));
	self->culprit = TARGET + 2;
	EXPECT_EQ(1, questions_about(self, 1));
	EXPECT_EQ(1, questions_about(self, 2));

	does(0, STATE_RUNNING, .count = 0);
	EXPECT_EQ(0, drain(self, 400));
	EXPECT_EQ(0, questions_about(self, 2));
}

TEST_F(topics, any_outsider_may_hold_a_lock_or_end_a_wait)
{
	waits(.class = WAIT_IDLE, .count = 5);
	waits(.thread = 1, .class = WAIT_UNKNOWN);
	EXPECT_EQ(0, questions_about(self, 2));
	does(1, STATE_RUNNING, .count = 0);
	EXPECT_EQ(1, questions_about(self, 3));
	drain(self, 10);
	EXPECT_EQ(0, questions_about(self, 4));
	waits(.class = WAIT_BLOCKED);
	drain(self, 50);
	EXPECT_EQ(1, questions_about(self, 5));
}

TEST_F(topics, a_reader_that_is_behind_asks_only_about_what_is_likely_to_go_on)
{
	self->lag_ns = NSEC_PER_SEC;
	waits(.finders = FIND_FILE_LOCK, .resource = 1);
	waits(.thread = 1, .finders = FIND_FILE_LOCK, .resource = 2);
	EXPECT_EQ(0, drain(self, 10));
	waits(.count = 1);
	EXPECT_EQ(0, drain(self, 10));
	self->lag_ns = 0;
	EXPECT_EQ(1, drain(self, 1));
	EXPECT_EQ(2, self->last.about.resource);
}

TEST_F(topics, in_a_snapshot_one_sample_matters)
{
	g_autoptr(GPtrArray) due = NULL;

	waits(.finders = FIND_PEER, .count = 1);
	does(1, STATE_RUNNABLE, .count = 1);
	does(2, STATE_RUNNING, .count = 1);
	due = due_after(self, 1, STACKSAMPLER_SESSION_ENDED);
	EXPECT_EQ(2, due->len);
}

/* Whatever happens, no topic is asked about twice at once, or within 200 ms. */
TEST_F(topics, random_waits_are_never_asked_about_too_often)
{
	static const u32 finders[] = { 0, FIND_PEER, FIND_POLLED, FIND_CHILD };
	g_autoptr(GHashTable) asked = g_hash_table_new(NULL, NULL);
	g_autoptr(GPtrArray) out = g_ptr_array_new();
	g_autoptr(GRand) random = seeded_random();

	for (u32 step = 0; step < 5000; step++) {
		u32 bits = g_rand_int(random);
		g_autoptr(GPtrArray) due = NULL;

		does(bits % NR_THREADS, (bits >> 3) % NR_STATES, bits >> 8 & 7,
		     finders[bits >> 11 & 3], .resource = bits >> 13 & 1);
		if (!(bits >> 14 & 15))
			topics_exit(self->topics,
				    &self->threads[(bits >> 18) % NR_THREADS]);
		self->culprit = bits >> 21 & 1 ? 100 + (bits >> 22 & 7) : 0;
		due = due_after(self, DRAIN, STACKSAMPLER_SESSION_SAMPLING);
		for (u32 i = 0; i < due->len; i++) {
			const struct topic *topic = due->pdata[i];
			void *key = GUINT_TO_POINTER(
				GPOINTER_TO_UINT(topic->key.kind) * 2 +
				topic->key.resource);
			u64 before = GPOINTER_TO_UINT(
				g_hash_table_lookup(asked, key));

			ASSERT_FALSE(g_ptr_array_find(out, topic, NULL));
			ASSERT_TRUE(!before || self->tick - before >= HZ / 5);
			ASSERT_NE(0, topic->about.thread);
			g_hash_table_insert(asked, key,
					    GUINT_TO_POINTER(self->tick));
			g_ptr_array_add(out, due->pdata[i]);
		}
		if (bits >> 25 & 1) {
			answer(self, out);
			g_ptr_array_set_size(out, 0);
		}
	}
	EXPECT_LT(100, self->nr_asked);
}

/* Reads a new file after each drain, for one tick. */
static u32 read_files(scene_t *self, u32 volume)
{
	u32 asked = 0;

	for (int i = 0; i < 10; i++) {
		waits(.count = 1, .finders = FIND_DEVICE,
		      .resource = self->tick + 1, .volume = volume);
		asked += drain(self, 1);
	}
	return asked;
}

TEST_F(topics, short_waits_for_the_files_of_one_volume_add_up)
{
	EXPECT_EQ(0U, read_files(self, 0));
	EXPECT_EQ(1U, read_files(self, 8));
}

TEST_F(topics, on_a_machine_an_idle_wait_is_asked_about_once_it_has_lasted)
{
	topics_set_scope(self->topics, SCOPE_ALL);
	for (u32 round = 0; round < 2; round++) {
		waits(.finders = FIND_POLLED, .stack = 1, .class = WAIT_IDLE);
		EXPECT_EQ(0, drain(self, 9));
		EXPECT_EQ(1, drain(self, 2));
		EXPECT_EQ(0, drain(self, 1000));
	}
}

TEST_F(topics, on_a_machine_the_last_credit_goes_to_sure_trouble)
{
	topics_set_scope(self->topics, SCOPE_ALL);
	self->poor = true;
	waits(.thread = 1, .finders = FIND_POLLED, .stack = 1,
	      .class = WAIT_IDLE);
	waits(.thread = 2, .finders = FIND_PEER, .resource = 2,
	      .class = WAIT_BLOCKED);
	waits(.thread = 3, .finders = FIND_FILE_LOCK, .resource = 3,
	      .class = WAIT_BLOCKED, .certain = true);
	EXPECT_EQ(1, drain(self, 100));
	EXPECT_EQ(103, self->last.question.tid);
}

TEST_F(topics, on_a_machine_waits_that_lack_credit_are_taken_up_latest_first)
{
	topics_set_scope(self->topics, SCOPE_ALL);
	self->poor = true;
	for (u32 i = 1; i <= 3; i++) {
		waits(.thread = i, .finders = FIND_PEER, .resource = i,
		      .class = WAIT_BLOCKED);
		EXPECT_EQ(0, drain(self, 20));
	}
	/* The second wait ends meanwhile. */
	does(.thread = 2, .state = STATE_RUNNING);
	EXPECT_EQ(0, drain(self, 100));

	self->poor = false;
	self->most = 1;
	EXPECT_EQ(1, drain(self, 1));
	EXPECT_EQ(103, self->last.question.tid);
	EXPECT_EQ(1, drain(self, 1));
	EXPECT_EQ(101, self->last.question.tid);
	EXPECT_EQ(0, drain(self, 100));
}

TEST_HARNESS_MAIN
