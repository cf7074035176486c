// SPDX-License-Identifier: GPL-2.0
/* Sorts waiting runs into rows, and weighs each row. */
#include "analysis/waits.h"

#include "analysis/deadlock.h"
#include "profile/timeline.h"
#include "util/compare.h"

/* The weight, in threads, of idle waits that last the whole session. */
#define DORMANT_WEIGHT 0.1
#define STRAY_SHARE 0.001
#define STRAY_NS (50 * NSEC_PER_MSEC)

/* Runs that differ in nothing but their thread and their time. */
struct run_batch {
	struct run_batch_key {
		struct wait_key wait;
		u32 kernel_stack;
		u32 user_stack;
		u32 resource;
		u32 quality;
	} key;
	u64 samples;
	struct wait *wait;
};

static struct run_batch_key batch_key(struct groups *groups,
				      const struct run_cursor *cursor)
{
	const struct profile *p = groups->sel->profile;
	const struct run *run = &cursor->run;
	struct judgement judgement = run_judge(groups->sel->idle, &cursor->whole);
	struct run_batch_key key = {
		.wait = {
			.group = groups_find(groups, run),
			.kind = run->kind,
			.resource_kind = profile_resource(p, run->resource)->kind,
			.state = run->state,
			.mode = run->flags & (RUN_READER | RUN_WRITER),
			.class = judgement.class,
			.grounds = judgement.grounds,
		},
		.kernel_stack = stack_alike(p, run->kernel_stack),
		.user_stack = stack_alike(p, run->user_stack),
		.resource = run->resource,
		.quality = run->quality,
	};

	/* A thread that is throttled stops wherever it happens to be. */
	if (run->state != STATE_RUNNABLE) {
		key.wait.site = key.user_stack ?: key.kernel_stack;
		key.wait.syscall = run->syscall;
	}
	return key;
}

/* Returns the batch of each run that waits, in the order of for_each_run(). */
static GPtrArray *batch_runs(struct groups *groups, struct intern *batches)
{
	GPtrArray *order = g_ptr_array_new();

	for_each_run(groups->sel, cursor) {
		struct run_batch_key key;
		struct run_batch *batch;

		if (!run_waits(&cursor.run))
			continue;
		key = batch_key(groups, &cursor);
		batch = intern_entry(batches, &key);
		batch->samples += cursor.run.count;
		g_ptr_array_add(order, batch);
	}
	return order;
}

static struct wait *wait_for(struct waits *waits, const struct wait_key *key)
{
	struct wait *wait = intern_entry(waits->table, key);

	if (!wait->id) {
		wait->id = intern_count(waits->table);
		wait->group = key->group;
		wait->kind = key->kind;
		wait->judgement = (struct judgement){ key->class, key->grounds };
		wait->lengths = g_array_new(FALSE, FALSE, sizeof(u64));
		wait->part_lengths = g_array_new(FALSE, FALSE, sizeof(u64));
	}
	return wait;
}

static void assign_batches(struct waits *waits, const struct intern *batches)
{
	for (u32 id = 1; id <= intern_count(batches); id++) {
		struct run_batch *batch = intern_at(batches, id);
		const struct run_batch_key *key = &batch->key;
		struct wait *wait = wait_for(waits, &key->wait);

		batch->wait = wait;
		most_common_add(waits->pair_counts, &wait->stacks,
				key->kernel_stack, key->user_stack,
				batch->samples);
		most_common_add(waits->pair_counts, &wait->resource,
				key->resource, 0, batch->samples);
		most_common_add(waits->pair_counts, &wait->quality,
				key->quality, 0, batch->samples);
	}
}

static void add_length(const struct profile *p, struct wait *wait,
		       const struct run *whole)
{
	u64 length = run_length_ns(p, whole);

	g_array_append_val(wait->lengths, length);
	if (length > wait->longest_ns) {
		wait->longest_ns = length;
		wait->longest = *whole;
	}
	if ((whole->flags & RUN_UNFINISHED) && length > wait->age_ns) {
		wait->age_ns = length;
		wait->old = whole->flags & RUN_OLD;
	}
}

static void add_part(const struct profile *p, struct wait *wait,
		     const struct run *whole, bool first)
{
	u64 length = run_length_ns(p, whole);

	g_array_append_val(wait->part_lengths, length);
	if (first || !run_resumes_wait(p, whole)) {
		struct run last = run_last_part(p, whole);

		add_length(p, wait, &last);
	}
}

static void add_run(struct waits *waits, struct wait *wait,
		    const struct run_cursor *cursor)
{
	const struct profile *p = waits->groups->sel->profile;
	const struct run *run = &cursor->run;
	struct tally tally = tally_of(cursor);
	bool new_thread = wait->last_thread != run->thread;

	wait->nr_threads += new_thread;
	wait->last_thread = run->thread;
	tally_add(&wait->tally, &tally);

	if (new_thread || !(run->flags & RUN_CONTINUED))
		add_part(p, wait, &cursor->whole, new_thread);
	if (run->wake && run->wake->kind == WAKER_TIMER &&
	    !(run->flags & RUN_CONTINUED))
		wait->timed_out++;
	if ((run->flags & RUN_OLD) && (run->flags & RUN_UNFINISHED))
		wait->dormant += run->count;
	chains_add(waits->chains, wait, cursor);
}

static bool cycle_is_selected(const struct waits *waits, const GArray *cycle,
			      GHashTable *wanted)
{
	for (u32 i = 0; i < cycle->len; i++) {
		u32 resource = g_array_index(cycle, struct run, i).resource;

		if (g_hash_table_contains(wanted, GUINT_TO_POINTER(resource)))
			return true;
	}
	return !waits->groups->sel->filtered;
}

static void *resource_of(const struct wait *wait)
{
	return GUINT_TO_POINTER(wait->longest.resource);
}

static void find_deadlocks(struct waits *waits)
{
	const struct selection *sel = waits->groups->sel;
	g_autoptr(GHashTable) wanted = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) stuck = g_hash_table_new(NULL, NULL);
	GPtrArray *cycles = deadlocks_at(sel, sel->end_tick - 1);
	g_autofree bool *in_cycle = NULL;

	if (!cycles->len && waits->chains->deadlock) {
		g_ptr_array_unref(cycles);
		cycles = deadlocks_at(sel, waits->chains->deadlock_tick);
	}
	waits->deadlocks = cycles;

	for (u32 id = 1; id <= intern_count(waits->table); id++)
		g_hash_table_add(wanted,
				 resource_of(intern_at(waits->table, id)));
	for (u32 i = cycles->len; i--;) {
		const GArray *cycle = cycles->pdata[i];

		for (u32 k = 0; k < cycle->len; k++) {
			u32 id = g_array_index(cycle, struct run, k).resource;

			g_hash_table_add(stuck, GUINT_TO_POINTER(id));
		}
		if (!cycle_is_selected(waits, cycle, wanted))
			g_ptr_array_remove_index_fast(cycles, i);
	}
	in_cycle = deadlocked_threads(sel->profile, cycles);
	for (u32 id = 1; id <= intern_count(waits->table); id++) {
		struct wait *wait = intern_at(waits->table, id);

		wait->deadlock = g_hash_table_contains(stuck, resource_of(wait)) &&
				 wait_is_lasting(sel->profile, &wait->longest);
		wait->in_cycle = wait->deadlock && in_cycle[wait->longest.thread];
	}
}

/* Some pools queue for their turn to wait for a connection. */
static bool awaits_turn(const struct wait *wait)
{
	const struct link *link = wait->blame.next;
	const struct activity *activity = link ? link->activity : NULL;

	if (!activity || !activity->idle ||
	    share_of(activity->samples, link->samples) < 0.9 ||
	    !(run_kind(&activity->longest)->traits & WAIT_INPUT))
		return false;
	/* A database's lock is a real one, though an idle session holds it. */
	return wait->judgement.grounds == GROUNDS_HANDED_ON ||
	       (link->key.relation == RELATION_HELD &&
		link->key.role.stem == wait->group->key.role.stem &&
		wait_kind(wait)->traits & WAIT_THING);
}

/* Whether the chain ends at a thread that is held up for certain. */
static bool ends_in_trouble(const struct wait *wait)
{
	const struct link *last = wait_last_link(wait);
	const struct activity *activity = last ? last->activity : NULL;

	return activity && (activity->key.state == STATE_STOPPED ||
			    activity->key.state == STATE_UNINTERRUPTIBLE);
}

/* The wakers and the chain are known only now, and may say more than the stacks. */
static void reconsider(const struct profile *p, struct wait *wait)
{
	const struct link *waker = wait->blame.waker;

	if (waker && wait_kind(wait)->traits & WAIT_MESSENGER) {
		struct wait_sighting sighting = run_sighting(p, &wait->longest);

		sighting.waker_stack = waker->wake_stacks.first;
		wait->kind = recognise(p->recogniser, &sighting);
	}
	if (wait->deadlock ||
	    (wait->judgement.class == WAIT_UNKNOWN && ends_in_trouble(wait)))
		wait->judgement = (struct judgement){ .class = WAIT_BLOCKED };
	else if (awaits_turn(wait))
		wait->judgement = (struct judgement){ .class = WAIT_IDLE };
	wait->idle = wait->judgement.class == WAIT_IDLE;
}

static struct cause *cause_of(struct waits *waits, const struct wait *wait)
{
	const struct profile *p = waits->groups->sel->profile;
	u32 site = groups_call_site(waits->groups, wait->stacks.second);
	struct cause_key key = {
		.group = wait->group,
		.kind = wait->kind,
		.class = wait->judgement.class,
		.state = wait->key.state,
	};
	bool one_resource = wait->resource.nr_pairs == 1 &&
			    *profile_resource(p, wait->resource.first)->name;

	if (wait_kind(wait)->traits & WAIT_SYSTEM)
		key.state = 0;
	else if (one_resource && !(wait_kind(wait)->traits & WAIT_NAMELESS))
		key.resource = wait->resource.first;
	else
		key.site = profile_leaf(p, site);
	return intern_entry(waits->causes, &key);
}

/* Sorts @lengths. */
static u64 median_of(GArray *lengths)
{
	g_array_sort(lengths, compare_u64);
	return g_array_index(lengths, u64, (lengths->len - 1) / 2);
}

static void weigh(struct waits *waits, struct wait *wait)
{
	double dormant = (double)wait->dormant;

	wait->typical_ns = median_of(wait->lengths);
	wait->typical_part_ns = median_of(wait->part_lengths);
	reconsider(waits->groups->sel->profile, wait);

	wait->weight = (double)wait->tally.samples;
	if (judgement_is_calm(wait->judgement))
		wait->weight -= dormant * (1 - DORMANT_WEIGHT / wait->nr_threads);
	/* A lone thread may be listening for work, so surer waits go first. */
	else if (wait_kind(wait)->evidence != BY_NOTHING && wait->nr_threads == 1)
		wait->weight -= dormant / 2;
	wait->cause = cause_of(waits, wait);
	wait->cause->weight += wait->weight;
	tally_add(&wait->cause->tally, &wait->tally);
}

/* Among many samples, a few always catch some brief wait that is nobody's problem. */
static bool is_stray(const struct wait *wait)
{
	return !(wait->longest.flags & (RUN_OLD | RUN_OPEN)) &&
	       wait->longest_ns < STRAY_NS &&
	       group_share(wait->group, wait->tally.samples) < STRAY_SHARE;
}

static int urgency_of(const struct wait *wait)
{
	if (wait->deadlock)
		return 3 + wait->in_cycle;
	if (is_stray(wait))
		return -1;
	if (judgement_is_calm(wait->judgement))
		return -wait->idle;
	return wait->judgement.class == WAIT_BLOCKED ? 2 : 1;
}

static int compare_waits(const void *a, const void *b)
{
	const struct wait *x = *(void *const *)a, *y = *(void *const *)b;

	return urgency_of(y) - urgency_of(x) ?:
		       (x->weight < y->weight) - (x->weight > y->weight);
}

struct waits *waits_create(const struct selection *sel)
{
	struct waits *waits = g_new0(struct waits, 1);
	struct intern *batches __destroy(intern) =
		intern_create_for(struct run_batch);
	g_autoptr(GPtrArray) order = NULL;
	struct run_batch **next;

	waits->groups = groups_create(sel);
	waits->chains = chains_create(waits->groups);
	waits->causes = intern_create_for(struct cause);
	waits->table = intern_create_for(struct wait);
	waits->pair_counts = pair_counts_create();

	order = batch_runs(waits->groups, batches);
	assign_batches(waits, batches);
	next = (struct run_batch **)order->pdata;
	for_each_run(sel, cursor) {
		if (run_waits(&cursor.run))
			add_run(waits, (*next++)->wait, &cursor);
	}
	chains_finish(waits->chains);
	find_deadlocks(waits);
	for (u32 id = 1; id <= intern_count(waits->table); id++)
		weigh(waits, intern_at(waits->table, id));
	waits->ranked = intern_sorted(waits->table, compare_waits);
	return waits;
}

void waits_destroy(struct waits *waits)
{
	for (u32 i = 0; i < waits->ranked->len; i++) {
		struct wait *wait = waits->ranked->pdata[i];

		g_array_unref(wait->part_lengths);
		g_array_unref(wait->lengths);
	}
	g_ptr_array_unref(waits->ranked);
	g_ptr_array_unref(waits->deadlocks);
	intern_destroy(waits->pair_counts);
	intern_destroy(waits->table);
	intern_destroy(waits->causes);
	chains_destroy(waits->chains);
	groups_destroy(waits->groups);
	g_free(waits);
}

const struct wait *waits_find(const struct waits *waits,
			      const struct run_cursor *cursor)
{
	struct run_batch_key key = batch_key(waits->groups, cursor);

	return intern_at(waits->table, intern_find(waits->table, &key.wait));
}

struct run wait_example(const struct wait *wait)
{
	return (struct run){
		.state = wait->key.state,
		.kind = wait->kind,
		.syscall = wait->key.syscall,
		.kernel_stack = wait->stacks.first,
		.user_stack = wait->stacks.second,
		.quality = wait->quality.first,
		.resource = wait->resource.first,
		.flags = wait->key.mode,
	};
}

s64 wait_longest_since(const struct profile *p, const struct wait *wait)
{
	if (state_is_blocked(wait->longest.state) && wait->longest.since_ns)
		return wait->longest.since_ns;
	return (s64)tick_time_ns(p, wait->longest.tick);
}
