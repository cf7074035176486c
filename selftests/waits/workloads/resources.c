// SPDX-License-Identifier: GPL-2.0
/*
 * resources DIRECTORY
 *
 * A thread, named for the kind, waits for ever on each kind of resource that is
 * no futex. Prints a JSON object with the numbers that identify them.
 */
#include <fcntl.h>
#include <linux/userfaultfd.h>
#include <netinet/in.h>
#include <sys/epoll.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>

#include "workload.h"

static FRAME void *lock_file(void *path)
{
	must(!flock(open(path, O_RDWR | O_CREAT, 0600), LOCK_EX));
	return NULL;
}

static FRAME void *read_byte(void *fd)
{
	char byte;

	must(read((long)fd, &byte, 1) == 1);
	return NULL;
}

static FRAME void *accept_client(void *fd)
{
	accept((long)fd, NULL, NULL);
	return NULL;
}

static FRAME void *await_child(void *pid)
{
	waitpid((long)pid, NULL, 0);
	return NULL;
}

static FRAME void *await_event(void *unused)
{
	struct epoll_event event;

	epoll_wait(epoll_create1(0), &event, 1, -1);
	return unused;
}

static FRAME void *await_timer(void *unused)
{
	sleep_for(3600 * SEC);
	return unused;
}

static FRAME void *await_signal(void *unused)
{
	pause();
	return unused;
}

static FRAME void *touch_page(void *page)
{
	*(char *)page = 1;
	return NULL;
}

static long listen_at(void *address, socklen_t size)
{
	int fd = socket(((struct sockaddr *)address)->sa_family, SOCK_STREAM, 0);

	must(!bind(fd, address, size) && !listen(fd, 1));
	must(!getsockname(fd, address, &size));
	return fd;
}

/* A page whose faults nobody serves. */
static void *missing_page(void)
{
	long size = getpagesize();
	void *page = mmap(NULL, size, PROT_READ | PROT_WRITE,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	struct uffdio_api api = { .api = UFFD_API };
	struct uffdio_register range = {
		.range = { (unsigned long)page, size },
		.mode = UFFDIO_REGISTER_MODE_MISSING,
	};
	int fd = syscall(SYS_userfaultfd, 0);

	must(!ioctl(fd, UFFDIO_API, &api));
	must(!ioctl(fd, UFFDIO_REGISTER, &range));
	return page;
}

int main(int argc, char **argv)
{
	struct sockaddr_un local = { AF_UNIX, "control.sock" };
	struct sockaddr_in inet = { .sin_family = AF_INET };
	long child = spawn_process("child", await_signal, NULL);
	struct stat pipe_stat;
	int fds[2];

	must(argc == 2 && !chdir(argv[1]));
	must(!pipe(fds) && !fstat(fds[0], &pipe_stat));
	inet.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
	lock_file("state.lock");

	spawn("file", lock_file, "state.lock");
	spawn("pipe", read_byte, (void *)(long)fds[0]);
	spawn("tcp", accept_client, (void *)listen_at(&inet, sizeof(inet)));
	spawn("unix", accept_client, (void *)listen_at(&local, sizeof(local)));
	spawn("child", await_child, (void *)child);
	spawn("poll", await_event, NULL);
	spawn("timer", await_timer, NULL);
	spawn("signal", await_signal, NULL);
	spawn("fault", touch_page, missing_page());
	sleep_for(100 * MSEC);
	fprintf(stderr, "{\"child\":%ld,\"pipe\":%lu,\"port\":%d}\n", child,
		pipe_stat.st_ino, ntohs(inet.sin_port));
	ready();
	park();
}
