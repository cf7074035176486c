// SPDX-License-Identifier: GPL-2.0
/*
 * town PROCESSES THREADS: so many idle daemons of 50 names, each with so many
 * threads. The first waits for a connection, and the others for a job.
 */
#include <sys/epoll.h>
#include <sys/socket.h>

#include "workload.h"

#define NAMES 50

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t has_job = PTHREAD_COND_INITIALIZER;
static long nr_threads;
static int started[2];

static FRAME void *await_job(void *unused)
{
	pthread_mutex_lock(&lock);
	while (!pthread_cond_wait(&has_job, &lock))
		;
	return unused;
}

static FRAME void *serve(void *unused)
{
	struct epoll_event event = { .events = EPOLLIN };
	struct sockaddr any = { .sa_family = AF_UNIX };
	int listener = socket(AF_UNIX, SOCK_STREAM, 0);
	int events = epoll_create1(0);

	must(!bind(listener, &any, sizeof(any.sa_family)) && !listen(listener, 1));
	must(!epoll_ctl(events, EPOLL_CTL_ADD, listener, &event));
	for (long n = 1; n < nr_threads; n++)
		spawn("worker", await_job, NULL);
	must(write(started[1], "", 1) == 1);
	while (epoll_wait(events, &event, 1, -1))
		;
	return unused;
}

int main(int argc, char **argv)
{
	char name[16], byte;

	nr_threads = number_arg(argc, argv, 2);
	must(!pipe(started));
	for (long n = number_arg(argc, argv, 1); n; n--) {
		snprintf(name, sizeof(name), "daemon-%c%c",
			 (char)('a' + n % NAMES / 10), (char)('a' + n % 10));
		spawn_process(name, serve, NULL);
		must(read(started[0], &byte, 1) == 1);
	}
	ready();
	park();
}
