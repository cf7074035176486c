// SPDX-License-Identifier: GPL-2.0
/*
 * That freezer rewrites the state of a sleeping task in place. There is no switch
 * and no wake-up for a probe to see, so the sleepers are polled while it is in use.
 */
#include <linux/freezer.h>

#include "session/freezer.h"

struct ss_freezer_pass {
	struct ss_accounts *accounts;
	u64 ticks;
};

static bool ss_freezer_active(void)
{
#ifdef CONFIG_FREEZER
	return static_key_enabled(&freezer_active);
#else
	return false;
#endif
}

static void ss_freezer_check(struct ss_accounts *accounts,
			     struct ss_thread *thread, u64 ticks)
{
	unsigned int state = READ_ONCE(thread->task->__state);

	/* A wake-up that is under way will reach its probe. */
	if (!state || state & TASK_WAKING ||
	    !((state ^ thread->task_state) & TASK_FROZEN))
		return;
	ss_account_advance(thread, ticks);
	thread->task_state = state;
	thread->ongoing = false;
	ss_thread_table_mark_changed(&accounts->threads, thread);
}

static void ss_freezer_visit(void *data, struct ss_thread *thread)
{
	const struct ss_freezer_pass *pass = data;

	if (READ_ONCE(thread->phase) != SS_BLOCKED)
		return;
	raw_spin_lock_irq(&thread->lock);
	if (thread->phase == SS_BLOCKED) {
		if (!ss_thread_is_fast(thread))
			ss_freezer_check(pass->accounts, thread, pass->ticks);
		if (READ_ONCE(thread->task_state) & TASK_FROZEN)
			WRITE_ONCE(pass->accounts->any_frozen, true);
	}
	raw_spin_unlock_irq(&thread->lock);
}

void ss_freezer_poll(struct ss_accounts *accounts, u64 ticks)
{
	struct ss_freezer_pass pass = { accounts, ticks };

	/* The kernel turns its key off before it thaws the tasks. */
	if (!ss_freezer_active() && !READ_ONCE(accounts->any_frozen))
		return;
	WRITE_ONCE(accounts->any_frozen, false);
	ss_thread_table_for_each(&accounts->threads, ss_freezer_visit, &pass);
}
