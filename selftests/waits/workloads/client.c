// SPDX-License-Identifier: GPL-2.0
/* client PORT: asks a slow server, another process, over TCP on the loopback. */
#include <netinet/in.h>

#include "workload.h"

static int listener;

static FRAME void look_up(void)
{
	sleep_for(50 * MSEC);
}

static FRAME void send_reply(int fd)
{
	must(write(fd, "", 1) == 1);
}

static FRAME void *serve(void *unused)
{
	int fd = accept(listener, NULL, NULL);
	char byte;

	while (read(fd, &byte, 1) == 1) {
		look_up();
		send_reply(fd);
	}
	return unused;
}

static FRAME void query(int fd)
{
	char byte;

	must(write(fd, "", 1) == 1);
	must(read(fd, &byte, 1) == 1);
}

int main(int argc, char **argv)
{
	struct sockaddr_in address = {
		.sin_family = AF_INET,
		.sin_port = htons(number_arg(argc, argv, 1)),
		.sin_addr.s_addr = htonl(INADDR_LOOPBACK),
	};
	int fd = socket(AF_INET, SOCK_STREAM, 0), on = 1;

	listener = socket(AF_INET, SOCK_STREAM, 0);
	setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
	must(!bind(listener, (struct sockaddr *)&address, sizeof(address)));
	must(!listen(listener, 1));
	spawn_process("backend", serve, NULL);
	must(!connect(fd, (struct sockaddr *)&address, sizeof(address)));
	ready();
	for (;;) {
		query(fd);
		spin_for(MSEC);
	}
}
