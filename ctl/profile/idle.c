// SPDX-License-Identifier: GPL-2.0
/* Judges waits by their descriptors, their place and the rest of their process. */
#include "profile/idle.h"

#include <string.h>

#include "profile/timeline.h"
#include "profile/wait_sites.h"

/* This much housekeeping leaves a thread idle. */
#define IDLE_SHARE 0.01
#define QUIET_CPU_SHARE 0.05

/* Depths in the program's frames: a work loop, and a function to get a job. */
#define LOOP_DEPTH 1
#define SHALLOW_DEPTH 2
#define DEEP_SLEEP 4
/* So many threads, each with a lock of its own, are waiting on a condition. */
#define POOL_THREADS 3

/* The processes of one name, such as a server and the workers that it forked. */
struct family {
	u32 key;
	bool has_input; /* A thread is ready to take work from outside. */
	bool stirs; /* A thread runs, or may do so without another's help. */
};

struct judged_process {
	u32 key;
	struct family *family;
};

struct idle_judge {
	const struct profile *profile;
	struct wait_sites *sites;
	struct intern *processes;
	struct intern *families;
	u32 nr_targets; /* Processes that are not outside the target. */
};

/* What the descriptors of a read or a poll come to. */
struct descriptors {
	const struct fact_record *owed; /* An answer, or room to write. */
	const struct fact_record *open; /* Another process may have more to say. */
	const struct fact_record *just_sent; /* A request, or only a heartbeat. */
	bool serves;
	bool any;
};

static struct descriptors read_descriptors(const struct profile *p,
					   const struct run *run)
{
	struct fact_set facts = run_facts(p, run);
	struct descriptors d = {};

	for_each_fact(facts, fact) {
		const char *awaited = profile_string(p, fact->detail);
		bool reply = !strcmp(awaited, "a reply");
		bool input = reply || !*awaited || !strcmp(awaited, "data");

		if (fact->kind != FACT_DESCRIPTOR)
			continue;
		d.any = true;
		if (fact->value == DESCRIPTOR_INTERNAL)
			continue;
		if (!strcmp(awaited, "a reply, if one is due"))
			d.just_sent = d.just_sent ?: fact;
		else if (fact->value != DESCRIPTOR_LISTENER &&
			 (!input || (reply && fact->value == DESCRIPTOR_CLIENT)))
			d.owed = d.owed ?: fact;
		else if (fact->value == DESCRIPTOR_LISTENER ||
			 fact->value == DESCRIPTOR_ACCEPTED ||
			 fact->value == DESCRIPTOR_TERMINAL)
			d.serves = true;
		else
			d.open = d.open ?: fact;
	}
	return d;
}

const struct fact_record *run_awaited_descriptor(const struct profile *p,
						 const struct run *run)
{
	struct descriptors d = read_descriptors(p, run);

	if (d.owed || d.open || d.just_sent)
		return d.owed ?: d.open ?: d.just_sent;
	/* A write or a connect is held up whoever began the connection. */
	return run_kind(run)->evidence == BY_NOTHING ?
		       fact_first(run_facts(p, run), FACT_DESCRIPTOR) :
		       NULL;
}

static bool takes_input(const struct profile *p, const struct run *run)
{
	const struct wait_kind *kind = run_kind(run);
	struct descriptors d = {};

	if (!(kind->traits & WAIT_INPUT))
		return false;
	if (kind->evidence == BY_DESCRIPTOR)
		d = read_descriptors(p, run);
	return d.any ? d.serves : kind->class == WAIT_IDLE;
}

static bool needs_another_thread(const struct profile *p, const struct run *run)
{
	enum resource_kind kind = profile_resource(p, run->resource)->kind;

	return state_is_blocked(run->state) && !run->wake &&
	       kind >= RESOURCE_FUTEX && kind <= RESOURCE_JOIN &&
	       !(run_kind(run)->traits & WAIT_SLEEP);
}

/* A process goes by the name of its main thread, if that was sampled. */
static struct family *family_of(struct idle_judge *j, u32 thread)
{
	const struct thread *first = profile_thread(j->profile, thread);
	struct judged_process *process = intern_entry(j->processes, &first->tgid);
	u32 name;

	if (!process->family) {
		name = thread_name_at(
			j->profile,
			thread_by_tid(j->profile, first->tgid, first->first_tick) ?:
				thread,
			UINT64_MAX);
		process->family = intern_entry(j->families, &name);
		j->nr_targets += !first->outside;
	}
	return process->family;
}

static void study_thread(struct idle_judge *j, u32 thread)
{
	const struct profile *p = j->profile;
	struct family *family = family_of(j, thread);
	struct run run;

	for (u32 i = 0; thread_run(p, thread, i, &run); i++) {
		const struct wait_kind *kind = run_kind(&run);
		bool input = takes_input(p, &run);

		family->stirs |= !needs_another_thread(p, &run);
		family->has_input |= input;
		if (input ||
		    (kind->evidence == BY_PLACE && !(kind->traits & WAIT_SLEEP)))
			wait_site_of(j->sites, &run)->idle_point = true;
	}
}

struct idle_judge *idle_judge_create(const struct profile *p)
{
	struct idle_judge *j = g_new0(struct idle_judge, 1);

	j->profile = p;
	j->sites = wait_sites_create(p);
	j->processes = intern_create_for(struct judged_process);
	j->families = intern_create_for(struct family);
	for (u32 thread = 1; thread < p->threads->len; thread++)
		study_thread(j, thread);
	wait_sites_find_deeper(j->sites);
	return j;
}

void idle_judge_destroy(struct idle_judge *j)
{
	intern_destroy(j->families);
	intern_destroy(j->processes);
	wait_sites_destroy(j->sites);
	g_free(j);
}

static const struct judgement idle = { WAIT_IDLE, GROUNDS_PLAIN };
static const struct judgement blocked = { WAIT_BLOCKED, GROUNDS_PLAIN };
static const struct judgement unknown = { WAIT_UNKNOWN, GROUNDS_PLAIN };
static const struct judgement minor = { WAIT_UNKNOWN, GROUNDS_MINOR };

/* One run, and all that is known around it. */
struct idle_case {
	const struct idle_judge *judge;
	const struct run *run;
	const struct wait_site *site;
	const struct family *family;
};

static bool mostly(const struct wait_site *site, u64 samples)
{
	return 2 * samples > site->samples;
}

static struct judgement judge_sleep(const struct idle_case *c)
{
	const struct wait_site *site = c->site;
	bool long_sleep = site->longest_ns >= NSEC_PER_SEC;

	if (site->below_idle_point)
		return (struct judgement){ WAIT_BLOCKED,
					   GROUNDS_BELOW_IDLE_POINT };
	if (site->opaque || site->depth < DEEP_SLEEP)
		return idle;
	if (site->nr_threads > 1 ||
	    (!c->family->has_input && (long_sleep || site->in_library)))
		return unknown;
	return idle;
}

/* Its stack is the runtime's, whatever the program is waiting for. */
static struct judgement judge_opaque(const struct idle_case *c)
{
	const struct wait_site *site = c->site;

	if (c->family->has_input || site->pool_name)
		return idle;
	if (!c->family->stirs)
		return unknown;
	if (site->main_thread && site->nr_threads == 1)
		return idle;
	return run_kind(c->run)->traits & WAIT_LOCK_IF_SHARED &&
			       site->nr_threads >= POOL_THREADS ?
		       idle :
		       unknown;
}

static bool is_bare_futex(const struct idle_case *c)
{
	enum resource_kind kind =
		profile_resource(c->judge->profile, c->run->resource)->kind;

	return run_kind(c->run)->traits & WAIT_THING &&
	       kind != RESOURCE_CONDITION && kind != RESOURCE_SEMAPHORE;
}

static struct judgement judge_place(const struct idle_case *c)
{
	const struct wait_site *site = c->site;
	bool fed = c->family->has_input || mostly(site, site->woken);
	/* A stripped wrapper of the wait cannot be told by its name. */
	u32 shallow = SHALLOW_DEPTH + !site->named;

	if (run_kind(c->run)->traits & WAIT_SLEEP)
		return judge_sleep(c);
	if (site->shared)
		return blocked;
	if (site->work_words && !site->opaque)
		return idle;
	if (site->nr_threads > 1 && mostly(site, site->handed_on))
		return (struct judgement){ WAIT_BLOCKED, GROUNDS_HANDED_ON };
	if (site->below_idle_point)
		return (struct judgement){ WAIT_UNKNOWN,
					   GROUNDS_BELOW_IDLE_POINT };
	if (site->opaque)
		return judge_opaque(c);
	if (!c->family->stirs)
		return unknown;
	if (fed && site->depth && site->depth <= shallow)
		return idle;
	/* A bare futex there is as likely a lock that nothing has recognised. */
	if (site->depth == LOOP_DEPTH && !is_bare_futex(c))
		return (struct judgement){ WAIT_IDLE, GROUNDS_DEPTH_ALONE };
	if (c->family->has_input && site->nr_threads == 1 &&
	    (!site->named || site->main_thread || mostly(site, site->timed_out)))
		return minor;
	return unknown;
}

/* A server keeps threads that listen for a rare event, such as a child's end. */
static struct judgement unless_background(const struct idle_case *c,
					  struct judgement judgement)
{
	const struct wait_site *site = c->site;
	u8 dormant = RUN_OLD | RUN_UNFINISHED;

	if (c->family->has_input && site->nr_threads == 1 &&
	    (c->run->flags & dormant) == dormant && !site->opaque &&
	    (site->depth <= SHALLOW_DEPTH || !site->named))
		return minor;
	return judgement;
}

/* A server and its forked workers wait for each other's pipes while there is no work. */
static bool awaits_own_family(const struct idle_case *c)
{
	const struct fact_record *peer =
		fact_first(run_facts(c->judge->profile, c->run), FACT_PEER);

	return peer && c->family->has_input && c->run->flags & RUN_UNFINISHED &&
	       peer->who.name == c->family->key && !peer->detail;
}

static struct judgement judge_descriptor(const struct idle_case *c)
{
	const struct wait_kind *kind = run_kind(c->run);
	struct descriptors d = read_descriptors(c->judge->profile, c->run);
	const struct wake *wake = c->run->wake;

	if (d.owed && !d.serves)
		return blocked;
	if (d.owed && d.owed->value == DESCRIPTOR_CLIENT)
		return (struct judgement){ WAIT_UNKNOWN, GROUNDS_UNANSWERED };
	if (d.just_sent)
		return (struct judgement){ WAIT_IDLE, GROUNDS_JUST_SENT };
	if (d.serves)
		return idle;
	if (d.open && awaits_own_family(c))
		return minor;
	if (d.open)
		return unless_background(c, kind->class == WAIT_IDLE ? unknown :
								       blocked);
	/* Only the process itself can end it, as with a condition. */
	if (d.any)
		return kind->finders & FIND_POLLED ? idle : judge_place(c);
	/* A poll of one descriptor is how a client reads with a timeout. */
	if (kind->class == WAIT_UNKNOWN && wake && wake->kind != WAKER_TIMER)
		return blocked;
	if (kind->class == WAIT_IDLE)
		return idle;
	return unless_background(c, (struct judgement){ .class = kind->class });
}

static struct judgement judge_child(const struct idle_case *c)
{
	const struct profile *p = c->judge->profile;
	const struct fact_record *child =
		fact_first(run_facts(p, c->run), FACT_PEER);
	bool sampled = c->judge->nr_targets > 1;

	if (child)
		sampled = !profile_thread(p, thread_by_tid(p, child->who.tid,
							   child->tick))
				   ->outside;
	return sampled ? idle : unless_background(c, blocked);
}

static struct judgement judge_requests(const struct idle_case *c)
{
	struct fact_set facts = run_facts(c->judge->profile, c->run);

	if (facts.count)
		return fact_first(facts, FACT_DEVICE) ? blocked : idle;
	if (mostly(c->site, c->site->after_io))
		return blocked;
	return c->family->has_input && c->site->nr_threads == 1 ? minor : unknown;
}

struct judgement run_judge(struct idle_judge *j, const struct run *run)
{
	const struct wait_kind *kind = run_kind(run);
	struct idle_case c = { .judge = j, .run = run };

	if (kind->evidence == BY_NOTHING && !kind->blind_spot)
		return (struct judgement){ .class = kind->class };
	c.site = wait_site_of(j->sites, run);
	c.family = family_of(j, run->thread);
	switch (kind->evidence) {
	case BY_PLACE:
		return judge_place(&c);
	case BY_DESCRIPTOR:
		return judge_descriptor(&c);
	case BY_CHILD:
		return judge_child(&c);
	case BY_REQUESTS:
		return judge_requests(&c);
	default:
		return c.family->has_input ? idle : unknown;
	}
}

struct thread_load thread_load(struct idle_judge *j, u32 thread, u64 first_tick,
			       u64 end_tick)
{
	u32 index = thread_run_index(j->profile, thread, first_tick);
	struct thread_load load = {};
	struct run run;

	while (thread_run(j->profile, thread, index++, &run) &&
	       run.tick < end_tick) {
		u64 count = MIN(run_end(&run), end_tick) -
			    MAX(run.tick, first_tick);

		if (run.state == STATE_LOST)
			continue;
		load.samples += count;
		if (run.state == STATE_RUNNING || run.state == STATE_RUNNABLE)
			load.on_cpu += count;
		else if (!run_awaits_work(j, &run))
			load.held_up += count;
	}
	return load;
}

static bool is_within(struct thread_load load, double cpu_share)
{
	return load.samples &&
	       (double)load.on_cpu <= cpu_share * (double)load.samples &&
	       (double)load.held_up <= IDLE_SHARE * (double)load.samples;
}

bool load_is_idle(struct thread_load load)
{
	return is_within(load, IDLE_SHARE);
}

bool load_is_quiet(struct thread_load load)
{
	return is_within(load, QUIET_CPU_SHARE);
}
