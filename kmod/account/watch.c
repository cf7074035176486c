// SPDX-License-Identifier: GPL-2.0
/* Reads the watched words after each tick, and reports them in HOLD events. */
#include "account/watch.h"
#include "copy/user_memory.h"

void ss_watch_init(struct ss_watch *watch, struct ss_output *output)
{
	raw_spin_lock_init(&watch->lock);
	watch->output = output;
}

static void ss_word_report(struct ss_watch *watch, struct ss_word *word)
{
	struct ss_event *event;

	lockdep_assert_held(&watch->lock);
	if (word->tick == word->cursor)
		return;
	event = ss_event_begin(watch->output, STACKSAMPLER_CMD_HOLD, 0,
			       &watch->stamp);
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

static void ss_word_read(struct ss_watch *watch, struct ss_word *word,
			 struct ss_reading now)
{
	struct ss_reading last = { word->ticks ?: now.ticks, word->cursor };
	const struct ss_skip *skip = ss_skip_after(last);
	u64 unknown = 0;
	u32 value = 0;

	if (!ss_user_memory_read(&value, word->address, sizeof(value), false))
		unknown = now.count - word->cursor;
	else if (skip && READ_ONCE(skip->late))
		unknown = ss_skip_count(skip, word->cursor, now.count);
	if (unknown || value != word->value) {
		ss_word_report(watch, word);
		word->tick += unknown;
		word->value = value;
	}
	word->ticks = now.ticks;
	WRITE_ONCE(word->cursor, now.count);
}

/* Without the lock, this is only a hint. */
static bool ss_word_is_due(const struct ss_word *word,
			   const struct pid *process, u64 ticks)
{
	return READ_ONCE(word->process) == process &&
	       READ_ONCE(word->cursor) < ticks;
}

static bool ss_watch_is_due(const struct ss_watch *watch,
			    const struct pid *process, u64 ticks)
{
	unsigned int i, count = READ_ONCE(watch->count);

	for (i = 0; i < count; i++) {
		if (ss_word_is_due(&watch->words[i], process, ticks))
			return true;
	}
	return false;
}

static void ss_watch_read_due(struct ss_watch *watch, const struct pid *process,
			      struct ss_reading now)
{
	struct ss_word *word;

	lockdep_assert_held(&watch->lock);
	WRITE_ONCE(watch->reading, process);
	for (word = watch->words; word < watch->words + watch->count; word++) {
		if (ss_word_is_due(word, process, now.count))
			ss_word_read(watch, word, now);
	}
	WRITE_ONCE(watch->reading, NULL);
}

/* Every busy CPU comes here at the same tick, and none queues behind the first. */
void ss_watch_read(struct ss_watch *watch, const struct pid *process,
		   struct ss_reading now)
{
	if (!current->mm)
		return;
	while (ss_watch_is_due(watch, process, now.count) &&
	       READ_ONCE(watch->reading) != process) {
		if (raw_spin_is_locked(&watch->lock) ||
		    !raw_spin_trylock(&watch->lock)) {
			cpu_relax();
			continue;
		}
		ss_watch_read_due(watch, process, now);
		raw_spin_unlock(&watch->lock);
	}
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
static void ss_word_begin(struct ss_watch *watch, struct ss_word *word, u64 ticks)
{
	struct ss_word *old;

	word->cursor = ticks;
	for (old = watch->words; old < watch->words + watch->count; old++) {
		if (old->process == word->process && old->address == word->address)
			word->cursor = old->cursor;
	}
	word->tick = word->cursor;
}

void ss_watch_swap(struct ss_watch *watch, struct ss_word *words,
		   unsigned int count, u64 ticks)
{
	unsigned int i;

	raw_spin_lock_irq(&watch->lock);
	for (i = 0; i < watch->count; i++)
		ss_word_report(watch, &watch->words[i]);
	for (i = 0; i < count; i++)
		ss_word_begin(watch, &words[i], ticks);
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
