// SPDX-License-Identifier: GPL-2.0
/* shifting CASE [ARGUMENT...]: a process whose mappings change; see cases[]. */
#include <dlfcn.h>
#include <fcntl.h>
#include <linux/fuse.h>
#include <linux/io_uring.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/syscall.h>

#include "workload.h"

#define STAY (300 * MSEC)

/* Runs each library in turn, and prints where it was. */
static FRAME void *load(void *data)
{
	outrank_sampler();
	for (char **path = data; *path; path++) {
		void *library = dlopen(*path, RTLD_NOW);
		void (*run)(unsigned int microseconds);

		must(library);
		run = dlsym(library, "run");
		printf("%p\n", run);
		run(STAY / USEC);
		dlclose(library);
	}
	exit(EXIT_SUCCESS);
}

static FRAME void *before_exec(void *data)
{
	char **command = data;

	outrank_sampler();
	sleep_for(STAY);
	execv(*command, command);
	err(EXIT_FAILURE, "%s", *command);
}

static FRAME void *exec_from_thread(void *command)
{
	spawn("execer", before_exec, command);
	park();
}

static FRAME void *orphan(void *leader)
{
	pthread_join((pthread_t)leader, NULL);
	ready();
	park();
}

static FRAME void *leader_exits(void *unused)
{
	spawn("orphan", orphan, (void *)pthread_self());
	pthread_exit(unused);
}

/* The kernel starts a polling thread, which has no user context. */
static FRAME void *ring(void *unused)
{
	struct io_uring_params params = { .flags = IORING_SETUP_SQPOLL };

	(void)unused;
	must(syscall(SYS_io_uring_setup, 1, &params) >= 0);
	ready();
	park();
}

static FRAME void *sleeper(void *where)
{
	*(char *volatile *)where = __builtin_frame_address(0);
	park();
}

static FRAME void *swapped(void *unused)
{
	const unsigned long page = getpagesize();
	static char *volatile stack;

	(void)unused;
	spawn("swapped", sleeper, (void *)&stack);
	while (!stack)
		sleep_for(MSEC);
	sleep_for(STAY);
	must(!madvise((void *)(((unsigned long)stack & -page) - page), 2 * page,
		      MADV_PAGEOUT));
	ready();
	park();
}

static FRAME void *blink(void *unused)
{
	(void)unused;
	sleep_for(5 * MSEC);
	exit(EXIT_SUCCESS);
}

static FRAME void *serve_fuse(void *fd)
{
	static char request[FUSE_MIN_READ_BUFFER];

	while (read((long)fd, request, sizeof(request)) > 0)
		;
	return NULL;
}

/* Waits inside the fuse module, for requests that nobody makes. */
static FRAME void *fuse(void *data)
{
	long fd = open("/dev/fuse", O_RDWR);
	char options[64], **directory = data;

	snprintf(options, sizeof(options),
		 "fd=%ld,rootmode=40000,user_id=0,group_id=0", fd);
	must(!unshare(CLONE_NEWNS));
	must(!mount("none", *directory, "fuse", 0, options));
	outrank_sampler();
	spawn("server", serve_fuse, (void *)fd);
	if (directory[1]) {
		ready();
		park();
	}
	sleep_for(STAY);
	_exit(EXIT_SUCCESS);
}

static FRAME void *read_device(void *path)
{
	char message[256];

	must(read(open(path, O_RDONLY), message, sizeof(message)) > 0);
	return NULL;
}

/* Waits inside the driver of a device that has nothing to say. */
static FRAME void *device(void *path)
{
	outrank_sampler();
	spawn("reader", read_device, *(char **)path);
	sleep_for(STAY);
	_exit(EXIT_SUCCESS);
}

static void *end_at_once(void *unused)
{
	return unused;
}

/* A new thread is kept from its first instruction by one that will not yield. */
static FRAME void *newborn(void *unused)
{
	(void)unused;
	outrank_sampler();
	spawn("newborn", end_at_once, NULL);
	spin_for(STAY);
	_exit(EXIT_SUCCESS);
}

/* The same, when its stack has no page table yet. */
static FRAME void *stackless_newborn(void *unused)
{
	const size_t size = 8 << 20;
	char *stack = mmap(NULL, 2 * size, PROT_READ | PROT_WRITE,
			   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	pthread_attr_t attr;
	pthread_t thread;

	(void)unused;
	must(stack != MAP_FAILED);
	outrank_sampler();
	pthread_attr_init(&attr);
	pthread_attr_setstack(&attr, stack, size);
	must(!pthread_create(&thread, &attr, end_at_once, NULL));
	pthread_setname_np(thread, "newborn");
	must(!munmap(stack, 2 * size));
	spin_for(STAY);
	_exit(EXIT_SUCCESS);
}

static const struct {
	const char *name;
	void *(*run)(void *args);
} cases[] = {
	{ "load", load }, /* LIBRARY... */
	{ "exec", before_exec }, /* COMMAND... */
	{ "thread-exec", exec_from_thread }, /* COMMAND... */
	{ "leader-exits", leader_exits },
	{ "ring", ring },
	{ "swapped", swapped },
	{ "blink", blink },
	{ "newborn", newborn },
	{ "stackless-newborn", stackless_newborn },
	{ "fuse", fuse }, /* DIRECTORY [forever] */
	{ "device", device }, /* PATH */
};

int main(int argc, char **argv)
{
	for (size_t i = 0; argc > 1 && i < COUNT_OF(cases); i++) {
		if (!strcmp(argv[1], cases[i].name))
			cases[i].run(argv + 2);
	}
	errx(2, "no such case");
}
