/* SPDX-License-Identifier: GPL-2.0 */
/* The records that a recording is made of, and the sink that takes them. */
#ifndef SAMPCTL_RECORDING_RECORD_H
#define SAMPCTL_RECORDING_RECORD_H

#include "util/types.h"

/*
 * A recording is a stream of records. The collector produces the stream, the
 * writer stores it, the reader replays it and the profile is built from it.
 *
 * Strings, objects, frames, stacks, arguments, values, resources and threads are
 * each numbered from 1 in the order of their records, which come before any use.
 * 0 means none. Ticks count from 0 and stand still during a pause. Times are
 * nanoseconds since the start of the session, pauses included.
 */

#define SYSCALL_ARGS 6

enum state {
	STATE_RUNNING,
	STATE_RUNNABLE,
	STATE_SLEEPING,
	STATE_UNINTERRUPTIBLE,
	STATE_STOPPED,
	STATE_LOST, /* Ticks that the thread lived through without a sample. */
	NR_STATES,
};

static inline bool state_is_blocked(enum state state)
{
	return state >= STATE_SLEEPING && state <= STATE_STOPPED;
}

/* How much of a user stack could be unwound. */
enum stack_quality {
	STACK_NONE, /* There is none: a kernel thread, or one that is exiting. */
	STACK_WHOLE,
	STACK_CAPPED, /* Truncated by --stack-size. */
	STACK_TRUNCATED, /* Truncated for any other reason. */
	STACK_UNREADABLE,
	NR_STACK_QUALITIES,
};

/* How the tasks of a session were chosen. */
enum scope {
	SCOPE_PROCESSES, /* By the ids in its target records. */
	SCOPE_ALL,
	SCOPE_CGROUP,
	SCOPE_NAME,
	NR_SCOPES,
};

enum session_flags {
	SESSION_VALUES = 1 << 0, /* It was started with --values. */
};

/* The first record. It holds its texts themselves, not string numbers. */
struct session_record {
	u32 hz;
	u32 stack_size;
	u32 nr_cpus;
	u64 start_realtime_ns;
	const char *kernel_release;
	const char *arch;
	u32 scope;
	const char *scope_text; /* The path of the cgroup, or the pattern. */
	u32 flags;
};

/* A process that the user named, as opposed to a child of one. */
struct target_record {
	u32 tgid;
	u32 name;
};

struct string_record {
	const char *text; /* Any bytes but NUL; the profile makes it printable. */
};

enum object_kind {
	OBJECT_USER,
	OBJECT_VDSO,
	OBJECT_JIT,
	OBJECT_KERNEL,
	OBJECT_MODULE,
	NR_OBJECT_KINDS,
};

struct object_record {
	u32 kind;
	u32 path; /* For a kernel module, its name. */
	u32 build_id; /* In hexadecimal. */
};

enum frame_flags {
	/* Inlined into its caller's frame, which has the same offset. */
	FRAME_INLINED = 1 << 0,
	/* The offset is a return address: the call is the byte before it. */
	FRAME_RETURN = 1 << 1,
};

struct frame_record {
	u32 object; /* 0: nothing is known to be mapped at the address. */
	u32 function; /* 0: unnamed, shown as object+0xoffset. */
	u32 file;
	u32 line;
	u32 source; /* The text of the line. */
	u32 flags;
	u64 offset;
};

/* A stack is its innermost frame, on top of the stack of its caller. */
struct stack_record {
	u32 caller;
	u32 frame;
};

enum value_state {
	VALUE_UNAVAILABLE, /* It was not in what was captured. */
	VALUE_KNOWN, /* Of a struct: at least in part. */
	VALUE_OPTIMIZED_OUT,
	VALUE_NOT_SHOWN, /* It is too large, or of a type that is not read. */
	NR_VALUE_STATES,
};

/* A list of arguments is its first, followed by the list of the rest. */
struct argument_record {
	u32 next;
	u32 name;
	u32 state;
	u32 text; /* Only for VALUE_KNOWN. */
};

/*
 * The arguments of the innermost frame of @stack, on top of the values of the
 * frames outside it. They are kept apart from stacks, which thus stay equal
 * whatever their values. A frame of which nothing is known has no record.
 */
struct values_record {
	u32 outer;
	u32 stack;
	u32 arguments; /* 0: the function takes none. */
};

enum process_flags {
	PROCESS_KERNEL = 1 << 0, /* A kernel thread. */
};

/*
 * The process of the thread records with this @tgid that follow. A later record
 * with the same @tgid and @first_tick replaces it: it has been renamed or moved.
 */
struct process_record {
	u32 tgid;
	u64 first_tick;
	u32 flags;
	u32 name;
	u32 cgroup; /* Its path in cgroup v2; 0 if that is unknown. */
};

enum thread_flags {
	/* Not of the target: sampled only because the target waits for it. */
	THREAD_OUTSIDE = 1 << 0,
};

struct thread_record {
	u32 tid;
	u32 tgid;
	u32 flags;
	u32 name;
	u64 first_tick;
};

/* From @tick on, the thread goes by @name. It may fall inside any run. */
struct rename_record {
	u32 thread;
	u32 name;
	u64 tick;
};

/* The thread died, or the session ended, before @end_tick. */
struct exit_record {
	u32 thread;
	u64 end_tick;
};

enum resource_kind {
	RESOURCE_OTHER,
	RESOURCE_FILE,
	RESOURCE_PIPE,
	RESOURCE_SOCKET,
	RESOURCE_POLL, /* Any of several events: epoll, poll, select. */
	RESOURCE_TIMER,
	RESOURCE_SIGNAL,
	RESOURCE_CHILD,
	RESOURCE_FUTEX, /* Of no known kind. */
	RESOURCE_MUTEX,
	RESOURCE_PI_MUTEX,
	RESOURCE_RWLOCK,
	RESOURCE_CONDITION,
	RESOURCE_SEMAPHORE,
	RESOURCE_JOIN,
	RESOURCE_KERNEL_MUTEX,
	RESOURCE_RWSEM,
	RESOURCE_FROZEN_FS,
	RESOURCE_PAGE_FAULT,
	RESOURCE_RECLAIM,
	RESOURCE_BLOCK_IO,
	RESOURCE_CPU_QUOTA, /* The only kind that a runnable run can wait for. */
	RESOURCE_FREEZER,
	NR_RESOURCE_KINDS,
};

/* A volume with this bit is not a device number, but a guess from the file's path. */
#define VOLUME_GUESSED (1U << 31)

/* Two resources differ, even under one name, when their numbers do. */
struct resource_record {
	u32 kind;
	u32 name; /* "db_lock", "/var/db/wal", "tcp 127.0.0.1:80 -> ..." */
	u32 volume; /* Unless 0, the same for all files of one file system. */
};

enum waker_kind {
	WAKER_UNKNOWN,
	WAKER_THREAD,
	WAKER_TIMER,
	WAKER_INTERRUPT,
	NR_WAKER_KINDS,
};

/* Another thread, which has a thread record only if it was ever sampled. */
struct thread_ref {
	u32 tid;
	u32 tgid; /* 0 if unknown, as is the name. */
	u32 name;
};

/* How a wait ended. All zero if the run is not a wait, or did not end. */
struct wake {
	u64 time_ns;
	u32 kind;
	struct thread_ref waker; /* Only for WAKER_THREAD. */
	u32 kernel_stack;
	u32 user_stack;
};

enum run_flags {
	/* Lasts to the latest clock record, until a close record ends it. */
	RUN_OPEN = 1 << 0,
	/* Began before the session did, so @since_ns is an estimate. */
	RUN_OLD = 1 << 1,
	/* Waits for a kernel lock as a reader, or as a writer. */
	RUN_READER = 1 << 2,
	RUN_WRITER = 1 << 3,
	/* It begins with ticks that were shed, which its first sample stands for. */
	RUN_SHED = 1 << 4,
};

/*
 * Consecutive samples of one thread in one state with one capture. A thread's
 * runs come in order and leave no gap. A thread that is woken and then queues
 * for a CPU has two runs with the same stacks.
 */
struct run_record {
	u32 thread;
	u32 state;
	u64 tick;
	u64 count;
	u32 flags;
	u32 cpu;
	u32 kernel_stack;
	u32 user_stack;
	u32 quality;
	u32 syscall; /* Its name; 0 outside one. */
	u32 nr_args;
	u64 args[SYSCALL_ARGS];
	u32 resource;
	s64 since_ns; /* When a sleeping, uninterruptible or stopped run began. */
	struct wake wake;
	u32 values; /* Of the frames of @user_stack. */
};

/* Ends the thread's open run, which had @count samples in all. */
struct close_record {
	u32 thread;
	u64 count;
	struct wake wake;
};

/*
 * The lock named @holder as its owner at these ticks. Nothing is known of the
 * ticks that no hold record covers. A resource's holds never overlap.
 */
struct hold_record {
	u32 resource;
	u64 tick;
	u64 count;
	struct thread_ref holder;
};

/* Why ticks were shed or captures dropped. */
enum loss_cause {
	LOSS_COST = 1 << 0, /* The module used up its share of a CPU. */
	LOSS_BUFFER = 1 << 1, /* A burst filled the buffer. */
	LOSS_READER = 1 << 2, /* sampctl stayed behind: no buffer would do. */
};

/* The ticks before @tick have passed. The counters are totals. */
struct clock_record {
	u64 tick;
	u64 time_ns;
	u64 paused_ns; /* Add it to the time of each tick from @resumed_tick. */
	u64 resumed_tick;
	u64 module_cost_ns; /* CPU time of the sampler itself. */
	u64 tool_cost_ns;
	u64 late_ticks; /* Skipped because the timer was held up. */
	u64 shed_ticks; /* Skipped because the rate cost too much. */
	u64 dropped_captures; /* The buffer was full. */
	u64 missed_threads; /* Never sampled: the module had no record free. */
	u64 loss_causes; /* A set of enum loss_cause. */
	/* CPU time of the whole machine, by /proc/stat. Only with SCOPE_ALL. */
	u64 hardirq_ns;
	u64 softirq_ns;
	u64 steal_ns;
};

/* A flight recorder kept nothing of these ticks: runs have a gap there. */
struct gap_record {
	u64 tick;
	u64 count;
};

/* A wait of @thread that began at @tick made the flight recorder save. */
struct trigger_record {
	u32 thread;
	u64 tick;
};

/* One line that every summary repeats, such as whose symbols are missing. */
struct note_record {
	u32 text;
	u32 object; /* If set, the note is about that object's symbols. */
};

/* What a fact says. Each comment names the fields that the kind uses. */
enum fact_kind {
	/* The finders found nothing. @detail is "out of time" if they never ended. */
	FACT_NOTHING,
	/*
	 * @who holds the lock, by the kernel's own account. @value, if set, is how
	 * many processes do. @detail is "stopped" if @who was.
	 */
	FACT_HOLDER,
	/* @who, if known, is inferred to be one of the lock's @value holders. */
	FACT_LIKELY_HOLDER,
	/*
	 * @who is at the other end: of the pipe or socket @name, or as the child,
	 * the debugger, the server of the mount, or the worker that runs the awaited
	 * work. If @value is above 1, it is one of so many processes that may be.
	 * @detail is "stopped" if it was.
	 */
	FACT_PEER,
	/*
	 * The wait is for the descriptor @name, whose enum descriptor_role is
	 * @value. @detail is what it awaits: "a reply", "the peer's window"...
	 */
	FACT_DESCRIPTOR,
	/*
	 * @who used @value percent of @name, a CPU or a disk. @scope is its cgroup
	 * and @detail its policy or its kind of use. Interrupts and steal time
	 * have a name but no id.
	 */
	FACT_COMPETITOR,
	/* The wait is for the block device @name, or the mount at @scope, or both. */
	FACT_DEVICE,
	/* The setting @name has the value @detail, in the cgroup @scope if any. */
	FACT_LIMIT,
	/* @name is what the kernel waits on: a file, a lock, a work function... */
	FACT_OBJECT,
	NR_FACT_KINDS,
};

enum descriptor_role {
	DESCRIPTOR_OTHER,
	DESCRIPTOR_LISTENER, /* Or a bound datagram socket with no peer. */
	DESCRIPTOR_ACCEPTED, /* A connection that another process began. */
	DESCRIPTOR_CLIENT, /* A connection that this process began. */
	DESCRIPTOR_PIPE, /* Its other end is another process's. */
	DESCRIPTOR_INTERNAL, /* An eventfd, a timerfd, a pipe to itself... */
	DESCRIPTOR_TERMINAL,
};

/*
 * What a culprit finder learned at @tick of a wait of @thread. It stands for all
 * such waits in that process: those with this resource and this kind of wait. A
 * fact with no resource and no stacks is about the process's use of the CPU.
 * The facts of one wait and one tick come together, and replace earlier ones.
 */
struct fact_record {
	u32 kind;
	u32 thread;
	u64 tick;
	u32 resource; /* These four are as in the wait's run. */
	u32 syscall;
	u32 kernel_stack;
	u32 user_stack;
	struct thread_ref who;
	u32 name;
	u32 detail;
	u32 scope;
	u64 value;
};

enum record_type {
	RECORD_SESSION = 1,
	RECORD_TARGET,
	RECORD_STRING,
	RECORD_OBJECT,
	RECORD_FRAME,
	RECORD_STACK,
	RECORD_THREAD,
	RECORD_RENAME,
	RECORD_EXIT,
	RECORD_RESOURCE,
	RECORD_RUN,
	RECORD_CLOSE,
	RECORD_HOLD,
	RECORD_CLOCK,
	RECORD_GAP,
	RECORD_TRIGGER,
	RECORD_NOTE,
	RECORD_END, /* The session ended in good order. */
	RECORD_FACT,
	RECORD_PROCESS,
	RECORD_ARGUMENT,
	RECORD_VALUES,
	NR_RECORD_TYPES,
};

struct record {
	enum record_type type;
	union {
		struct session_record session;
		struct target_record target;
		struct string_record string;
		struct object_record object;
		struct frame_record frame;
		struct stack_record stack;
		struct thread_record thread;
		struct rename_record rename;
		struct exit_record exit;
		struct resource_record resource;
		struct run_record run;
		struct close_record close;
		struct hold_record hold;
		struct clock_record clock;
		struct gap_record gap;
		struct trigger_record trigger;
		struct note_record note;
		struct fact_record fact;
		struct process_record process;
		struct argument_record argument;
		struct values_record values;
	};
};

/* A consumer of records. A sink that can fail keeps its first error for later. */
struct sink {
	void (*put)(struct sink *sink, const struct record *record);
};

static inline void sink_put(struct sink *sink, const struct record *record)
{
	sink->put(sink, record);
}

#endif
