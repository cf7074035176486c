// SPDX-License-Identifier: GPL-2.0
/* Follows each live thread's captures and runs, and counts them for its topics. */
#include "collect/topics.h"

#include <string.h>

#include "collect/topic_review.h"

/* These name the process that a wait is for. */
#define PARTY_FINDERS                                                  \
	(FICKLE_FINDERS | FIND_PEER | FIND_POLLED | FIND_FUSE_SERVER | \
	 FIND_TRACER | FIND_OWN_CHILDREN | FIND_FANOTIFY)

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
	t->topics = topic_set_create();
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
	topics_leave(t, &member->wait);
	/* Every child is sampled then, and speaks for itself. */
	if (t->scope == SCOPE_ALL && !class.certain)
		class.finders &= ~(FIND_CHILD | FIND_OWN_CHILDREN);
	if (!class.finders || !live->ref.tid)
		return;
	if (class.finders & FIND_POLLED)
		detail = live->run.user_stack;
	member->wait = topics_join(t, member, class.kind,
				   class.volume ? 0 : live->wait_resource,
				   detail);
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
	topic_take_example(topic, member);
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
		topic = member->process = topics_join(t, member, NULL, 0, 0);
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
	topics_unpark(t, member->open);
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
		topics_note_hold_up(t, member, event->time_ns);
	if (topic) {
		topics_unpark(t, topic);
		topic->samples[member->activity] += run->count;
		topic->active_ns = MAX(topic->active_ns, event->time_ns);
	}
	member->counted_tick = run->tick + run->count;
	set_open_topic(t, member, run->flags & RUN_OPEN ? topic : NULL);
}

void topics_close(struct topics *t, const struct live_thread *live)
{
	struct member *member = g_hash_table_lookup(t->members, live);

	if (!member)
		return;
	if (member->open_wait)
		topics_note_hold_up(t, member, t->time_ns);
	set_open_wait(t, member, false);
	if (!member->open)
		return;
	topics_extend_run(t, member, live->end_tick);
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
	topics_leave(t, &member->wait);
	topics_leave(t, &member->process);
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
