/* SPDX-License-Identifier: GPL-2.0 */
/* Where a session's events go: the buffer, and the alert that asks for a drain. */
#ifndef _SS_OUTPUT_H
#define _SS_OUTPUT_H

#include <linux/irq_work.h>

#include "copy/buffer.h"
#include "copy/event.h"

enum ss_output_flags {
	SS_ALERTED, /* The reader has been told to drain, or is draining. */
	SS_READY_DUE, /* The worker has yet to send READY. */
	SS_GROWTH_DUE, /* The worker has yet to add a ring. */
	SS_READER_BEHIND, /* The reader has asked for ticks to be shed. */
};

/* What happens once the last shared ring has more than this many eighths in use. */
enum ss_fill {
	SS_FILL_ALERT = 2, /* The reader is asked to drain; so for any ring. */
	SS_FILL_GROW = 2, /* The worker adds a ring, if the limit allows. */
	SS_FILL_NO_WAKERS = 3, /* Wakers are left out. */
	SS_FILL_SHED = 4, /* Ticks are shed. Those before still bring captures. */
	SS_FILL_SWEEP_ONLY = 7, /* Probes make no capture, however small. */
};

/* @flags is changed with atomic bit operations. The last two are constant. */
struct ss_output {
	struct ss_buffer buffer;
	/* A probe may wake no task, so it wakes the worker through this. */
	struct irq_work wake_worker;
	unsigned long flags;
	struct pid_namespace *pid_ns; /* Events have the ids of this namespace. */
	u32 stack_size; /* The most bytes of user stack in a capture. */
};

/*
 * These run with interrupts off. @extra is the size of what follows the event.
 * Events that are given the same @stamp, under some lock, come out in order.
 */
struct ss_event *ss_event_begin(struct ss_output *output, u8 cmd, u32 extra,
				u64 *stamp);
void ss_event_end(struct ss_output *output, struct ss_event *event, u32 extra);

void ss_ident_read(struct ss_ident *ident, const struct ss_output *output,
		   struct task_struct *task);

/* From any context: wakes the session's worker. */
void ss_output_wake_worker(struct ss_output *output);

/* From any context: has the worker send READY, once between drains. */
void ss_output_alert(struct ss_output *output);

static inline bool ss_output_above(const struct ss_output *output,
				   enum ss_fill eighths)
{
	return ss_ring_above(ss_buffer_last(&output->buffer), eighths);
}

/* A tick that finds no room is better left out for all threads. */
static inline bool ss_output_congested(const struct ss_output *output)
{
	return ss_output_above(output, SS_FILL_SHED) ||
	       test_bit(SS_READER_BEHIND, &output->flags);
}

#endif
