// SPDX-License-Identifier: GPL-2.0
/* Judges waits by their descriptors, their place and the rest of their process. */
#include "profile/idle.h"

#include <unistd.h>

#include "profile/descriptors.h"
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
/* A longer sleep is no way to poll for a child. */
#define POLLING_NS (2 * NSEC_PER_SEC)
#define MAX_NESTING 8

/* The processes of one name, such as a server and the workers that it forked. */
struct family {
	u32 key;
	bool has_input; /* A thread is ready to take work from outside. */
	bool moves; /* A thread ran, or a wait ended. */
	bool stirs; /* A thread runs, or may do so without another's help. */
};

struct judged_process {
	u32 key;
	struct family *family;
};

/* A thread that another one may be waiting for. The later, the more it says. */
enum occupation {
	OCCUPATION_UNSEEN,
	OCCUPATION_DORMANT, /* Idle in any other way, such as asleep. */
	OCCUPATION_LISTENING, /* It waits for work from outside. */
	OCCUPATION_BUSY, /* Mostly on a CPU, or held up. */
};

struct party {
	u32 key;
	bool studied;
	enum occupation occupation;
};

struct idle_judge {
	const struct profile *profile;
	struct wait_sites *sites;
	struct intern *processes;
	struct intern *families;
	struct intern *parties;
	u32 nesting; /* How many parties are being studied, each for the one before. */
	u32 nr_targets; /* Processes that are not outside the target. */
};

static bool takes_input(const struct profile *p, const struct run *run)
{
	const struct wait_kind *kind = run_kind(run);
	struct descriptors d = {};

	if (!(kind->traits & WAIT_INPUT))
		return false;
	if (kind->evidence == BY_DESCRIPTOR)
		d = run_descriptors(p, run);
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
		family->moves |= !(run.flags & RUN_UNFINISHED);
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
	j->parties = intern_create_for(struct party);
	for (u32 thread = 1; thread < p->threads->len; thread++)
		study_thread(j, thread);
	wait_sites_find_deeper(j->sites);
	return j;
}

void idle_judge_destroy(struct idle_judge *j)
{
	intern_destroy(j->parties);
	intern_destroy(j->families);
	intern_destroy(j->processes);
	wait_sites_destroy(j->sites);
	g_free(j);
}

static const struct judgement idle = { WAIT_IDLE, GROUNDS_PLAIN };
static const struct judgement blocked = { WAIT_BLOCKED, GROUNDS_PLAIN };
static const struct judgement unknown = { WAIT_UNKNOWN, GROUNDS_PLAIN };
static const struct judgement no_role = { WAIT_UNKNOWN, GROUNDS_NO_ROLE };
static const struct judgement minor = { WAIT_UNKNOWN, GROUNDS_MINOR };

/* One run, and all that is known around it. */
struct idle_case {
	struct idle_judge *judge;
	const struct run *run;
	const struct wait_site *site;
	const struct family *family;
};

static bool mostly(const struct wait_site *site, u64 samples)
{
	return 2 * samples > site->samples;
}

static enum occupation study_party(struct idle_judge *j, u32 thread)
{
	struct thread_load load = thread_load(j, thread, 0, UINT64_MAX);
	struct run run;

	if (!load.samples)
		return OCCUPATION_UNSEEN;
	if (2 * (load.on_cpu + load.held_up) > load.samples)
		return OCCUPATION_BUSY;
	for (u32 i = 0; thread_run(j->profile, thread, i, &run); i++) {
		if (run_kind(&run)->traits & WAIT_INPUT &&
		    run_awaits_work(j, &run))
			return OCCUPATION_LISTENING;
	}
	return OCCUPATION_DORMANT;
}

/* An outsider is followed only from some time after the fact. */
static u32 thread_named_by(const struct idle_case *c,
			   const struct fact_record *fact)
{
	const struct profile *p = c->judge->profile;

	return thread_by_tid(p, fact->who.tid, run_end(c->run) - 1) ?:
		       thread_by_tid(p, fact->who.tid,
				     thread_end_tick(p, c->run->thread) - 1);
}

/* Of the thread that @fact names, over all its samples. */
static enum occupation occupation_of(const struct idle_case *c,
				     const struct fact_record *fact)
{
	struct idle_judge *j = c->judge;
	u32 thread = thread_named_by(c, fact);
	struct party *party = intern_entry(j->parties, &thread);

	if (!thread)
		return fact->detail ? OCCUPATION_BUSY : OCCUPATION_UNSEEN;
	if (!party->studied && j->nesting < MAX_NESTING) {
		party->studied = true;
		j->nesting++;
		party->occupation = study_party(j, thread);
		j->nesting--;
	}
	return party->occupation;
}

/* A thread of the target speaks for itself. */
static bool is_of_target(const struct idle_case *c, const struct fact_record *fact)
{
	u32 thread = thread_named_by(c, fact);

	return thread && !profile_thread(c->judge->profile, thread)->outside;
}

/*
 * A supervisor, such as timeout or make, awaits its children in a call that names
 * none. It is as idle as they are.
 */
static const struct fact_record *watched_child(const struct idle_case *c)
{
	struct fact_set facts = run_facts(c->judge->profile, c->run);
	const struct fact_record *child = NULL;
	enum occupation most = OCCUPATION_UNSEEN;

	if (c->family->has_input && !c->site->main_thread)
		return NULL;
	for_each_fact(facts, fact) {
		if (fact->kind == FACT_PEER && !fact->name &&
		    fact->thread == c->run->thread && !is_of_target(c, fact) &&
		    occupation_of(c, fact) > most) {
			most = occupation_of(c, fact);
			child = fact;
		}
	}
	if (most == OCCUPATION_DORMANT && run_kind(c->run)->evidence == BY_CHILD)
		return child;
	return most == OCCUPATION_BUSY ? child : NULL;
}

static const struct judgement watching = { WAIT_BLOCKED, GROUNDS_CHILD };

static struct judgement judge_sleep(const struct idle_case *c)
{
	const struct wait_site *site = c->site;
	bool long_sleep = site->longest_ns >= NSEC_PER_SEC;

	if (site->longest_ns < POLLING_NS && !c->family->has_input &&
	    watched_child(c))
		return watching;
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
	if (!c->family->stirs || !c->family->moves)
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

/* The last stage of "tail -f log | grep" has as little to do as the first. */
static bool is_filter(const struct idle_case *c)
{
	return profile_resource(c->judge->profile, c->run->resource)->kind ==
		       RESOURCE_PIPE &&
	       c->run->nr_args && c->run->args[0] == STDIN_FILENO;
}

/* Only of TCP is it known that the server spoke last. */
static bool is_subscriber(const struct idle_case *c,
			  const struct fact_record *open)
{
	return open->value == DESCRIPTOR_CLIENT &&
	       g_str_has_prefix(profile_string(c->judge->profile, open->name),
				"tcp ");
}

static const struct fact_record *idle_peer(const struct idle_case *c)
{
	struct fact_set facts = run_facts(c->judge->profile, c->run);
	const struct fact_record *peer = NULL;

	for_each_fact(facts, fact) {
		if (fact->kind != FACT_PEER)
			continue;
		if (occupation_of(c, fact) == OCCUPATION_BUSY)
			return NULL;
		if (occupation_of(c, fact) == OCCUPATION_LISTENING)
			peer = fact;
	}
	return peer;
}

/* sock_diag gave it no name, so it may as well be a listener. */
static bool is_unlisted_socket(const struct idle_case *c,
			       const struct fact_record *open)
{
	return g_str_has_prefix(profile_string(c->judge->profile, open->name),
				"socket:[");
}

static struct judgement judge_open(const struct idle_case *c,
				   const struct fact_record *open)
{
	const struct fact_record *peer =
		is_filter(c) || is_subscriber(c, open) ? idle_peer(c) : NULL;
	struct judgement judgement = { WAIT_BLOCKED, peer ? GROUNDS_IDLE_PEER :
							    GROUNDS_PLAIN };

	if (awaits_own_family(c))
		return minor;
	if (peer && is_filter(c) && is_of_target(c, peer))
		return idle;
	if (run_kind(c->run)->class == WAIT_IDLE)
		judgement = unknown;
	else if (is_unlisted_socket(c, open))
		judgement = no_role;
	return unless_background(c, judgement);
}

static struct judgement judge_descriptor(const struct idle_case *c)
{
	const struct wait_kind *kind = run_kind(c->run);
	struct descriptors d = run_descriptors(c->judge->profile, c->run);
	const struct wake *wake = c->run->wake;

	if (d.owed && !d.serves)
		return blocked;
	if (d.owed && d.owed->value == DESCRIPTOR_CLIENT)
		return (struct judgement){ WAIT_UNKNOWN, GROUNDS_UNANSWERED };
	if (d.just_sent)
		return (struct judgement){ WAIT_IDLE, GROUNDS_JUST_SENT };
	if (d.serves)
		return idle;
	if (d.open)
		return judge_open(c, d.open);
	if (kind->finders & FIND_POLLED && watched_child(c))
		return watching;
	/* Only the process itself can end it, as with a condition. */
	if (d.any)
		return kind->finders & FIND_POLLED ? idle : judge_place(c);
	if (kind->class != WAIT_IDLE && d.unanswered)
		return unless_background(c, no_role);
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

	if (run_kind(c->run)->finders & FIND_OWN_CHILDREN)
		return watched_child(c) ? watching : idle;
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

static struct idle_case case_of(struct idle_judge *j, const struct run *run)
{
	return (struct idle_case){ j, run, wait_site_of(j->sites, run),
				   family_of(j, run->thread) };
}

const struct fact_record *run_watched_child(struct idle_judge *j,
					    const struct run *run)
{
	struct idle_case c = case_of(j, run);

	return watched_child(&c);
}

/*
 * A kernel thread with nothing to do must not add to the load average, so it sleeps
 * interruptibly or as TASK_IDLE, be that in a socket or in a file system's code.
 */
static bool is_idle_kernel_thread(const struct profile *p, const struct run *run)
{
	return run->state == STATE_SLEEPING && !run->user_stack &&
	       thread_process(p, run->thread)->kernel &&
	       !(run_kind(run)->traits & (WAIT_LOCK | WAIT_BRAKE)) &&
	       !recognise_work(p->recogniser, run->kernel_stack);
}

struct judgement run_judge(struct idle_judge *j, const struct run *run)
{
	const struct wait_kind *kind = run_kind(run);
	struct idle_case c;

	if (is_idle_kernel_thread(j->profile, run))
		return idle;
	if (kind->evidence == BY_NOTHING && !kind->blind_spot)
		return (struct judgement){ .class = kind->class };
	c = case_of(j, run);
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
