// SPDX-License-Identifier: GPL-2.0
#include "collect/pursuit.h"

#include <unistd.h>

#include "collect/futex.h"
#include "collect/syscall.h"

/* A word that nobody has waited on for this long is no longer watched. */
#define WORD_LIFETIME_NS (2 * NSEC_PER_SEC)
/* The waker of a shorter wait is not worth one of the places. */
#define LONG_WAIT_NS (20 * NSEC_PER_MSEC)
#define MAX_REMEMBERED 4096

struct watch {
	struct word_address word; /* Free if its address is 0. */
	u32 waiters;
	u64 seen_ns;
};

struct pursuit {
	struct watch watches[STACKSAMPLER_MAX_WORDS];
	bool changed;
	GHashTable *waiting; /* From a thread to the watch that its open wait holds. */

	u32 own_tgid;
	GHashTable *wakers; /* From a thread to the outsider that is waking it. */
	GHashTable *followed;
	GArray *to_follow;
};

struct pursuit *pursuit_create(void)
{
	struct pursuit *pursuit = g_new0(struct pursuit, 1);

	pursuit->waiting = g_hash_table_new(NULL, NULL);
	pursuit->own_tgid = getpid();
	pursuit->wakers = g_hash_table_new(NULL, NULL);
	pursuit->followed = g_hash_table_new(NULL, NULL);
	pursuit->to_follow = g_array_new(FALSE, FALSE, sizeof(u32));
	return pursuit;
}

void pursuit_destroy(struct pursuit *pursuit)
{
	g_array_unref(pursuit->to_follow);
	g_hash_table_destroy(pursuit->followed);
	g_hash_table_destroy(pursuit->wakers);
	g_hash_table_destroy(pursuit->waiting);
	g_free(pursuit);
}

void pursuit_follow(struct pursuit *pursuit, u32 tid)
{
	/* The module passes over a thread that it follows already. */
	if (g_hash_table_size(pursuit->followed) == MAX_REMEMBERED)
		g_hash_table_remove_all(pursuit->followed);
	if (tid && pursuit->to_follow->len < STACKSAMPLER_MAX_FOLLOWED &&
	    g_hash_table_add(pursuit->followed, GUINT_TO_POINTER(tid)))
		g_array_append_val(pursuit->to_follow, tid);
}

/* Takes the stalest place if the word is new, and NULL if all have waiters. */
static struct watch *find_watch(struct pursuit *pursuit, u32 tgid, u64 address)
{
	struct watch *stalest = NULL;

	for (size_t i = 0; i < G_N_ELEMENTS(pursuit->watches); i++) {
		struct watch *watch = &pursuit->watches[i];

		if (watch->word.address == address && watch->word.tgid == tgid)
			return watch;
		if (!watch->waiters &&
		    (!stalest || watch->seen_ns < stalest->seen_ns))
			stalest = watch;
	}
	if (stalest) {
		stalest->word = (struct word_address){ tgid, address };
		pursuit->changed = true;
	}
	return stalest;
}

static void *take(GHashTable *table, u64 thread)
{
	void *value = NULL;

	g_hash_table_steal_extended(table, GSIZE_TO_POINTER(thread), NULL,
				    &value);
	return value;
}

static void see_wait_end(struct pursuit *pursuit, const struct event *event)
{
	u32 waker = GPOINTER_TO_UINT(take(pursuit->wakers, event->thread));
	struct watch *watch = take(pursuit->waiting, event->thread);

	if (watch) {
		watch->waiters--;
		watch->seen_ns = event->time_ns;
	}
	/* Following the wakers of outsiders would end up following everything. */
	if (event->woken_ns >= event->since_ns + LONG_WAIT_NS &&
	    !(event->flags & STACKSAMPLER_F_OUTSIDE))
		pursuit_follow(pursuit, waker);
}

static void see_samples(struct pursuit *pursuit, const struct event *event)
{
	bool open = event->flags & STACKSAMPLER_F_OPEN;
	struct watch *watch = NULL;

	if (event->captured || event->woken_ns || !open)
		see_wait_end(pursuit, event);

	if (event->since_ns && syscall_of(event)->subject == SUBJECT_FUTEX &&
	    futex_likely_owner(event))
		watch = find_watch(pursuit, event->tgid,
				   futex_likely_owner(event));
	if (!watch)
		return;
	watch->seen_ns = event->time_ns;
	if (open && !event->woken_ns) {
		watch->waiters++;
		g_hash_table_insert(pursuit->waiting,
				    GSIZE_TO_POINTER(event->thread), watch);
	}
}

/* A softirq in a system call may be the task's own work, as on loopback. */
static bool woken_by_task(const struct event *event)
{
	return event->context == STACKSAMPLER_CONTEXT_TASK ||
	       (event->context == STACKSAMPLER_CONTEXT_SOFTIRQ &&
		event->in_syscall);
}

void pursuit_see(struct pursuit *pursuit, const struct event *event)
{
	if (event->cmd == STACKSAMPLER_CMD_SAMPLES)
		see_samples(pursuit, event);
	else if (!(event->flags & STACKSAMPLER_F_OUTSIDE) ||
		 event->tgid == pursuit->own_tgid)
		return;
	else if (event->cmd == STACKSAMPLER_CMD_HOLD)
		pursuit_follow(pursuit, event->tid);
	else if (woken_by_task(event))
		g_hash_table_insert(pursuit->wakers,
				    GSIZE_TO_POINTER(event->thread),
				    GUINT_TO_POINTER(event->tid));
}

void pursuit_steer(struct pursuit *pursuit, struct transport *transport,
		   u64 time_ns)
{
	struct word_address words[STACKSAMPLER_MAX_WORDS];
	size_t count = 0;

	for (size_t i = 0; i < G_N_ELEMENTS(pursuit->watches); i++) {
		struct watch *watch = &pursuit->watches[i];

		if (!watch->word.address)
			continue;
		if (watch->waiters ||
		    watch->seen_ns + WORD_LIFETIME_NS > time_ns) {
			words[count++] = watch->word;
		} else {
			*watch = (struct watch){};
			pursuit->changed = true;
		}
	}
	if (pursuit->changed)
		session_watch(transport, words, count, NULL);
	pursuit->changed = false;

	if (pursuit->to_follow->len)
		session_follow(transport, (u32 *)pursuit->to_follow->data,
			       pursuit->to_follow->len, NULL);
	g_array_set_size(pursuit->to_follow, 0);
}
