/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/*
 * The generic netlink protocol of stacksampler.
 *
 * A session samples every thread of its target processes at random instants
 * called ticks, one in each period of 1/HZ seconds. Ticks count from 0 and
 * stand still during a pause. Times are CLOCK_MONOTONIC nanoseconds. Process
 * and thread ids are those of the PID namespace that started the session, and
 * 0 for a task that it cannot see.
 *
 * Every command needs CAP_SYS_ADMIN, CAP_SYS_PTRACE and CAP_SYSLOG in the
 * initial user namespace, and a kernel that is not locked down for
 * confidentiality. Every refusal carries an extended ACK message; that of a
 * dump comes in its NLMSG_DONE. Requests are validated strictly. A reader must
 * skip messages, attributes and flags that it does not know.
 *
 * Commands, with attributes from enum stacksampler_attr
 * -----------------------------------------------------
 *
 * START	one of TGID..., ALL, CGROUP and PATTERN; and optionally HZ,
 *		DURATION, STACK_SIZE, BUFFER_SIZE, CHILDREN, FOLLOW...
 *	Replies with a STATUS message. The session belongs to the socket, which
 *	can have one, and is freed when the socket closes. It stops ticking at
 *	STOP, after DURATION or, with TGID, when the last thread of the targets
 *	has died. The other three take in tasks as they come, and leave out the
 *	caller's process, its children that have no exit signal, the session's
 *	worker, and tasks that have no id in the caller's namespace. Without
 *	CHILDREN, a task that stops matching ends as if it had died; if it comes
 *	back, it is another THREAD. A task that moves or renames itself is noticed
 *	at once, and any other at the next drain.
 *
 * STOP, PAUSE, RESUME	ID
 *	From any socket.
 *
 * STATUS	(dump)
 *	A STATUS message for each session.
 *
 * DRAIN	(dump, owner only)
 *	The events in the session's buffer, oldest first, then one STATUS
 *	message. Draining is also what makes the module capture the threads
 *	that stay off the CPU, so drain several times a second; again at once
 *	if the status has MORE; and until its STATE is ENDED.
 *
 * WATCH	WORD... (owner only)
 *	Replaces the set of 32-bit words of user memory whose value at each tick
 *	is reported by HOLD events. They are meant to be the owners of locks.
 *
 * FOLLOW	FOLLOW... (owner only)
 *	Samples these threads too, from now on, marked OUTSIDE. They do not keep
 *	the session alive. Ids that name no live thread are passed over.
 *
 * SYMBOL	ADDRESS
 *	From any socket. Replies with a SYMBOL message: the SYMBOL that holds
 *	this kernel address, the OFFSET in it and, if it has one, its MODULE.
 *	The reply is empty if the kernel knows no such symbol. Older modules
 *	refuse the command with EOPNOTSUPP.
 *
 * SHED	maybe STRIDE and BEHIND (owner only)
 *	Until the next SHED, only one tick in STRIDE is taken, the same on all CPUs.
 *	A STRIDE above HZ counts as HZ, and older modules refuse any with EINVAL.
 *	With BEHIND, only one tick a second is taken. A reader that falls behind
 *	should ask for either and go on draining: the ticks that are taken then
 *	stay whole.
 *
 * TRACK
 *	From any socket, with or without a session. Until the socket closes, the
 *	module logs for it each fork, exec and executable mapping of every process
 *	that has an id in the caller's namespace. EOPNOTSUPP comes from an older
 *	module, and on a kernel that lacks kprobes or has PREEMPT_RT.
 *
 * CHANGES	(dump, after TRACK)
 *	A CHANGES message for each entry that the log had when the dump began,
 *	oldest first, with attributes from enum stacksampler_change_attr. Each has
 *	KIND and TIME, and all but LOST have TGID and TID. By KIND:
 *	FORK: the process is new, and has the mappings of PARENT.
 *	EXEC: the process has lost all its mappings.
 *	MAP: START to END is executable, from OFFSET in the file that DEVICE, INODE
 *	and PATH name as the process's own /proc/PID/maps would. Anonymous memory
 *	has no PATH, and nor has a file whose path is over PATH_MAX. Unmapping and
 *	mremap() are not logged.
 *	LOST: the log was full, and lacks the entries from TIME until this dump.
 *
 * READY	(notification, sequence number 0, no attributes)
 *	Sent to the owner, once between drains, when a part of the buffer is a
 *	quarter full or the session has stopped. Likewise between dumps of CHANGES,
 *	when the log is a quarter full or, if the last dump was empty, at its first
 *	entry. An entry that is made during a dump may bring none.
 *
 * Events, with attributes from enum stacksampler_event_attr
 * ---------------------------------------------------------
 *
 * SAMPLES	THREAD, TIME, FLAGS, TID, TGID, NS_TID, NAME, NAME_TICK,
 *		BIRTH_TICK, TICK, RUN...; maybe CGROUP, SINCE, WOKEN, LOCK,
 *		LOCK_KIND and a capture
 *	The thread's next samples: the runs follow each other from TICK on. A
 *	thread's events cover each tick from BIRTH_TICK once and in order, so
 *	its samples and its lost ticks add up to the ticks that it lived
 *	through. A thread that lives through no tick has no event.
 *	The runs have the stacks of this event's capture or, without one, of the
 *	thread's latest. With F_OPEN the last run goes on until the thread's
 *	next event, which takes up where this one ended; meanwhile it is known
 *	to cover the ticks before the REPORTED of each later STATUS. An event
 *	may have no run: it then ends an open one or, with F_OPEN, only renames.
 *	Long waits keep the ticks that were shed, and other states lose them. For
 *	true shares, give a LOST run with F_SHED to the run that follows it.
 *
 * WAKER	THREAD, TIME, FLAGS, TID, TGID, NS_TID, NAME, CONTEXT, and a
 *		capture or only CPU
 *	The task or interrupt that is ending a sampled wait of THREAD. The other
 *	attributes describe the task that was on the waking CPU. It comes before
 *	the SAMPLES event that has the wait's WOKEN, and is the first thing to
 *	be left out when the buffer fills. Without a capture it has the stacks
 *	of the latest WAKER from that CPU: one call is waking many threads.
 *
 * HOLD		TIME, FLAGS, LOCK, LOCK_KIND, TICK, COUNT, and then TID, TGID,
 *		NS_TID and NAME for a kernel lock, or TGID and VALUE for a word
 *	At COUNT ticks from TICK, a kernel lock that a sampled thread wanted had
 *	this owner, or a watched word had this value. A word's reading stands
 *	for the ticks that were shed just before it, too.
 *
 * OBJECT	THREAD, TIME, FLAGS, OBJECT_KIND, VALUE; maybe ADDRESS, FILE, and
 *		TID, TGID, NS_TID and NAME of another task
 *	What the wait in the latest capture of THREAD is for. It comes only if a
 *	drain made that capture, while the wait went on. By OBJECT_KIND:
 *	READERS: VALUE readers hold the rwsem that is the wait's LOCK. The task
 *	is the last that took it, and may have released it since.
 *	PERCPU_RWSEM: the lock is at ADDRESS. The task is a writer that keeps
 *	others out while it waits for the readers. If THREAD is that writer,
 *	VALUE is the number of readers.
 *	WORK: flush_work() waits for the function at ADDRESS. The task is the
 *	worker that runs it; there is none if it has yet to start.
 *	LOCKED_PAGE, WRITEBACK_PAGE: the page is of FILE.
 *
 * STACK	USER_STACK
 *	The next piece of the user stack of the event before it.
 *
 * INTERRUPTED_STACK	USER_STACK
 *	The same for the stack that its signal handler interrupted, or that of
 *	the goroutine for which it runs on its own stack.
 *
 * A capture is CPU and KERNEL_STACK and, for a task with a user context,
 * USER_REGS, USER_STACK_SIZE and maybe THREAD_POINTER; in a system call also
 * SYSCALL and ARGS; and for a wait maybe FILE and ARG_BYTES. USER_STACK_SIZE
 * bytes follow in STACK messages, before any other event. If it is 0 the stack
 * was unreadable. The copy ends early at a page that is swapped out, or that the
 * kernel is just then copying or migrating. A kworker that is running a work item
 * has WORKQUEUE.
 *
 * On an alternate signal stack, and on the stack that Go switches to for C code
 * and for its runtime, a capture may also have INTERRUPTED_SP and
 * INTERRUPTED_SIZE. That many bytes, from that address up, come next in
 * INTERRUPTED_STACK messages. The two sizes together are within STACK_SIZE.
 */
#ifndef _UAPI_LINUX_STACKSAMPLER_H
#define _UAPI_LINUX_STACKSAMPLER_H

#define STACKSAMPLER_FAMILY_NAME "stacksampler"
#define STACKSAMPLER_FAMILY_VERSION 1

#define STACKSAMPLER_DEFAULT_HZ 100
#define STACKSAMPLER_MAX_HZ 10000
#define STACKSAMPLER_MIN_STACK_SIZE 1024
#define STACKSAMPLER_DEFAULT_STACK_SIZE 131072
#define STACKSAMPLER_MAX_STACK_SIZE 1048576
#define STACKSAMPLER_MIN_BUFFER_SIZE 65536
#define STACKSAMPLER_MAX_BUFFER_SIZE 268435456
#define STACKSAMPLER_MAX_SESSIONS 8
#define STACKSAMPLER_MAX_TRACKERS 16

/* Limits of one session. */
#define STACKSAMPLER_MAX_TARGETS 64
#define STACKSAMPLER_MAX_THREADS 65536
#define STACKSAMPLER_MAX_FOLLOWED 64
#define STACKSAMPLER_MAX_WORDS 32
#define STACKSAMPLER_MAX_TARGET_LENGTH 1023

/* Limits of one event. */
#define STACKSAMPLER_MAX_RUNS 4
#define STACKSAMPLER_MAX_FRAMES 128
#define STACKSAMPLER_MAX_REGS 33
#define STACKSAMPLER_MAX_ARG_BYTES 128
#define STACKSAMPLER_NAME_SIZE 16
#define STACKSAMPLER_WORKQUEUE_SIZE 32

enum stacksampler_cmd {
	STACKSAMPLER_CMD_START = 1,
	STACKSAMPLER_CMD_STOP,
	STACKSAMPLER_CMD_PAUSE,
	STACKSAMPLER_CMD_RESUME,
	STACKSAMPLER_CMD_STATUS,
	STACKSAMPLER_CMD_DRAIN,
	STACKSAMPLER_CMD_WATCH,
	STACKSAMPLER_CMD_FOLLOW,
	STACKSAMPLER_CMD_READY,
	STACKSAMPLER_CMD_SAMPLES,
	STACKSAMPLER_CMD_WAKER,
	STACKSAMPLER_CMD_HOLD,
	STACKSAMPLER_CMD_STACK,
	STACKSAMPLER_CMD_INTERRUPTED_STACK,
	STACKSAMPLER_CMD_OBJECT,
	STACKSAMPLER_CMD_SYMBOL,
	STACKSAMPLER_CMD_SHED,
	STACKSAMPLER_CMD_TRACK,
	STACKSAMPLER_CMD_CHANGES,
};

enum stacksampler_attr {
	STACKSAMPLER_A_PAD = 1,
	STACKSAMPLER_A_ID, /* u32 */
	STACKSAMPLER_A_TGID, /* u32, repeated */
	STACKSAMPLER_A_HZ, /* u32 */
	STACKSAMPLER_A_DURATION, /* u64: ns, pauses included; 0 is no limit */
	STACKSAMPLER_A_STACK_SIZE, /* u32: the most bytes of a user stack */
	/*
	 * u32: rounded up to a power of two; at least 4 * STACK_SIZE. Without it the
	 * buffer grows as needed, and STATUS has its present size.
	 */
	STACKSAMPLER_A_BUFFER_SIZE,
	STACKSAMPLER_A_CHILDREN, /* flag: descendants too, present and future */
	STACKSAMPLER_A_FOLLOW, /* u32, repeated: a thread id */
	STACKSAMPLER_A_WORD, /* nest, repeated: enum stacksampler_word_attr */

	/* STATUS has these, and ID to BUFFER_SIZE with the reader's own ids. */
	STACKSAMPLER_A_STATE, /* u32: enum stacksampler_session_state */
	STACKSAMPLER_A_OWNER, /* u32: the process that started it */
	STACKSAMPLER_A_START_TIME, /* u64 */
	STACKSAMPLER_A_TIME, /* u64: now, or when it stopped */
	STACKSAMPLER_A_TICKS, /* u64: how many have passed */
	STACKSAMPLER_A_REPORTED, /* u64: see SAMPLES */
	STACKSAMPLER_A_PAUSED_TIME, /* u64: all pauses before RESUMED_TICK */
	STACKSAMPLER_A_RESUMED_TICK, /* u64: the first after the latest pause */
	STACKSAMPLER_A_THREADS, /* u32: live threads of the targets */
	STACKSAMPLER_A_COST, /* u64: ns of CPU time that the module has taken */
	/* Each CPU's timer skips for itself. These two are the most of any. */
	STACKSAMPLER_A_LATE_TICKS, /* u64: skipped, as the timer was held up */
	STACKSAMPLER_A_SHED_TICKS, /* u64: skipped, to save CPU time or room */
	STACKSAMPLER_A_DROPPED, /* u64: captures that the buffer had no room for */
	STACKSAMPLER_A_MISSED_THREADS, /* u64: born when no record was free */
	STACKSAMPLER_A_MORE, /* flag: threads still wait for their capture */

	/* SYMBOL and its reply have these. */
	STACKSAMPLER_A_ADDRESS, /* u64 */
	STACKSAMPLER_A_SYMBOL, /* string */
	STACKSAMPLER_A_OFFSET, /* u64 */
	STACKSAMPLER_A_MODULE, /* string */

	STACKSAMPLER_A_BEHIND, /* flag: see SHED */

	/* Targets in place of TGID. STATUS has the one that START had. */
	STACKSAMPLER_A_ALL, /* flag: every task, the kernel's too */
	/* string: a path in cgroup v2, as in /proc/PID/cgroup; and all below it */
	STACKSAMPLER_A_CGROUP,
	/* string: a shell pattern for the name of a process's first thread */
	STACKSAMPLER_A_PATTERN,

	STACKSAMPLER_A_STRIDE, /* u32: see SHED */

	__STACKSAMPLER_A_MAX,
	STACKSAMPLER_A_MAX = __STACKSAMPLER_A_MAX - 1
};

enum stacksampler_word_attr {
	STACKSAMPLER_A_WORD_TGID = 1, /* u32: a sampled process */
	STACKSAMPLER_A_WORD_ADDRESS, /* u64: a multiple of 4 */

	__STACKSAMPLER_A_WORD_MAX,
	STACKSAMPLER_A_WORD_MAX = __STACKSAMPLER_A_WORD_MAX - 1
};

enum stacksampler_session_state {
	STACKSAMPLER_SESSION_SAMPLING,
	STACKSAMPLER_SESSION_PAUSED,
	STACKSAMPLER_SESSION_STOPPED, /* No more ticks, but more to drain. */
	STACKSAMPLER_SESSION_ENDED,
};

enum stacksampler_event_attr {
	STACKSAMPLER_A_EVENT_PAD = 1,
	STACKSAMPLER_A_EVENT_THREAD, /* u64: never reused, and kept by exec */
	STACKSAMPLER_A_EVENT_TIME, /* u64 */
	STACKSAMPLER_A_EVENT_FLAGS, /* u32: enum stacksampler_event_flags */
	STACKSAMPLER_A_EVENT_TID, /* u32 */
	STACKSAMPLER_A_EVENT_TGID, /* u32 */
	STACKSAMPLER_A_EVENT_NS_TID, /* u32: as the thread itself knows it */
	STACKSAMPLER_A_EVENT_NAME, /* string */
	STACKSAMPLER_A_EVENT_NAME_TICK, /* u64: the first with this name */
	STACKSAMPLER_A_EVENT_BIRTH_TICK, /* u64 */
	STACKSAMPLER_A_EVENT_TICK, /* u64 */
	STACKSAMPLER_A_EVENT_COUNT, /* u64 */
	STACKSAMPLER_A_EVENT_RUN, /* nest, repeated: enum stacksampler_run_attr */
	STACKSAMPLER_A_EVENT_SINCE, /* u64: when the thread blocked */
	STACKSAMPLER_A_EVENT_WOKEN, /* u64: when it was woken */
	STACKSAMPLER_A_EVENT_LOCK, /* u64: an address */
	STACKSAMPLER_A_EVENT_LOCK_KIND, /* u32: enum stacksampler_lock_kind */
	STACKSAMPLER_A_EVENT_VALUE, /* u32 */
	STACKSAMPLER_A_EVENT_CONTEXT, /* u32: enum stacksampler_context */
	STACKSAMPLER_A_EVENT_CPU, /* u32 */
	/* u64[]: innermost first; a last address of 0 says that it is cut short */
	STACKSAMPLER_A_EVENT_KERNEL_STACK,
	/* u64[] in DWARF order: rax to r15 and rip, or x0 to x30, sp and pc */
	STACKSAMPLER_A_EVENT_USER_REGS,
	STACKSAMPLER_A_EVENT_USER_STACK_SIZE, /* u32 */
	/* binary: from the stack pointer up; untouched pages read as zeros */
	STACKSAMPLER_A_EVENT_USER_STACK,
	STACKSAMPLER_A_EVENT_SYSCALL, /* u32 */
	STACKSAMPLER_A_EVENT_ARGS, /* u64[6] */
	/* binary: what the first argument, or else the second, points to */
	STACKSAMPLER_A_EVENT_ARG_BYTES,
	/* nest, enum stacksampler_file_attr: in a capture, its first argument */
	STACKSAMPLER_A_EVENT_FILE,
	STACKSAMPLER_A_EVENT_INTERRUPTED_SP, /* u64 */
	STACKSAMPLER_A_EVENT_INTERRUPTED_SIZE, /* u32 */
	/* u64: the base of fs, of a 32-bit task's first TLS segment, or tpidr_el0 */
	STACKSAMPLER_A_EVENT_THREAD_POINTER,
	STACKSAMPLER_A_EVENT_OBJECT_KIND, /* u32: enum stacksampler_object_kind */
	STACKSAMPLER_A_EVENT_ADDRESS, /* u64 */
	STACKSAMPLER_A_EVENT_CGROUP, /* u64: the id of its cgroup in v2 */
	/* string: the queue's name, or what the work has said of itself */
	STACKSAMPLER_A_EVENT_WORKQUEUE,

	__STACKSAMPLER_A_EVENT_MAX,
	STACKSAMPLER_A_EVENT_MAX = __STACKSAMPLER_A_EVENT_MAX - 1
};

enum stacksampler_event_flags {
	STACKSAMPLER_F_OPEN = 1 << 0, /* The last run goes on. */
	STACKSAMPLER_F_EXIT = 1 << 1, /* The thread's last event. */
	STACKSAMPLER_F_OUTSIDE = 1 << 2, /* The task is not of the targets. */
	STACKSAMPLER_F_OLD = 1 << 3, /* Blocked when first seen: SINCE is rough. */
	STACKSAMPLER_F_IOWAIT = 1 << 4,
	STACKSAMPLER_F_FROZEN = 1 << 5, /* Stopped by a freezer. */
	STACKSAMPLER_F_THROTTLED = 1 << 6, /* Runnable, but out of CPU quota. */
	STACKSAMPLER_F_EXACT = 1 << 7, /* KERNEL_STACK[0] is no return address. */
	STACKSAMPLER_F_COMPAT = 1 << 8, /* The user context is 32-bit. */
	STACKSAMPLER_F_CAPPED = 1 << 9, /* The user stack goes on past the copy. */
	STACKSAMPLER_F_MMAP_LOCK = 1 << 10, /* LOCK is the task's mmap_lock. */
	STACKSAMPLER_F_FILE_LOCK = 1 << 11, /* LOCK is FILE's, or its inode's. */
	STACKSAMPLER_F_SHED = 1 << 12, /* Its lost ticks count as shed. */
	STACKSAMPLER_F_KERNEL = 1 << 13, /* The thread is a kernel thread. */
};

enum stacksampler_run_attr {
	STACKSAMPLER_A_RUN_PAD = 1,
	STACKSAMPLER_A_RUN_STATE, /* u32: enum stacksampler_state */
	STACKSAMPLER_A_RUN_COUNT, /* u64: ticks */

	__STACKSAMPLER_A_RUN_MAX,
	STACKSAMPLER_A_RUN_MAX = __STACKSAMPLER_A_RUN_MAX - 1
};

enum stacksampler_state {
	/* On a CPU, or kept from it only by the sampler's own tasks. */
	STACKSAMPLER_STATE_RUNNING,
	STACKSAMPLER_STATE_RUNNABLE,
	STACKSAMPLER_STATE_SLEEPING,
	STACKSAMPLER_STATE_UNINTERRUPTIBLE,
	STACKSAMPLER_STATE_STOPPED,
	/* The buffer was full, or the thread ran while ticks were skipped. */
	STACKSAMPLER_STATE_LOST,
};

enum stacksampler_lock_kind {
	STACKSAMPLER_LOCK_WORD = 1,
	STACKSAMPLER_LOCK_MUTEX,
	STACKSAMPLER_LOCK_RWSEM_READ,
	STACKSAMPLER_LOCK_RWSEM_WRITE,
	STACKSAMPLER_LOCK_RT_MUTEX,
};

enum stacksampler_object_kind {
	STACKSAMPLER_OBJECT_READERS = 1,
	STACKSAMPLER_OBJECT_PERCPU_RWSEM,
	STACKSAMPLER_OBJECT_WORK,
	STACKSAMPLER_OBJECT_LOCKED_PAGE,
	STACKSAMPLER_OBJECT_WRITEBACK_PAGE,
};

enum stacksampler_context {
	STACKSAMPLER_CONTEXT_TASK,
	STACKSAMPLER_CONTEXT_SOFTIRQ,
	STACKSAMPLER_CONTEXT_HARDIRQ,
};

/* Read without locks, so the descriptor may have been reused since the call. */
enum stacksampler_file_attr {
	STACKSAMPLER_A_FILE_PAD = 1,
	STACKSAMPLER_A_FILE_MODE, /* u32: as st_mode */
	STACKSAMPLER_A_FILE_DEVICE, /* u32: as st_dev */
	STACKSAMPLER_A_FILE_INODE, /* u64 */
	STACKSAMPLER_A_FILE_NAME, /* string: last component, or socket protocol */
	STACKSAMPLER_A_FILE_LOCAL, /* binary: a socket's struct sockaddr */
	STACKSAMPLER_A_FILE_REMOTE, /* binary: that of its peer */

	__STACKSAMPLER_A_FILE_MAX,
	STACKSAMPLER_A_FILE_MAX = __STACKSAMPLER_A_FILE_MAX - 1
};

enum stacksampler_change_attr {
	STACKSAMPLER_A_CHANGE_PAD = 1,
	STACKSAMPLER_A_CHANGE_KIND, /* u32: enum stacksampler_change_kind */
	STACKSAMPLER_A_CHANGE_TIME, /* u64 */
	STACKSAMPLER_A_CHANGE_TGID, /* u32 */
	STACKSAMPLER_A_CHANGE_TID, /* u32 */
	STACKSAMPLER_A_CHANGE_PARENT, /* u32 */
	STACKSAMPLER_A_CHANGE_START, /* u64 */
	STACKSAMPLER_A_CHANGE_END, /* u64 */
	STACKSAMPLER_A_CHANGE_OFFSET, /* u64 */
	STACKSAMPLER_A_CHANGE_DEVICE, /* u32: as st_dev */
	STACKSAMPLER_A_CHANGE_INODE, /* u64 */
	STACKSAMPLER_A_CHANGE_PATH, /* string: also a name such as [vdso] */

	__STACKSAMPLER_A_CHANGE_MAX,
	STACKSAMPLER_A_CHANGE_MAX = __STACKSAMPLER_A_CHANGE_MAX - 1
};

enum stacksampler_change_kind {
	STACKSAMPLER_CHANGE_FORK = 1,
	STACKSAMPLER_CHANGE_EXEC,
	STACKSAMPLER_CHANGE_MAP,
	STACKSAMPLER_CHANGE_LOST,
};

#endif /* _UAPI_LINUX_STACKSAMPLER_H */
