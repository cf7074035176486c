// SPDX-License-Identifier: GPL-2.0
/*
 * A topic is asked about as soon as it matters. While it goes on mattering it is
 * asked about again, at intervals that grow for as long as the answer stays the
 * same, and sooner on a sign that the answer has changed.
 *
 * A thread outside the target stays followed after the wait that led to it. Its
 * topics matter only while the target may be waiting for it.
 *
 * Threads that go on waiting must cost nothing at a drain. Of those of one topic,
 * only the one that has waited longest is reviewed. A machine also has thousands of
 * topics that only go on, and those are parked.
 */
#include "collect/topics.h"

#include <string.h>

#include "waits/finders.h"

/* One wait matters once it has lasted so long, and many once they add up to this. */
#define LASTING_NS (20 * NSEC_PER_MSEC)
#define TOTAL_NS (50 * NSEC_PER_MSEC)
#define WIDE_LASTING_NS NSEC_PER_SEC
/* A process's use of the CPU is judged over this long at most. */
#define CPU_WINDOW_NS NSEC_PER_SEC
#define FULL_PERCENT 85

#define MIN_INTERVAL_NS (200 * NSEC_PER_MSEC)
#define FIRST_INTERVAL_NS (2 * NSEC_PER_SEC)
#define MAX_INTERVAL_NS (32 * NSEC_PER_SEC)
#define BACK_OFF 4
/* The target may wait for the same outsider again for so long after a wait. */
#define LINGER_NS NSEC_PER_SEC

#define MAX_TOPICS 8192
/* On a crowded machine every process queues, and all get much the same answer. */
#define MAX_PROCESSES_ASKED 16

#define CPU_FINDERS (FIND_CPU_USERS | FIND_CPU_LIMIT)
/* Each of these waits may be for another party than the one before. */
#define FICKLE_FINDERS (FIND_FILE_LOCK | FIND_CHILD)
/* These name the process that a wait is for. */
#define PARTY_FINDERS                                                  \
	(FICKLE_FINDERS | FIND_PEER | FIND_POLLED | FIND_FUSE_SERVER | \
	 FIND_TRACER | FIND_OWN_CHILDREN | FIND_FANOTIFY)

/* A live thread. */
struct member {
	u32 tid;
	u32 tgid;
	bool outside;
	bool faulting;
	struct topic *process;
	struct topic *wait; /* Of its latest capture, if that has finders. */
	struct question *question; /* These two describe that capture. */
	struct fact_record about;
	/* Of that wait; idle if a finder says whom it is for. */
	enum wait_class wait_class;
	bool blocked; /* It counts in @nr_blocked. */
	bool open_wait; /* Its open run is a wait, with finders or without. */

	/* Its open run, if it counts for a topic. */
	struct topic *open;
	enum activity activity;
	u64 counted_tick;
	u64 began_ns;
};

struct topics {
	GHashTable *topics; /* A set that owns them. */
	GHashTable *unparked;
	GHashTable *members; /* By live thread. */
	GHashTable *reviewed; /* The members that the next drain looks at. */
	GHashTable *by_tid;
	GHashTable *exited; /* The ids of those that have since the latest drain. */
	GHashTable *awaited; /* The outside processes that facts lead to just now. */
	u64 held_up_ns; /* When a wait may last have been for any other outsider. */
	bool review_all; /* A topic needs a new example from among the others. */
	u32 nr_blocked; /* Threads of the target that are in a blocked wait now. */
	u32 origin; /* The process of the target that was last asked about. */
	enum scope scope;
	u32 nr_cpus;
	u32 nr_outside;
	u32 nr_processes_asked;

	/* As of the latest drain. */
	u64 tick;
	u64 time_ns;
	u64 period_ns;
	u64 total_ns;
};

static guint hash_topic(const void *data)
{
	const struct topic *topic = data;

	return hash_bits((topic->key.tgid << 40) ^ ((u64)topic->key.detail << 20) ^
				 topic->key.resource ^ (uintptr_t)topic->key.kind,
			 32);
}

static gboolean same_topic(const void *a, const void *b)
{
	const struct topic *x = a, *y = b;

	return !memcmp(&x->key, &y->key, sizeof(x->key));
}

static void member_destroy(void *data)
{
	struct member *member = data;

	g_free(member->question);
	g_free(member);
}

struct topics *topics_create(u32 nr_cpus)
{
	struct topics *t = g_new0(struct topics, 1);

	t->nr_cpus = nr_cpus;
	t->topics = g_hash_table_new_full(hash_topic, same_topic, g_free, NULL);
	t->unparked = g_hash_table_new(NULL, NULL);
	t->members = g_hash_table_new_full(NULL, NULL, NULL, member_destroy);
	t->reviewed = g_hash_table_new(NULL, NULL);
	t->by_tid = g_hash_table_new(NULL, NULL);
	t->exited = g_hash_table_new(NULL, NULL);
	t->awaited = g_hash_table_new(NULL, NULL);
	return t;
}

void topics_destroy(struct topics *t)
{
	g_hash_table_destroy(t->awaited);
	g_hash_table_destroy(t->exited);
	g_hash_table_destroy(t->by_tid);
	g_hash_table_destroy(t->reviewed);
	g_hash_table_destroy(t->members);
	g_hash_table_destroy(t->unparked);
	g_hash_table_destroy(t->topics);
	g_free(t);
}

void topics_set_scope(struct topics *t, enum scope scope)
{
	t->scope = scope;
}

static bool is_wide(const struct topics *t)
{
	return t->scope != SCOPE_PROCESSES;
}

static void unpark(struct topics *t, struct topic *topic)
{
	if (!topic || !topic->parked)
		return;
	topic->parked = false;
	g_hash_table_add(t->unparked, topic);
	if (topic->example)
		g_hash_table_add(t->reviewed, (void *)topic->example);
}

/* Returns NULL if the topic is new and there is no room. */
static struct topic *join_topic(struct topics *t, const struct member *member,
				const void *kind, u32 resource, u32 detail)
{
	struct topic wanted, *topic;

	wanted.key = (typeof(wanted.key)){ kind, member->tgid, resource, detail };
	topic = g_hash_table_lookup(t->topics, &wanted);
	if (!topic) {
		if (g_hash_table_size(t->topics) >= MAX_TOPICS)
			return NULL;
		topic = g_new0(struct topic, 1);
		topic->key = wanted.key;
		topic->first_tick = t->tick;
		topic->outside = member->outside;
		g_hash_table_add(t->topics, topic);
		g_hash_table_add(t->unparked, topic);
	}
	topic->nr_threads++;
	return topic;
}

static void leave_topic(struct topics *t, struct topic **topic)
{
	if (*topic && !--(*topic)->nr_threads)
		unpark(t, *topic);
	*topic = NULL;
}

static void forget_tid(struct topics *t, const struct member *member)
{
	void *tid = GUINT_TO_POINTER(member->tid);

	if (g_hash_table_lookup(t->by_tid, tid) == member)
		g_hash_table_remove(t->by_tid, tid);
}

static struct member *member_of(struct topics *t, const struct live_thread *live,
				const struct event *event)
{
	struct member *member = g_hash_table_lookup(t->members, live);

	if (!member) {
		member = g_new0(struct member, 1);
		member->outside = event->flags & STACKSAMPLER_F_OUTSIDE;
		t->nr_outside += member->outside;
		g_hash_table_insert(t->members, (void *)live, member);
	}
	member->tgid = live->ref.tgid;
	/* exec may give a thread another id. */
	if (member->tid != live->ref.tid) {
		forget_tid(t, member);
		member->tid = live->ref.tid;
		g_hash_table_insert(t->by_tid, GUINT_TO_POINTER(member->tid),
				    member);
	}
	return member;
}

static void describe_capture(struct member *member,
			     const struct live_thread *live,
			     const struct event *event, u32 finders)
{
	struct question *q = member->question ?: g_new(struct question, 1);

	*q = (struct question){
		.finders = finders,
		.tid = live->ref.tid,
		.tgid = live->ref.tgid,
		.cpu = event->cpu,
		.syscall = syscall_of(event),
		.compat = event->flags & STACKSAMPLER_F_COMPAT,
		.nr_arg_bytes = event->nr_arg_bytes,
		.file = event->file,
	};
	memcpy(q->args, event->args, sizeof(q->args));
	memcpy(q->arg_bytes, event->arg_bytes, sizeof(q->arg_bytes));
	member->question = q;
	member->about = (struct fact_record){
		.thread = live->id,
		.resource = live->wait_resource,
		.syscall = live->run.syscall,
		.kernel_stack = live->run.kernel_stack,
		.user_stack = live->run.user_stack,
	};
}

void topics_capture(struct topics *t, const struct live_thread *live,
		    const struct event *event, struct capture_class class)
{
	struct member *member = member_of(t, live, event);
	u32 detail = class.volume;

	member->faulting = class.faulting;
	/* A wait for a disk has other finders too, and may be for anybody. */
	member->wait_class = class.finders && !(class.finders & ~PARTY_FINDERS) ?
				     WAIT_IDLE :
				     class.wait_class;
	leave_topic(t, &member->wait);
	/* Every child is sampled then, and speaks for itself. */
	if (t->scope == SCOPE_ALL && !class.certain)
		class.finders &= ~(FIND_CHILD | FIND_OWN_CHILDREN);
	if (!class.finders || !live->ref.tid)
		return;
	if (class.finders & FIND_POLLED)
		detail = live->run.user_stack;
	member->wait = join_topic(t, member, class.kind,
				  class.volume ? 0 : live->wait_resource, detail);
	if (member->wait) {
		member->wait->certain = class.certain &&
					class.wait_class == WAIT_BLOCKED;
		member->wait->likely_idle = class.wait_class == WAIT_IDLE;
	}
	describe_capture(member, live, event, class.finders);
}

void topics_page(struct topics *t, const struct live_thread *live,
		 const struct event_file *file)
{
	const struct member *member = g_hash_table_lookup(t->members, live);

	/* The file of the call, if it has one, can be traced further. */
	if (member && member->wait && !member->question->file.inode)
		member->question->file = *file;
}

static void take_example(struct topic *topic, const struct member *member)
{
	if (topic->pending)
		return;
	topic->question = *member->question;
	topic->about = member->about;
}

static struct topic *count_wait(struct member *member, const struct event *event)
{
	struct topic *topic = member->wait;

	if (!topic)
		return NULL;
	member->activity = ACTIVITY_WAITING;
	member->began_ns = event->since_ns ?: event->time_ns;
	topic->latest_began_ns = MAX(topic->latest_began_ns, member->began_ns);
	if (event->woken_ns > member->began_ns)
		topic->longest_ns = MAX(topic->longest_ns,
					event->woken_ns - member->began_ns);
	take_example(topic, member);
	return topic;
}

static struct topic *count_cpu(struct topics *t, struct member *member,
			       const struct live_thread *live,
			       const struct run_record *run)
{
	static const struct event no_call;
	struct topic *topic = member->process;

	/* The samples themselves say who had the CPU, so only limits are sought. */
	if (t->scope == SCOPE_ALL && !topic && !run->resource && !member->faulting)
		return NULL;
	if (!topic && live->ref.tid)
		topic = member->process = join_topic(t, member, NULL, 0, 0);
	if (run->state == STATE_RUNNABLE)
		member->activity = ACTIVITY_READY;
	else
		member->activity = member->faulting ? ACTIVITY_FAULTING :
						      ACTIVITY_RUNNING;
	if (!topic || topic->pending || member->activity == ACTIVITY_RUNNING)
		return topic;
	topic->throttled |= run->resource;
	topic->question.tid = live->ref.tid;
	topic->question.tgid = live->ref.tgid;
	topic->question.cpu = run->cpu;
	topic->question.ready[live->id % MAX_READY_THREADS] = live->ref.tid;
	topic->question.syscall = syscall_of(&no_call);
	topic->about.thread = live->id;
	return topic;
}

static bool is_awaited(const struct topics *t, u64 tgid)
{
	return g_hash_table_contains(t->awaited, GSIZE_TO_POINTER(tgid));
}

/* A lock's holder or a waker is followed without a fact, and may be any outsider. */
static void note_hold_up(struct topics *t, const struct member *member,
			 u64 time_ns)
{
	if (member->wait_class != WAIT_IDLE &&
	    (!member->outside || is_awaited(t, member->tgid)))
		t->held_up_ns = MAX(t->held_up_ns, time_ns);
}

static void set_open_wait(struct topics *t, struct member *member, bool open)
{
	t->nr_blocked -= member->blocked;
	member->open_wait = open;
	member->blocked = open && !member->outside &&
			  member->wait_class == WAIT_BLOCKED;
	t->nr_blocked += member->blocked;
}

static void set_open_topic(struct topics *t, struct member *member,
			   struct topic *topic)
{
	unpark(t, member->open);
	if (member->open && member->open->example == member) {
		t->review_all |= member->open->has_unreviewed;
		member->open->example = NULL;
	}
	member->open = topic;
	if (topic || (member->open_wait && member->outside))
		g_hash_table_add(t->reviewed, member);
}

void topics_run(struct topics *t, const struct live_thread *live,
		const struct event *event, const struct run_record *run)
{
	struct member *member = member_of(t, live, event);
	struct topic *topic = NULL;
	bool waits = run->state == STATE_SLEEPING ||
		     run->state == STATE_UNINTERRUPTIBLE ||
		     (member->wait && member->question->finders & FIND_TRACER);

	if (run->state == STATE_RUNNING || run->state == STATE_RUNNABLE)
		topic = count_cpu(t, member, live, run);
	else if (waits)
		topic = count_wait(member, event);
	set_open_wait(t, member, waits && run->flags & RUN_OPEN);
	if (waits && !member->open_wait)
		note_hold_up(t, member, event->time_ns);
	if (topic) {
		unpark(t, topic);
		topic->samples[member->activity] += run->count;
		topic->active_ns = MAX(topic->active_ns, event->time_ns);
	}
	member->counted_tick = run->tick + run->count;
	set_open_topic(t, member, run->flags & RUN_OPEN ? topic : NULL);
}

static void extend_run(struct topics *t, struct member *member, u64 end_tick)
{
	if (member->activity == ACTIVITY_WAITING)
		member->counted_tick =
			MAX(member->counted_tick, member->open->first_tick);
	if (end_tick <= member->counted_tick)
		return;
	member->open->samples[member->activity] +=
		end_tick - member->counted_tick;
	member->open->active_ns = MAX(member->open->active_ns, t->time_ns);
	member->counted_tick = end_tick;
}

void topics_close(struct topics *t, const struct live_thread *live)
{
	struct member *member = g_hash_table_lookup(t->members, live);

	if (!member)
		return;
	if (member->open_wait)
		note_hold_up(t, member, t->time_ns);
	set_open_wait(t, member, false);
	if (!member->open)
		return;
	extend_run(t, member, live->end_tick);
	if (member->activity == ACTIVITY_WAITING)
		member->open->longest_ns =
			MAX(member->open->longest_ns,
			    (live->end_tick - live->run.tick) * t->period_ns);
	set_open_topic(t, member, NULL);
}

void topics_exit(struct topics *t, const struct live_thread *live)
{
	struct member *member = g_hash_table_lookup(t->members, live);

	if (!member)
		return;
	set_open_wait(t, member, false);
	set_open_topic(t, member, NULL);
	g_hash_table_remove(t->reviewed, member);
	leave_topic(t, &member->wait);
	leave_topic(t, &member->process);
	t->nr_outside -= member->outside;
	g_hash_table_add(t->exited, GUINT_TO_POINTER(member->tid));
	forget_tid(t, member);
	g_hash_table_remove(t->members, live);
}

bool topics_has_thread(const struct topics *t, u32 tid)
{
	return g_hash_table_contains(t->by_tid, GUINT_TO_POINTER(tid));
}

bool topics_awaits_work(const struct topics *t, const struct live_thread *live)
{
	const struct member *member = g_hash_table_lookup(t->members, live);

	return member && member->wait && member->wait->awaits_work;
}

u32 topics_nr_outside(const struct topics *t)
{
	return t->nr_outside;
}

static void take_clock(struct topics *t, const struct session_status *status)
{
	t->tick = status->reported;
	t->time_ns = status->time_ns;
	t->period_ns = NSEC_PER_SEC / status->hz;
	t->total_ns = TOTAL_NS;
	/* In a session as short as a snapshot, every sample matters. */
	if (status->state == STACKSAMPLER_SESSION_ENDED)
		t->total_ns = MIN(TOTAL_NS, t->tick * t->period_ns / 10 + 1);
}

static gboolean begin_review(void *key, void *value G_GNUC_UNUSED, void *data)
{
	struct topics *t = data;
	struct topic *topic = key;
	bool crowded = g_hash_table_size(t->topics) > MAX_TOPICS / 2;
	u64 keep_ns = is_wide(t) ? FIRST_INTERVAL_NS : MAX_INTERVAL_NS;

	topic->wait_began_ns = 0;
	topic->has_unreviewed &= !t->review_all;
	if (topic->culprit &&
	    g_hash_table_contains(t->exited, GUINT_TO_POINTER(topic->culprit)))
		topic->interval_ns = MIN_INTERVAL_NS;
	return !topic->nr_threads && !topic->pending &&
	       (crowded || topic->active_ns + keep_ns < t->time_ns) &&
	       g_hash_table_remove(t->topics, topic);
}

/*
 * A wait that goes on is a better example than one that is over. Returns true if
 * the member needs no further review.
 */
static gboolean review_member(void *key, void *value G_GNUC_UNUSED, void *data)
{
	struct member *member = key;
	struct topic *topic = member->open;
	struct topics *t = data;

	/* A wait of unknown class leads to nobody until somebody ends it. */
	if (member->open_wait && member->wait_class == WAIT_BLOCKED)
		note_hold_up(t, member, t->time_ns);
	if (!topic || topic->parked)
		return !(member->open_wait && member->outside);
	extend_run(t, member, t->tick);
	if (member->activity != ACTIVITY_WAITING)
		return false;
	if (!topic->wait_began_ns || member->began_ns < topic->wait_began_ns) {
		topic->wait_began_ns = member->began_ns;
		topic->example = member;
		return false;
	}
	topic->has_unreviewed = true;
	return !member->outside;
}

static void add_to_review(void *key G_GNUC_UNUSED, void *member, void *reviewed)
{
	g_hash_table_add(reviewed, member);
}

static void review_members(struct topics *t)
{
	if (t->review_all)
		g_hash_table_foreach(t->members, add_to_review, t->reviewed);
	t->review_all = false;
	if (t->nr_blocked)
		t->held_up_ns = MAX(t->held_up_ns, t->time_ns);
	g_hash_table_foreach_remove(t->reviewed, review_member, t);
}

static bool may_hold_up_target(const struct topics *t, const struct topic *topic)
{
	return !topic->outside || is_awaited(t, topic->key.tgid) ||
	       (t->held_up_ns && t->held_up_ns + LINGER_NS > t->time_ns);
}

static void await_parties(void *key, void *value G_GNUC_UNUSED, void *data)
{
	const struct topic *topic = key;
	struct topics *t = data;

	if (!topic->nr_parties || !may_hold_up_target(t, topic) ||
	    !(topic->wait_began_ns ||
	      topic->latest_began_ns + LINGER_NS > t->time_ns))
		return;
	for (u32 i = 0; i < topic->nr_parties; i++)
		g_hash_table_add(t->awaited, GUINT_TO_POINTER(topic->parties[i]));
}

/* Each pass adds at least one link to the chains that begin at the target. */
static void find_awaited(struct topics *t)
{
	u32 count;

	g_hash_table_remove_all(t->awaited);
	do {
		count = g_hash_table_size(t->awaited);
		g_hash_table_foreach(t->unparked, await_parties, t);
	} while (g_hash_table_size(t->awaited) > count);
}

static u64 spent_ns(const struct topics *t, const struct topic *topic,
		    enum activity activity)
{
	return topic->samples[activity] * t->period_ns;
}

static u64 wait_age_ns(const struct topics *t, const struct topic *topic)
{
	if (!topic->wait_began_ns || topic->wait_began_ns > t->time_ns)
		return 0;
	return t->time_ns - topic->wait_began_ns;
}

/* A tenth of the time that has passed, and a fifth of the process's demand. */
static bool is_notable(const struct topics *t, const struct topic *topic,
		       enum activity activity)
{
	const u64 *samples = topic->samples;

	return spent_ns(t, topic, activity) >= t->total_ns &&
	       samples[activity] * 10 >= t->tick - topic->first_tick &&
	       samples[activity] * 5 >= samples[ACTIVITY_RUNNING] +
						samples[ACTIVITY_FAULTING] +
						samples[ACTIVITY_READY];
}

/* Its threads then queue behind each other, and no rival can have much. */
static bool fills_machine(const struct topics *t, const struct topic *topic)
{
	return topic->samples[ACTIVITY_RUNNING] * 100 >=
	       (t->tick - topic->first_tick) * t->nr_cpus * FULL_PERCENT;
}

/* Both complete the question, and say whether it is worth asking. */
static bool process_matters(const struct topics *t, struct topic *topic)
{
	struct question *q = &topic->question;

	q->finders = 0;
	if (is_notable(t, topic, ACTIVITY_READY) && !fills_machine(t, topic))
		q->finders |= t->scope != SCOPE_ALL ? CPU_FINDERS :
			      topic->throttled	    ? FIND_CPU_LIMIT :
						      0;
	if (is_notable(t, topic, ACTIVITY_FAULTING))
		q->finders |= FIND_MEMORY_LIMIT;
	if (!q->finders || !topic->nr_threads)
		return false;
	/* The answer replaces the one before, so it has to cover as much. */
	q->finders |= topic->asked_finders;
	q->age_ns = spent_ns(t, topic, ACTIVITY_READY) +
		    spent_ns(t, topic, ACTIVITY_FAULTING);
	return true;
}

static bool wait_matters(const struct topics *t, struct topic *topic)
{
	u64 total_ns = spent_ns(t, topic, ACTIVITY_WAITING);

	topic->question.age_ns = MAX(wait_age_ns(t, topic), total_ns);
	return wait_age_ns(t, topic) >= LASTING_NS ||
	       (total_ns >= t->total_ns &&
		topic->active_ns + MIN_INTERVAL_NS >= t->time_ns);
}

static bool may_have_changed(const struct topics *t, const struct topic *topic)
{
	u64 age_ns = wait_age_ns(t, topic);

	if (topic->question.finders & ~topic->asked_finders)
		return true;
	if (topic->wait_began_ns <= topic->asked_ns || age_ns < LASTING_NS)
		return false;
	return topic->question.finders & FICKLE_FINDERS ||
	       age_ns > MIN(BACK_OFF * topic->usual_ns, FIRST_INTERVAL_NS);
}

/* Among many programs, a wait that may be for work must last, and credit be to spare. */
static bool is_worth_credit(const struct topics *t, const struct topic *topic,
			    struct ask_limits limits)
{
	if (topic->certain || !topic->key.kind)
		return true;
	return wait_age_ns(t, topic) >= WIDE_LASTING_NS &&
	       (topic->likely_idle ? limits.repeats : limits.spare);
}

static bool is_due(const struct topics *t, struct topic *topic,
		   struct ask_limits limits)
{
	u64 since_ns = t->time_ns - topic->asked_ns;

	if (topic->pending || !(topic->key.kind ? wait_matters(t, topic) :
						  process_matters(t, topic)))
		return false;
	/* The finders see the present, so the wait has to be likely to last till now. */
	if (limits.lag_ns > MIN_INTERVAL_NS &&
	    wait_age_ns(t, topic) < BACK_OFF * limits.lag_ns)
		return false;
	if (is_wide(t) && !is_worth_credit(t, topic, limits))
		return false;
	if (!topic->asked_ns)
		return true;
	return limits.repeats &&
	       (since_ns >= topic->interval_ns ||
		(since_ns >= MIN_INTERVAL_NS && may_have_changed(t, topic)));
}

/* Whether nothing is to be learnt before one of its threads changes. */
static bool can_park(const struct topics *t, const struct topic *topic,
		     struct ask_limits limits)
{
	if (!is_wide(t) || topic->pending || !topic->nr_threads || topic->outside)
		return false;
	if (!topic->wait_began_ns)
		return topic->active_ns + CPU_WINDOW_NS < t->time_ns;
	return !topic->certain && (topic->wait_began_ns <= topic->asked_ns ||
				   (topic->likely_idle && !limits.repeats));
}

/* New topics, then the surest trouble, then by the time they take. */
static int compare_urgency(const void *a, const void *b)
{
	const struct topic *x = *(void *const *)a, *y = *(void *const *)b;
	const struct question *p = &x->question, *q = &y->question;

	return (!!x->asked_ns - !!y->asked_ns)	 ?:
		       (y->certain - x->certain) ?:
		       ((p->finders == FIND_POLLED) - (q->finders == FIND_POLLED)) ?:
		       (p->age_ns < q->age_ns) - (p->age_ns > q->age_ns);
}

static void restart_count(const struct topics *t, struct topic *topic)
{
	memset(topic->samples, 0, sizeof(topic->samples));
	topic->first_tick = t->tick;
}

static void mark_asked(struct topics *t, struct topic *topic)
{
	u64 age_ns = topic->question.age_ns;

	if (topic->wait_began_ns) {
		take_example(topic, topic->example);
		topic->question.age_ns = age_ns;
	}
	if (!topic->outside)
		t->origin = topic->key.tgid;
	topic->question.origin = topic->outside ? t->origin : 0;
	topic->pending = true;
	topic->about.tick = t->tick - 1;
	topic->asked_ns = t->time_ns;
	topic->asked_finders = topic->question.finders;
	topic->usual_ns = MAX(topic->longest_ns, wait_age_ns(t, topic));
	topic->longest_ns = 0;
	t->nr_processes_asked += !topic->key.kind;
	restart_count(t, topic);
}

GPtrArray *topics_due(struct topics *t, const struct session_status *status,
		      struct ask_limits limits)
{
	bool last = status->state == STACKSAMPLER_SESSION_ENDED;
	GPtrArray *due = g_ptr_array_new();
	struct topic *topic;
	GHashTableIter iter;
	u32 kept = 0;

	/* During a pause nothing is new, and two answers must not share a tick. */
	if (status->reported <= t->tick && (!last || !t->tick))
		return due;
	limits.repeats &= !last;
	take_clock(t, status);
	g_hash_table_foreach_remove(t->unparked, begin_review, t);
	g_hash_table_remove_all(t->exited);
	review_members(t);
	find_awaited(t);

	g_hash_table_iter_init(&iter, t->unparked);
	while (g_hash_table_iter_next(&iter, (void **)&topic, NULL)) {
		/* A snapshot is too short to show who is awaited. */
		if ((last || may_hold_up_target(t, topic)) &&
		    is_due(t, topic, limits)) {
			g_ptr_array_add(due, topic);
		} else if (can_park(t, topic, limits)) {
			topic->parked = true;
			g_hash_table_iter_remove(&iter);
		} else if (!topic->key.kind &&
			   (t->tick - topic->first_tick) * t->period_ns >
				   CPU_WINDOW_NS) {
			restart_count(t, topic);
		}
	}
	g_ptr_array_sort(due, compare_urgency);
	for (u32 i = 0; i < due->len && kept < limits.most; i++) {
		topic = due->pdata[i];
		if (topic->key.kind ||
		    t->nr_processes_asked < MAX_PROCESSES_ASKED) {
			mark_asked(t, topic);
			due->pdata[kept++] = topic;
		}
	}
	g_ptr_array_set_size(due, (int)kept);
	return due;
}

/* Only the best fact and the best culprit count: shares and also-rans waver. */
static u32 digest_of(const GPtrArray *facts, u32 *culprit)
{
	const struct finder_fact *fact = facts->pdata[0];
	u32 digest = g_str_hash(fact->name ?: "") + fact->kind;

	*culprit = 0;
	if (fact->kind == FACT_NOTHING)
		return 0;
	for (u32 i = 0; i < facts->len && !*culprit; i++) {
		fact = facts->pdata[i];
		*culprit = fact->tid;
	}
	return (digest * 31 + fact->tgid) << 1 | 1;
}

static void keep_parties(struct topic *topic, const GPtrArray *facts)
{
	u32 latest = 0;

	topic->nr_parties = 0;
	for (u32 i = 0; i < facts->len && topic->nr_parties < MAX_TOPIC_PARTIES;
	     i++) {
		const struct finder_fact *fact = facts->pdata[i];

		if (fact->follow && fact->tgid != latest)
			topic->parties[topic->nr_parties++] = latest = fact->tgid;
	}
}

static bool says_it_awaits_work(const GPtrArray *facts)
{
	for (u32 i = 0; i < facts->len; i++) {
		const struct finder_fact *fact = facts->pdata[i];

		if (fact->kind != FACT_DESCRIPTOR ||
		    (fact->value != DESCRIPTOR_LISTENER &&
		     fact->value != DESCRIPTOR_INTERNAL))
			return false;
	}
	return true;
}

/* The wake-ups that end such waits say who is at the other end just now. */
static bool has_brisk_peer(const struct topic *topic)
{
	return !(topic->asked_finders & ~(FIND_PEER | FIND_POLLED)) &&
	       topic->usual_ns < LASTING_NS;
}

/* A process's load changes slowly, and what it listens to hardly ever. */
static u64 first_interval_ns(const struct topic *topic, const GPtrArray *facts,
			     bool found)
{
	if (!topic->key.kind)
		return FIRST_INTERVAL_NS * BACK_OFF;
	if (says_it_awaits_work(facts) || (found && has_brisk_peer(topic)))
		return MAX_INTERVAL_NS;
	return found ? FIRST_INTERVAL_NS : MIN_INTERVAL_NS;
}

bool topics_answer(struct topics *t, struct topic *topic, const GPtrArray *facts)
{
	bool same_wait = topic->wait_began_ns &&
			 topic->wait_began_ns <= topic->asked_ns;
	u32 culprit, digest = digest_of(facts, &culprit);
	/* Once the wait is over, finding nothing refutes nothing. */
	bool valid = digest || !topic->digest || same_wait || !topic->key.kind;

	valid &= !(topic->cut_short && topic->digest);
	topic->pending = false;
	t->nr_processes_asked -= !topic->key.kind;
	if (topic->interval_ns && (digest == topic->digest || !valid))
		topic->interval_ns =
			MIN(topic->interval_ns * BACK_OFF, MAX_INTERVAL_NS);
	else
		topic->interval_ns = first_interval_ns(topic, facts, digest);
	if (valid) {
		topic->digest = digest;
		topic->awaits_work = says_it_awaits_work(facts);
		topic->culprit = culprit;
		keep_parties(topic, facts);
	}
	return valid;
}
