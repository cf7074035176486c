// SPDX-License-Identifier: GPL-2.0
/*
 * parties SCENE PLACE [PORT]: one of the parties to a file lock or a connection.
 * PLACE is a path, or an IPv4 address. The process keeps the name that it is run by.
 */
#include <arpa/inet.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/file.h>
#include <sys/un.h>

#include "scene.h"

static char **arguments;

static void announce(void)
{
	prctl(PR_SET_NAME, program_invocation_short_name);
	ready();
}

static FRAME void take_inventory(void)
{
	for (;;)
		sleep(1000);
}

static int open_file(int flags)
{
	int fd = open(arguments[2], flags | O_CREAT, 0600);

	prctl(PR_SET_NAME, program_invocation_short_name);
	must(fd >= 0);
	return fd;
}

/* The third argument is the byte that it locks. */
static void edit_record(int command)
{
	struct flock lock = { .l_type = F_WRLCK,
			      .l_start = strtol(arguments[3], NULL, 10),
			      .l_len = 1 };

	must(!fcntl(open_file(O_RDWR), command, &lock));
	announce();
	take_inventory();
}

static FRAME void edit_as_process(void)
{
	edit_record(F_SETLKW);
}

static FRAME void edit_as_file(void)
{
	edit_record(F_OFD_SETLKW);
}

static FRAME void cache_file(void)
{
	signal(SIGIO, SIG_IGN);
	must(!fcntl(open_file(O_RDONLY), F_SETLEASE, F_RDLCK));
	announce();
	take_inventory();
}

static FRAME void leave_daemon(void)
{
	must(!flock(open_file(O_RDWR), LOCK_EX));
	if (fork())
		return;
	setsid();
	prctl(PR_SET_NAME, "proxy");
	take_inventory();
}

static int open_socket(int (*attach)(int, const struct sockaddr *, socklen_t))
{
	struct sockaddr_un path = { .sun_family = AF_UNIX };
	struct sockaddr_in inet = { .sin_family = AF_INET };
	int fd = socket(arguments[3] ? AF_INET : AF_UNIX, SOCK_STREAM, 0);

	prctl(PR_SET_NAME, program_invocation_short_name);
	if (arguments[3]) {
		inet.sin_addr.s_addr = inet_addr(arguments[2]);
		inet.sin_port = htons(strtol(arguments[3], NULL, 10));
		setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){ 1 },
			   sizeof(int));
		must(!attach(fd, (struct sockaddr *)&inet, sizeof(inet)));
	} else {
		snprintf(path.sun_path, sizeof(path.sun_path), "%s",
			 arguments[2]);
		must(!attach(fd, (struct sockaddr *)&path, sizeof(path)));
	}
	return fd;
}

/* It takes one byte from its first client, and then has other things to do. */
static FRAME void serve(void)
{
	int listener = open_socket(bind);

	must(!listen(listener, 8));
	announce();
	must(read(accept(listener, NULL, NULL), &(char){ 0 }, 1) == 1);
	take_inventory();
}

static int place_order(void)
{
	int fd = open_socket(connect);

	must(write(fd, "?", 1) == 1);
	return fd;
}

static FRAME void order(void)
{
	must(read(place_order(), &(char){ 0 }, 1) == 1);
}

static FRAME void order_in_set(void)
{
	int fd = place_order(), wake = eventfd(0, 0);
	fd_set set;

	FD_ZERO(&set);
	FD_SET(fd, &set);
	FD_SET(wake, &set);
	must(select(wake + 1, &set, NULL, NULL, NULL) > 0);
}

static FRAME void order_in_loop(void)
{
	struct epoll_event event = { .events = EPOLLIN };
	int set = epoll_create1(0);

	must(!epoll_ctl(set, EPOLL_CTL_ADD, eventfd(0, 0), &event));
	must(!epoll_ctl(set, EPOLL_CTL_ADD, place_order(), &event));
	while (!epoll_wait(set, &event, 1, 100))
		;
}

static FRAME void upload(void)
{
	static const char block[65536];
	int fd = open_socket(connect);

	for (;;)
		must(write(fd, block, sizeof(block)) > 0);
}

int main(int argc, char **argv)
{
	static const struct scene scenes[] = {
		{ "posix", edit_as_process }, { "ofd", edit_as_file },
		{ "lease", cache_file },      { "daemon", leave_daemon },
		{ "serve", serve },	      { "read", order },
		{ "select", order_in_set },   { "epoll", order_in_loop },
		{ "upload", upload },
	};

	if (argc < 3)
		errx(2, "usage: parties SCENE PLACE [PORT]");
	arguments = argv;
	return play_scene(scenes, COUNT_OF(scenes), argv[1]);
}
