// SPDX-License-Identifier: GPL-2.0
/* Finds sessions by socket or id, and destroys one when its socket closes. */
#include <linux/module.h>
#include <net/sock.h>

#include "netlink/registry.h"

/*
 * A session is made and destroyed outside ss_sessions_lock, as that takes grace
 * periods, and every generic netlink socket takes the lock when it closes.
 */
static struct ss_registry_slot {
	const struct sock *socket;
	struct ss_session *session; /* NULL while it is being made. */
} ss_slots[STACKSAMPLER_MAX_SESSIONS];

static int ss_last_id;

/* Destroys closed sessions, which waits for RCU for longer than a snapshot takes. */
static struct workqueue_struct *ss_closing;

static struct ss_registry_slot *ss_slot_of(const struct sock *socket)
{
	int i;

	lockdep_assert_held(&ss_sessions_lock);
	for (i = 0; i < ARRAY_SIZE(ss_slots); i++) {
		if (ss_slots[i].socket == socket)
			return &ss_slots[i];
	}
	return NULL;
}

int ss_registry_reserve(struct sock *socket)
{
	struct ss_registry_slot *slot;
	int ret;

	/* Closed sessions must not pile up, or count against the limit on memory. */
	flush_workqueue(ss_closing);
	mutex_lock(&ss_sessions_lock);
	slot = ss_slot_of(NULL);
	if (ss_slot_of(socket)) {
		ret = -EBUSY;
	} else if (!slot) {
		ret = -EUSERS;
	} else if (!try_module_get(THIS_MODULE)) {
		ret = -ENODEV;
	} else {
		slot->socket = socket;
		ss_last_id = ss_last_id % INT_MAX + 1;
		ret = ss_last_id;
	}
	mutex_unlock(&ss_sessions_lock);
	return ret;
}

void ss_registry_release(struct sock *socket)
{
	mutex_lock(&ss_sessions_lock);
	*ss_slot_of(socket) = (struct ss_registry_slot){};
	mutex_unlock(&ss_sessions_lock);
	module_put(THIS_MODULE);
}

void ss_registry_publish(struct ss_session *session)
{
	ss_slot_of(session->owner.socket)->session = session;
}

struct ss_session *ss_registry_by_socket(const struct sock *socket)
{
	struct ss_registry_slot *slot = ss_slot_of(socket);

	return slot ? slot->session : NULL;
}

struct ss_session *ss_registry_from_id(u32 id)
{
	struct ss_session *best = NULL, *session;
	int i;

	lockdep_assert_held(&ss_sessions_lock);
	for (i = 0; i < ARRAY_SIZE(ss_slots); i++) {
		session = ss_slots[i].session;
		if (session && session->id >= id &&
		    (!best || session->id < best->id))
			best = session;
	}
	return best;
}

static struct ss_session *
ss_registry_remove_closed(const struct netlink_notify *notify)
{
	struct ss_session *session;
	int i;

	lockdep_assert_held(&ss_sessions_lock);
	for (i = 0; i < ARRAY_SIZE(ss_slots); i++) {
		session = ss_slots[i].session;
		if (session && ss_owner_has_closed(&session->owner, notify)) {
			ss_slots[i] = (struct ss_registry_slot){};
			return session;
		}
	}
	return NULL;
}

static void ss_registry_destroy(struct work_struct *work)
{
	ss_session_destroy(container_of(work, struct ss_session, destruction));
}

static int ss_registry_socket_closed(struct notifier_block *block,
				     unsigned long action, void *data)
{
	const struct netlink_notify *notify = data;
	struct ss_session *session;

	if (!ss_is_generic_release(action, notify))
		return NOTIFY_DONE;

	mutex_lock(&ss_sessions_lock);
	session = ss_registry_remove_closed(notify);
	if (session)
		ss_clock_stop(&session->clock);
	mutex_unlock(&ss_sessions_lock);

	if (session) {
		INIT_WORK(&session->destruction, ss_registry_destroy);
		queue_work(ss_closing, &session->destruction);
		/* Unloading waits for this notifier, and then for the work. */
		module_put(THIS_MODULE);
	}
	return NOTIFY_DONE;
}

static struct notifier_block ss_registry_notifier = {
	.notifier_call = ss_registry_socket_closed,
};

int __init ss_registry_init(void)
{
	int err;

	ss_closing = alloc_workqueue(KBUILD_MODNAME, WQ_UNBOUND, 0);
	if (!ss_closing)
		return -ENOMEM;
	err = netlink_register_notifier(&ss_registry_notifier);
	if (err)
		destroy_workqueue(ss_closing);
	return err;
}

void ss_registry_exit(void)
{
	netlink_unregister_notifier(&ss_registry_notifier);
	destroy_workqueue(ss_closing);
}
