/* SPDX-License-Identifier: GPL-2.0 */
/* What each architecture provides: kernel stack walks and user registers. */
#ifndef _SS_ARCH_H
#define _SS_ARCH_H

#include <linux/ptrace.h>
#include <linux/sched.h>

#include "copy/event.h"

#if !defined(CONFIG_X86_64) && !defined(CONFIG_ARM64)
#error "stacksampler supports only x86-64 and arm64"
#endif

#ifndef CONFIG_SMP
#error "stacksampler needs CONFIG_SMP"
#endif

/* Below, @task is current, or else off the CPU and kept from resuming. */

/*
 * Passes @task's kernel return addresses to ss_capture_add_frame(), starting from
 * @regs if there are any. Returns whether the walk reached the end.
 */
bool ss_arch_walk(struct ss_capture *capture, struct task_struct *task,
		  struct pt_regs *regs);

/* Sets as much of @regs as a walk needs to start from the caller. */
void ss_arch_caller_regs(struct pt_regs *regs);

/* What the hard interrupt now running has interrupted, or NULL. */
struct pt_regs *ss_arch_irq_regs(void);

/* Stores user registers in DWARF order and returns their number. */
unsigned int ss_arch_user_regs(u64 *out, const struct pt_regs *regs);

/* Which of those holds the running goroutine in Go code: r14, or x28. */
#define SS_ARCH_GO_REGISTER (IS_ENABLED(CONFIG_X86_64) ? 14 : 28)

bool ss_arch_compat(struct pt_regs *regs);
unsigned long ss_arch_thread_pointer(struct task_struct *task);

#define SS_MAX_SAVED_REGS 10

/*
 * Of a task that is off the CPU: its kernel stack pointer, and the registers that
 * the switch saved elsewhere than on that stack, whose number is returned.
 */
const unsigned long *ss_arch_saved_sp(struct task_struct *task);
unsigned int ss_arch_saved_regs(unsigned long *out, struct task_struct *task);

#endif
