// SPDX-License-Identifier: GPL-2.0
/* Builds a profile from a stream of records. */
#include "profile/profile.h"

#include <limits.h>
#include <string.h>

#include "profile/fact_table.h"
#include "util/intern.h"
#include "util/text.h"

#define RECORDED_RUN_FLAGS \
	(RUN_OPEN | RUN_OLD | RUN_READER | RUN_WRITER | RUN_SHED)

struct alike_stack {
	struct alike_stack_key {
		const char *name;
		const char *file;
		u32 line;
		u32 caller;
		u64 kernel; /* Either side may have an "[unknown]". */
	} key;
	u32 stack;
};

static const char *keep_text(struct profile *p, const char *raw)
{
	g_autofree char *text = text_printable(raw ?: "");

	return g_string_chunk_insert_const(p->texts, text);
}

static void add_session(struct profile *p, const struct session_record *session)
{
	p->session = *session;
	p->session.kernel_release = keep_text(p, session->kernel_release);
	p->session.arch = keep_text(p, session->arch);
	p->session.scope_text = keep_text(p, session->scope_text);
}

static void add_object(struct profile *p, const struct object_record *record)
{
	const char *path = profile_string(p, record->path);
	const char *slash = strrchr(path, '/');
	g_autofree char *name = g_strndup(slash ? slash + 1 : path, NAME_MAX);
	struct object object = {
		.kind = record->kind,
		.path = path,
		.name = keep_text(p, name),
		.build_id = profile_string(p, record->build_id),
	};

	g_array_append_val(p->objects, object);
}

static const char *frame_name(struct profile *p, const struct frame_record *record)
{
	const struct object *object = profile_object(p, record->object);
	const char *function = profile_string(p, record->function);
	g_autofree char *name = NULL;

	if (*function && object->kind != OBJECT_MODULE)
		return function;
	if (*function)
		name = g_strdup_printf("%.*s [%s]", NAME_MAX, function,
				       object->name);
	else if (record->object)
		name = g_strdup_printf("%s+0x%" PRIx64, object->name,
				       record->offset);
	return keep_text(p, name ?: "[unknown]");
}

static void add_frame(struct profile *p, const struct frame_record *record)
{
	enum object_kind kind = profile_object(p, record->object)->kind;
	struct frame frame = {
		.name = frame_name(p, record),
		.file = profile_string(p, record->file),
		.source = profile_string(p, record->source),
		.offset = record->offset,
		.line = record->line,
		.object = record->object,
		.flags = record->flags,
		.named = *profile_string(p, record->function),
		.kernel = kind == OBJECT_KERNEL || kind == OBJECT_MODULE,
	};

	g_array_append_val(p->frames, frame);
}

static void add_stack(struct profile *p, const struct stack_record *record)
{
	const struct stack *caller = profile_stack(p, record->caller);
	const struct frame *frame = profile_frame(p, record->frame);
	struct alike_stack_key key = { frame->name, frame->file, frame->line,
				       caller->alike, frame->kernel };
	struct alike_stack *first = intern_entry(p->alike_stacks, &key);
	struct stack stack = {
		.caller = record->caller,
		.frame = record->frame,
		.depth = caller->depth + 1,
		.alike = first->stack ?: p->stacks->len,
	};

	first->stack = stack.alike;
	g_array_append_val(p->stacks, stack);
}

static u32 read_frame(const void *profile, u32 stack, struct frame_names *names)
{
	const struct frame *frame = profile_leaf(profile, stack);

	*names = (struct frame_names){
		.function = frame->named ? frame->name : "",
		.file = frame->file,
		.object = profile_object(profile, frame->object)->name,
		.inlined = frame->flags & FRAME_INLINED,
	};
	return profile_stack(profile, stack)->caller;
}

static void add_resource(struct profile *p, const struct resource_record *record)
{
	struct resource resource = {
		.kind = record->kind,
		.name = profile_string(p, record->name),
		.volume = record->volume,
	};

	g_array_append_val(p->resources, resource);
}

/* The blank one, if there is none. */
static u32 latest_process(const struct profile *p, u32 tgid)
{
	return GPOINTER_TO_UINT(
		g_hash_table_lookup(p->tgids, GUINT_TO_POINTER(tgid)));
}

static struct process_info *process_at(struct profile *p, u32 id)
{
	return &g_array_index(p->processes, struct process_info, id);
}

static struct process_info *add_process(struct profile *p,
					const struct process_record *record)
{
	u32 id = latest_process(p, record->tgid);

	if (!id || process_at(p, id)->first_tick != record->first_tick) {
		id = p->processes->len;
		g_array_set_size(p->processes, id + 1);
		g_hash_table_insert(p->tgids, GUINT_TO_POINTER(record->tgid),
				    GUINT_TO_POINTER(id));
	}
	*process_at(p, id) = (struct process_info){
		.tgid = record->tgid,
		.first_tick = record->first_tick,
		.name = profile_string(p, record->name),
		.cgroup = profile_string(p, record->cgroup),
		.kernel = record->flags & PROCESS_KERNEL,
	};
	return process_at(p, id);
}

/* A process without a record of its own goes by its first thread. */
static void name_process(struct profile *p, const struct thread *thread, u32 name)
{
	struct process_info *process = process_at(p, thread->process);

	if (!process->recorded && thread->tid == thread->tgid)
		process->name = profile_string(p, name);
}

static void add_thread(struct profile *p, const struct thread_record *record)
{
	void *tid = GUINT_TO_POINTER(record->tid);
	struct rename_record name = { p->threads->len, record->name, 0 };
	struct thread thread = {
		.tid = record->tid,
		.tgid = record->tgid,
		.outside = record->flags & THREAD_OUTSIDE,
		.namesake = GPOINTER_TO_UINT(g_hash_table_lookup(p->tids, tid)),
		.first_tick = record->first_tick,
		.names = g_array_new(FALSE, FALSE, sizeof(name)),
		.runs = g_array_new(FALSE, FALSE, sizeof(struct stored_run)),
		.details = g_array_new(FALSE, FALSE, sizeof(u64)),
	};

	if (!latest_process(p, record->tgid))
		add_process(p, &(struct process_record){ .tgid = record->tgid,
							 .name = record->name });
	thread.process = latest_process(p, record->tgid);
	name_process(p, &thread, record->name);
	g_array_append_val(thread.names, name);
	g_hash_table_insert(p->tids, tid, GUINT_TO_POINTER(p->threads->len));
	g_array_append_val(p->threads, thread);
}

static struct thread *thread_at(struct profile *p, u32 id)
{
	return &g_array_index(p->threads, struct thread, id);
}

static void add_rename(struct profile *p, const struct rename_record *record)
{
	GArray *names = thread_at(p, record->thread)->names;
	struct rename_record *last =
		&g_array_index(names, struct rename_record, names->len - 1);

	name_process(p, thread_at(p, record->thread), record->name);
	if (record->tick <= last->tick)
		last->name = record->name;
	else if (record->name != last->name)
		g_array_append_vals(names, record, 1);
}

static struct stored_run *last_run(const struct thread *thread)
{
	GArray *runs = thread->runs;

	if (!runs->len)
		return NULL;
	return &g_array_index(runs, struct stored_run, runs->len - 1);
}

/* @run is the thread's last, so its details are too. */
static void set_wake(struct thread *thread, struct stored_run *run,
		     const struct wake *wake)
{
	G_STATIC_ASSERT(sizeof(*wake) % sizeof(u64) == 0);

	g_array_set_size(thread->details, run->details + run->nr_args);
	run->woken = wake->time_ns || wake->kind;
	if (run->woken)
		g_array_append_vals(thread->details, wake,
				    sizeof(*wake) / sizeof(u64));
}

static void close_run(struct profile *p, const struct close_record *record)
{
	struct thread *thread = thread_at(p, record->thread);
	struct stored_run *run = last_run(thread);

	if (!run || !(run->flags & RUN_OPEN))
		return;
	run->flags &= ~RUN_OPEN;
	run->count = record->count;
	set_wake(thread, run, &record->wake);
	p->end_tick = MAX(p->end_tick, run->tick + run->count);
}

/* Whatever the stream says, a thread has one sample at a tick. */
static void put_after(struct stored_run *last, struct stored_run *run)
{
	u64 end;

	if (last->flags & RUN_OPEN) {
		last->flags &= ~RUN_OPEN;
		last->count = MAX(run->tick, last->tick) - last->tick;
	}
	end = last->tick + last->count;
	if (run->tick < end) {
		run->count -= MIN(run->count, end - run->tick);
		run->tick = end;
	}
}

struct wait_sighting run_sighting(const struct profile *p, const struct run *run)
{
	const struct resource *resource = profile_resource(p, run->resource);
	const char *syscall = profile_string(p, run->syscall);

	return (struct wait_sighting){
		.syscall = syscall,
		.resource_name = resource->name,
		.kernel_stack = run->kernel_stack,
		.user_stack = run->user_stack,
		.resource_kind = resource->kind,
		.state = run->state,
		.one_descriptor = resource->kind == RESOURCE_POLL &&
				  run->nr_args > 1 && run->args[1] == 1 &&
				  function_is_among(syscall, "poll ppoll*"),
	};
}

static u8 kind_of(const struct profile *p, const struct run_record *record)
{
	struct wait_sighting sighting;

	if (!state_is_blocked(record->state) &&
	    (record->state != STATE_RUNNABLE ||
	     profile_resource(p, record->resource)->kind != RESOURCE_CPU_QUOTA))
		return 0;
	sighting = run_sighting(p, &(struct run){
					   .state = record->state,
					   .kernel_stack = record->kernel_stack,
					   .user_stack = record->user_stack,
					   .syscall = record->syscall,
					   .resource = record->resource,
					   .args = record->args,
					   .nr_args = record->nr_args });
	return recognise(p->recogniser, &sighting);
}

static void add_run(struct profile *p, const struct run_record *record)
{
	struct thread *thread = thread_at(p, record->thread);
	struct stored_run run = {
		.tick = record->tick,
		.count = record->count,
		.since_ns = record->since_ns,
		.details = thread->details->len + !!record->values,
		.kernel_stack = record->kernel_stack,
		.user_stack = record->user_stack,
		.syscall = record->syscall,
		.resource = record->resource,
		.cpu = record->cpu,
		.state = record->state,
		.quality = record->quality,
		.nr_args = record->nr_args,
		.flags = record->flags & RECORDED_RUN_FLAGS,
		.kind = kind_of(p, record),
		.has_values = record->values,
	};
	u64 values = record->values;

	if (thread->runs->len)
		put_after(last_run(thread), &run);
	if (values)
		g_array_append_val(thread->details, values);
	g_array_append_vals(thread->details, record->args, run.nr_args);
	set_wake(thread, &run, &record->wake);
	p->end_tick = MAX(p->end_tick, run.tick + run.count);
	g_array_append_val(thread->runs, run);
}

static bool sends_signal(const struct profile *p, u32 kernel_stack)
{
	for_each_caller(p, at, kernel_stack) {
		if (function_is_among(
			    profile_leaf(p, at)->name,
			    "zap_other_threads zap_process complete_signal send_signal_locked coredump_wait"))
			return true;
	}
	return false;
}

/* A wake-up that only killed the thread is no evidence of what it waited for. */
static void forget_fatal_wake(const struct profile *p, struct thread *thread)
{
	struct stored_run *runs = (struct stored_run *)thread->runs->data;
	u32 user_stack = 0;

	for (u32 i = thread->runs->len; i--;) {
		const struct wake *wake;

		/* It went on to do something else. */
		if (user_stack && runs[i].user_stack != user_stack)
			return;
		user_stack = runs[i].user_stack;
		if (!runs[i].woken || !user_stack)
			continue;
		wake = (const struct wake *)&g_array_index(thread->details, u64,
							   runs[i].details +
								   runs[i].nr_args);
		if (sends_signal(p, wake->kernel_stack)) {
			runs[i].woken = false;
			runs[i].flags |= RUN_UNFINISHED;
		}
		return;
	}
}

static void add_exit(struct profile *p, const struct exit_record *record)
{
	struct thread *thread = thread_at(p, record->thread);

	thread->exited = true;
	thread->end_tick = record->end_tick;
	forget_fatal_wake(p, thread);
}

static void add_fact(struct profile *p, const struct fact_record *fact)
{
	struct run wait = {
		.state = STATE_SLEEPING,
		.kernel_stack = fact->kernel_stack,
		.user_stack = fact->user_stack,
		.syscall = fact->syscall,
		.resource = fact->resource,
	};
	struct wait_sighting sighting = run_sighting(p, &wait);

	if (fact->resource || fact->kernel_stack || fact->user_stack)
		wait.kind = recognise(p->recogniser, &sighting);
	fact_table_add(p->facts,
		       fact_subject_of(profile_thread(p, fact->thread)->tgid,
				       wait.kind, fact->resource,
				       profile_resource(p, fact->resource)->volume,
				       stack_alike(p, fact->user_stack)),
		       fact);
}

static void add_hold(struct profile *p, const struct hold_record *record)
{
	struct resource *resource =
		&g_array_index(p->resources, struct resource, record->resource);
	struct hold_record hold = *record, *last;
	u64 end;

	if (!hold.count)
		return;
	if (!resource->holds)
		resource->holds = g_array_new(FALSE, FALSE, sizeof(hold));
	if (resource->holds->len) {
		last = &g_array_index(resource->holds, struct hold_record,
				      resource->holds->len - 1);
		end = last->tick + last->count;
		if (hold.tick + hold.count <= end)
			return;
		hold.count -= MAX(end, hold.tick) - hold.tick;
		hold.tick = MAX(end, hold.tick);
		if (hold.tick == end &&
		    !memcmp(&hold.holder, &last->holder, sizeof(hold.holder))) {
			last->count += hold.count;
			return;
		}
	}
	g_array_append_val(resource->holds, hold);
}

static void add_clock(struct profile *p, const struct clock_record *clock)
{
	if (clock->paused_ns > p->clock.paused_ns)
		g_array_append_vals(p->pauses, clock, 1);
	if (clock->time_ns / 2 >= p->checkpoints[1].time_ns) {
		p->checkpoints[0] = p->checkpoints[1];
		p->checkpoints[1] = *clock;
	}
	p->clock = *clock;
	p->end_tick = MAX(p->end_tick, clock->tick);
}

static void profile_put(struct sink *sink, const struct record *record)
{
	struct profile *p = container_of(sink, struct profile, sink);

	switch (record->type) {
	case RECORD_SESSION:
		add_session(p, &record->session);
		break;
	case RECORD_TARGET:
		g_array_append_vals(p->targets, &record->target, 1);
		break;
	case RECORD_STRING:
		g_ptr_array_add(p->strings,
				(char *)keep_text(p, record->string.text));
		break;
	case RECORD_OBJECT:
		add_object(p, &record->object);
		break;
	case RECORD_FRAME:
		add_frame(p, &record->frame);
		break;
	case RECORD_STACK:
		add_stack(p, &record->stack);
		break;
	case RECORD_THREAD:
		add_thread(p, &record->thread);
		break;
	case RECORD_RENAME:
		add_rename(p, &record->rename);
		break;
	case RECORD_EXIT:
		add_exit(p, &record->exit);
		break;
	case RECORD_RESOURCE:
		add_resource(p, &record->resource);
		break;
	case RECORD_RUN:
		add_run(p, &record->run);
		break;
	case RECORD_CLOSE:
		close_run(p, &record->close);
		break;
	case RECORD_HOLD:
		add_hold(p, &record->hold);
		break;
	case RECORD_CLOCK:
		add_clock(p, &record->clock);
		break;
	case RECORD_GAP:
		g_array_append_vals(p->gaps, &record->gap, 1);
		break;
	case RECORD_TRIGGER:
		g_array_append_vals(p->triggers, &record->trigger, 1);
		break;
	case RECORD_NOTE:
		g_array_append_vals(p->notes, &record->note, 1);
		break;
	case RECORD_FACT:
		add_fact(p, &record->fact);
		break;
	case RECORD_PROCESS:
		add_process(p, &record->process)->recorded = true;
		break;
	case RECORD_ARGUMENT:
		g_array_append_vals(p->arguments, &record->argument, 1);
		break;
	case RECORD_VALUES:
		g_array_append_vals(p->values, &record->values, 1);
		break;
	case RECORD_END:
	case NR_RECORD_TYPES:
		break;
	}
}

static GArray *array_of(size_t element_size)
{
	return g_array_new(FALSE, TRUE, element_size);
}

struct profile *profile_create(void)
{
	struct profile *p = g_new0(struct profile, 1);

	p->sink.put = profile_put;
	p->texts = g_string_chunk_new(1 << 16);
	p->alike_stacks = intern_create_for(struct alike_stack);
	p->facts = fact_table_create();
	p->recogniser = recogniser_create(read_frame, p);
	p->tids = g_hash_table_new(NULL, NULL);
	p->tgids = g_hash_table_new(NULL, NULL);
	p->strings = g_ptr_array_new();
	p->objects = array_of(sizeof(struct object));
	p->frames = array_of(sizeof(struct frame));
	p->stacks = array_of(sizeof(struct stack));
	p->arguments = array_of(sizeof(struct argument_record));
	p->values = array_of(sizeof(struct values_record));
	p->resources = array_of(sizeof(struct resource));
	p->threads = array_of(sizeof(struct thread));
	p->processes = array_of(sizeof(struct process_info));
	p->targets = array_of(sizeof(struct target_record));
	p->pauses = array_of(sizeof(struct clock_record));
	p->gaps = array_of(sizeof(struct gap_record));
	p->triggers = array_of(sizeof(struct trigger_record));
	p->notes = array_of(sizeof(struct note_record));

	/* The blank elements, and a rate to divide by until the true one comes. */
	add_session(p, &(struct session_record){ .hz = 1 });
	g_ptr_array_add(p->strings, (char *)keep_text(p, ""));
	add_object(p, &(struct object_record){});
	add_frame(p, &(struct frame_record){});
	g_array_set_size(p->stacks, 1);
	g_array_set_size(p->arguments, 1);
	g_array_set_size(p->values, 1);
	add_resource(p, &(struct resource_record){});
	add_thread(p, &(struct thread_record){ .flags = THREAD_OUTSIDE });
	return p;
}

void profile_destroy(struct profile *p)
{
	for (u32 id = 0; id < p->threads->len; id++) {
		g_array_unref(thread_at(p, id)->names);
		g_array_unref(thread_at(p, id)->runs);
		g_array_unref(thread_at(p, id)->details);
	}
	for (u32 id = 0; id < p->resources->len; id++) {
		if (profile_resource(p, id)->holds)
			g_array_unref(profile_resource(p, id)->holds);
	}
	g_array_unref(p->notes);
	g_array_unref(p->triggers);
	g_array_unref(p->gaps);
	g_array_unref(p->pauses);
	g_array_unref(p->targets);
	g_array_unref(p->processes);
	g_array_unref(p->threads);
	g_array_unref(p->resources);
	g_array_unref(p->values);
	g_array_unref(p->arguments);
	g_array_unref(p->stacks);
	g_array_unref(p->frames);
	g_array_unref(p->objects);
	g_ptr_array_unref(p->strings);
	g_hash_table_destroy(p->tgids);
	g_hash_table_destroy(p->tids);
	recogniser_destroy(p->recogniser);
	fact_table_destroy(p->facts);
	intern_destroy(p->alike_stacks);
	g_string_chunk_free(p->texts);
	g_free(p);
}

struct profile *profile_load(const char *path, GError **err)
{
	struct profile *p __destroy(profile) = profile_create();

	if (!recording_read(path, &p->sink, &p->ending, err))
		return NULL;
	return g_steal_pointer(&p);
}

struct profile *profile_load_fd(int fd, const char *name, GError **err)
{
	struct profile *p __destroy(profile) = profile_create();

	if (!recording_read_fd(fd, name, &p->sink, &p->ending, err))
		return NULL;
	return g_steal_pointer(&p);
}
