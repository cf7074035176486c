// SPDX-License-Identifier: GPL-2.0
/* Reads the watched words after each tick, and reports them in HOLD events. */
#include "account/watch.h"
#include "copy/user_memory.h"

void ss_watch_init(struct ss_watch *watch, const struct ss_ticks *ticks,
		   struct ss_output *output)
{
	raw_spin_lock_init(&watch->lock);
	watch->ticks = ticks;
	watch->output = output;
}

static void ss_word_report(struct ss_watch *watch, struct ss_word *word)
{
	struct ss_event *event;

	lockdep_assert_held(&watch->lock);
	if (word->tick == word->cursor)
		return;
	event = ss_event_begin(watch->output, STACKSAMPLER_CMD_HOLD, 0);
	if (event) {
		event->lock = word->address;
		event->lock_kind = STACKSAMPLER_LOCK_WORD;
		event->ident.tgid =
			pid_nr_ns(word->process, watch->output->pid_ns);
		event->value = word->value;
		event->tick = word->tick;
		event->count = word->cursor - word->tick;
		ss_event_end(watch->output, event, 0);
	}
	word->tick = word->cursor;
}

static void ss_word_read(struct ss_watch *watch, struct ss_word *word, u64 ticks)
{
	u64 unknown = ss_ticks_skipped(watch->ticks, word->cursor, U64_MAX);
	u32 value = 0;

	if (!ss_user_memory_read(&value, word->address, sizeof(value), false))
		unknown = U64_MAX;
	if (unknown || value != word->value) {
		ss_word_report(watch, word);
		word->tick += min(unknown, ticks - word->cursor);
		word->value = value;
	}
	word->cursor = ticks;
}

void ss_watch_read(struct ss_watch *watch, const struct pid *process)
{
	struct ss_word *word;
	u64 ticks;

	if (!READ_ONCE(watch->count) || !current->mm)
		return;
	raw_spin_lock(&watch->lock);
	ticks = ss_ticks_count(watch->ticks);
	for (word = watch->words; word < watch->words + watch->count; word++) {
		if (word->process == process && word->cursor != ticks)
			ss_word_read(watch, word, ticks);
	}
	raw_spin_unlock(&watch->lock);
}

void ss_watch_flush(struct ss_watch *watch)
{
	unsigned int i;

	raw_spin_lock_irq(&watch->lock);
	for (i = 0; i < watch->count; i++)
		ss_word_report(watch, &watch->words[i]);
	raw_spin_unlock_irq(&watch->lock);
}

/* A word that was watched before keeps its cursor. */
static void ss_word_begin(struct ss_watch *watch, struct ss_word *word)
{
	struct ss_word *old;

	word->cursor = ss_ticks_count(watch->ticks);
	for (old = watch->words; old < watch->words + watch->count; old++) {
		if (old->process == word->process && old->address == word->address)
			word->cursor = old->cursor;
	}
	word->tick = word->cursor;
}

void ss_watch_swap(struct ss_watch *watch, struct ss_word *words,
		   unsigned int count)
{
	unsigned int i;

	raw_spin_lock_irq(&watch->lock);
	for (i = 0; i < watch->count; i++)
		ss_word_report(watch, &watch->words[i]);
	for (i = 0; i < count; i++)
		ss_word_begin(watch, &words[i]);
	for (i = 0; i < STACKSAMPLER_MAX_WORDS; i++)
		swap(watch->words[i], words[i]);
	WRITE_ONCE(watch->count, count);
	raw_spin_unlock_irq(&watch->lock);
}

void ss_words_put(struct ss_word *words)
{
	unsigned int i;

	for (i = 0; i < STACKSAMPLER_MAX_WORDS; i++)
		put_pid(words[i].process);
}
