/* SPDX-License-Identifier: GPL-2.0 */
/* The watched words of user memory, which name the owners of user locks. */
#ifndef _SS_WATCH_H
#define _SS_WATCH_H

#include <linux/pid.h>
#include <linux/spinlock.h>
#include <linux/stacksampler.h>

#include "account/ticks.h"
#include "copy/output.h"

struct ss_word {
	struct pid *process;
	unsigned long address;

	/* The value at the ticks from @tick to @cursor, not yet reported. */
	u32 value;
	u64 tick;
	u64 cursor;
	const struct ss_ticks *ticks; /* Those of the CPU that read it, or NULL. */
};

/*
 * Words of user memory whose value at each tick is wanted. A word changes only
 * while its process runs, so it is read by the first thread to run after a tick,
 * or by the sweep, and stands for all ticks since it was last read.
 *
 * @lock is taken with interrupts off, inside a thread's lock. Changing the set
 * of words also needs the session's mutex.
 */
struct ss_watch {
	raw_spinlock_t lock;
	const struct pid *reading; /* The process whose words are being read. */
	u64 stamp; /* Orders the events. */
	struct ss_output *output;
	unsigned int count ____cacheline_aligned;
	struct ss_word words[STACKSAMPLER_MAX_WORDS];
} ____cacheline_aligned;

void ss_watch_init(struct ss_watch *watch, struct ss_output *output);

/* Swaps the watched words with @words, along with their references to pids. */
void ss_watch_swap(struct ss_watch *watch, struct ss_word *words,
		   unsigned int count, u64 ticks);
void ss_words_put(struct ss_word *words);

/* Reads the words of @process, whose memory is mapped, with interrupts off. */
void ss_watch_read(struct ss_watch *watch, const struct pid *process,
		   struct ss_reading now);

/* Reports the values that have not changed since they were read. */
void ss_watch_flush(struct ss_watch *watch);

#endif
