// SPDX-License-Identifier: GPL-2.0
/* Follows each thread from event to event, opening and closing its runs. */
#include "collect/collector.h"

#include <unistd.h>

#include <string.h>

#include "collect/kernel_stacks.h"
#include "collect/preemption.h"
#include "collect/resources.h"
#include "waits/syscall.h"

/* Few threads can be followed, so the wakers of shorter waits are not. */
#define LONG_WAIT_NS (20 * NSEC_PER_MSEC)

G_STATIC_ASSERT((int)STATE_LOST == (int)STACKSAMPLER_STATE_LOST);

/* A join that goes on: its holder is the thread that it names. */
struct join {
	struct awaited awaited;
	u64 tick;
};

struct collector {
	struct dictionary *dict;
	struct sink *sink;
	struct resolver *resolver;
	struct values *values; /* NULL without --values. */
	struct thread_table *threads;
	struct classifier *classifier;
	struct holds *holds;
	struct objects *objects;
	struct resources *resources;
	struct topics *topics;
	GHashTable *joins; /* By live thread. */
	GHashTable *wakes; /* By CPU: the latest that had a capture. */
	GHashTable *wakers; /* The ids of those that are worth following. */
	u64 start_ns;
	u64 reached;
	const struct early_walk *early; /* Of the event in hand, or NULL. */
	struct kernel_stacks kernel_stacks;
};

struct collector *collector_create(struct dictionary *dict, struct sink *sink,
				   struct resolver *resolver, u64 start_ns)
{
	struct collector *c = g_new0(struct collector, 1);

	c->dict = dict;
	c->sink = sink;
	c->resolver = resolver;
	c->threads = thread_table_create(dict, sink);
	c->classifier = classifier_create(dict);
	c->holds = holds_create(dict, sink, c->threads);
	c->resources =
		resources_create(dict, sink, resolver, c->classifier, c->holds);
	c->topics = topics_create(sysconf(_SC_NPROCESSORS_ONLN));
	c->joins = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	c->wakes = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	c->wakers = g_hash_table_new(NULL, NULL);
	c->objects = objects_create(dict, sink, resolver, c->classifier,
				    c->threads, c->resources);
	c->start_ns = start_ns;
	return c;
}

void collector_destroy(struct collector *c)
{
	g_hash_table_destroy(c->wakers);
	g_hash_table_destroy(c->wakes);
	g_hash_table_destroy(c->joins);
	topics_destroy(c->topics);
	resources_destroy(c->resources);
	objects_destroy(c->objects);
	holds_destroy(c->holds);
	classifier_destroy(c->classifier);
	thread_table_destroy(c->threads);
	g_free(c);
}

void collector_use_values(struct collector *c, struct values *values)
{
	c->values = values;
}

static u32 kernel_stack(struct collector *c, const struct event *event)
{
	u32 *recent = kernel_stacks_slot(&c->kernel_stacks, event), stack;

	if (recent && *recent)
		return *recent;
	stack = resolver_kernel_stack(c->resolver, event->frames,
				      event->nr_frames,
				      event->flags & STACKSAMPLER_F_EXACT);
	stack = classify_strip_probe(c->classifier, stack);
	if (recent)
		*recent = stack;
	return stack;
}

struct user_capture event_user_capture(const struct event *event)
{
	u32 size = MIN(event->stack_received, event->stack_size);

	return (struct user_capture){
		.tgid = event->tgid,
		.tid = event->tid,
		.time_ns = event->time_ns,
		.compat = event->flags & STACKSAMPLER_F_COMPAT,
		.regs = event->regs,
		.nr_regs = event->nr_regs,
		.stack = event->stack,
		.stack_size = size,
		.interrupted_sp = event->interrupted_sp,
		.interrupted_size = event->stack_received - size,
		.capped = event->flags & STACKSAMPLER_F_CAPPED,
		.in_syscall = event->in_syscall,
	};
}

static u32 user_stack(struct collector *c, const struct event *event, u32 *quality)
{
	struct user_capture capture = event_user_capture(event);
	enum stack_quality found = STACK_NONE;
	u32 stack = 0;

	if (c->early)
		capture.early = *c->early;
	if (event->nr_regs)
		stack = resolver_user_stack(c->resolver, &capture, &found);
	*quality = found;
	return stack;
}

/* Whoever asked for the values of a program did not ask for those of its peers. */
static void take_user_stack(struct collector *c, const struct event *event,
			    struct run_record *run)
{
	run->values = 0;
	if (c->values && !(event->flags & STACKSAMPLER_F_OUTSIDE)) {
		struct user_capture capture = event_user_capture(event);

		values_take(c->values, &capture, event->time_ns - c->start_ns,
			    run);
	} else {
		run->user_stack = user_stack(c, event, &run->quality);
	}
}

static void describe_waker(struct collector *c, const struct event *event,
			   struct wake *wake)
{
	struct waker_source source = classify_waker(c->classifier,
						    kernel_stack(c, event),
						    event->context);
	u32 quality;

	*wake = (struct wake){ .kind = source.kind, .kernel_stack = source.stack };
	if (source.kind != WAKER_THREAD)
		return;
	wake->waker =
		(struct thread_ref){ event->tid, event->tgid,
				     dictionary_string(c->dict, event->name) };
	wake->user_stack = user_stack(c, event, &quality);
}

static void take_waker(struct collector *c, const struct event *event)
{
	void *cpu = GUINT_TO_POINTER(event->cpu);
	struct wake *wake = g_hash_table_lookup(c->wakes, cpu);

	if (!wake) {
		wake = g_new0(struct wake, 1);
		g_hash_table_insert(c->wakes, cpu, wake);
	}
	if (event->captured)
		describe_waker(c, event, wake);
	thread_table_get(c->threads, event->thread)->wake = *wake;
}

static u64 end_of_runs(const struct event *event)
{
	u64 tick = event->tick;

	for (u32 i = 0; i < event->nr_runs; i++)
		tick += event->runs[i].count;
	return tick;
}

static void take_resource(struct collector *c, struct live_thread *live,
			  const struct event *event)
{
	struct awaited awaited =
		resources_of_wait(c->resources, event, &live->run);

	live->wait_kind = awaited.kind;
	live->wait_resource = awaited.resource;
	live->wait_flags = awaited.flags;
	if (awaited.joined) {
		struct join join = { awaited, event->tick };

		g_hash_table_insert(c->joins, live,
				    g_memdup2(&join, sizeof(join)));
	} else if (awaited.lock.address && !event->woken_ns) {
		/* The word is not watched yet, but the capture has just read it. */
		holds_add(c->holds, &awaited.lock,
			  futex_captured_owner(event, awaited.lock.address),
			  end_of_runs(event) - 1, 1);
	}
}

static struct capture_class class_of(struct collector *c,
				     const struct live_thread *live,
				     const struct event *event)
{
	enum resource_kind kind;

	if (event->since_ns)
		return (struct capture_class){
			live->wait_kind, live->wait_kind->finders,
			.wait_class = live->wait_kind->class,
			.certain = live->wait_kind->evidence == BY_NOTHING,
			.volume = live->wait_kind->traits & WAIT_SYSTEM ?
					  resources_volume(c->resources,
							   live->wait_resource) :
					  0
		};
	kind = classify_kernel_wait(c->classifier, live->run.kernel_stack).kind;
	return (struct capture_class){ .faulting = kind == RESOURCE_PAGE_FAULT ||
						   kind == RESOURCE_RECLAIM };
}

/* "kworker:events:vmstat_update", or NULL if it runs no work. To be freed. */
static char *work_name(const struct collector *c, const struct event *event,
		       u32 kernel_stack)
{
	const char *function;

	if (!*event->workqueue)
		return NULL;
	function = classify_work_function(c->classifier, kernel_stack);
	return g_strconcat("kworker:", event->workqueue, *function ? ":" : "",
			   function, NULL);
}

static void take_capture(struct collector *c, struct live_thread *live,
			 const struct event *event)
{
	const struct syscall *syscall = syscall_of(event);
	struct run_record *run = &live->run;

	live->wait_resource = 0;
	run->cpu = event->cpu;
	run->kernel_stack = kernel_stack(c, event);
	take_user_stack(c, event, run);
	run->syscall = dictionary_string(c->dict, syscall->name);
	run->nr_args = syscall->nr_args;
	memcpy(run->args, event->args, sizeof(run->args));
	if ((event->flags & (STACKSAMPLER_F_KERNEL | STACKSAMPLER_F_OUTSIDE)) ==
	    STACKSAMPLER_F_KERNEL) {
		g_autofree char *work = work_name(c, event, run->kernel_stack);

		thread_table_name_work(c->threads, live, work);
	}
	if (event->since_ns)
		take_resource(c, live, event);
	topics_capture(c->topics, live, event, class_of(c, live, event));
}

static void extend_join(struct collector *c, struct join *join, u64 tick)
{
	if (tick > join->tick)
		holds_add(c->holds, &join->awaited.lock, join->awaited.joined,
			  join->tick, tick - join->tick);
	join->tick = MAX(join->tick, tick);
}

/* Whoever brings a server its work is no culprit, and nor are the wakers of outsiders. */
static bool is_worth_following(const struct collector *c,
			       const struct live_thread *live,
			       const struct event *event)
{
	const struct thread_ref *waker = &live->wake.waker;

	return waker->tid && event->woken_ns >= event->since_ns + LONG_WAIT_NS &&
	       !(event->flags & STACKSAMPLER_F_OUTSIDE) &&
	       waker->tgid != live->ref.tgid &&
	       !topics_has_thread(c->topics, waker->tid) &&
	       !topics_awaits_work(c->topics, live) &&
	       waker->tgid != (u32)getpid();
}

/* Returns how the wait ended, as far as @event knows. */
static struct wake end_wait(struct collector *c, struct live_thread *live,
			    const struct event *event)
{
	struct join *join = g_hash_table_lookup(c->joins, live);
	struct wake wake = {};

	if (join) {
		extend_join(c, join, live->end_tick);
		g_hash_table_remove(c->joins, live);
	}
	if (event && event->woken_ns) {
		wake = live->wake;
		wake.time_ns = event->woken_ns - c->start_ns;
		if (is_worth_following(c, live, event))
			g_hash_table_add(c->wakers,
					 GUINT_TO_POINTER(wake.waker.tid));
	}
	live->wake = (struct wake){};
	return wake;
}

static void close_run(struct collector *c, struct live_thread *live,
		      u64 end_tick, const struct event *event)
{
	struct record record = { RECORD_CLOSE, .close.thread = live->id };

	/* Earlier clock records have extended the run to @reached: keep that. */
	live->end_tick = MAX(end_tick, c->reached);
	live->open = false;
	record.close.count = live->end_tick - live->run.tick;
	/* An event with a capture of its own is about a later wait. */
	if (state_is_blocked(live->run.state))
		record.close.wake =
			end_wait(c, live,
				 event && !event->captured ? event : NULL);
	sink_put(c->sink, &record);
	topics_close(c->topics, live);
}

static void describe_wait(struct collector *c, struct live_thread *live,
			  const struct event *event, struct run_record *run)
{
	run->since_ns = (s64)(event->since_ns - c->start_ns);
	if (event->flags & STACKSAMPLER_F_OLD)
		run->flags |= RUN_OLD;
	if (run->state != STATE_STOPPED) {
		run->resource = live->wait_resource;
		run->flags |= live->wait_flags;
	} else if (event->flags & STACKSAMPLER_F_FROZEN) {
		run->resource = resources_plain(c->resources, RESOURCE_FREEZER);
	}
	if (!live->open)
		run->wake = end_wait(c, live, event);
}

static void put_run(struct collector *c, struct live_thread *live,
		    const struct event *event, enum state state, u64 end_tick,
		    u32 flags)
{
	struct record record = { .type = RECORD_RUN };
	struct run_record *run = &record.run;

	live->run.state = state;
	live->run.tick = live->end_tick;
	if (state != STATE_LOST)
		*run = live->run;
	run->thread = live->id;
	run->state = state;
	run->tick = live->end_tick;
	run->count = end_tick - run->tick;
	run->flags = flags | (live->open ? RUN_OPEN : 0);
	live->end_tick = end_tick;

	/* A thread that only the sampler keeps from its CPU counts as running. */
	if (state == STATE_RUNNING && !(event->flags & STACKSAMPLER_F_EXACT))
		run->kernel_stack = preemption_strip(c->dict, run->kernel_stack);
	if (state_is_blocked(state))
		describe_wait(c, live, event, run);
	else if (state == STATE_RUNNABLE &&
		 event->flags & STACKSAMPLER_F_THROTTLED)
		run->resource = resources_plain(c->resources, RESOURCE_CPU_QUOTA);
	sink_put(c->sink, &record);
	topics_run(c->topics, live, event, run);
}

/* Closes the open run unless it goes on. Returns how many runs it took up. */
static u32 continue_run(struct collector *c, struct live_thread *live,
			const struct event *event)
{
	u32 taken = !event->captured && event->nr_runs &&
		    event->runs[0].state == live->run.state;

	if (event->captured || event->nr_runs > taken ||
	    !(event->flags & STACKSAMPLER_F_OPEN))
		close_run(c, live,
			  event->tick + (taken ? event->runs[0].count : 0),
			  event);
	return taken;
}

/*
 * A long wait keeps the ticks that were shed during it. For shares to be true,
 * every other sample must stand for those before it as well.
 */
static bool goes_to_next_run(const struct event *event, u32 index)
{
	return event->flags & STACKSAMPLER_F_SHED && index + 1 < event->nr_runs &&
	       event->runs[index].state == STACKSAMPLER_STATE_LOST;
}

static void take_samples(struct collector *c, const struct event *event)
{
	struct live_thread *live = thread_table_get(c->threads, event->thread);
	u32 taken = live->open ? continue_run(c, live, event) : 0;
	u64 tick = event->tick;

	thread_table_identify(c->threads, live, event);
	if (event->captured)
		take_capture(c, live, event);
	for (u32 i = 0; i < event->nr_runs; i++) {
		tick += event->runs[i].count;
		if (i < taken || tick <= live->end_tick ||
		    goes_to_next_run(event, i))
			continue;
		live->open = i == event->nr_runs - 1 &&
			     event->flags & STACKSAMPLER_F_OPEN;
		put_run(c, live, event, event->runs[i].state, tick,
			i && goes_to_next_run(event, i - 1) ? RUN_SHED : 0);
	}
	if (event->flags & STACKSAMPLER_F_EXIT) {
		g_hash_table_remove(c->joins, live);
		topics_exit(c->topics, live);
		thread_table_exit(c->threads, live, live->end_tick);
	}
}

static void take_object(struct collector *c, const struct event *event)
{
	const struct live_thread *waiter =
		thread_table_get(c->threads, event->thread);

	objects_take(c->objects, waiter, event);
	topics_page(c->topics, waiter, &event->file);
}

void collector_event(struct collector *c, const struct event *event)
{
	if (event->cmd == STACKSAMPLER_CMD_SAMPLES)
		take_samples(c, event);
	else if (event->cmd == STACKSAMPLER_CMD_WAKER)
		take_waker(c, event);
	else if (event->cmd == STACKSAMPLER_CMD_OBJECT)
		take_object(c, event);
	else
		holds_read(c->holds, event);
}

void collector_walked_event(struct collector *c, const struct event *event,
			    const struct early_walk *early)
{
	c->early = early;
	collector_event(c, event);
	c->early = NULL;
}

void collector_reach(struct collector *c, u64 tick, GHashTable *outsiders)
{
	GHashTableIter iter;
	void *join, *tid;

	c->reached = tick;
	/* Another kernel module may come to be at the same addresses. */
	kernel_stacks_forget(&c->kernel_stacks);
	g_hash_table_iter_init(&iter, c->wakers);
	while (g_hash_table_iter_next(&iter, &tid, NULL)) {
		g_hash_table_add(outsiders, tid);
		g_hash_table_iter_remove(&iter);
	}
	g_hash_table_iter_init(&iter, c->joins);
	while (g_hash_table_iter_next(&iter, NULL, &join))
		extend_join(c, join, tick);
	holds_flush(c->holds, outsiders);
	objects_flush(c->objects, tick, outsiders);
	thread_table_forget_exited(c->threads);
}

struct topics *collector_topics(struct collector *c)
{
	return c->topics;
}

struct objects *collector_objects(struct collector *c)
{
	return c->objects;
}

void collector_finish(struct collector *c)
{
	g_autoptr(GList) living = thread_table_living(c->threads);

	for (GList *item = living; item; item = item->next) {
		struct live_thread *live = item->data;

		if (live->open)
			close_run(c, live, live->end_tick, NULL);
		thread_table_exit(c->threads, live, c->reached);
	}
}
