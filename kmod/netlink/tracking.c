// SPDX-License-Identifier: GPL-2.0
/* Gives a socket a log of mappings, dumps the log, and frees it when the socket closes. */
#include <linux/module.h>
#include <linux/stringify.h>
#include <net/sock.h>

#include "netlink/tracking.h"
#include "probes/mappings.h"

struct ss_tracker {
	struct ss_map_log log;
	struct ss_owner owner;
	struct work_struct ready;
};

/*
 * Every generic netlink socket takes the lock when it closes, so a tracker is made
 * and destroyed outside it. A socket's own tracker stays valid after unlock.
 */
static struct ss_tracker *ss_trackers[STACKSAMPLER_MAX_TRACKERS];
static DEFINE_MUTEX(ss_trackers_lock);

/* With a NULL @socket, finds a free slot. */
static struct ss_tracker **ss_tracker_slot(const struct sock *socket)
{
	int i;

	lockdep_assert_held(&ss_trackers_lock);
	for (i = 0; i < ARRAY_SIZE(ss_trackers); i++) {
		if (ss_trackers[i] ? ss_trackers[i]->owner.socket == socket :
				     !socket)
			return &ss_trackers[i];
	}
	return NULL;
}

static void ss_tracker_send_ready(struct work_struct *work)
{
	ss_owner_send_ready(&container_of(work, struct ss_tracker, ready)->owner);
}

static void ss_tracker_alert(struct irq_work *work)
{
	schedule_work(&container_of(work, struct ss_tracker, log.alert)->ready);
}

static struct ss_tracker *ss_tracker_create(const struct ss_owner *owner)
{
	struct ss_tracker *tracker = kzalloc(sizeof(*tracker), GFP_KERNEL);
	int err;

	if (!tracker)
		return ERR_PTR(-ENOMEM);
	tracker->owner = *owner;
	INIT_WORK(&tracker->ready, ss_tracker_send_ready);
	err = ss_map_log_init(&tracker->log, ss_tracker_alert);
	if (err)
		goto err_tracker;
	err = ss_mappings_subscribe(&tracker->log);
	if (err)
		goto err_log;
	sock_hold(owner->socket);
	return tracker;

err_log:
	ss_map_log_deinit(&tracker->log);
err_tracker:
	kfree(tracker);
	return ERR_PTR(err);
}

static void ss_tracker_destroy(struct ss_tracker *tracker)
{
	ss_mappings_unsubscribe(&tracker->log);
	cancel_work_sync(&tracker->ready);
	sock_put(tracker->owner.socket);
	ss_map_log_deinit(&tracker->log);
	kfree(tracker);
}

static int ss_tracker_publish(struct ss_tracker *tracker)
{
	struct ss_tracker **slot;
	int err = 0;

	mutex_lock(&ss_trackers_lock);
	slot = ss_tracker_slot(NULL);
	if (ss_tracker_slot(tracker->owner.socket))
		err = -EBUSY;
	else if (!slot)
		err = -EUSERS;
	else if (!try_module_get(THIS_MODULE))
		err = -ENODEV;
	else
		*slot = tracker;
	mutex_unlock(&ss_trackers_lock);
	return err;
}

int ss_tracking_start(const struct ss_owner *owner, struct netlink_ext_ack *extack)
{
	struct ss_tracker *tracker = ss_tracker_create(owner);
	int err = PTR_ERR_OR_ZERO(tracker) ?: ss_tracker_publish(tracker);

	if (err && !IS_ERR(tracker))
		ss_tracker_destroy(tracker);

	if (err == -EBUSY)
		NL_SET_ERR_MSG(extack, "this socket tracks mappings already");
	else if (err == -EUSERS)
		NL_SET_ERR_MSG(extack,
			       "at most " __stringify(
				       STACKSAMPLER_MAX_TRACKERS) " sockets can track mappings at once");
	else if (err == -ENOMEM)
		NL_SET_ERR_MSG(extack,
			       "the kernel is out of memory for a log of mappings");
	else if (err == -ENODEV)
		NL_SET_ERR_MSG(extack, "the module is being unloaded");
	else if (err)
		NL_SET_ERR_MSG(extack,
			       "tracking mappings needs KPROBES (on ftrace, with LOCKDEP) and PERF_EVENTS, and no PREEMPT_RT");
	return err;
}

int ss_tracking_dump(struct netlink_callback *cb, const struct ss_destination *to)
{
	const struct ss_map_change *change;
	struct ss_tracker **slot;
	struct ss_map_change spare;
	long *until = &cb->args[0];
	struct ss_map_log *log;

	mutex_lock(&ss_trackers_lock);
	slot = ss_tracker_slot(NETLINK_CB(cb->skb).sk);
	mutex_unlock(&ss_trackers_lock);
	if (!slot) {
		NL_SET_ERR_MSG(cb->extack, "this socket tracks no mappings");
		return -ENOENT;
	}
	log = &(*slot)->log;
	if (!*until) {
		*until = ktime_get_ns();
		ss_map_log_begin_read(log);
	}
	while ((change = ss_map_log_peek(log, *until, &spare))) {
		if (ss_message_change(to, change))
			return to->skb->len;
		ss_map_log_consume(log, change);
	}
	ss_map_log_end_read(log);
	return 0;
}

static int ss_tracking_socket_closed(struct notifier_block *block,
				     unsigned long action, void *data)
{
	struct ss_tracker *tracker = NULL;
	int i;

	if (!ss_is_generic_release(action, data))
		return NOTIFY_DONE;

	mutex_lock(&ss_trackers_lock);
	for (i = 0; i < ARRAY_SIZE(ss_trackers) && !tracker; i++) {
		if (ss_trackers[i] &&
		    ss_owner_has_closed(&ss_trackers[i]->owner, data))
			swap(tracker, ss_trackers[i]);
	}
	mutex_unlock(&ss_trackers_lock);

	if (tracker) {
		ss_tracker_destroy(tracker);
		/* Unloading waits for us, as it unregisters this notifier. */
		module_put(THIS_MODULE);
	}
	return NOTIFY_DONE;
}

static struct notifier_block ss_tracking_notifier = {
	.notifier_call = ss_tracking_socket_closed,
};

int __init ss_tracking_init(void)
{
	return netlink_register_notifier(&ss_tracking_notifier);
}

void ss_tracking_exit(void)
{
	netlink_unregister_notifier(&ss_tracking_notifier);
}
