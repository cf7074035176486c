// SPDX-License-Identifier: GPL-2.0
/*
 * staff ROLE...: starts a thread for each ROLE, once the one before has come to
 * rest, and then says "ready". A role is NAME[*COUNT]=CALL[:SHELF[:MICROSECONDS]],
 * with a call of /dev/warehouse, or "map" for mmap() and munmap(). A thread makes
 * its call once and sleeps; with a "+" at the end it makes it again and again.
 * "go" in place of a role says "ready" early, and awaits SIGUSR1.
 */
#include <fcntl.h>
#include <semaphore.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include "kmod/warehouse/warehouse.h"
#include "workload.h"

#define CALL_MAP NR_WAREHOUSE_CALLS

static const char *const calls[] = {
	[WAREHOUSE_MUTEX] = "mutex",
	[WAREHOUSE_MUTEX_INTERRUPTIBLE] = "interruptible",
	[WAREHOUSE_READ] = "read",
	[WAREHOUSE_WRITE] = "write",
	[WAREHOUSE_PERCPU_READ] = "percpu_read",
	[WAREHOUSE_PERCPU_WRITE] = "percpu_write",
	[WAREHOUSE_WORK] = "work",
	[WAREHOUSE_FLUSH] = "flush",
	[WAREHOUSE_PAGE] = "page",
	[WAREHOUSE_REPLACE] = "replace",
	[WAREHOUSE_SPIN] = "spin",
	[WAREHOUSE_MMAP_READ] = "mmap_read",
	[WAREHOUSE_RTNL] = "rtnl",
	[WAREHOUSE_BUSY_MUTEX] = "busy_mutex",
	[CALL_MAP] = "map",
};

struct role {
	char name[16];
	size_t call;
	bool repeats;
	struct warehouse_order order;
	pid_t tid;
	sem_t cue, begun;
};

static int warehouse;

static FRAME void do_job(const struct role *role)
{
	if (role->call == CALL_MAP)
		munmap(mmap(NULL, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS,
			    -1, 0),
		       4096);
	else
		must(!ioctl(warehouse, WAREHOUSE_IOCTL(role->call), &role->order) ||
		     errno == EINTR);
}

static void *play(void *data)
{
	struct role *role = data;

	role->tid = gettid();
	while (sem_wait(&role->cue))
		;
	sem_post(&role->begun);
	do
		do_job(role);
	while (role->repeats);
	park();
}

/* A timed call is over only when its thread has gone on to pause(): ppoll() on arm64. */
static bool is_at_rest(const struct role *role)
{
	char path[64], stack[4096] = "";
	int fd;

	snprintf(path, sizeof(path), "/proc/self/task/%d/stack", role->tid);
	fd = open(path, O_RDONLY);
	must(fd >= 0 && read(fd, stack, sizeof(stack) - 1) >= 0);
	close(fd);
	if (role->order.microseconds)
		return strstr(stack, "pause") || strstr(stack, "ppoll");
	return strstr(stack, "warehouse_ioctl") || strstr(stack, "mmap");
}

static void begin(struct role *role)
{
	sem_post(&role->cue);
	while (sem_wait(&role->begun))
		;
	while (!role->repeats && !is_at_rest(role))
		usleep(1000);
}

/* Each shelf has a file of its own, for its page. */
static int open_crate(unsigned int shelf)
{
	char path[32];
	int fd;

	snprintf(path, sizeof(path), "/dev/shm/crate%u", shelf);
	fd = open(path, O_RDWR | O_CREAT, 0600);
	must(fd >= 0 && (lseek(fd, 0, SEEK_END) || !ftruncate(fd, 4096)));
	return fd;
}

/* Returns how many threads have that role. */
static int parse(const char *text, struct role *role)
{
	char call[16] = "";
	int count = 1;

	if (sscanf(text, "%15[^*=]*%d", role->name, &count) < 1 ||
	    !strchr(text, '=') ||
	    sscanf(strchr(text, '='), "=%15[a-z_]:%u:%u", call,
		   &role->order.shelf, &role->order.microseconds) < 1)
		errx(2, "'%s' is not a role", text);
	while (strcmp(calls[role->call], call)) {
		if (++role->call == COUNT_OF(calls))
			errx(2, "there is no call '%s'", call);
	}
	role->repeats = strchr(text, '+');
	if (role->call == WAREHOUSE_PAGE)
		role->order.fd = open_crate(role->order.shelf);
	return count;
}

int main(int argc, char **argv)
{
	static struct role roles[4096];
	size_t count = 0, go = COUNT_OF(roles);
	bool holds_mmap_lock = false;
	sigset_t usr1;

	prctl(PR_SET_NAME, "app");
	sigemptyset(&usr1);
	sigaddset(&usr1, SIGUSR1);
	pthread_sigmask(SIG_BLOCK, &usr1, NULL);
	warehouse = open("/dev/warehouse", O_RDWR);
	must(warehouse >= 0);

	/* All threads are made first: a role may keep mmap_lock from us. */
	for (int i = 1; i < argc; i++) {
		struct role role = {};

		if (!strcmp(argv[i], "go")) {
			go = count;
			continue;
		}
		for (int n = parse(argv[i], &role); n > 0; n--, count++) {
			must(count < COUNT_OF(roles));
			roles[count] = role;
			holds_mmap_lock |= role.call == WAREHOUSE_MMAP_READ;
			sem_init(&roles[count].cue, 0, 0);
			sem_init(&roles[count].begun, 0, 0);
			spawn(role.name, play, &roles[count]);
		}
	}
	/* Nor may we need it later, for a page or for a buffer. */
	setvbuf(stdout, NULL, _IONBF, 0);
	if (holds_mmap_lock)
		must(!mlockall(MCL_CURRENT));

	for (size_t i = 0; i < count; i++) {
		if (i == go)
			await_go();
		begin(&roles[i]);
	}
	ready();
	park();
}
