// SPDX-License-Identifier: GPL-2.0
/*
 * What a recording says is behind waits in the kernel that began before the session.
 * The workload knows who holds what. Its "idler" holds another lock of that kind.
 */
#include "kmod/faults/kernel.h"
#include "kmod/warehouse/warehouse.h"
#include "lib/harness.h"
#include "lib/sampled.h"
#include "recording/reader.h"

#define STAFF "kmod/warehouse/workloads/staff "

#define NO_READER_ON_RT "PREEMPT_RT's rwsems name no reader"

FIXTURE(shop)
{
	struct sink sink;
	GPtrArray *strings; /* By number, as are the names of threads. */
	GPtrArray *threads;
	GArray *facts;
	GHashTable *held; /* From the name of a holder to its resource. */
	GHashTable *wanted; /* The same for the latest wait of a thread. */
	struct clock_record clock;
	pid_t others, target;
};

static void take_record(struct sink *sink, const struct record *record)
{
	__auto_type self = (FIXTURE_DATA(shop) *)sink;

	if (record->type == RECORD_STRING)
		g_ptr_array_add(self->strings, g_strdup(record->string.text));
	else if (record->type == RECORD_THREAD)
		g_ptr_array_add(self->threads,
				self->strings->pdata[record->thread.name]);
	else if (record->type == RECORD_FACT)
		g_array_append_val(self->facts, record->fact);
	else if (record->type == RECORD_HOLD)
		g_hash_table_insert(self->held,
				    self->strings->pdata[record->hold.holder.name],
				    GUINT_TO_POINTER(record->hold.resource));
	else if (record->type == RECORD_RUN && record->run.resource)
		g_hash_table_insert(self->wanted,
				    self->threads->pdata[record->run.thread],
				    GUINT_TO_POINTER(record->run.resource));
	else if (record->type == RECORD_CLOCK)
		self->clock = record->clock;
}

FIXTURE_SETUP(shop)
{
	ASSERT_TRUE(load_warehouse());
	self->sink.put = take_record;
	self->strings = g_ptr_array_new();
	self->threads = g_ptr_array_new();
	self->facts = g_array_new(FALSE, FALSE, sizeof(struct fact_record));
	self->held = g_hash_table_new(g_str_hash, g_str_equal);
	self->wanted = g_hash_table_new(g_str_hash, g_str_equal);
	g_ptr_array_add(self->strings, "");
	g_ptr_array_add(self->threads, "");
}

/* A waiter cannot die before its holder has. */
FIXTURE_TEARDOWN(shop)
{
	if (!self->target)
		return;
	kill(self->target, SIGKILL);
	if (self->others)
		finish(self->others, SIGKILL);
	finish(self->target, 0);
}

/* The roles are of two processes, and only the second is sampled. */
static void stage(FIXTURE_DATA(shop) * self, const char *others,
		  const char *target)
{
	if (others)
		self->others = spawn_workload(STAFF "%s", others);
	self->target = spawn_workload(STAFF "%s", target);
}

static void load_facts(FIXTURE_DATA(shop) * self)
{
	enum ending ending;

	g_assert_true(recording_read(RECORDING, &self->sink, &ending, NULL));
}

static void record(FIXTURE_DATA(shop) * self, const char *others,
		   const char *target)
{
	stage(self, others, target);
	sample("-p %d -d %d", self->target, on_debug_kernel() ? 20 : 2);
	load_facts(self);
}

/* The latest fact of @kind about a thread called @thread. All zero if none is. */
static struct fact_record fact(FIXTURE_DATA(shop) * self, const char *thread,
			       enum fact_kind kind)
{
	struct fact_record found = {};

	for (u32 i = 0; i < self->facts->len; i++) {
		const struct fact_record *fact =
			&g_array_index(self->facts, struct fact_record, i);

		if (fact->kind == kind &&
		    !strcmp(self->threads->pdata[fact->thread], thread))
			found = *fact;
	}
	return found;
}

static const char *object(FIXTURE_DATA(shop) * self, const char *thread)
{
	return self->strings->pdata[fact(self, thread, FACT_OBJECT).name];
}

static bool was_sampled(FIXTURE_DATA(shop) * self, const char *thread)
{
	return g_ptr_array_find_with_equal_func(self->threads, thread,
						g_str_equal, NULL);
}

static void expect_holder(struct __test_metadata *_metadata,
			  FIXTURE_DATA(shop) * self, const char *waiter,
			  u32 count, const char *holder)
{
	json_t *wait = top_row("waits --thread %s", waiter);
	/* A sleeper has a sample at a skipped tick too, but its lock is not read. */
	double skipped = self->clock.late_ticks + self->clock.shed_ticks;

	EXPECT_EQ(count, number_at(wait, "nr_threads"));
	EXPECT_EQ(tid_named(self->others, holder), number_at(wait, "holder_tid"));
	EXPECT_WITHIN(0.99 - skipped / self->clock.tick, 1,
		      number_at(wait, "holder_share"));
	EXPECT_TRUE(was_sampled(self, holder));
	EXPECT_FALSE(was_sampled(self, "idler"));
}

/* Debian's 6.1 for arm64 lacks CONFIG_KALLSYMS_ALL. */
static bool kernel_names_variables(void)
{
	return *output_of("grep -m1 -w init_task /proc/kallsyms || true");
}

/* Shelf 0 is in the module's own memory, and shelf 2 on the heap. */
TEST_F(shop, mutexes_and_written_rwsems)
{
	record(self,
	       "idler=mutex:1 idler=write:1 auditor=mutex:0 porter=mutex:2 scribe=write:0 keeper=write:2 'rival*2=mutex:1'",
	       "'clerk*3=mutex:0' buyer=mutex:2 'reader*2=read:0' 'writer*2=write:2'");
	expect_holder(_metadata, self, "clerk", 3, "auditor");
	expect_holder(_metadata, self, "buyer", 1, "porter");
	expect_holder(_metadata, self, "reader", 2, "scribe");
	expect_holder(_metadata, self, "writer", 2, "keeper");
	EXPECT_MATCH(kernel_names_variables() ? "^front_shelf\\+" :
						"^in visit_shelf",
		     text_at(top_row("waits --thread clerk"), "resource"));
}

TEST_F(shop, an_interruptible_wait)
{
	if (on_preempt_rt())
		SKIP(return,
			   "with PREEMPT_RT it looks like the wait of a PI futex");
	record(self, "idler=mutex:1 auditor=mutex:2", "clerk=interruptible:2");
	expect_holder(_metadata, self, "clerk", 1, "auditor");
}

TEST_F(shop, rtnl_in_a_snapshot)
{
	const char *snapshot;

	stage(self, "idler=mutex:1 auditor=rtnl", "clerk=rtnl");
	snapshot = output_of("sampctl snapshot -p %d", self->target);
	EXPECT_MATCH(kernel_names_variables() ? "rtnl_mutex" : "in rtnl_lock",
		     snapshot);
	EXPECT_MATCH("held by.*auditor", snapshot);
	EXPECT_MATCH("\\blinger\\b", snapshot);
	EXPECT_EQ(NULL, strstr(snapshot, "idler"));
}

/* With proxy execution, such a waiter stays on its run queue. */
TEST_F(shop, the_waiter_of_a_busy_holder_is_not_runnable)
{
	json_t *clerk;

	output_of("taskset -pc 0 %d", getpid());
	record(self, "auditor=busy_mutex:0+", "clerk=mutex:0");
	clerk = top_row("threads --thread clerk");
	EXPECT_LT(0, number_at(clerk, "samples"));
	EXPECT_EQ(number_at(clerk, "samples"),
		  number_at(clerk, "uninterruptible"));
	expect_holder(_metadata, self, "clerk", 1, "auditor");
}

/* The middle of this queue is further from the lock than one walk goes. */
TEST_F(shop, a_long_queue)
{
	record(self, "idler=mutex:1 auditor=mutex:2", "'clerk*1100=mutex:2'");
	expect_holder(_metadata, self, "clerk", 1100, "auditor");
}

TEST_F(shop, many_locks_at_once)
{
	g_autoptr(GString) roles = g_string_new("");

	for (int i = 1; i < WAREHOUSE_SHELVES; i++)
		g_string_append_printf(roles,
				       " porter%d=mutex:%d clerk%d=mutex:%d", i,
				       i, i, i);
	record(self, NULL, roles->str);
	for (int i = 1; i < WAREHOUSE_SHELVES; i++) {
		g_autofree char *porter = g_strdup_printf("porter%d", i);
		g_autofree char *clerk = g_strdup_printf("clerk%d", i);
		void *lock = g_hash_table_lookup(self->wanted, clerk);

		ASSERT_NE(NULL, lock);
		EXPECT_EQ(lock, g_hash_table_lookup(self->held, porter));
	}
}

TEST_F(shop, readers)
{
	struct fact_record readers;

	if (on_preempt_rt())
		SKIP(return, NO_READER_ON_RT);
	record(self, "porter=read:2 auditor=read:2 idler=read:1",
	       "clerk=write:2 buyer=read:2");
	readers = fact(self, "clerk", FACT_LIKELY_HOLDER);
	EXPECT_EQ(2, readers.value);
	EXPECT_EQ(tid_named(self->others, "auditor"), readers.who.tid);
	EXPECT_EQ(readers.who.tid,
		  fact(self, "buyer", FACT_LIKELY_HOLDER).who.tid);
	EXPECT_TRUE(was_sampled(self, "auditor"));
	EXPECT_FALSE(was_sampled(self, "idler"));
	/* A reader is no proven holder. */
	EXPECT_STREQ("", text_at(top_row("waits --thread clerk"), "holder"));
}

TEST_F(shop, the_last_reader_has_left)
{
	if (on_preempt_rt())
		SKIP(return, NO_READER_ON_RT);
	record(self, "auditor=read:2 idler=read:2:1", "clerk=write:2");
	EXPECT_EQ(1, fact(self, "clerk", FACT_LIKELY_HOLDER).value);
	EXPECT_NE(tid_named(self->others, "idler"),
		  fact(self, "clerk", FACT_LIKELY_HOLDER).who.tid);
}

/* A session has read its target's mappings and files once it has whole stacks. */
static void await_user_stacks(void)
{
	while (!strstr(output_of("sampctl export %s --format folded || true",
				 RECORDING),
		       ";play;"))
		g_usleep(G_USEC_PER_SEC / 20);
}

/* The roles after "go" begin when sampctl has no more use for mmap_lock. */
static void record_mmap_lock(struct __test_metadata *_metadata,
			     FIXTURE_DATA(shop) * self, const char *roles)
{
	pid_t sampctl;

	stage(self, NULL, roles);
	sampctl = sample_begin("-p %d", self->target);
	await_user_stacks();
	kill(self->target, SIGUSR1);
	while (!strstr(output_of("cat /proc/%d/task/*/stack", self->target),
		       "vm_mmap_pgoff"))
		g_usleep(G_USEC_PER_SEC / 20);
	sleep(1);
	sample_end(sampctl, SIGINT);
	load_facts(self);
	EXPECT_STREQ("mmap_lock",
		     text_at(top_row("waits --thread clerk --state uninterruptible"),
			     "resource"));
	EXPECT_EQ(1, fact(self, "clerk", FACT_LIKELY_HOLDER).value);
}

TEST_F(shop, mmap_lock_held_for_reading)
{
	if (on_preempt_rt())
		SKIP(return, NO_READER_ON_RT);
	record_mmap_lock(_metadata, self, "go auditor=mmap_read clerk=map");
	EXPECT_EQ(tid_named(self->target, "auditor"),
		  fact(self, "clerk", FACT_LIKELY_HOLDER).who.tid);
}

/* The lock then has sampctl as its last reader, and no trace of the auditor. */
TEST_F(shop, mmap_lock_that_sampctl_has_read_since)
{
	if (on_preempt_rt())
		SKIP(return, NO_READER_ON_RT);
	record_mmap_lock(_metadata, self, "auditor=mmap_read go clerk=map");
	EXPECT_EQ(0, fact(self, "clerk", FACT_LIKELY_HOLDER).who.tid);
	EXPECT_FALSE(was_sampled(self, "sampctl"));
}

TEST_F(shop, a_percpu_rwsem)
{
	const char *name = kernel_names_variables() ? "price_list" : "";
	pid_t writer;

	stage(self,
	      "idler=percpu_write:1 'auditor*2=percpu_read:0' scribe=percpu_write:0",
	      "go clerk=percpu_read:0");
	/* The writer closes the lock only after a grace period. */
	writer = tid_named(self->others, "scribe");
	while (strstr(output_of("cat /proc/%d/stack", writer), "rcu_sync_enter"))
		g_usleep(G_USEC_PER_SEC / 20);
	kill(self->target, SIGUSR1);
	sample("-p %d -d %d", self->target, on_debug_kernel() ? 20 : 2);
	load_facts(self);

	EXPECT_STREQ(name, object(self, "clerk"));
	EXPECT_EQ(writer, fact(self, "clerk", FACT_HOLDER).who.tid);
	EXPECT_STREQ(name, object(self, "scribe"));
	EXPECT_EQ(2, fact(self, "scribe", FACT_LIKELY_HOLDER).value);
	EXPECT_FALSE(was_sampled(self, "idler"));
}

TEST_F(shop, flushed_work)
{
	u32 worker;

	record(self, "idler=work:1 auditor=work:0 'rival*2=flush:0'",
	       "'clerk*2=flush:0'");
	EXPECT_STREQ("count_stock", object(self, "clerk"));
	worker = fact(self, "clerk", FACT_PEER).who.tid;
	ASSERT_NE(0, worker);
	EXPECT_MATCH("\\A(?![\\s\\S]*dust_shelf)[\\s\\S]*count_stock",
		     output_of("cat /proc/%u/stack", worker));
	EXPECT_TRUE(was_sampled(
		self,
		self->strings->pdata[fact(self, "clerk", FACT_PEER).who.name]));
}

/* Shelves 2 and 3 share a queue that runs one work at a time. */
TEST_F(shop, work_that_has_yet_to_start)
{
	record(self, "idler=work:1 porter=work:2 auditor=work:3",
	       "clerk=flush:3");
	EXPECT_STREQ("count_stock", object(self, "clerk"));
	EXPECT_EQ(0, fact(self, "clerk", FACT_PEER).who.tid);
}

TEST_F(shop, a_locked_page)
{
	record(self, "idler=page:1 rival=page:1 auditor=page:2", "clerk=page:2");
	EXPECT_STREQ("crate2", object(self, "clerk"));
}

TEST_HARNESS_MAIN
