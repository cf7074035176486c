// SPDX-License-Identifier: GPL-2.0
/* Decides how much of a task's stacks to copy, and copies that into an event. */
#include <linux/sched/task_stack.h>
#include <linux/sizes.h>
#include <asm/syscall.h>

#include "compat/versions.h"
#include "copy/altstack.h"
#include "copy/arch.h"
#include "copy/capture.h"
#include "copy/goroutine.h"
#include "copy/kworker.h"
#include "copy/user_memory.h"

/* A stack top further than this from the stack pointer is of another stack. */
#define SS_MAX_STACK_DEPTH SZ_64M

struct mm_struct *ss_capture_mm(struct task_struct *task)
{
	struct mm_struct *mm = task->mm;

	/* A worker has a copy of its creator's registers, and never uses them. */
	if (!mm || task->flags & (PF_KTHREAD | PF_IO_WORKER | PF_USER_WORKER))
		return NULL;
	/* In the middle of exec, the registers are old but the memory is new. */
	if (task->in_execve && !mm->start_code)
		return NULL;
	return mm;
}

/*
 * The bytes in use above the stack pointer, or 0 if unknown, as on a coroutine.
 * C libraries put a thread's control block at the top of its stack.
 */
static unsigned long ss_stack_depth(const struct mm_struct *mm,
				    unsigned long thread_pointer,
				    unsigned long sp)
{
	unsigned long to_start = mm->start_stack + sizeof(long) - sp;
	unsigned long depth = min(to_start, thread_pointer - sp);

	return depth <= SS_MAX_STACK_DEPTH ? depth : 0;
}

static u32 ss_copy_size(unsigned long depth, u32 room)
{
	return min_t(unsigned long, depth ?: room / 2, room);
}

static void ss_capture_kernel(struct ss_event *event, struct task_struct *task,
			      struct pt_regs *regs)
{
	struct ss_capture *capture = ss_capture_of(event);

	if (regs && user_mode(regs))
		return;
	if (regs && event->cmd != STACKSAMPLER_CMD_WAKER)
		event->flags |= STACKSAMPLER_F_EXACT;
	if (!ss_arch_walk(capture, task, regs))
		capture->frames[capture->nr_frames++] = 0;
}

static void ss_capture_regs(struct ss_event *event, struct task_struct *task)
{
	struct ss_capture *capture = ss_capture_of(event);
	struct pt_regs *regs = task_pt_regs(task);

	capture->nr_regs = ss_arch_user_regs(capture->regs, regs);
	if (ss_arch_compat(regs))
		event->flags |= STACKSAMPLER_F_COMPAT;
	capture->syscall = syscall_get_nr(task, regs);
	if (capture->syscall >= 0)
		syscall_get_arguments(task, regs, capture->args);
}

struct ss_event *ss_capture_begin(struct ss_output *output, u8 cmd,
				  struct task_struct *task,
				  struct pt_regs *regs, u64 *stamp)
{
	/* A hard interrupt wakes threads on no task's behalf. */
	bool handler_only = cmd == STACKSAMPLER_CMD_WAKER && in_hardirq();
	bool user = !handler_only && ss_capture_mm(task);
	unsigned long sp = 0, thread_pointer = 0, on_altstack = 0, depth = 0;
	u32 room = user ? output->stack_size : 0, size;
	bool may_be_go = user && ss_goroutine_possible(task);
	struct ss_capture *capture;
	struct ss_event *event;

	if (user) {
		sp = user_stack_pointer(task_pt_regs(task));
		thread_pointer = ss_arch_thread_pointer(task);
		on_altstack = ss_altstack_depth(task, sp);
		depth = on_altstack ?:
				ss_stack_depth(task->mm, thread_pointer, sp);
	}
	size = ss_copy_size(depth, room);
	/* Only the target's memory tells how much of the rest will be needed. */
	event = ss_event_begin(output, cmd,
			       sizeof(*capture) +
				       (on_altstack || may_be_go || !depth ?
						room :
						size),
			       stamp);
	if (!event)
		return NULL;

	event->captured = true;
	capture = ss_capture_of(event);
	memset(capture, 0, offsetof(struct ss_capture, args));
	capture->cpu = task_cpu(task);
	capture->syscall = -1;
	capture->sp = sp;
	capture->stack_size = size;
	capture->depth = depth;
	capture->thread_pointer = thread_pointer;
	if (on_altstack)
		capture->altstack = task->sas_ss_sp;
	capture->handler_only = handler_only;
	capture->may_have_left_go = may_be_go;

	ss_capture_kernel(event, task, regs);
	if (user)
		ss_capture_regs(event, task);
	else if (!handler_only)
		ss_kworker_read_queue(capture->workqueue, task);
	return event;
}

/* With PREEMPT_RT, a task waits for a lock that is embedded in the rwsem. */
static bool ss_within_rwsem(const void *lock, const void *rwsem)
{
	return lock >= rwsem && lock < rwsem + sizeof(struct rw_semaphore);
}

void ss_capture_wait(struct ss_event *event, struct task_struct *task)
{
	const void *lock = (const void *)(unsigned long)event->lock;
	struct ss_capture *capture = ss_capture_of(event);
	struct ss_file *file = &capture->file;

	if (task->in_iowait)
		event->flags |= STACKSAMPLER_F_IOWAIT;
	if (task->mm && ss_within_rwsem(lock, &task->mm->mmap_lock))
		event->flags |= STACKSAMPLER_F_MMAP_LOCK;
	if (capture->syscall < 0)
		return;

	capture->waiting = true;
	capture->has_file = ss_file_read(file, task, capture->args[0]);
	if (capture->has_file &&
	    (lock == file->pos_lock || ss_within_rwsem(lock, file->inode_lock)))
		event->flags |= STACKSAMPLER_F_FILE_LOCK;
}

static u32 ss_copy_stack(struct ss_event *event, u8 *to, unsigned long sp,
			 unsigned long depth, u32 wanted)
{
	u32 copied = ss_user_memory_read(to, sp, wanted, depth);

	if (copied == wanted && (!depth || depth > wanted))
		event->flags |= STACKSAMPLER_F_CAPPED;
	return copied;
}

/* The callers are on another stack, which gets the room that is left. */
static void ss_capture_second_stack(struct ss_event *event, u32 room)
{
	struct ss_capture *capture = ss_capture_of(event);
	unsigned long sp, depth;

	if (capture->altstack) {
		sp = ss_altstack_interrupted_sp(capture->stack,
						capture->stack_size,
						capture->sp, capture->altstack);
		depth = ss_stack_depth(current->mm, capture->thread_pointer, sp);
	} else {
		sp = ss_goroutine_caller(capture, &depth);
	}
	if (!sp)
		return;
	capture->interrupted_sp = sp;
	capture->interrupted_size =
		ss_copy_stack(event, capture->stack + capture->stack_size, sp,
			      depth, ss_copy_size(depth, room));
}

/* Go's thread pointer leads into its heap, and so gives too great a depth or none. */
static void ss_capture_goroutine(struct ss_capture *capture, u32 room)
{
	unsigned long depth = ss_goroutine_depth(capture);

	if (depth)
		capture->may_have_left_go = false;
	/* There is no room for more than a known depth. */
	if (!depth || (capture->depth && depth > capture->depth))
		return;
	capture->depth = depth;
	capture->stack_size = ss_copy_size(depth, room);
}

static void ss_capture_user(struct ss_event *event, u32 room)
{
	struct ss_capture *capture = ss_capture_of(event);
	unsigned long pointer;

	if (!capture->altstack && !(event->flags & STACKSAMPLER_F_COMPAT))
		ss_capture_goroutine(capture, room);
	capture->stack_size = ss_copy_stack(event, capture->stack, capture->sp,
					    capture->depth, capture->stack_size);
	if (capture->altstack ? capture->stack_size == capture->depth :
				capture->may_have_left_go)
		ss_capture_second_stack(event, room - capture->stack_size);

	if (!capture->waiting)
		return;
	/* An int, such as a descriptor or AT_FDCWD, points to nothing. */
	pointer = capture->args[0];
	if (pointer < SZ_64K || (int)pointer == AT_FDCWD)
		pointer = capture->args[1];
	if (pointer < PAGE_SIZE)
		return;
	capture->nr_arg_bytes = ss_user_memory_read(capture->arg_bytes, pointer,
						    sizeof(capture->arg_bytes),
						    false);
}

void ss_capture_end(struct ss_output *output, struct ss_event *event, bool mapped)
{
	struct ss_capture *capture = ss_capture_of(event);

	if (!event->captured) {
		ss_event_end(output, event, 0);
		return;
	}
	if (mapped && capture->nr_regs)
		ss_capture_user(event, output->stack_size);
	else
		capture->stack_size = 0;
	ss_event_end(output, event,
		     sizeof(*capture) + capture->stack_size +
			     capture->interrupted_size);
}
