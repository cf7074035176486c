// SPDX-License-Identifier: GPL-2.0
/*
 * tangled exec|send PID FD: takes that descriptor, of a file whose server never
 * answers, and hangs on it while it holds a lock that the finders might want.
 */
#include <fcntl.h>
#include <netinet/in.h>
#include <sys/mman.h>
#include <sys/pidfd.h>

#include "workload.h"

static void *receive(void *connection)
{
	recv((long)connection, &(char){ 0 }, 1, 0);
	return NULL;
}

static long connect_to_child(void)
{
	struct sockaddr_in address = { .sin_family = AF_INET,
				       .sin_addr = { htonl(INADDR_LOOPBACK) } };
	int listener = socket(AF_INET, SOCK_STREAM, 0), fd;
	socklen_t size = sizeof(address);

	must(!bind(listener, (void *)&address, size) && !listen(listener, 1));
	must(!getsockname(listener, (void *)&address, &size));
	if (!fork()) {
		prctl(PR_SET_NAME, "listener");
		park();
	}
	close(listener);
	fd = socket(AF_INET, SOCK_STREAM, 0);
	must(!connect(fd, (void *)&address, size));
	return fd;
}

/* send() faults on its buffer while it has the socket's lock. */
static void hang_in_send(int file)
{
	void *buffer = mmap(NULL, 1, PROT_READ, MAP_PRIVATE, file, 0);
	long connection = connect_to_child();

	must(buffer != MAP_FAILED);
	spawn("receiver", receive, (void *)connection);
	await_go();
	send(connection, buffer, 1, 0);
}

int main(int argc, char **argv)
{
	int file = pidfd_getfd(pidfd_open(number_arg(argc, argv, 2), 0),
			       number_arg(argc, argv, 3), 0);

	must(file >= 0);
	/* exec closes the file while it has the process's exec_update_lock. */
	if (!strcmp(argv[1], "exec"))
		execl("/bin/true", "true", NULL);
	else
		hang_in_send(file);
	errx(EXIT_FAILURE, "it did not hang");
}
