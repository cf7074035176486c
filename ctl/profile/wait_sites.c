// SPDX-License-Identifier: GPL-2.0
/* Counts how the waits at each site ended, and reads the site's stack. */
#include "profile/wait_sites.h"

#include <string.h>

#include "profile/pattern.h"
#include "profile/timeline.h"
#include "waits/words.h"

struct wait_sites {
	const struct profile *profile;
	struct intern *table;
	struct wait_site *last; /* Most runs are like the one before. */
	/* Thousands of processes can have the same stacks and names. */
	struct intern *stacks;
	struct intern *names;
};

/* What a user stack says of any site that has it. */
struct site_stack {
	u32 key;
	bool is_read;
	u32 depth;
	bool named;
	bool in_library;
	bool opaque;
	bool work_words;
	bool delay_words;
};

struct site_name {
	u32 key;
	bool is_read;
	bool of_pool;
};

/* One thread at one site. */
struct site_visitor {
	struct site_visitor_key {
		struct wait_site *site;
		u64 thread;
	} key;
	bool waits;
	u64 woke; /* The samples of the waits there that it ended. */
};

/* The longest wait so far for one resource. */
struct longest_wait {
	u32 key;
	u32 thread;
	u64 tick;
	u64 end_tick;
};

static u32 hash_without_digits(const char *name)
{
	u32 hash = 0;

	for (; *name; name++) {
		if (!g_ascii_isdigit(*name))
			hash = hash * 33 + (u8)*name;
	}
	return hash;
}

/* Counts the program's own frames, and returns the innermost of them or NULL. */
static const struct frame *find_own_frames(const struct profile *p,
					   struct site_stack *stack)
{
	const struct frame *innermost = NULL;

	for_each_caller(p, at, stack->key) {
		const struct frame *frame = profile_leaf(p, at);

		if (frame_is_runtime(p, frame) || frame_is_helper(frame) ||
		    (!stack->depth && frame->named &&
		     name_wraps_wait(frame->name)))
			continue;
		/* A stripped program's _start is no call of its own. */
		if (stack->depth && !frame->named && !profile_stack(p, at)->caller)
			break;
		if (!stack->depth++)
			innermost = frame;
	}
	return innermost;
}

static const struct site_stack *read_stack(struct wait_sites *sites, u32 id)
{
	struct site_stack *stack = intern_entry(sites->stacks, &id);
	const struct frame *frame;

	if (stack->is_read)
		return stack;
	stack->is_read = true;
	frame = find_own_frames(sites->profile, stack);
	if (!frame)
		return stack;
	stack->named = frame->named;
	stack->in_library = frame_is_in_library(sites->profile, frame);
	stack->opaque = frame_is_interpreter(sites->profile, frame);
	stack->work_words = frame->named && name_speaks_of_work(frame->name);
	stack->delay_words = frame->named && name_speaks_of_delay(frame->name);
	return stack;
}

static bool is_pool_name(struct wait_sites *sites, u32 id)
{
	struct site_name *name = intern_entry(sites->names, &id);

	if (!name->is_read)
		name->of_pool =
			name_speaks_of_pool(profile_string(sites->profile, id));
	name->is_read = true;
	return name->of_pool;
}

static void describe_site(struct wait_sites *sites, struct wait_site *site,
			  const char *resource, u32 name)
{
	const struct site_stack *stack = read_stack(sites, site->key.stack);

	site->depth = stack->depth;
	site->named = stack->named;
	site->in_library = stack->in_library;
	site->opaque = stack->opaque ||
		       wait_kinds[site->key.kind].traits & WAIT_OPAQUE;
	site->work_words = !stack->delay_words &&
			   (stack->work_words || name_speaks_of_work(resource)) &&
			   !name_speaks_of_delay(resource);
	site->pool_name = is_pool_name(sites, name);
}

struct wait_site *wait_site_of(struct wait_sites *sites, const struct run *run)
{
	const struct profile *p = sites->profile;
	const struct thread *thread = profile_thread(p, run->thread);
	u32 name = thread_name_at(p, run->thread, UINT64_MAX);
	struct wait_site_key key = { thread->tgid,
				     hash_without_digits(profile_string(p, name)),
				     stack_alike(p, run->user_stack), run->kind };
	u32 known = intern_count(sites->table);

	if (sites->last && !memcmp(&sites->last->key, &key, sizeof(key)))
		return sites->last;
	sites->last = intern_entry(sites->table, &key);
	if (intern_count(sites->table) > known &&
	    run_kind(run)->evidence != BY_NOTHING)
		describe_site(sites, sites->last,
			      profile_resource(p, run->resource)->name, name);
	return sites->last;
}

static bool completes_request(const struct profile *p, u32 kernel_stack)
{
	for_each_caller(p, at, kernel_stack) {
		if (function_is_among(
			    profile_leaf(p, at)->name,
			    "aio_complete* bio_endio blk_update_request *_end_io*"))
			return true;
	}
	return false;
}

static struct site_visitor *visitor_of(struct intern *visitors,
				       struct wait_site *site, u32 thread)
{
	return intern_entry(visitors, &(struct site_visitor_key){ site, thread });
}

static void add_wake(const struct profile *p, struct intern *visitors,
		     struct wait_site *site, const struct run *run)
{
	const struct wake *wake = run->wake;
	u32 waker;

	if (run_kind(run)->evidence == BY_REQUESTS) {
		site->after_io +=
			completes_request(p, wake->kernel_stack) * run->count;
	} else if (wake->kind == WAKER_TIMER) {
		site->timed_out += run->count;
	} else if (wake->kind == WAKER_THREAD) {
		site->woken += run->count;
		waker = thread_by_tid(p, wake->waker.tid, run_end(run) - 1);
		if (waker)
			visitor_of(visitors, site, waker)->woke += run->count;
	}
}

static bool overlaps_another(struct intern *longest_waits, const struct run *run)
{
	struct longest_wait *longest =
		intern_entry(longest_waits, &run->resource);
	u64 first = MAX(run->tick, longest->tick);
	u64 end = MIN(run_end(run), longest->end_tick);
	bool overlaps = longest->thread != run->thread && first < end;

	if (run->count > longest->end_tick - longest->tick)
		*longest = (struct longest_wait){ run->resource, run->thread,
						  run->tick, run_end(run) };
	return overlaps;
}

static void add_thread(struct wait_sites *sites, struct intern *visitors,
		       struct intern *longest_waits, u32 thread)
{
	const struct profile *p = sites->profile;
	struct run run;

	for (u32 i = 0; thread_run(p, thread, i, &run); i++) {
		struct wait_site *site;

		if (run_kind(&run)->evidence == BY_NOTHING)
			continue;
		site = wait_site_of(sites, &run);
		if (site->last_thread != thread) {
			site->last_thread = thread;
			site->nr_threads++;
			site->main_thread |= thread_runs_main(p, thread);
			visitor_of(visitors, site, thread)->waits = true;
		}
		site->samples += run.count;
		site->longest_ns = MAX(site->longest_ns, run_length_ns(p, &run));
		if (run.wake)
			add_wake(p, visitors, site, &run);
		if (run_kind(&run)->traits & WAIT_LOCK_IF_SHARED)
			site->shared |= overlaps_another(longest_waits, &run);
	}
}

struct wait_sites *wait_sites_create(const struct profile *p)
{
	struct wait_sites *sites = g_new0(struct wait_sites, 1);
	struct intern *visitors __destroy(intern) =
		intern_create_for(struct site_visitor);
	struct intern *longest_waits __destroy(intern) =
		intern_create_for(struct longest_wait);

	sites->profile = p;
	sites->table = intern_create_for(struct wait_site);
	sites->stacks = intern_create_for(struct site_stack);
	sites->names = intern_create_for(struct site_name);
	for (u32 thread = 1; thread < p->threads->len; thread++)
		add_thread(sites, visitors, longest_waits, thread);
	for (u32 id = 1; id <= intern_count(visitors); id++) {
		const struct site_visitor *visitor = intern_at(visitors, id);

		if (visitor->waits)
			visitor->key.site->handed_on += visitor->woke;
	}
	return sites;
}

void wait_sites_destroy(struct wait_sites *sites)
{
	intern_destroy(sites->names);
	intern_destroy(sites->stacks);
	intern_destroy(sites->table);
	g_free(sites);
}

/* A function on the way to an idle point, as one kind of thread reaches it. */
struct work_loop {
	struct work_loop_key {
		const char *function;
		u32 tgid;
		u32 name;
		u64 caller;
	} key;
	const struct wait_site *best;
	const struct frame *call; /* That leads to @best. */
};

static bool is_likelier_idle(const struct wait_site *a, const struct wait_site *b)
{
	bool a_known = a->work_words ||
		       wait_kinds[a->key.kind].traits & WAIT_INPUT;
	bool b_known = b->work_words ||
		       wait_kinds[b->key.kind].traits & WAIT_INPUT;

	return a_known != b_known ? a_known : a->depth < b->depth;
}

/* One call that leads to both is how a runtime starts threads of any kind. */
static bool is_same_call(const struct frame *a, const struct frame *b)
{
	return a->line ? a->line == b->line : a->offset == b->offset;
}

static struct work_loop_key loop_key(const struct profile *p,
				     const struct wait_site *site, u32 stack)
{
	const struct frame *frame = profile_leaf(p, stack);

	if (!frame->named || frame_is_runtime(p, frame) ||
	    frame_is_interpreter(p, frame))
		return (struct work_loop_key){};
	return (struct work_loop_key){
		frame->name, site->key.tgid, site->key.name,
		stack_alike(p, profile_stack(p, stack)->caller)
	};
}

static void add_idle_point(const struct profile *p, struct intern *loops,
			   const struct wait_site *site)
{
	for_each_caller(p, at, site->key.stack) {
		struct work_loop_key key = loop_key(p, site, at);
		struct work_loop *loop =
			key.function ? intern_entry(loops, &key) : NULL;

		if (loop && (!loop->best || is_likelier_idle(site, loop->best))) {
			loop->best = site;
			loop->call = profile_leaf(p, at);
		}
	}
}

static bool is_deeper(const struct profile *p, const struct intern *loops,
		      const struct wait_site *site)
{
	for_each_caller(p, at, site->key.stack) {
		struct work_loop_key key = loop_key(p, site, at);
		const struct work_loop *loop =
			intern_at(loops, intern_find(loops, &key));

		if (loop->best && is_likelier_idle(loop->best, site) &&
		    !is_same_call(loop->call, profile_leaf(p, at)))
			return true;
	}
	return false;
}

void wait_sites_find_deeper(struct wait_sites *sites)
{
	struct intern *loops __destroy(intern) =
		intern_create_for(struct work_loop);

	for (u32 id = 1; id <= intern_count(sites->table); id++) {
		const struct wait_site *site = intern_at(sites->table, id);

		if (site->idle_point && !site->opaque)
			add_idle_point(sites->profile, loops, site);
	}
	for (u32 id = 1; id <= intern_count(sites->table); id++) {
		struct wait_site *site = intern_at(sites->table, id);

		if (wait_kinds[site->key.kind].evidence == BY_PLACE &&
		    !site->opaque)
			site->below_idle_point =
				is_deeper(sites->profile, loops, site);
	}
}
