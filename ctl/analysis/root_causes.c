// SPDX-License-Identifier: GPL-2.0
/* Follows each wait that is surely in the way to its root, and adds up equal roots. */
#include "analysis/root_causes.h"

#include "analysis/follow.h"
#include "profile/descriptors.h"
#include "profile/names.h"
#include "profile/timeline.h"

/* Loads are in tasks, averaged over the ticks. */
#define MIN_ACTIVE_LOAD 0.05
#define MIN_LOAD 0.1
#define SLOW_LOAD 0.5
#define STUCK_NS NSEC_PER_SEC
/* At any one instant, some task is in a short wait. */
#define LASTING_NS (20 * NSEC_PER_MSEC)
#define MIN_RIVAL_SHARE 0.2
#define MAX_CPUS 8192

struct thread_marks {
	bool awaited; /* It is the root of another thread's chain. */
	bool unexplained;
};

/* The samples of a lock's waiters at which its holder is known, and is not. */
struct lock_knowledge {
	u64 known;
	u64 unknown;
};

struct cause_search {
	struct root_causes *causes;
	const struct waits *waits;
	struct groups *groups;
	const struct profile *profile;
	u64 ticks;
	GHashTable *devices; /* By volume: the finders may not get to every process. */
	struct thread_marks *threads;
	struct lock_knowledge *locks; /* For each resource. */
	u64 queued[MAX_CPUS];
};

/* A guessed volume is good enough within a process, but not between two. */
static u32 volume_of(const struct profile *p, const struct run *run)
{
	u32 volume = profile_resource(p, run->resource)->volume;

	return volume & VOLUME_GUESSED ? 0 : volume;
}

static const struct fact_record *device_of(const struct cause_search *s,
					   const struct run *run)
{
	if (!(run_kind(run)->finders & (FIND_DEVICE | FIND_FUSE_SERVER)))
		return NULL;
	return fact_first(run_facts(s->profile, run), FACT_DEVICE) ?:
		       g_hash_table_lookup(s->devices,
					   GUINT_TO_POINTER(
						   volume_of(s->profile, run)));
}

static void find_devices(struct cause_search *s)
{
	for_each_run(s->groups->sel, cursor) {
		void *volume =
			GUINT_TO_POINTER(volume_of(s->profile, &cursor.whole));

		if (volume && !(run_kind(&cursor.whole)->finders & FIND_SWAP) &&
		    !g_hash_table_lookup(s->devices, volume))
			g_hash_table_insert(s->devices, volume,
					    (void *)device_of(s, &cursor.whole));
	}
}

/* A wait that holds one program up, such as a read of a pipe, may be idle in another. */
static bool is_surely_held_up(const struct cause_search *s, const struct run *run)
{
	const struct wait_kind *kind = run_kind(run);
	struct judgement judgement;

	if (!run_waits(run) || kind->traits & WAIT_SLEEP)
		return false;
	judgement = run_judge(s->groups->sel->idle, run);
	if (judgement.class != WAIT_BLOCKED || judgement.grounds == GROUNDS_CHILD)
		return false;
	if (kind->evidence == BY_DESCRIPTOR)
		return run_descriptors(s->profile, run).owed;
	return kind->evidence != BY_CHILD;
}

static struct root_cause_key key_of_device(const struct cause_search *s,
					   const struct run *run,
					   const struct fact_record *device)
{
	bool frozen = run_kind(run)->resource == RESOURCE_FROZEN_FS;

	return (struct root_cause_key){
		.kind = CAUSE_DEVICE,
		.wait_kind = frozen ? run->kind : 0,
		.name = profile_string(s->profile, device->name ?: device->scope),
	};
}

/* A lock changes hands within a role, but a thread that stands still is one cause. */
static struct root_cause_key key_of_thread(const struct cause_search *s,
					   const struct run *run)
{
	const struct thread *thread = profile_thread(s->profile, run->thread);
	struct root_cause_key key = { .kind = CAUSE_THREAD };

	if (run->state == STATE_STOPPED)
		key.process = thread->process;
	else if (state_is_blocked(run->state) && s->threads[run->thread].awaited &&
		 run_length_ns(s->profile, run) >= STUCK_NS)
		key.resource = thread->tid;
	else
		key.role = groups_role(s->groups, run->thread, run->name);
	return key;
}

static struct root_cause_key key_of(const struct cause_search *s,
				    const struct critical_root *root)
{
	const struct profile *p = s->profile;
	const struct run *run = &root->whole;
	const struct resource *resource = profile_resource(p, run->resource);
	const struct fact_record *device = device_of(s, run);
	struct root_cause_key key = { .kind = CAUSE_WAIT, .wait_kind = run->kind };
	u32 traits = run_kind(run)->traits;

	if (root->kind == ROOT_CPU && !root->hops)
		return (struct root_cause_key){ .kind = CAUSE_CPU };
	if (root->kind == ROOT_LIMIT && root->fact)
		return (struct root_cause_key){
			.kind = CAUSE_LIMIT,
			.resource = root->fact->name,
			.name = profile_string(p, root->fact->scope),
		};
	if (root->unsampled.tid)
		return (struct root_cause_key){ .kind = CAUSE_THREAD,
						.resource = root->unsampled.tid };
	if (device)
		return key_of_device(s, run, device);

	if (resource->kind == RESOURCE_FREEZER || run_is_throttled(run))
		key.name = thread_process(p, run->thread)->cgroup;
	else if (traits & WAIT_SYSTEM && run->state != STATE_STOPPED)
		key.resource = volume_of(p, run);
	else if (traits & WAIT_LOCK && !(traits & WAIT_NAMELESS) &&
		 *resource->name)
		key.resource = run->resource;
	else if (run->state == STATE_UNINTERRUPTIBLE &&
		 !s->threads[run->thread].awaited)
		key.name = run_kernel_site(p, run);
	else
		return key_of_thread(s, run);
	return key;
}

static void take_example(const struct cause_search *s, struct root_cause *cause,
			 const struct critical_cursor *c, u64 length_ns)
{
	/* A wait for a thread is a better example than that thread's own wait. */
	bool by_hops = cause->key.kind != CAUSE_DEVICE &&
		       cause->key.kind != CAUSE_LIMIT &&
		       !c->root.hops != !cause->root.hops;

	if (cause->tasks.samples &&
	    (by_hops ? !c->root.hops : length_ns <= cause->longest_ns))
		return;
	cause->longest_ns = length_ns;
	cause->waiter = c->selected.whole;
	cause->waiter.name = c->selected.run.name;
	cause->tick = c->run.tick;
	cause->root = c->root;
	cause->device = device_of(s, &c->root.whole);
	if (run_waits(&cause->waiter))
		cause->wait = waits_find(s->waits, &c->selected);
}

static void add_piece(struct cause_search *s, const struct critical_cursor *c)
{
	struct root_cause_key key = key_of(s, &c->root);
	struct root_cause *cause = intern_entry(s->causes->table, &key);
	const struct run *run = &c->selected.whole;
	u64 length_ns = run_length_ns(s->profile, run);

	cause->mixed |= cause->tasks.samples &&
			c->root.whole.kind != cause->root.whole.kind;
	take_example(s, cause, c, length_ns);
	task_set_add(&cause->tasks, run->thread, c->run.count);
	if (!c->root.hops)
		task_set_add(&cause->direct, run->thread, c->run.count);
	if (key.kind == CAUSE_CPU)
		s->queued[run->cpu % MAX_CPUS] += c->run.count;
	if (!(run->flags & RUN_UNFINISHED) || !state_is_blocked(run->state) ||
	    length_ns < STUCK_NS ||
	    (!c->root.hops && cause->root.hops && key.kind == CAUSE_THREAD))
		return;
	cause->stuck_samples += c->run.count;
	if (length_ns > cause->age_ns) {
		cause->age_ns = length_ns;
		cause->old = run->flags & RUN_OLD;
	}
}

/* The run that the chain from @run has come to after so many @hops. */
static struct run run_after(struct graph *graph, struct run run, u64 tick,
			    u32 hops)
{
	struct run next;
	struct edge edge;

	while (hops-- && graph_edge(graph, &run, tick, &edge) &&
	       edge_follow(graph->sel->profile, &run, &edge, tick, &next))
		run = next;
	return run;
}

/* Here a queue for a CPU is a root, whoever has that CPU at the moment. */
static bool next_piece(struct critical_cursor *c)
{
	if (!critical_cursor_next(c))
		return false;
	if (c->root.took_cpu)
		c->root = (struct critical_root){
			.kind = ROOT_CPU,
			.whole = run_after(&c->graph, c->selected.whole,
					   c->run.tick, c->root.hops - 1),
			.hops = c->root.hops - 1,
		};
	return true;
}

static bool ends_at_unknown_holder(const struct critical_root *root)
{
	return root->kind == ROOT_UNKNOWN && !root->unsampled.tid &&
	       root->whole.resource &&
	       run_kind(&root->whole)->traits & WAIT_LOCK;
}

static void mark_roots_and_holders(struct cause_search *s,
				   struct critical_cursor c)
{
	while (next_piece(&c)) {
		struct lock_knowledge *lock =
			&s->locks[c.selected.whole.resource];

		if (c.root.hops && root_is_on_path(c.root.kind))
			s->threads[c.root.whole.thread].awaited = true;
		if (!c.root.hops && ends_at_unknown_holder(&c.root))
			lock->unknown += c.run.count;
		else
			lock->known += c.run.count;
	}
}

/* A lock's holder is unknown at the first ticks, which must not make a second cause. */
static bool is_known_at_other_ticks(const struct cause_search *s,
				    const struct critical_root *root)
{
	const struct lock_knowledge *lock = &s->locks[root->whole.resource];

	return ends_at_unknown_holder(root) && lock->known &&
	       (lock->known >= lock->unknown ||
		(root->whole.flags & RUN_OLD &&
		 root->whole.flags & RUN_UNFINISHED));
}

static void add_pieces(struct cause_search *s, struct critical_cursor c)
{
	struct idle_judge *judge = s->groups->sel->idle;

	while (next_piece(&c)) {
		const struct run *run = &c.selected.whole;

		/* A deadlock has a sentence of its own. */
		if (run->state == STATE_RUNNING || !root_is_on_path(c.root.kind) ||
		    c.root.kind == ROOT_DEADLOCK || run_awaits_work(judge, run) ||
		    is_known_at_other_ticks(s, &c.root))
			continue;
		if (run->state == STATE_RUNNABLE || is_surely_held_up(s, run) ||
		    (c.root.hops && is_surely_held_up(s, &c.root.whole)))
			add_piece(s, &c);
		else if (c.root.kind == ROOT_UNKNOWN &&
			 run_length_ns(s->profile, run) >= STUCK_NS)
			s->threads[run->thread].unexplained = true;
	}
}

static bool may_be_intended(const struct cause_search *s,
			    const struct root_cause *cause)
{
	const struct run *root = &cause->root.whole;

	if (!cause->root.hops)
		return root->state == STATE_STOPPED;
	return !(run_kind(&cause->waiter)->traits & (WAIT_LOCK | WAIT_SYSTEM)) &&
	       run_kind(&cause->waiter)->evidence == BY_NOTHING &&
	       run_kind(root)->traits & WAIT_INPUT &&
	       !is_surely_held_up(s, root);
}

static enum severity severity_of(const struct cause_search *s,
				 const struct root_cause *cause)
{
	double load = share_of(cause->tasks.samples, s->ticks);
	bool instant = s->ticks == 1;

	if (cause->kind == CAUSE_CPU)
		return load >= (instant ? MAX(2, s->profile->session.nr_cpus) :
					  SLOW_LOAD) ?
			       SEVERITY_SLOW :
			       SEVERITY_NONE;
	if (instant ? load < 2 && cause->longest_ns < LASTING_NS &&
			      !run_is_throttled(&cause->waiter) :
		      load < MIN_LOAD && cause->longest_ns < STUCK_NS)
		return SEVERITY_NONE;
	if (may_be_intended(s, cause))
		return SEVERITY_MINOR;
	if (2 * cause->stuck_samples >= cause->tasks.samples)
		return SEVERITY_STUCK;
	return load >= SLOW_LOAD || cause->longest_ns >= STUCK_NS ?
		       SEVERITY_SLOW :
		       SEVERITY_MINOR;
}

static void finish_cause(const struct cause_search *s, struct root_cause *cause)
{
	cause->kind = cause->key.kind;
	task_set_finish(&cause->direct, s->profile);
	/* A lone task that others wait for is their cause, whatever its own wait. */
	if (cause->kind == CAUSE_WAIT && cause->root.hops &&
	    cause->direct.threads->len <= 1)
		cause->kind = CAUSE_THREAD;
	/* Tasks that take turns at being the root all stay in the set. */
	if (cause->kind == CAUSE_THREAD && cause->root.hops)
		task_set_remove(&cause->tasks, &cause->direct);
	task_set_finish(&cause->tasks, s->profile);
	cause->severity = severity_of(s, cause);
}

static int compare_causes(const void *a, const void *b)
{
	const struct root_cause *x = *(void *const *)a, *y = *(void *const *)b;
	bool stuck = x->severity == SEVERITY_STUCK;

	return descending(x->severity, y->severity) ?:
	descending(stuck * x->tasks.threads->len, stuck * y->tasks.threads->len) ?:
		       descending(x->tasks.samples, y->tasks.samples);
}

/* Of the CPUs that have at least a quarter as long a queue as the worst. */
static struct cpu_rival find_rival(struct cause_search *s)
{
	struct intern *pairs __destroy(intern) = pair_counts_create();
	struct most_common busiest = {};
	struct cpu_rival rival = {};
	u64 worst = 0;

	for (u32 cpu = 0; cpu < MAX_CPUS; cpu++)
		worst = MAX(worst, s->queued[cpu]);
	if (!worst)
		return rival;
	for (u32 cpu = 0; cpu < MAX_CPUS; cpu++) {
		if (4 * s->queued[cpu] >= worst && !rival.nr_cpus++)
			rival.first_cpu = cpu;
	}
	for_each_run(s->groups->sel, cursor) {
		const struct run *run = &cursor.run;

		if (run->state == STATE_RUNNING &&
		    4 * s->queued[run->cpu % MAX_CPUS] >= worst)
			most_common_add(pairs, &busiest,
					intern_find(s->groups->table,
						    &groups_find(s->groups, run)->key),
					0, run->count);
	}
	rival.share = MIN(share_of(busiest.count, rival.nr_cpus * s->ticks), 1);
	if (rival.share >= MIN_RIVAL_SHARE)
		rival.group = intern_at(s->groups->table, busiest.first);
	return rival;
}

static void rank_threads(struct root_causes *causes, const struct task_set *set,
			 u32 rank)
{
	for (u32 i = 0; i < set->threads->len; i++)
		causes->ranks[g_array_index(set->threads, u32, i)] = rank;
}

static void rank_causes(struct cause_search *s)
{
	struct root_causes *causes = s->causes;
	GPtrArray *ranked = intern_sorted(causes->table, compare_causes);

	for (u32 i = ranked->len; i--;) {
		const struct root_cause *cause = ranked->pdata[i];

		if (cause->severity == SEVERITY_NONE) {
			g_ptr_array_remove_index(ranked, i);
			continue;
		}
		rank_threads(causes, &cause->tasks, i + 1);
		rank_threads(causes, &cause->direct, i + 1);
		causes->ranks[cause->root.whole.thread] = i + 1;
	}
	causes->ranked = ranked;
}

static int compare_ranks(const void *a, const void *b, void *data)
{
	const struct group *x = *(void *const *)a, *y = *(void *const *)b;
	const u32 *ranks = data;

	/* No cause, which is 0, goes after the last. */
	return descending(ranks[y->last_thread] - 1, ranks[x->last_thread] - 1);
}

static bool is_active(const struct cause_search *s, const struct group *group)
{
	const u64 *states = group->tally.states;
	u64 busy = states[STATE_RUNNING] + states[STATE_RUNNABLE] +
		   states[STATE_UNINTERRUPTIBLE];

	/* A kworker's spells between its work items are a group of their own. */
	if (group->kernel && group->awaiting == group->tally.samples)
		return false;
	return s->causes->ranks[group->last_thread] ||
	       (!group->key.idle && share_of(busy, s->ticks) >= MIN_ACTIVE_LOAD);
}

static void find_active_groups(struct cause_search *s)
{
	const GPtrArray *ranked = s->groups->ranked;

	s->causes->active = g_ptr_array_new();
	for (u32 i = 0; i < ranked->len; i++) {
		if (is_active(s, ranked->pdata[i]))
			g_ptr_array_add(s->causes->active, ranked->pdata[i]);
	}
	g_ptr_array_sort_with_data(s->causes->active, compare_ranks,
				   s->causes->ranks);
}

static void find_other_threads(struct cause_search *s)
{
	for_each_run(s->groups->sel, cursor) {
		u32 thread = cursor.run.thread;

		if (s->causes->ranks[thread])
			continue;
		if (s->threads[thread].unexplained)
			task_set_add(&s->causes->unexplained, thread,
				     cursor.run.count);
		else if (s->groups->idle[thread])
			task_set_add(&s->causes->idle, thread, cursor.run.count);
	}
}

struct root_causes *root_causes_create(const struct waits *waits)
{
	const struct selection *sel = waits->groups->sel;
	struct root_causes *causes = g_new0(struct root_causes, 1);
	g_autofree struct cause_search *s = g_new0(struct cause_search, 1);
	g_autofree struct thread_marks *threads =
		g_new0(struct thread_marks, sel->profile->threads->len);
	g_autofree struct lock_knowledge *locks =
		g_new0(struct lock_knowledge, sel->profile->resources->len);
	g_autoptr(GHashTable) devices = g_hash_table_new(NULL, NULL);
	/* A cursor owns nothing before its first step, so each pass takes a copy. */
	struct critical_cursor pieces = critical_pieces(waits->groups, NULL);

	causes->table = intern_create_for(struct root_cause);
	causes->ranks = g_new0(u32, sel->profile->threads->len);
	s->causes = causes;
	s->waits = waits;
	s->groups = waits->groups;
	s->profile = sel->profile;
	s->ticks = recorded_ticks(sel->profile, sel->first_tick, sel->end_tick);
	s->devices = devices;
	s->threads = threads;
	s->locks = locks;

	find_devices(s);
	mark_roots_and_holders(s, pieces);
	add_pieces(s, pieces);
	for (u32 id = 1; id <= intern_count(causes->table); id++)
		finish_cause(s, intern_at(causes->table, id));
	rank_causes(s);
	causes->rival = find_rival(s);
	find_active_groups(s);
	find_other_threads(s);
	task_set_finish(&causes->idle, sel->profile);
	task_set_finish(&causes->unexplained, sel->profile);
	return causes;
}

void root_causes_destroy(struct root_causes *causes)
{
	for (u32 id = 1; id <= intern_count(causes->table); id++) {
		const struct root_cause *cause = intern_at(causes->table, id);

		g_array_unref(cause->tasks.threads);
		g_array_unref(cause->direct.threads);
	}
	g_array_unref(causes->unexplained.threads);
	g_array_unref(causes->idle.threads);
	g_ptr_array_unref(causes->active);
	g_ptr_array_unref(causes->ranked);
	g_free(causes->ranks);
	intern_destroy(causes->table);
	g_free(causes);
}

struct edge root_cause_last_edge(const struct selection *sel,
				 const struct root_cause *cause, struct run *from)
{
	struct graph graph = graph_of(sel);
	struct edge edge = {};

	*from = run_after(&graph, cause->waiter, cause->tick,
			  cause->root.hops - 1);
	graph_edge(&graph, from, cause->tick, &edge);
	return edge;
}
