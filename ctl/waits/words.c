// SPDX-License-Identifier: GPL-2.0
/* Lists of words, and the splitting of names into words. */
#include "waits/words.h"

#include <glib.h>

#include "waits/functions.h"

/* A longer word is in no list. */
#define MAX_WORD 16

static bool has_word(const char *name, const char *words)
{
	struct bare_name bare = function_bare_name(name);
	char word[MAX_WORD];
	size_t length = 0;

	for (size_t i = 0; i <= bare.length; i++) {
		char c = i < bare.length ? bare.text[i] : ' ';
		bool starts = g_ascii_isupper(c) && i &&
			      g_ascii_islower(bare.text[i - 1]);

		if (length && (starts || !g_ascii_isalpha(c))) {
			if (bare_name_is_among((struct bare_name){ word, length },
					       words))
				return true;
			length = 0;
		}
		if (g_ascii_isalpha(c) && length < MAX_WORD)
			word[length++] = g_ascii_tolower(c);
	}
	return false;
}

bool name_speaks_of_work(const char *name)
{
	return has_word(name,
			"job jobs task tasks work *queue idle request requests event events message messages msg pop recv receive inbox mailbox shutdown quit") ||
	       function_is_among(
		       name,
		       "*not_empty* *notempty* *nonempty* *notEmpty* *NotEmpty*");
}

bool name_speaks_of_delay(const char *name)
{
	return has_word(name,
			"full notfull push put enqueue submit send space room done finish* complet* result* reply response ack flush* drain* acquire handle do execute");
}

bool name_wraps_wait(const char *name)
{
	return has_word(name,
			"cond condition condvar cv sem semaphore futex *sleep") ||
	       function_is_among(
		       name,
		       "wait wait_for wait_until *::wait *::Wait *::timed_wait *::TimedWait");
}

bool name_speaks_of_pool(const char *name)
{
	return has_word(name,
			"pool exec executor worker cleaner finalizer timer scheduler reaper idle");
}
