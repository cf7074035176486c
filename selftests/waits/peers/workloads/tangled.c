// SPDX-License-Identifier: GPL-2.0
/*
 * tangled exec PID FD | send PID FD | aio DEVICE
 *
 * Hangs while it holds a lock that the finders might want: on that descriptor of a
 * file whose server never answers, or on a device that is suspended.
 */
#include <fcntl.h>
#include <linux/aio_abi.h>
#include <netinet/in.h>
#include <sys/mman.h>
#include <sys/pidfd.h>
#include <sys/syscall.h>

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

/* exec drops the old address space, and so has to wait for its requests. */
static void submit_read(const char *device)
{
	static char block[4096] __attribute__((aligned(4096)));
	struct iocb request = { .aio_fildes = open(device, O_RDONLY | O_DIRECT),
				.aio_buf = (unsigned long)block,
				.aio_nbytes = sizeof(block) };
	aio_context_t context = 0;

	must(!syscall(SYS_io_setup, 1, &context));
	must(syscall(SYS_io_submit, context, 1, &(struct iocb *){ &request }) ==
	     1);
}

/* The copy is closed on exec. */
static int take_descriptor(int argc, char **argv)
{
	int file = pidfd_getfd(pidfd_open(number_arg(argc, argv, 2), 0),
			       number_arg(argc, argv, 3), 0);

	must(file >= 0);
	return file;
}

int main(int argc, char **argv)
{
	if (argc == 3) {
		submit_read(argv[2]);
		ready();
	} else {
		int file = take_descriptor(argc, argv);

		if (!strcmp(argv[1], "send"))
			hang_in_send(file);
		printf("ready %d\n", file);
	}
	fflush(stdout);
	execl("/bin/true", "true", NULL);
	err(EXIT_FAILURE, "exec");
}
