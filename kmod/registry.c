// SPDX-License-Identifier: GPL-2.0
#include <linux/module.h>
#include <net/sock.h>

#include "registry.h"

DEFINE_MUTEX(ss_sessions_lock);

/*
 * A session is made and destroyed outside the lock, as that takes grace periods
 * and every generic netlink socket of the machine takes the lock when it closes.
 */
static struct ss_place {
	const struct sock *socket;
	struct ss_session *session; /* NULL while it is being made. */
} ss_places[STACKSAMPLER_MAX_SESSIONS];

static int ss_last_id;

static struct ss_place *ss_place_of(const struct sock *socket)
{
	int i;

	lockdep_assert_held(&ss_sessions_lock);
	for (i = 0; i < ARRAY_SIZE(ss_places); i++) {
		if (ss_places[i].socket == socket)
			return &ss_places[i];
	}
	return NULL;
}

int ss_registry_claim(struct sock *socket)
{
	struct ss_place *place;
	int ret;

	mutex_lock(&ss_sessions_lock);
	place = ss_place_of(NULL);
	if (ss_place_of(socket)) {
		ret = -EBUSY;
	} else if (!place) {
		ret = -EUSERS;
	} else if (!try_module_get(THIS_MODULE)) {
		ret = -ENODEV;
	} else {
		place->socket = socket;
		ss_last_id = ss_last_id % INT_MAX + 1;
		ret = ss_last_id;
	}
	mutex_unlock(&ss_sessions_lock);
	return ret;
}

void ss_registry_give_up(struct sock *socket)
{
	mutex_lock(&ss_sessions_lock);
	ss_place_of(socket)->socket = NULL;
	mutex_unlock(&ss_sessions_lock);
	module_put(THIS_MODULE);
}

void ss_registry_publish(struct ss_session *session)
{
	ss_place_of(session->socket)->session = session;
}

struct ss_session *ss_registry_by_socket(const struct sock *socket)
{
	struct ss_place *place = ss_place_of(socket);

	return place ? place->session : NULL;
}

struct ss_session *ss_registry_from_id(u32 id)
{
	struct ss_session *best = NULL, *session;
	int i;

	lockdep_assert_held(&ss_sessions_lock);
	for (i = 0; i < ARRAY_SIZE(ss_places); i++) {
		session = ss_places[i].session;
		if (session && session->id >= id &&
		    (!best || session->id < best->id))
			best = session;
	}
	return best;
}

/* By now the port id may belong to a new socket, which is not dead. */
static struct ss_session *
ss_registry_take_orphan(const struct netlink_notify *notify)
{
	struct ss_session *session;
	int i;

	for (i = 0; i < ARRAY_SIZE(ss_places); i++) {
		session = ss_places[i].session;
		if (session && session->portid == notify->portid &&
		    net_eq(sock_net(session->socket), notify->net) &&
		    sock_flag(session->socket, SOCK_DEAD)) {
			ss_places[i] = (struct ss_place){};
			return session;
		}
	}
	return NULL;
}

static int ss_registry_socket_closed(struct notifier_block *block,
				     unsigned long action, void *data)
{
	const struct netlink_notify *notify = data;
	struct ss_session *session;

	if (action != NETLINK_URELEASE || notify->protocol != NETLINK_GENERIC)
		return NOTIFY_DONE;

	mutex_lock(&ss_sessions_lock);
	session = ss_registry_take_orphan(notify);
	if (session)
		ss_clock_stop(session);
	mutex_unlock(&ss_sessions_lock);

	if (session) {
		ss_session_destroy(session);
		/* Unloading waits for us, as it unregisters this notifier. */
		module_put(THIS_MODULE);
	}
	return NOTIFY_DONE;
}

static struct notifier_block ss_registry_notifier = {
	.notifier_call = ss_registry_socket_closed,
};

int __init ss_registry_init(void)
{
	return netlink_register_notifier(&ss_registry_notifier);
}

void ss_registry_exit(void)
{
	netlink_unregister_notifier(&ss_registry_notifier);
}
