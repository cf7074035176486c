/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _SS_WATCH_H
#define _SS_WATCH_H

#include <linux/pid.h>
#include <linux/spinlock.h>
#include <linux/stacksampler.h>

struct ss_session;

struct ss_word {
	struct pid *process;
	unsigned long address;

	/* The value at the ticks from @tick to @cursor, not yet reported. */
	u32 value;
	u64 tick;
	u64 cursor;
};

/*
 * Words of user memory whose value at each tick is wanted. A word changes only
 * while its process runs, so it is read by the first thread to run after a tick,
 * or by the sweep, and stands for all ticks since it was last read.
 *
 * @lock is taken with interrupts off, inside a thread's. Changing which words
 * there are also needs the session's mutex.
 */
struct ss_watch {
	raw_spinlock_t lock;
	unsigned int count;
	struct ss_word words[STACKSAMPLER_MAX_WORDS];
};

/* Takes over the references of @words, and leaves it those of the old ones. */
void ss_watch_swap(struct ss_session *session, struct ss_word *words,
		   unsigned int count);
void ss_words_put(struct ss_word *words);

/* Reads the words of @process, whose memory is mapped, with interrupts off. */
void ss_watch_read(struct ss_session *session, const struct pid *process);

/* Reports the values that still stand. */
void ss_watch_flush(struct ss_session *session);

#endif
