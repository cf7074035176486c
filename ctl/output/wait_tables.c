// SPDX-License-Identifier: GPL-2.0
/* Makes a row of each wait, and of each chain from a wait to its root. */
#include "output/wait_tables.h"

#include <math.h>

#include "analysis/roots.h"
#include "output/common_columns.h"
#include "output/phrases.h"
#include "profile/names.h"
#include "profile/timeline.h"

struct resource_cells {
	const char *kind;
	const char *name;
	const char *syscall;
};

static const struct column resource_columns[] = {
	{ "kind", COL_STRING(resource_cells, kind) },
	{ "resource", COL_STRING(resource_cells, name) },
	{ "syscall", COL_STRING(resource_cells, syscall) },
	{},
};

static struct resource_cells resource_cells(const struct profile *p,
					    const struct run *run)
{
	const struct resource *resource = profile_resource(p, run->resource);

	return (struct resource_cells){
		.kind = resource_kind_names[resource->kind],
		.name = resource->name,
		.syscall = profile_string(p, run->syscall),
	};
}

struct kind_cells {
	const char *reason;
	const char *class;
};

static const struct column kind_columns[] = {
	{ "reason", COL_STRING(kind_cells, reason) },
	{ "class", COL_STRING(kind_cells, class) },
	{},
};

static struct kind_cells kind_cells(const struct wait *wait)
{
	return (struct kind_cells){ wait_kind(wait)->name,
				    wait_class_names[wait->judgement.class] };
}

/* The commonest thread that a link leads to. */
struct thread_cells {
	const char *name;
	s64 tid;
};

static const struct column thread_columns[] = {
	{ "", COL_STRING(thread_cells, name) },
	{ "_tid", COL_TID(thread_cells, tid) },
	{},
};

static struct thread_cells thread_cells(const struct profile *p,
					const struct link *link)
{
	if (!link || !link_is_thread(link))
		return (struct thread_cells){ .tid = NO_TID };
	/* The name of a thread that was never sampled may be unknown, and not empty. */
	if (link->activity)
		return (struct thread_cells){
			thread_label(p, link->thread_id.second),
			link->thread_id.first
		};
	return (struct thread_cells){
		.name = profile_string(p, link->thread_id.second),
		.tid = link->thread_id.first,
	};
}

/* What a holder or a root was mostly doing. */
struct activity_cells {
	char *text; /* To be freed. */
	double share;
	struct run run;
};

static const struct column activity_columns[] = {
	{ "activity", COL_STRING(activity_cells, text) },
	{ "activity_share", COL_REAL(activity_cells, share) },
	{ "kernel_stack", COL_STACK(activity_cells, run.kernel_stack) },
	{ "user_stack", COL_STACK(activity_cells, run.user_stack) },
	{},
};

static struct activity_cells activity_cells(const struct profile *p,
					    const struct activity *activity,
					    u64 part, u64 whole)
{
	struct activity_cells cells = {
		.share = share_of(part, whole),
		.run = activity_example(activity),
	};

	cells.text = doing_text(p, &cells.run);
	return cells;
}

struct wait_row {
	struct wait wait;
	struct run example;
	const char *threads;
	const char *state;
	struct resource_cells resource;
	struct portion total;
	u32 count;
	double typical_seconds;
	double longest_seconds;
	double longest_at;
	u32 longest_tid;
	double age_seconds;
	struct thread_cells holder;
	double holder_share;
	struct activity_cells holder_activity;
	const char *waker_kind;
	struct thread_cells waker;
	double waker_share;
	struct most_common wake_stacks;
	struct kind_cells kind;
	const char *relation;
	char *culprit;
	char *device;
	u32 whole_count;
	double whole_typical_seconds;
};

static const struct column wait_columns[] = {
	{ "threads", COL_STRING(wait_row, threads) },
	{ "nr_threads", COL_INT(wait_row, wait.nr_threads) },
	{ "state", COL_STRING(wait_row, state) },
	{ COL_GROUP(wait_row, resource, resource_columns) },
	{ "nr_resources", COL_INT(wait_row, wait.resource.nr_pairs) },
	{ "samples", COL_INT(wait_row, wait.tally.samples) },
	{ "seconds", COL_REAL(wait_row, total.seconds) },
	{ COL_GROUP(wait_row, total.estimate, estimate_columns) },
	{ "count", COL_INT(wait_row, count) },
	{ "typical_seconds", COL_REAL(wait_row, typical_seconds) },
	{ "longest_seconds", COL_REAL(wait_row, longest_seconds) },
	{ "longest_at", COL_REAL(wait_row, longest_at) },
	{ "longest_tid", COL_INT(wait_row, longest_tid) },
	{ "age_seconds", COL_REAL(wait_row, age_seconds) },
	{ "idle", COL_BOOL(wait_row, wait.idle) },
	{ "deadlock", COL_BOOL(wait_row, wait.deadlock) },
	{ "estimated", COL_BOOL(wait_row, wait.estimated) },
	{ "holder", COL_GROUP(wait_row, holder, thread_columns) },
	{ "holder_share", COL_REAL(wait_row, holder_share) },
	{ "holder_", COL_GROUP(wait_row, holder_activity, activity_columns) },
	{ "waker_kind", COL_STRING(wait_row, waker_kind) },
	{ "waker", COL_GROUP(wait_row, waker, thread_columns) },
	{ "waker_share", COL_REAL(wait_row, waker_share) },
	{ "waker_kernel_stack", COL_STACK(wait_row, wake_stacks.first) },
	{ "waker_user_stack", COL_STACK(wait_row, wake_stacks.second) },
	{ "kernel_stack", COL_STACK(wait_row, example.kernel_stack) },
	{ "user_stack", COL_STACK(wait_row, example.user_stack) },
	{ COL_GROUP(wait_row, kind, kind_columns) },
	{ "relation", COL_STRING(wait_row, relation) },
	{ "culprit", COL_STRING(wait_row, culprit) },
	{ "device", COL_STRING(wait_row, device) },
	{ "whole_count", COL_INT(wait_row, whole_count) },
	{ "whole_typical_seconds", COL_REAL(wait_row, whole_typical_seconds) },
	{},
};

static double link_share(const struct link *link)
{
	return link ? share_of(link->samples, link->wait->tally.samples) : NAN;
}

static void add_wait(struct table *table, const struct wait *wait)
{
	const struct profile *p = table->profile;
	const struct link *holder = wait->blame.holder;
	const struct link *waker = wait->blame.waker;
	const struct link *next = wait->blame.next;
	const struct fact_record *device =
		fact_first(run_facts(p, &wait->longest), FACT_DEVICE);
	struct run run = wait_example(wait);
	struct wait_row row = {
		.wait = *wait,
		.example = run,
		.threads = wait->group->label,
		.state = state_names[run.state],
		.resource = resource_cells(p, &run),
		.total = portion_of(p, &wait->tally, &wait->group->tally),
		.count = wait->part_lengths->len,
		.typical_seconds = ns_seconds((s64)wait->typical_part_ns),
		.whole_count = wait->lengths->len,
		.whole_typical_seconds = ns_seconds((s64)wait->typical_ns),
		.longest_seconds = ns_seconds((s64)wait->longest_ns),
		.longest_at = ns_seconds(wait_longest_since(p, wait)),
		.longest_tid = profile_thread(p, wait->longest.thread)->tid,
		.age_seconds = wait->age_ns ? ns_seconds((s64)wait->age_ns) : NAN,
		.holder = thread_cells(p, holder),
		.holder_share = link_share(holder),
		.holder_activity.share = NAN,
		.waker = thread_cells(p, waker),
		.waker_share = link_share(waker),
		.kind = kind_cells(wait),
		.relation = next ? relation_names[next->key.relation] : NULL,
		.culprit = next ? link_text(p, next) : NULL,
		.device = device ? device_text(p, device) : NULL,
	};

	if (holder && holder->activity)
		row.holder_activity = activity_cells(p, holder->activity,
						     holder->activity->samples,
						     holder->seen);
	if (waker) {
		row.waker_kind = waker_kind_names[waker->key.waker_kind];
		row.wake_stacks = waker->wake_stacks;
	}
	table_add(table, &row);
	g_free(row.device);
	g_free(row.culprit);
	g_free(row.holder_activity.text);
}

void waits_table(struct table *table, const struct waits *waits, u64 limit)
{
	table_begin(table, "waits", wait_columns);
	for (u32 i = 0; i < MIN(waits->ranked->len, limit); i++)
		add_wait(table, waits->ranked->pdata[i]);
	table_end(table);
}

GPtrArray *chain_steps(const struct profile *p, const struct link *link)
{
	GPtrArray *steps = g_ptr_array_new_with_free_func(g_free);
	const struct wait *wait = link->wait;

	for (; link; link = link->via ? link->via->key.link : NULL) {
		g_autofree char *who = link_text(p, link);
		struct run run;

		g_ptr_array_insert(steps, 0,
				   g_strdup_printf("%s %s",
						   relation_texts[link->key.relation],
						   who));
		if (link->via) {
			run = activity_example(link->via);
			g_ptr_array_insert(steps, 0, run_describe(p, &run));
		}
	}
	g_ptr_array_insert(steps, 0, wait_text(p, wait));
	return steps;
}

struct chain_row {
	struct link link;
	struct wait wait;
	struct thread_cells root;
	const char *root_kind;
	u64 root_samples;
	const char *relation;
	double seconds;
	double share;
	bool deadlock;
	const char *waiters;
	struct resource_cells resource;
	GPtrArray *path;
	struct activity_cells activity;
	struct kind_cells kind;
};

static const struct column chain_columns[] = {
	{ "root", COL_GROUP(chain_row, root, thread_columns) },
	{ "root_kind", COL_STRING(chain_row, root_kind) },
	{ "root_samples", COL_INT(chain_row, root_samples) },
	{ "relation", COL_STRING(chain_row, relation) },
	{ "samples", COL_INT(chain_row, link.root_samples) },
	{ "seconds", COL_REAL(chain_row, seconds) },
	{ "share", COL_REAL(chain_row, share) },
	{ "idle", COL_BOOL(chain_row, wait.idle) },
	{ "deadlock", COL_BOOL(chain_row, deadlock) },
	{ "estimated", COL_BOOL(chain_row, wait.estimated) },
	{ "waiters", COL_STRING(chain_row, waiters) },
	{ COL_GROUP(chain_row, resource, resource_columns) },
	{ "path", COL_STRINGS(chain_row, path) },
	{ COL_GROUP(chain_row, activity, activity_columns) },
	{ "waker_kernel_stack", COL_STACK(chain_row, link.wake_stacks.first) },
	{ "waker_user_stack", COL_STACK(chain_row, link.wake_stacks.second) },
	{ COL_GROUP(chain_row, kind, kind_columns) },
	{},
};

static const char *root_kind(const struct link *link)
{
	if (link->key.relation == RELATION_LIMITED)
		return "limit";
	if (link->key.relation == RELATION_DEVICE)
		return "device";
	return waker_kind_names[link->key.waker_kind];
}

static void add_chain(struct table *table, const struct root *root)
{
	const struct profile *p = table->profile;
	const struct link *link = root->link;
	const struct activity *activity = link->root_activity;
	g_autoptr(GPtrArray) steps = chain_steps(p, link);
	g_autofree char *who = link_text(p, link);
	struct run run = wait_example(link->wait);
	struct chain_row row = {
		.link = *link,
		.wait = *link->wait,
		.root = thread_cells(p, link),
		.root_kind = root_kind(link),
		.root_samples = root->samples,
		.relation = relation_names[link->key.relation],
		.seconds = samples_seconds(p, link->root_samples),
		.share = share_of(link->root_samples, link->wait->tally.samples),
		.deadlock = link->deadlock || link->wait->deadlock,
		.waiters = link->wait->group->label,
		.resource = resource_cells(p, &run),
		.path = steps,
		.activity.share = NAN,
		.kind = kind_cells(link->wait),
	};

	if (link->fact && !link_is_thread(link))
		row.root.name = who;
	if (activity)
		row.activity = activity_cells(p, activity, activity->root_samples,
					      link->root_seen);
	table_add(table, &row);
	g_free(row.activity.text);
}

void chains_table(struct table *table, const struct waits *waits, u64 limit)
{
	g_autoptr(GArray) roots = roots_of(waits->chains);

	table_begin(table, "chains", chain_columns);
	for (u32 i = 0; i < MIN(roots->len, limit); i++)
		add_chain(table, &g_array_index(roots, struct root, i));
	table_end(table);
}

void print_if_estimated(struct screen *screen, const struct waits *waits)
{
	if (waits->chains->estimated)
		screen_wrap(screen, 0,
			    DIM
			    "Holders, wakers and roots are estimated from %s of the waiting samples; a filter can make them exact.",
			    word_number(CHAIN_MAX_FOLLOWED).text);
}
