/* SPDX-License-Identifier: GPL-2.0 */
/* A recording in memory, indexed for questions. */
#ifndef SAMPCTL_PROFILE_PROFILE_H
#define SAMPCTL_PROFILE_PROFILE_H

#include <glib.h>

#include "recording/reader.h"
#include "waits/recognise.h"

/*
 * All that a stream of records says, indexed for questions. It can be asked
 * between any two records, but the next record may move what it returned.
 *
 * Things keep the numbers that their records gave them, and each array has a
 * blank element 0. Text is printable UTF-8, never NULL, and equal texts are
 * the same pointer.
 */

struct object {
	enum object_kind kind;
	const char *path;
	const char *name; /* The last component of @path. */
	const char *build_id;
};

struct frame {
	/* "function", "function [module]", "object+0xoffset" or "[unknown]". */
	const char *name;
	const char *file;
	const char *source;
	u64 offset;
	u32 line;
	u32 object;
	u32 flags; /* enum frame_flags */
	bool named; /* @name is that of a function. */
	bool kernel;
};

struct stack {
	u32 caller; /* Always lower than the stack's own number. */
	u32 frame;
	u32 depth;
	u32 alike; /* See stack_alike(). */
};

struct resource {
	enum resource_kind kind;
	const char *name;
	u32 volume;
	GArray *holds; /* struct hold_record, in order; NULL without any. */
};

/* A run_record. Get one from timeline.h or selection.h, which complete it. */
struct run {
	u64 tick;
	u64 count;
	s64 since_ns;
	const u64 *args; /* @nr_args of them. */
	const struct wake *wake; /* NULL unless the wait was seen to end. */
	u32 thread;
	u32 name; /* A string: the thread's name at these ticks. */
	u32 kernel_stack;
	u32 user_stack;
	u32 values; /* See profile/arguments.h. */
	u32 syscall;
	u32 resource;
	u32 cpu;
	u8 state;
	u8 quality;
	u8 nr_args;
	u8 flags; /* enum run_flags, and those below. */
	u8 kind; /* See run_kind(). */
};

/* The earlier part of the same run came just before, under another name. */
#define RUN_CONTINUED (1 << 6)
/* The run lasted until the profile ended, or until its process did. */
#define RUN_UNFINISHED (1 << 7)

/* A run as its thread keeps it. There may be tens of millions. */
struct stored_run {
	u64 tick;
	u64 count;
	s64 since_ns;
	u32 details; /* Where its arguments begin; any wake follows them. */
	u32 kernel_stack;
	u32 user_stack;
	u32 syscall;
	u32 resource;
	u32 cpu;
	u8 state;
	u8 quality;
	u8 nr_args;
	u8 flags;
	u8 kind;
	bool woken;
	bool has_values; /* Their number is just before @details. */
};

/* Under the last name and cgroup that it had. */
struct process_info {
	u32 tgid;
	u64 first_tick;
	const char *name;
	const char *cgroup; /* Empty if unknown. */
	bool kernel;
	bool recorded; /* Else it is made up from its threads, as in older recordings. */
};

struct thread {
	u32 tid;
	u32 tgid;
	u32 process;
	bool outside;
	bool exited;
	u32 namesake; /* The previous thread with this tid. */
	u64 first_tick;
	u64 end_tick; /* Only if @exited: see thread_end_tick(). */
	GArray *names; /* struct rename_record, in order; never empty. */
	GArray *runs; /* struct stored_run, in order. */
	GArray *details; /* u64: the values, arguments and wakes of @runs. */
};

struct profile {
	struct sink sink;
	struct session_record session;
	struct clock_record clock; /* The latest. */
	/* Two earlier ones, each at least twice as far from the start as the last. */
	struct clock_record checkpoints[2];
	enum ending ending;
	u64 end_tick; /* Every sample is before it. */

	GPtrArray *strings;
	GArray *objects; /* struct object */
	GArray *frames; /* struct frame */
	GArray *stacks; /* struct stack */
	GArray *arguments; /* struct argument_record */
	GArray *values; /* struct values_record */
	GArray *resources; /* struct resource */
	GArray *threads; /* struct thread */
	GArray *processes; /* struct process_info */

	/* Plain lists, with no blank element. */
	GArray *targets; /* struct target_record */
	GArray *pauses; /* struct clock_record: the first after each pause. */
	GArray *gaps; /* struct gap_record */
	GArray *triggers; /* struct trigger_record */
	GArray *notes; /* struct note_record */

	struct intern *facts; /* See fact_table.h. */
	struct recogniser *recogniser;

	GStringChunk *texts;
	struct intern *alike_stacks; /* To the first stack that reads so. */
	GHashTable *tids; /* To the latest thread with that tid. */
	GHashTable *tgids; /* To the latest process with that tgid. */
};

/* An empty profile, to be fed through its @sink. */
struct profile *profile_create(void);
void profile_destroy(struct profile *profile);
DEFINE_DESTROY(profile)

/* As recording_read() and recording_read_fd(). */
struct profile *profile_load(const char *path, GError **err);
struct profile *profile_load_fd(int fd, const char *name, GError **err);

static inline const char *profile_string(const struct profile *p, u32 id)
{
	return p->strings->pdata[id];
}

static inline const struct object *profile_object(const struct profile *p, u32 id)
{
	return &g_array_index(p->objects, struct object, id);
}

static inline const struct frame *profile_frame(const struct profile *p, u32 id)
{
	return &g_array_index(p->frames, struct frame, id);
}

static inline const struct stack *profile_stack(const struct profile *p, u32 id)
{
	return &g_array_index(p->stacks, struct stack, id);
}

static inline const struct resource *profile_resource(const struct profile *p,
						      u32 id)
{
	return &g_array_index(p->resources, struct resource, id);
}

static inline const struct thread *profile_thread(const struct profile *p, u32 id)
{
	return &g_array_index(p->threads, struct thread, id);
}

static inline const struct process_info *profile_process(const struct profile *p,
							 u32 id)
{
	return &g_array_index(p->processes, struct process_info, id);
}

static inline const struct process_info *thread_process(const struct profile *p,
							u32 thread)
{
	return profile_process(p, profile_thread(p, thread)->process);
}

/* The innermost frame of a stack. */
static inline const struct frame *profile_leaf(const struct profile *p, u32 stack)
{
	return profile_frame(p, profile_stack(p, stack)->frame);
}

/* The first stack with the same functions and lines, whatever its addresses. */
static inline u32 stack_alike(const struct profile *p, u32 stack)
{
	return profile_stack(p, stack)->alike;
}

/* Declares @at as @stack and then as each of its callers. */
#define for_each_caller(profile, at, stack) \
	for (u32 at = (stack); at; at = profile_stack(profile, at)->caller)

static inline u64 run_end(const struct run *run)
{
	return run->tick + run->count;
}

/* Its row of the catalogue: "none", unless it is blocked or throttled. */
static inline const struct wait_kind *run_kind(const struct run *run)
{
	return &wait_kinds[run->kind];
}

static inline bool run_waits(const struct run *run)
{
	return run->kind;
}

/* Whether the thread could run, but for the quota of its cgroup. */
static inline bool run_is_throttled(const struct run *run)
{
	return run->state == STATE_RUNNABLE && run->kind;
}

/* What the recogniser is to know of a run. Its @kind is not read. */
struct wait_sighting run_sighting(const struct profile *p, const struct run *run);

#endif
