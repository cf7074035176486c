// SPDX-License-Identifier: GPL-2.0
#include "session.h"
#include "umem.h"
#include "watch.h"

static void ss_word_report(struct ss_session *session, struct ss_word *word)
{
	struct ss_event *event;

	lockdep_assert_held(&session->watch.lock);
	if (word->tick == word->cursor)
		return;
	event = ss_event_begin(session, STACKSAMPLER_CMD_HOLD, 0);
	if (event) {
		event->lock = word->address;
		event->lock_kind = STACKSAMPLER_LOCK_WORD;
		event->ident.tgid = pid_nr_ns(word->process, session->pid_ns);
		event->value = word->value;
		event->tick = word->tick;
		event->count = word->cursor - word->tick;
		ss_event_end(session, event, 0);
	}
	word->tick = word->cursor;
}

static void ss_word_read(struct ss_session *session, struct ss_word *word,
			 u64 ticks)
{
	u64 unknown = ss_clock_skipped(&session->clock, word->cursor, U64_MAX);
	u32 value = 0;

	if (!ss_umem_read(&value, word->address, sizeof(value), false))
		unknown = U64_MAX;
	if (unknown || value != word->value) {
		ss_word_report(session, word);
		word->tick += min(unknown, ticks - word->cursor);
		word->value = value;
	}
	word->cursor = ticks;
}

void ss_watch_read(struct ss_session *session, const struct pid *process)
{
	struct ss_watch *watch = &session->watch;
	struct ss_word *word;
	u64 ticks;

	if (!READ_ONCE(watch->count) || !current->mm)
		return;
	raw_spin_lock(&watch->lock);
	ticks = ss_clock_ticks(&session->clock);
	for (word = watch->words; word < watch->words + watch->count; word++) {
		if (word->process == process && word->cursor != ticks)
			ss_word_read(session, word, ticks);
	}
	raw_spin_unlock(&watch->lock);
}

void ss_watch_flush(struct ss_session *session)
{
	struct ss_watch *watch = &session->watch;
	unsigned int i;

	raw_spin_lock_irq(&watch->lock);
	for (i = 0; i < watch->count; i++)
		ss_word_report(session, &watch->words[i]);
	raw_spin_unlock_irq(&watch->lock);
}

/* A word that was watched before goes on from where it was. */
static void ss_word_begin(struct ss_session *session, struct ss_word *word)
{
	struct ss_watch *watch = &session->watch;
	struct ss_word *old;

	word->cursor = ss_clock_ticks(&session->clock);
	for (old = watch->words; old < watch->words + watch->count; old++) {
		if (old->process == word->process && old->address == word->address)
			word->cursor = old->cursor;
	}
	word->tick = word->cursor;
}

void ss_watch_swap(struct ss_session *session, struct ss_word *words,
		   unsigned int count)
{
	struct ss_watch *watch = &session->watch;
	unsigned int i;

	mutex_lock(&session->mutex);
	raw_spin_lock_irq(&watch->lock);
	for (i = 0; i < watch->count; i++)
		ss_word_report(session, &watch->words[i]);
	for (i = 0; i < count; i++)
		ss_word_begin(session, &words[i]);
	for (i = 0; i < STACKSAMPLER_MAX_WORDS; i++)
		swap(watch->words[i], words[i]);
	WRITE_ONCE(watch->count, count);
	raw_spin_unlock_irq(&watch->lock);
	mutex_unlock(&session->mutex);
}

void ss_words_put(struct ss_word *words)
{
	unsigned int i;

	for (i = 0; i < STACKSAMPLER_MAX_WORDS; i++)
		put_pid(words[i].process);
}
