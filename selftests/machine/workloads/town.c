// SPDX-License-Identifier: GPL-2.0
/*
 * town PROCESSES THREADS [connected]: so many idle daemons of 50 names, each with so
 * many threads. The first waits for a connection, and the others for a job. If they are
 * connected, three of the others read a pipe, read a socket and poll a socket instead,
 * whose other ends the daemons' parent has.
 */
#include <poll.h>
#include <sys/epoll.h>
#include <sys/socket.h>

#include "workload.h"

#define NAMES 50

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t has_job = PTHREAD_COND_INITIALIZER;
static long nr_threads;
static int started[2];

enum channel {
	ORDERS, /* A pipe. */
	REQUESTS,
	EVENTS,
	NR_CHANNELS,
};

static int channels[NR_CHANNELS][2]; /* Of the latest daemon, which has the first ends. */
static long nr_channels;

static FRAME void *await_job(void *unused)
{
	pthread_mutex_lock(&lock);
	while (!pthread_cond_wait(&has_job, &lock))
		;
	return unused;
}

static FRAME void *await_message(void *channel)
{
	struct pollfd end = { channels[(long)channel][0], POLLIN, 0 };
	char byte;

	if ((long)channel == EVENTS)
		poll(&end, 1, -1);
	while (read(end.fd, &byte, 1) > 0)
		;
	return NULL;
}

static void open_channels(void)
{
	must(!pipe(channels[ORDERS]));
	must(!socketpair(AF_UNIX, SOCK_STREAM, 0, channels[REQUESTS]));
	must(!socketpair(AF_UNIX, SOCK_STREAM, 0, channels[EVENTS]));
}

/* Those of the earlier daemons are inherited too. */
static void close_far_ends(void)
{
	int fd = started[1] + 1;

	for (long n = 0; n < nr_channels; n++) {
		channels[n][0] = dup2(channels[n][0], fd++);
		must(channels[n][0] >= 0);
	}
	closefrom(fd);
}

static FRAME void *serve(void *unused)
{
	struct epoll_event event = { .events = EPOLLIN };
	struct sockaddr any = { .sa_family = AF_UNIX };
	int listener, events;

	close_far_ends();
	listener = socket(AF_UNIX, SOCK_STREAM, 0);
	events = epoll_create1(0);
	must(!bind(listener, &any, sizeof(any.sa_family)) && !listen(listener, 1));
	must(!epoll_ctl(events, EPOLL_CTL_ADD, listener, &event));
	for (long n = 0; n < nr_threads - 1; n++)
		spawn("worker", n < nr_channels ? await_message : await_job,
		      (void *)n);
	must(write(started[1], "", 1) == 1);
	while (epoll_wait(events, &event, 1, -1))
		;
	return unused;
}

int main(int argc, char **argv)
{
	char name[16], byte;

	nr_threads = number_arg(argc, argv, 2);
	nr_channels = argc > 3 ? NR_CHANNELS : 0;
	must(!pipe(started));
	for (long n = number_arg(argc, argv, 1); n; n--) {
		snprintf(name, sizeof(name), "daemon-%c%c",
			 (char)('a' + n % NAMES / 10), (char)('a' + n % 10));
		if (nr_channels)
			open_channels();
		spawn_process(name, serve, NULL);
		for (long each = 0; each < nr_channels; each++)
			close(channels[each][0]);
		must(read(started[0], &byte, 1) == 1);
	}
	ready();
	park();
}
