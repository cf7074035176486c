// SPDX-License-Identifier: GPL-2.0
/*
 * hoard libraries DIRECTORY LOADED RUNNING: loads 0.so, 1.so and so on, and has a
 *	thread sleep in each of the last few.
 * hoard mappings FILE COUNT: maps FILE as code that often, naps for 300 ms, and exits.
 * hoard processes|containers COUNT FILE: forks, and lists its children in FILE.
 */
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include "workload.h"

static FRAME void *run_library(void *library)
{
	void (*run)(unsigned int microseconds) = dlsym(library, "run");

	for (;;)
		run(UINT_MAX);
	return NULL;
}

static volatile pid_t latest_tid;

static FRAME void *begin(void *library)
{
	latest_tid = gettid();
	return run_library(library);
}

static void await_call(pid_t tid, long wanted)
{
	char path[64];
	long call = -1;

	snprintf(path, sizeof(path), "/proc/%d/syscall", tid);
	while (call != wanted) {
		FILE *file = fopen(path, "r");

		must(file);
		if (fscanf(file, "%ld", &call) != 1)
			sleep_for(100 * USEC);
		fclose(file);
	}
}

static void load_libraries(const char *directory, long loaded, long running)
{
	char path[PATH_MAX];

	for (long i = 0; i < loaded; i++) {
		void *library;

		snprintf(path, sizeof(path), "%s/%ld.so", directory, i);
		library = dlopen(path, RTLD_NOW);
		must(library);
		if (i < loaded - running)
			continue;
		latest_tid = 0;
		spawn("runner", begin, library);
		while (!latest_tid)
			sleep_for(100 * USEC);
		await_call(latest_tid, SYS_clock_nanosleep);
	}
}

static FRAME void map_often(const char *path, long count)
{
	int fd = open(path, O_RDONLY);

	while (count--)
		must(mmap(NULL, 1, PROT_READ | PROT_EXEC, MAP_PRIVATE, fd, 0) !=
		     MAP_FAILED);
	ready();
	for (int i = 0; i < 30; i++)
		sleep_for(10 * MSEC);
	exit(EXIT_SUCCESS);
}

static FRAME void *child(void *contained)
{
	must(!contained || !unshare(CLONE_NEWNS));
	for (;;)
		sleep_for(1000 * SEC);
	return NULL;
}

static void fork_often(long count, const char *path, bool contained)
{
	int fd = creat(path, 0644);

	while (count--) {
		pid_t pid = spawn_process("child", child, (void *)contained);

		await_call(pid, SYS_clock_nanosleep);
		dprintf(fd, "%d\n", pid);
	}
}

int main(int argc, char **argv)
{
	must(argc > 3);
	if (!strcmp(argv[1], "libraries"))
		load_libraries(argv[2], number_arg(argc, argv, 3),
			       number_arg(argc, argv, 4));
	else if (!strcmp(argv[1], "mappings"))
		map_often(argv[2], number_arg(argc, argv, 3));
	else
		fork_often(number_arg(argc, argv, 2), argv[3],
			   !strcmp(argv[1], "containers"));
	ready();
	park();
}
