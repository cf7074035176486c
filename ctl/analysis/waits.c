// SPDX-License-Identifier: GPL-2.0
/* Sorts waiting runs into rows, and weighs each row. */
#include "analysis/waits.h"

#include "analysis/deadlock.h"
#include "profile/idle.h"
#include "profile/timeline.h"

/* A resource with less of a site's samples is pooled with the others there. */
#define POOLED_BELOW 0.1

/* What an unwoken reader of a socket weighs: as likely idle as stuck. */
#define DORMANT_WEIGHT 0.1

/* Runs that differ in nothing but their thread and their time. */
struct run_batch {
	struct run_batch_key {
		const struct group *group;
		u32 kernel_stack;
		u32 user_stack;
		u32 resource;
		u32 syscall;
		u32 state;
		u16 quality;
		u16 mode;
	} key;
	u64 samples;
	struct wait *wait;
};

/* The samples of a group at a stack: for one resource, or for any. */
struct site {
	struct site_key {
		const struct group *group;
		u32 stack;
		u32 resource;
	} key;
	u64 samples;
};

#define ANY_RESOURCE UINT32_MAX

/* Returns the batch of each run that waits, in the order of for_each_run(). */
static GPtrArray *batch_runs(struct groups *groups, struct intern *batches)
{
	const struct profile *p = groups->sel->profile;
	GPtrArray *order = g_ptr_array_new();

	for_each_run(groups->sel, cursor) {
		const struct run *run = &cursor.run;
		struct run_batch_key key;
		struct run_batch *batch;

		if (!run_waits(p, run))
			continue;
		key = (struct run_batch_key){
			.group = groups_find(groups, run),
			.kernel_stack = stack_alike(p, run->kernel_stack),
			.user_stack = stack_alike(p, run->user_stack),
			.resource = run->resource,
			.syscall = run->state == STATE_RUNNABLE ? 0 : run->syscall,
			.state = run->state,
			.quality = run->quality,
			.mode = run->flags & (RUN_READER | RUN_WRITER),
		};
		batch = intern_entry(batches, &key);
		batch->samples += run->count;
		g_ptr_array_add(order, batch);
	}
	return order;
}

static u32 site_of(const struct run_batch_key *batch)
{
	/* A throttled thread stops wherever it happens to be. */
	if (batch->state == STATE_RUNNABLE)
		return 0;
	return batch->user_stack ?: batch->kernel_stack;
}

static struct site *site_at(struct intern *sites,
			    const struct run_batch_key *batch, u32 resource)
{
	struct site_key key = { batch->group, site_of(batch), resource };

	return intern_entry(sites, &key);
}

static struct wait *wait_for(struct waits *waits, struct intern *sites,
			     const struct run_batch_key *batch)
{
	const struct profile *p = waits->groups->sel->profile;
	struct cause_key cause = {
		.group = batch->group,
		.resource = batch->resource,
		.kind = profile_resource(p, batch->resource)->kind,
		.syscall = batch->syscall,
		.state = batch->state,
	};
	struct wait_key key = { .site = site_of(batch), .mode = batch->mode };
	struct wait *wait;

	if (share_of(site_at(sites, batch, batch->resource)->samples,
		     site_at(sites, batch, ANY_RESOURCE)->samples) < POOLED_BELOW)
		cause.resource = 0;
	key.cause = intern_entry(waits->causes, &cause);

	wait = intern_entry(waits->table, &key);
	if (!wait->id) {
		wait->id = intern_count(waits->table);
		wait->group = batch->group;
		wait->lengths = g_array_new(FALSE, FALSE, sizeof(u64));
	}
	return wait;
}

static void assign_batches(struct waits *waits, const struct intern *batches)
{
	struct intern *sites __destroy(intern) = intern_create_for(struct site);

	for (u32 id = 1; id <= intern_count(batches); id++) {
		const struct run_batch *batch = intern_at(batches, id);
		const struct run_batch_key *key = &batch->key;

		site_at(sites, key, key->resource)->samples += batch->samples;
		site_at(sites, key, ANY_RESOURCE)->samples += batch->samples;
	}
	for (u32 id = 1; id <= intern_count(batches); id++) {
		struct run_batch *batch = intern_at(batches, id);
		const struct run_batch_key *key = &batch->key;
		struct wait *wait = wait_for(waits, sites, key);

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

static void add_run(struct waits *waits, struct wait *wait,
		    const struct run_cursor *cursor)
{
	const struct profile *p = waits->groups->sel->profile;
	const struct run *run = &cursor->run;
	struct tally tally = tally_of(cursor);

	wait->nr_threads += wait->last_thread != run->thread;
	wait->last_thread = run->thread;
	tally_add(&wait->tally, &tally);
	tally_add(&wait->key.cause->tally, &tally);

	if (!(run->flags & RUN_CONTINUED) || !wait->lengths->len)
		add_length(p, wait, &cursor->whole);
	if (run_awaits_work(p, run))
		wait->awaiting += run->count;
	if ((run->flags & RUN_OLD) && (run->flags & RUN_UNFINISHED))
		wait->dormant += run->count;
	chains_add(waits->chains, wait, run);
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
	GPtrArray *cycles = deadlocks_at(sel->profile, sel->end_tick - 1);
	g_autofree bool *in_cycle = NULL;

	if (!cycles->len && waits->chains->deadlock) {
		g_ptr_array_unref(cycles);
		cycles = deadlocks_at(sel->profile, waits->chains->deadlock_tick);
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

/* Some pools queue on a lock for their turn to wait for a connection. */
static bool awaits_turn(const struct profile *p, const struct wait *wait)
{
	const struct link *holder = wait->blame.holder;
	const char *syscall;

	if (!holder || !holder->activity ||
	    holder->key.role.stem != wait->group->key.role.stem ||
	    share_of(holder->activity->samples, holder->samples) < 0.9)
		return false;
	syscall = profile_string(p, holder->activity->key.syscall);
	return g_str_has_prefix(syscall, "accept") ||
	       g_str_has_prefix(syscall, "epoll_");
}

static int compare_lengths(const void *a, const void *b)
{
	return descending(*(const u64 *)b, *(const u64 *)a);
}

static void weigh(const struct profile *p, struct wait *wait)
{
	const struct cause_key *cause = &wait->key.cause->key;
	double dormant = (double)wait->dormant;

	g_array_sort(wait->lengths, compare_lengths);
	wait->typical_ns =
		g_array_index(wait->lengths, u64, (wait->lengths->len - 1) / 2);
	wait->idle = !wait->deadlock &&
		     (2 * wait->awaiting > wait->tally.samples ||
		      awaits_turn(p, wait));

	wait->weight = (double)wait->tally.samples;
	if (cause->state == STATE_SLEEPING && !resource_is_lock(cause->kind) &&
	    cause->kind != RESOURCE_PAGE_FAULT)
		wait->weight -= dormant * (1 - DORMANT_WEIGHT / wait->nr_threads);
	wait->key.cause->weight += wait->weight;
}

static int compare_waits(const void *a, const void *b)
{
	const struct wait *x = *(void *const *)a, *y = *(void *const *)b;

	if (x->in_cycle != y->in_cycle)
		return y->in_cycle - x->in_cycle;
	if (x->deadlock != y->deadlock)
		return y->deadlock - x->deadlock;
	if (x->idle != y->idle)
		return x->idle - y->idle;
	return (x->weight < y->weight) - (x->weight > y->weight);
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
		if (run_waits(sel->profile, &cursor.run))
			add_run(waits, (*next++)->wait, &cursor);
	}
	chains_finish(waits->chains);
	find_deadlocks(waits);
	for (u32 id = 1; id <= intern_count(waits->table); id++)
		weigh(sel->profile, intern_at(waits->table, id));
	waits->ranked = intern_sorted(waits->table, compare_waits);
	return waits;
}

void waits_destroy(struct waits *waits)
{
	for (u32 i = 0; i < waits->ranked->len; i++)
		g_array_unref(((struct wait *)waits->ranked->pdata[i])->lengths);
	g_ptr_array_unref(waits->ranked);
	g_ptr_array_unref(waits->deadlocks);
	intern_destroy(waits->pair_counts);
	intern_destroy(waits->table);
	intern_destroy(waits->causes);
	chains_destroy(waits->chains);
	groups_destroy(waits->groups);
	g_free(waits);
}

struct run wait_example(const struct wait *wait)
{
	return (struct run){
		.state = wait->key.cause->key.state,
		.syscall = wait->key.cause->key.syscall,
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
