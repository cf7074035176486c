// SPDX-License-Identifier: GPL-2.0
/*
 * After SIGUSR1, a thread in each of four calls waits out a timeout. Each prints
 * a JSON object that says how the call ended and how often the thread slept.
 */
#include <poll.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "workload.h"

#define TIMEOUT_MS 1000

static struct timespec timeout;

static FRAME bool in_epoll_wait(void)
{
	struct epoll_event event;

	return !epoll_wait(epoll_create1(0), &event, 1, TIMEOUT_MS);
}

static FRAME bool in_poll(void)
{
	return !poll(NULL, 0, TIMEOUT_MS);
}

static FRAME bool in_nanosleep(void)
{
	return !nanosleep(&timeout, NULL);
}

static FRAME bool in_sigtimedwait(void)
{
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, SIGUSR2);
	return sigtimedwait(&set, NULL, &timeout) < 0 && errno == EAGAIN;
}

static struct call {
	const char *name;
	bool (*times_out)(void);
	pthread_t thread;
} calls[] = {
	{ .name = "epoll_wait", .times_out = in_epoll_wait },
	{ .name = "poll", .times_out = in_poll },
	{ .name = "nanosleep", .times_out = in_nanosleep },
	{ .name = "sigtimedwait", .times_out = in_sigtimedwait },
};

static long sleeps(void)
{
	struct rusage usage;

	getrusage(RUSAGE_THREAD, &usage);
	return usage.ru_nvcsw;
}

static void *time_call(void *arg)
{
	const struct call *call = arg;
	long long start = now_ns();
	long before = sleeps();
	bool timed_out = call->times_out();

	fprintf(stderr,
		"{\"call\":\"%s\",\"timed_out\":%s,\"sleeps\":%ld,\"ms\":%lld}\n",
		call->name, timed_out ? "true" : "false", sleeps() - before,
		(now_ns() - start) / MSEC);
	return NULL;
}

int main(void)
{
	timeout = timespec_of(TIMEOUT_MS * MSEC);
	/* Nothing else may make a thread sleep, such as paging its code in. */
	must(!mlockall(MCL_CURRENT));
	outrank_sampler();
	await_go();
	for (size_t i = 0; i < COUNT_OF(calls); i++)
		calls[i].thread = spawn(calls[i].name, time_call, &calls[i]);
	for (size_t i = 0; i < COUNT_OF(calls); i++)
		pthread_join(calls[i].thread, NULL);
}
