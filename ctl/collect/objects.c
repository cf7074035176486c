// SPDX-License-Identifier: GPL-2.0
/* Keeps the latest object of each sort of wait, and vets the readers of rwsems. */
#include "collect/objects.h"

#include <string.h>
#include <unistd.h>

#include "util/intern.h"
#include "waits/catalogue.h"

#define MAX_OBJECTS 4096
/* Facts that have not changed are sent again this seldom, if the waits go on. */
#define REPEAT_NS (10 * NSEC_PER_SEC)
/* What an ended wait was for says nothing of those that come much later. */
#define LIFETIME_NS (5 * NSEC_PER_SEC)
/* A reader that has no sample after so many drains could not be followed. */
#define MAX_DRAINS 10

/* What the facts say. */
struct object_finding {
	u32 kind;
	u32 name;
	u32 readers;
	struct thread_ref who;
};

/* The waits that one set of facts stands for. */
struct object_key {
	const struct wait_kind *kind;
	u32 tgid;
	u32 resource;
};

struct awaited_object {
	struct object_key key;
	struct fact_record about; /* The fields that all its facts share. */
	struct object_finding found;
	u64 found_ns;
	u32 waiter_ns_tid; /* These two tell whether that wait goes on. */
	u64 wait_tick;
	u32 ns_tid; /* These two are of @found.who. */
	bool outside;
	u32 drains_left; /* 0 once the facts are final. */

	struct object_finding sent;
	u64 sent_ns;
	u64 sent_tick; /* One past the tick of those facts. */
};

struct objects {
	struct dictionary *dict;
	struct sink *sink;
	struct resolver *resolver;
	struct classifier *classifier;
	const struct thread_table *threads;
	const struct resources *resources;
	struct intern *table;
};

struct objects *objects_create(struct dictionary *dict, struct sink *sink,
			       struct resolver *resolver,
			       struct classifier *classifier,
			       const struct thread_table *threads,
			       const struct resources *resources)
{
	struct objects *objects = g_new(struct objects, 1);

	*objects = (struct objects){
		.dict = dict,
		.sink = sink,
		.resolver = resolver,
		.classifier = classifier,
		.threads = threads,
		.resources = resources,
		.table = intern_create_for(struct awaited_object),
	};
	return objects;
}

void objects_destroy(struct objects *objects)
{
	intern_destroy(objects->table);
	g_free(objects);
}

/* With debug info the address has a frame for each function inlined there too. */
static u32 function_at(struct objects *objects, u64 address)
{
	const struct dictionary *dict = objects->dict;
	const struct stack_record *stack =
		dictionary_stack_at(dict,
				    resolver_kernel_stack(objects->resolver,
							  &address, 1, true));
	u32 name;

	while (stack->caller)
		stack = dictionary_stack_at(dict, stack->caller);
	name = dictionary_frame_at(dict, stack->frame)->function;
	return *dictionary_text(dict, name) == '[' ? 0 : name;
}

/* The module has only the last component. The wait's resource may have it all. */
static u32 file_name(struct objects *objects, const struct live_thread *waiter,
		     const struct event *event)
{
	return resources_file_name(objects->resources, waiter->wait_resource, &event->file) ?:
		       dictionary_string(objects->dict, event->file.name);
}

static u32 name_of(struct objects *objects, const struct live_thread *waiter,
		   const struct event *event)
{
	g_autofree char *variable = NULL;

	switch (event->object_kind) {
	case STACKSAMPLER_OBJECT_PERCPU_RWSEM:
		variable = resolver_kernel_variable(objects->resolver,
						    event->address);
		return dictionary_string(objects->dict, variable);
	case STACKSAMPLER_OBJECT_WORK:
		return event->address ? function_at(objects, event->address) : 0;
	case STACKSAMPLER_OBJECT_LOCKED_PAGE:
	case STACKSAMPLER_OBJECT_WRITEBACK_PAGE:
		return file_name(objects, waiter, event);
	default:
		return 0;
	}
}

/* Reading a process's mappings makes us the last reader of its mmap_lock. */
static bool is_own_read(const struct event *event)
{
	return event->object_kind == STACKSAMPLER_OBJECT_READERS &&
	       event->tgid == (u32)getpid();
}

void objects_take(struct objects *objects, const struct live_thread *waiter,
		  const struct event *event)
{
	struct object_key key = { waiter->wait_kind, waiter->ref.tgid,
				  waiter->wait_resource };
	struct awaited_object *object;

	if (!waiter->id || !waiter->wait_kind)
		return;
	object = intern_entry(objects->table, &key);
	object->about = (struct fact_record){
		.thread = waiter->id,
		.resource = waiter->wait_resource,
		.syscall = waiter->run.syscall,
		.kernel_stack = waiter->run.kernel_stack,
		.user_stack = waiter->run.user_stack,
	};
	object->found = (struct object_finding){
		.kind = event->object_kind,
		.name = name_of(objects, waiter, event),
		.readers = event->value,
	};
	if (event->tid && !is_own_read(event))
		object->found.who = (struct thread_ref){
			event->tid, event->tgid,
			dictionary_string(objects->dict, event->name)
		};
	object->found_ns = event->time_ns;
	object->waiter_ns_tid = waiter->ns_tid;
	object->wait_tick = waiter->run.tick;
	object->ns_tid = event->ns_tid;
	object->outside = event->flags & STACKSAMPLER_F_OUTSIDE;
	object->drains_left = MAX_DRAINS;
}

/*
 * The last reader of an rwsem may have let go long ago, while an earlier one has
 * not. Its latest capture can rule it out: no thread takes a kernel lock back to
 * user space, or into a wait for a timer, a peer or another thread.
 */
static bool may_hold(const struct objects *objects,
		     const struct live_thread *reader, u32 lock)
{
	const struct run_record *run = &reader->run;

	if (!run->kernel_stack || run->state == STATE_STOPPED ||
	    reader->wait_resource == lock)
		return false;
	switch (resources_kind(objects->resources, reader->wait_resource)) {
	case RESOURCE_OTHER:
		if (run->state >= STATE_SLEEPING)
			return run->state == STATE_UNINTERRUPTIBLE;
		/* Outside a system call or a fault, a thread was only interrupted. */
		return run->syscall || run->quality == STACK_NONE ||
		       classify_kernel_wait(objects->classifier, run->kernel_stack)
			       .kind;
	case RESOURCE_FILE:
	case RESOURCE_KERNEL_MUTEX:
	case RESOURCE_RWSEM:
	case RESOURCE_FROZEN_FS:
	case RESOURCE_PAGE_FAULT:
	case RESOURCE_RECLAIM:
	case RESOURCE_BLOCK_IO:
		return true;
	default:
		return false;
	}
}

/* Leaves the reader out unless it may hold the lock, and counts the drain. */
static struct object_finding vet(const struct objects *objects,
				 struct awaited_object *object)
{
	struct object_finding finding = object->found;
	const struct live_thread *reader;

	if (finding.kind != STACKSAMPLER_OBJECT_READERS || !finding.who.tid) {
		object->drains_left = 0;
		return finding;
	}
	reader = thread_table_find(objects->threads, finding.who.tgid,
				   object->ns_tid);
	object->drains_left = reader ? 0 : object->drains_left - 1;
	if (!reader || reader->exited ||
	    !may_hold(objects, reader, object->key.resource))
		finding.who = (struct thread_ref){};
	return finding;
}

static void put_fact(struct objects *objects, const struct fact_record *about,
		     enum fact_kind kind, struct object_finding what)
{
	struct record record = { RECORD_FACT, .fact = *about };

	record.fact.kind = kind;
	record.fact.who = what.who;
	record.fact.name = what.name;
	record.fact.value = what.readers;
	sink_put(objects->sink, &record);
}

static void put_facts(struct objects *objects, const struct fact_record *about,
		      const struct object_finding *f)
{
	if (f->name)
		put_fact(objects, about, FACT_OBJECT,
			 (struct object_finding){ .name = f->name });
	if (f->readers)
		put_fact(objects, about, FACT_LIKELY_HOLDER,
			 (struct object_finding){ .readers = f->readers,
						  .who = f->who });
	else if (f->who.tid)
		put_fact(objects, about,
			 f->kind == STACKSAMPLER_OBJECT_WORK ? FACT_PEER :
							       FACT_HOLDER,
			 (struct object_finding){ .who = f->who });
}

static void flush_object(struct objects *objects, struct awaited_object *object,
			 u64 tick)
{
	struct object_finding finding = vet(objects, object);

	if (!memcmp(&finding, &object->sent, sizeof(finding)) &&
	    object->found_ns < object->sent_ns + REPEAT_NS)
		return;
	object->about.tick = tick - 1;
	if (!object->key.kind->finders)
		put_facts(objects, &object->about, &finding);
	object->sent = finding;
	object->sent_ns = object->found_ns;
	object->sent_tick = tick;
}

void objects_flush(struct objects *objects, u64 tick, GHashTable *outsiders)
{
	for (u32 i = 1; i <= intern_count(objects->table); i++) {
		struct awaited_object *object = intern_at(objects->table, i);

		/* Facts of one tick would add to the earlier ones, not replace them. */
		if (!object->drains_left || tick <= object->sent_tick)
			continue;
		if (object->outside && object->found.who.tid)
			g_hash_table_add(outsiders,
					 GUINT_TO_POINTER(object->found.who.tid));
		flush_object(objects, object, tick);
	}
	if (intern_count(objects->table) > MAX_OBJECTS) {
		intern_destroy(objects->table);
		objects->table = intern_create_for(struct awaited_object);
	}
}

static bool wait_goes_on(const struct objects *objects,
			 const struct awaited_object *object)
{
	const struct live_thread *waiter =
		thread_table_find(objects->threads, object->key.tgid,
				  object->waiter_ns_tid);

	return waiter && waiter->open && waiter->run.tick == object->wait_tick;
}

void objects_join_answer(struct objects *objects, const struct wait_kind *kind,
			 u32 tgid, const struct fact_record *about, u64 time_ns)
{
	struct object_key key = { kind, tgid, about->resource };
	const struct awaited_object *object =
		intern_at(objects->table, intern_find(objects->table, &key));

	if (time_ns < object->found_ns + LIFETIME_NS ||
	    wait_goes_on(objects, object))
		put_facts(objects, about, &object->sent);
}
