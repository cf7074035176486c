/* SPDX-License-Identifier: GPL-2.0 */
/* The layout of an entry in the buffer: an event, and maybe a capture after it. */
#ifndef _SS_EVENT_H
#define _SS_EVENT_H

#include <linux/module.h>
#include <linux/sched.h>
#include <linux/stacksampler.h>

#include "copy/file.h"

/* A task, as the PID namespace of the session sees it. */
struct ss_ident {
	u32 tid;
	u32 tgid;
	u32 ns_tid;
	char name[STACKSAMPLER_NAME_SIZE];
	bool kernel;
};

/* Consecutive ticks that a thread spent in one state. */
struct ss_run {
	u64 count;
	enum stacksampler_state state;
};

/*
 * An entry of the buffer. The uapi header says what its fields mean, and which
 * commands have which. If @captured, a struct ss_capture follows it, and if
 * @has_file a struct ss_file.
 */
struct ss_event {
	u8 cmd;
	u8 context;
	u8 lock_kind;
	u8 object_kind;
	u8 nr_runs;
	bool captured;
	bool has_file;
	u32 flags;
	u32 value; /* Or the CPU of a waker. */
	struct ss_ident ident;
	u64 time;
	u64 thread;
	u64 lock; /* Or the address of an object. */
	u64 tick;
	u64 count;
	u64 name_tick;
	u64 birth_tick;
	u64 since;
	u64 woken;
	u64 cgroup;
	struct ss_run runs[STACKSAMPLER_MAX_RUNS];
};

#define SS_SYSCALL_ARGS 6

/* The raw facts of one task at one instant. It follows its event in the buffer. */
struct ss_capture {
	u32 cpu;
	u32 nr_frames;
	u32 nr_regs; /* 0 without a user context. */
	u32 nr_arg_bytes;
	u32 stack_size;
	u32 interrupted_size; /* These bytes follow those of the stack. */
	int syscall; /* Negative outside a system call. */
	bool waiting;
	bool has_file;
	bool handler_only; /* Stop the walk where the interrupt began. */
	bool may_have_left_go; /* There is room for a goroutine's stack too. */
	unsigned long sp;
	unsigned long depth; /* To the top of the stack; 0 if that is unknown. */
	unsigned long thread_pointer;
	unsigned long altstack; /* Base of the signal stack, if @sp is on one. */
	unsigned long interrupted_sp;
	char workqueue[STACKSAMPLER_WORKQUEUE_SIZE];
	unsigned long args[SS_SYSCALL_ARGS];
	u64 regs[STACKSAMPLER_MAX_REGS];
	u64 frames[STACKSAMPLER_MAX_FRAMES];
	u8 arg_bytes[STACKSAMPLER_MAX_ARG_BYTES];
	struct ss_file file;
	u8 stack[];
};

static inline struct ss_capture *ss_capture_of(struct ss_event *event)
{
	return (struct ss_capture *)(event + 1);
}

static inline struct ss_file *ss_file_of(struct ss_event *event)
{
	return (struct ss_file *)(event + 1);
}

/* Adds a kernel frame. The last slot is kept for the 0 that marks a cut stack. */
static inline bool ss_capture_add_frame(struct ss_capture *capture,
					unsigned long address)
{
	if (capture->nr_frames == STACKSAMPLER_MAX_FRAMES - 1)
		return false;
	/* A walk from a probe starts in this module. */
	if (capture->nr_frames || !within_module(address, THIS_MODULE))
		capture->frames[capture->nr_frames++] = address;
	return true;
}

#endif
