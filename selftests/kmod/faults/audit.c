// SPDX-License-Identifier: GPL-2.0
/* Drains a session, and checks each event against its thread's account. */
#include <err.h>
#include <poll.h>
#include <stdlib.h>

#include "kmod/faults/audit.h"

#define DRAIN_INTERVAL_MS 50

#define require(condition, ...)                          \
	do {                                             \
		if (!(condition))                        \
			errx(EXIT_FAILURE, __VA_ARGS__); \
	} while (0)

#define require_of(account, condition)                                      \
	require(condition,                                                  \
		"thread %u (%s), born at tick %" PRIu64 ", now at %" PRIu64 \
		", breaks: %s",                                             \
		(account)->tid, (account)->name, (account)->birth_tick,     \
		(account)->next_tick, #condition)

struct audit *audit_start(const struct session_request *request)
{
	struct audit *audit = g_new0(struct audit, 1);
	GError *err = NULL;

	audit->accounts =
		g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free);
	audit->transport = transport_create(&err);
	if (audit->transport)
		session_start(audit->transport, request, &audit->status, &err);
	require(!err, "start: %s", err->message);
	return audit;
}

struct audit *audit_process(pid_t tgid, u32 hz)
{
	return audit_start(&(struct session_request){
		.tgids = { tgid }, .nr_tgids = 1, .hz = hz });
}

void audit_destroy(struct audit *audit)
{
	transport_destroy(audit->transport);
	g_hash_table_destroy(audit->accounts);
	g_free(audit);
}

void audit_control(struct audit *audit, u8 cmd)
{
	GError *err = NULL;

	session_control(audit->transport, cmd, audit->status.id, &err);
	require(!err, "command %u: %s", cmd, err->message);
	audit->pauses += cmd == STACKSAMPLER_CMD_PAUSE;
}

static struct account *account_of(struct audit *audit, const struct event *event)
{
	struct account *account =
		g_hash_table_lookup(audit->accounts, &event->thread);

	if (!account) {
		account = g_new0(struct account, 1);
		account->thread = event->thread;
		account->birth_tick = event->birth_tick;
		account->next_tick = event->birth_tick;
		g_hash_table_insert(audit->accounts, &account->thread, account);
	}
	account->tid = event->tid;
	g_strlcpy(account->name, event->name, sizeof(account->name));
	return account;
}

static void enter(struct audit *audit, const struct event *event)
{
	struct account *account = account_of(audit, event);

	require_of(account, !(account->flags & STACKSAMPLER_F_EXIT));
	require_of(account, event->birth_tick == account->birth_tick);
	require_of(account, event->tick == account->next_tick);
	for (u32 i = 0; i < event->nr_runs; i++) {
		const struct event_run *run = &event->runs[i];

		require_of(account, run->state <= STACKSAMPLER_STATE_LOST);
		account->ticks[run->state] += run->count;
		account->next_tick += run->count;
		account->last_state = run->state;
	}
	require_of(account, account->next_tick <= audit->status.ticks);
	account->flags = event->flags;
	if (event->captured) {
		account->kernel_frames = event->nr_frames;
		account->user_bytes = event->stack_size;
	}
}

static void drain(struct audit *audit)
{
	g_autoptr(GPtrArray) events = g_ptr_array_new_with_free_func(g_free);
	GError *err = NULL;

	session_drain(audit->transport, events, &audit->status, &err);
	require(!err, "drain: %s", err->message);
	for (u32 i = 0; i < events->len; i++) {
		const struct event *event = events->pdata[i];

		if (event->cmd != STACKSAMPLER_CMD_SAMPLES)
			continue;
		enter(audit, event);
		if (audit->observe)
			audit->observe(event);
	}
}

void audit_run(struct audit *audit, u32 ms)
{
	struct pollfd ready = { transport_fd(audit->transport), POLLIN, 0 };
	s64 deadline = g_get_monotonic_time() + ms * G_TIME_SPAN_MILLISECOND;

	drain(audit);
	while (audit->status.state != STACKSAMPLER_SESSION_ENDED &&
	       g_get_monotonic_time() < deadline) {
		if (!audit->status.more)
			poll(&ready, 1, DRAIN_INTERVAL_MS);
		drain(audit);
	}
}

static void close_account(void *key G_GNUC_UNUSED, void *value, void *data)
{
	const struct session_status *status = data;
	struct account *account = value;

	if (account->flags & STACKSAMPLER_F_EXIT)
		return;
	if (account->flags & STACKSAMPLER_F_OPEN &&
	    account->next_tick < status->reported) {
		account->ticks[account->last_state] +=
			status->reported - account->next_tick;
		account->next_tick = status->reported;
	}
	require_of(account, account->next_tick == status->ticks);
}

/* A tick falls anywhere in its period, and a pause can cut one period short. */
static void check_against_clock(const struct audit *audit)
{
	const struct session_status *status = &audit->status;
	u64 ns = status->time_ns - status->start_ns - status->paused_ns;
	s64 periods = ns * status->hz / NSEC_PER_SEC;

	require(llabs(periods - (s64)status->ticks) <= 1 + audit->pauses,
		"%" PRIu64 " ticks in %" PRId64 " periods", status->ticks,
		periods);
}

void audit_finish(struct audit *audit)
{
	/* This may be refused, if the targets have just ended it. */
	session_control(audit->transport, STACKSAMPLER_CMD_STOP,
			audit->status.id, NULL);
	audit_run(audit, 200 * 1000);
	require(audit->status.state == STACKSAMPLER_SESSION_ENDED,
		"the session does not end");
	g_hash_table_foreach(audit->accounts, close_account, &audit->status);
	check_against_clock(audit);
}

static gboolean has_name(void *key G_GNUC_UNUSED, void *value, void *name)
{
	const struct account *account = value;

	return g_str_equal(account->name, name);
}

const struct account *audit_named(const struct audit *audit, const char *name)
{
	const struct account *account =
		g_hash_table_find(audit->accounts, has_name, (void *)name);

	require(account, "no sample of a thread named %s", name);
	return account;
}

u32 audit_all_threads(const struct audit *audit, pid_t tgid)
{
	g_autofree char *path = g_strdup_printf("/proc/%d/task", tgid);
	g_autoptr(GHashTable) by_tid = g_hash_table_new(NULL, NULL);
	g_autoptr(GDir) tasks = g_dir_open(path, 0, NULL);
	const struct account *account;
	GHashTableIter iter;
	const char *tid;
	u32 count = 0;

	require(tasks, "process %d is gone", tgid);
	g_hash_table_iter_init(&iter, audit->accounts);
	while (g_hash_table_iter_next(&iter, NULL, (void **)&account))
		g_hash_table_insert(by_tid, GUINT_TO_POINTER(account->tid),
				    (void *)account);

	for (; (tid = g_dir_read_name(tasks)); count++) {
		account = g_hash_table_lookup(by_tid, GINT_TO_POINTER(atoi(tid)));
		require(account, "no sample of thread %s", tid);
		require_of(account, account->birth_tick == 0);
		require_of(account, account->next_tick == audit->status.ticks);
	}
	return count;
}

u64 audit_total(const struct audit *audit, u32 state)
{
	const struct account *account;
	GHashTableIter iter;
	u64 total = 0;

	g_hash_table_iter_init(&iter, audit->accounts);
	while (g_hash_table_iter_next(&iter, NULL, (void **)&account))
		total += account->ticks[state];
	return total;
}
