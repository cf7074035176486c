// SPDX-License-Identifier: GPL-2.0
/* Applies forks, execs and mappings to each process's list of address spaces. */
#include "maps/tracker.h"

#include <errno.h>
#include <signal.h>

#include "util/clock.h"

#define MAX_BACKLOG 16384
#define SWEEP_INTERVAL_NS NSEC_PER_SEC
#define REREAD_INTERVAL_NS NSEC_PER_SEC
/* History is kept this much longer, as a capture can be older than its drain. */
#define GRACE_NS NSEC_PER_SEC
/*
 * A process that is no longer young is tested for life at every fourth sweep. Among
 * so many that this would make over TESTS_PER_SWEEP, it is tested less often.
 */
#define YOUNG_SWEEPS 8
#define MIN_SWEEPS_PER_TEST 4
#define MAX_SWEEPS_PER_TEST 16
#define TESTS_PER_SWEEP 120
/* After lost events, the maps of more processes than this are read only on demand. */
#define MAX_REREAD_AT_ONCE 64

struct process {
	u32 nr_sweeps;
	u64 gone_ns; /* When it was found to have died, or 0. */
	GPtrArray *spaces; /* Oldest first, and never empty. */
};

struct tracker {
	struct binary_cache *cache;
	struct file_root *own;
	bool children;
	u64 swept_ns;

	GMutex lock; /* Never held across a call that needs the target's locks. */
	GHashTable *processes;
	/* The recent events of other processes, any of which a capture may name. */
	GQueue backlog;
	GHashTable *backlog_counts; /* By tgid. */
	bool lost_events;
};

struct map_event *map_event_copy(const struct map_event *event)
{
	struct map_event *copy = g_memdup2(event, sizeof(*event));

	copy->region.file.path = g_strdup(event->region.file.path);
	return copy;
}

void map_event_free(void *data)
{
	struct map_event *event = data;

	g_free(event->region.file.path);
	g_free(event);
}

static void process_free(void *data)
{
	struct process *process = data;

	g_ptr_array_unref(process->spaces);
	g_free(process);
}

struct tracker *tracker_create(bool children)
{
	struct tracker *tracker = g_new0(struct tracker, 1);

	tracker->children = children;
	tracker->cache = binary_cache_create();
	tracker->own = file_root_of_directory("/");
	g_mutex_init(&tracker->lock);
	tracker->processes =
		g_hash_table_new_full(NULL, NULL, NULL, process_free);
	tracker->backlog_counts = g_hash_table_new(NULL, NULL);
	return tracker;
}

void tracker_destroy(struct tracker *tracker)
{
	g_queue_clear_full(&tracker->backlog, map_event_free);
	g_hash_table_unref(tracker->backlog_counts);
	g_hash_table_unref(tracker->processes);
	g_mutex_clear(&tracker->lock);
	file_root_put(tracker->own);
	binary_cache_close(tracker->cache);
	binary_cache_put(tracker->cache);
	g_free(tracker);
}

static struct process *find_process(struct tracker *tracker, u32 tgid)
{
	return g_hash_table_lookup(tracker->processes, GUINT_TO_POINTER(tgid));
}

static struct process *add_process(struct tracker *tracker, u32 tgid)
{
	struct process *process = g_new0(struct process, 1);

	process->spaces = g_ptr_array_new_with_free_func(
		(GDestroyNotify)address_space_destroy);
	g_hash_table_insert(tracker->processes, GUINT_TO_POINTER(tgid), process);
	return process;
}

static struct address_space *space_at(const struct process *process, u64 time_ns)
{
	u32 i = process->spaces->len - 1;

	while (i && ((struct address_space *)process->spaces->pdata[i])->since_ns >
			    time_ns)
		i--;
	return process->spaces->pdata[i];
}

static struct address_space *current_space(const struct process *process)
{
	return space_at(process, UINT64_MAX);
}

static void enter_space(struct process *process, struct address_space *space)
{
	if (process->spaces->len)
		address_space_end(current_space(process), space->since_ns);
	g_ptr_array_add(process->spaces, space);
	process->gone_ns = 0;
}

/* The process may have changed its root or its user, or be gone already. */
static struct address_space *empty_space(u32 tgid, u64 since_ns,
					 struct file_root *former)
{
	struct file_root *root = file_root_of_thread(tgid);
	struct address_space *space =
		address_space_create(tgid, since_ns, root ?: former);

	file_root_put(root);
	return space;
}

/* The maps are read when they are first waited for, unless start_reading() is called. */
static struct address_space *space_from_proc(struct tracker *tracker, u32 tgid,
					     u64 since_ns)
{
	struct address_space *space =
		address_space_create(tgid, since_ns, tracker->own);

	space->initial_maps =
		proc_maps_create(tracker->cache, tgid, tracker->own);
	return space;
}

static struct address_space *start_reading(struct address_space *space)
{
	job_start(&space->initial_maps->job);
	return space;
}

static void apply_fork(struct tracker *tracker, struct process *process,
		       const struct map_event *event)
{
	const struct process *parent = find_process(tracker, event->parent);
	u64 time_ns = event->time_ns;

	enter_space(process,
		    parent ? address_space_fork(space_at(parent, time_ns),
						event->tgid, time_ns) :
			     start_reading(space_from_proc(tracker, event->tgid,
							   time_ns)));
}

static void apply(struct tracker *tracker, struct process *process,
		  const struct map_event *event)
{
	if (event->type == MAP_EVENT_FORK)
		apply_fork(tracker, process, event);
	else if (event->type == MAP_EVENT_EXEC)
		enter_space(process, empty_space(event->tgid, event->time_ns,
						 address_space_root(current_space(
							 process))));
	else
		address_space_map(current_space(process), tracker->cache,
				  &event->region, event->tid, event->time_ns);
}

static void count_in_backlog(struct tracker *tracker, u32 tgid, int change)
{
	void *key = GUINT_TO_POINTER(tgid);
	int count = GPOINTER_TO_INT(
			    g_hash_table_lookup(tracker->backlog_counts, key)) +
		    change;

	if (count)
		g_hash_table_insert(tracker->backlog_counts, key,
				    GINT_TO_POINTER(count));
	else
		g_hash_table_remove(tracker->backlog_counts, key);
}

static void drop_oldest_event(struct tracker *tracker)
{
	struct map_event *event = g_queue_pop_head(&tracker->backlog);

	count_in_backlog(tracker, event->tgid, -1);
	map_event_free(event);
}

static void start_over(struct tracker *tracker, u64 time_ns)
{
	struct process *process;
	GHashTableIter iter;
	void *tgid;

	tracker->lost_events = true;
	while (tracker->backlog.length)
		drop_oldest_event(tracker);
	g_hash_table_iter_init(&iter, tracker->processes);
	while (g_hash_table_iter_next(&iter, &tgid, (void **)&process)) {
		if (process->gone_ns)
			continue;
		enter_space(process,
			    space_from_proc(tracker, GPOINTER_TO_UINT(tgid),
					    time_ns));
		if (g_hash_table_size(tracker->processes) <= MAX_REREAD_AT_ONCE)
			start_reading(current_space(process));
	}
}

static struct process *followed_process(struct tracker *tracker,
					const struct map_event *event)
{
	struct process *process = find_process(tracker, event->tgid);

	if (!process && tracker->children && event->type == MAP_EVENT_FORK &&
	    find_process(tracker, event->parent))
		return add_process(tracker, event->tgid);
	return process;
}

void tracker_apply(struct tracker *tracker, const struct map_event *event)
{
	g_autoptr(GMutexLocker)
		locker G_GNUC_UNUSED = g_mutex_locker_new(&tracker->lock);
	struct process *process;

	if (event->type == MAP_EVENT_LOST) {
		start_over(tracker, event->time_ns);
		return;
	}
	process = followed_process(tracker, event);
	if (process) {
		apply(tracker, process, event);
		return;
	}
	g_queue_push_tail(&tracker->backlog, map_event_copy(event));
	count_in_backlog(tracker, event->tgid, 1);
	if (tracker->backlog.length > MAX_BACKLOG)
		drop_oldest_event(tracker);
}

static struct process *follow(struct tracker *tracker, u32 tgid, bool expected)
{
	struct process *process = find_process(tracker, tgid);
	struct address_space *space;

	if (process)
		return process;
	process = add_process(tracker, tgid);
	space = space_from_proc(tracker, tgid, 0);
	space->initial_maps->pin_private = expected;
	enter_space(process, start_reading(space));
	if (!g_hash_table_contains(tracker->backlog_counts,
				   GUINT_TO_POINTER(tgid)))
		return process;

	for (GList *link = tracker->backlog.head; link; link = link->next) {
		const struct map_event *event = link->data;

		if (event->tgid != tgid)
			continue;
		/* The child may be gone: learn its mappings from its parent. */
		if (event->type == MAP_EVENT_FORK && event->parent)
			follow(tracker, event->parent, false);
		apply(tracker, process, event);
	}
	return process;
}

void tracker_follow(struct tracker *tracker, u32 tgid)
{
	g_autoptr(GMutexLocker)
		locker G_GNUC_UNUSED = g_mutex_locker_new(&tracker->lock);

	follow(tracker, tgid, true);
}

struct address_space *tracker_space(struct tracker *tracker, u32 tgid, u64 time_ns)
{
	g_autoptr(GMutexLocker)
		locker G_GNUC_UNUSED = g_mutex_locker_new(&tracker->lock);

	return space_at(follow(tracker, tgid, false), time_ns);
}

u64 tracker_version(struct tracker *tracker, const struct address_space *space,
		    u64 time_ns)
{
	g_autoptr(GMutexLocker)
		locker G_GNUC_UNUSED = g_mutex_locker_new(&tracker->lock);

	return address_space_version(space, time_ns);
}

struct mapping *tracker_find(struct tracker *tracker,
			     const struct address_space *space, u64 addr,
			     u64 time_ns)
{
	g_autoptr(GMutexLocker)
		locker G_GNUC_UNUSED = g_mutex_locker_new(&tracker->lock);

	return address_space_find(space, addr, time_ns);
}

struct mapping *tracker_find_below(struct tracker *tracker,
				   const struct address_space *space, u64 addr,
				   u64 time_ns)
{
	g_autoptr(GMutexLocker)
		locker G_GNUC_UNUSED = g_mutex_locker_new(&tracker->lock);

	return address_space_find_below(space, addr, time_ns);
}

void tracker_find_host(struct tracker *tracker, const struct address_space *space,
		       struct mapping *mapping, u64 addr)
{
	g_autoptr(GMutexLocker)
		locker G_GNUC_UNUSED = g_mutex_locker_new(&tracker->lock);

	address_space_find_host(space, mapping, addr);
}

struct proc_maps *tracker_reread_maps(struct tracker *tracker,
				      struct address_space *space)
{
	g_autoptr(GMutexLocker)
		locker G_GNUC_UNUSED = g_mutex_locker_new(&tracker->lock);
	struct proc_maps *last = space->reread_maps;

	if (space != current_space(find_process(tracker, space->tgid)))
		return NULL;
	if (last && (!job_done(&last->job) ||
		     now_ns() - last->finished_ns < REREAD_INTERVAL_NS))
		return NULL;
	address_space_set_reread_maps(space,
				      proc_maps_create(tracker->cache, space->tgid,
						       address_space_root(space)));
	return space->reread_maps;
}

struct process_sweep {
	u64 time_ns;
	u32 sweeps_per_test;
};

static gboolean sweep_process(void *tgid, void *value, void *data)
{
	const struct process_sweep *sweep = data;
	u64 time_ns = sweep->time_ns;
	struct process *process = value;

	if (process->gone_ns)
		return process->gone_ns < time_ns;
	if (++process->nr_sweeps > YOUNG_SWEEPS &&
	    (process->nr_sweeps + GPOINTER_TO_UINT(tgid)) % sweep->sweeps_per_test)
		return false;
	/* A process can outlive its main thread, so test it with kill(). */
	if (kill(GPOINTER_TO_INT(tgid), 0) && errno == ESRCH)
		process->gone_ns = now_ns();
	while (process->spaces->pdata[0] != space_at(process, time_ns))
		g_ptr_array_remove_index(process->spaces, 0);
	address_space_prune(process->spaces->pdata[0], time_ns);
	return false;
}

void tracker_advance(struct tracker *tracker, u64 time_ns)
{
	const struct map_event *oldest;
	u32 sweeps;

	if (time_ns < GRACE_NS || time_ns < tracker->swept_ns + SWEEP_INTERVAL_NS)
		return;
	tracker->swept_ns = time_ns;
	time_ns -= GRACE_NS;

	g_mutex_lock(&tracker->lock);
	while ((oldest = g_queue_peek_head(&tracker->backlog)) &&
	       oldest->time_ns < time_ns)
		drop_oldest_event(tracker);
	sweeps = g_hash_table_size(tracker->processes) / TESTS_PER_SWEEP;
	sweeps = CLAMP(sweeps, MIN_SWEEPS_PER_TEST, MAX_SWEEPS_PER_TEST);
	g_hash_table_foreach_remove(tracker->processes, sweep_process,
				    &(struct process_sweep){ time_ns, sweeps });
	g_mutex_unlock(&tracker->lock);
	binary_cache_trim(tracker->cache, time_ns);
}

struct binary_cache *tracker_binaries(struct tracker *tracker)
{
	return tracker->cache;
}

bool tracker_lost_events(struct tracker *tracker)
{
	g_autoptr(GMutexLocker)
		locker G_GNUC_UNUSED = g_mutex_locker_new(&tracker->lock);

	return tracker->lost_events;
}
