/* SPDX-License-Identifier: GPL-2.0 */
/* Captures one task: its stacks, its registers and its system call. */
#ifndef _SS_CAPTURE_H
#define _SS_CAPTURE_H

#include "copy/output.h"

/*
 * A capture has two halves, as the scheduler shows us a resuming thread before
 * its memory is mapped. All of these run with interrupts off.
 *
 * ss_capture_begin() starts an event with the kernel half. @task is current, or
 * off the CPU and kept from resuming; the walk starts from @regs, if any.
 */
struct ss_event *ss_capture_begin(struct ss_output *output, u8 cmd,
				  struct task_struct *task,
				  struct pt_regs *regs, u64 *stamp);

/* Adds what a blocked task is waiting for. */
void ss_capture_wait(struct ss_event *event, struct task_struct *task);

/*
 * Ends any event. If it has a capture, the user half is copied when @mapped says
 * that current->mm is the task's, and is otherwise left unreadable.
 */
void ss_capture_end(struct ss_output *output, struct ss_event *event,
		    bool mapped);

/* The memory that a capture of @task would read, or NULL. */
struct mm_struct *ss_capture_mm(struct task_struct *task);

#endif
