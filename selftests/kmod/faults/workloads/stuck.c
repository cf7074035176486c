// SPDX-License-Identifier: GPL-2.0
/*
 * stuck userfaultfd | syscall | fuse DIRECTORY | unanswered DIRECTORY | mmap_lock FILE
 *
 * The thread "faulting" hangs in a page fault that nobody will serve. FILE is on a
 * file system that the test freezes before it sends SIGUSR1. The server of "fuse" stops
 * reading its requests, and that of "unanswered" reads them and never replies.
 */
#include <fcntl.h>
#include <linux/fuse.h>
#include <linux/userfaultfd.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <ucontext.h>

#include "workload.h"

#define SIZE 65536

static bool reads_on;

static void *map(int protection, int flags, int fd)
{
	void *area = mmap(NULL, SIZE, protection, flags, fd, 0);

	must(area != MAP_FAILED);
	return area;
}

static void withhold_pages(void *area)
{
	int fd = syscall(SYS_userfaultfd, 0);
	struct uffdio_api api = { .api = UFFD_API };
	struct uffdio_register range = {
		.range = { (unsigned long)area, SIZE },
		.mode = UFFDIO_REGISTER_MODE_MISSING,
	};

	must(!madvise(area, SIZE, MADV_DONTNEED));
	must(!ioctl(fd, UFFDIO_API, &api));
	must(!ioctl(fd, UFFDIO_REGISTER, &range));
}

/* It is the kernel that faults, inside the system call. */
static void *read_into_missing_pages(void *area)
{
	withhold_pages(area);
	must(read(open("/dev/zero", O_RDONLY), area, SIZE) > 0);
	return NULL;
}

/* Whoever faults in the thread's stack, as a careless sampler might, hangs too. */
static void *stand_on_missing_pages(void *stack)
{
	ucontext_t context;

	must(!getcontext(&context));
	context.uc_stack = (stack_t){ .ss_sp = stack, .ss_size = SIZE / 2 };
	makecontext(&context, abort, 0);
	withhold_pages(stack);
	setcontext(&context);
	return NULL;
}

static void answer(int fd, const struct fuse_in_header *request, int error,
		   void *body, size_t size)
{
	struct fuse_out_header header = { sizeof(header) + size, error,
					  request->unique };
	struct iovec parts[] = { { &header, sizeof(header) }, { body, size } };

	must(writev(fd, parts, COUNT_OF(parts)) > 0);
}

/*
 * Serves a file system of one file until that is opened, and then nothing. Closing
 * the file asks the server too, so the process cannot die until "umount -f".
 */
static void *serve_until_opened(void *device)
{
	static struct fuse_in_header request[FUSE_MIN_READ_BUFFER];
	struct fuse_init_out init = { .major = 7, .minor = 31 };
	struct fuse_open_out opened = { 0 };
	struct fuse_entry_out entry = {
		.nodeid = 2,
		.entry_valid = 3600,
		.attr_valid = 3600,
		.attr = { .ino = 2, .size = SIZE, .mode = S_IFREG | 0755 },
	};
	int fd = (long)device;

	while (read(fd, request, sizeof(request)) > 0 &&
	       request->opcode != FUSE_OPEN) {
		if (request->opcode == FUSE_INIT)
			answer(fd, request, 0, &init, sizeof(init));
		else if (request->opcode == FUSE_LOOKUP)
			answer(fd, request, 0, &entry, sizeof(entry));
		else
			answer(fd, request, -ENOSYS, NULL, 0);
	}
	prctl(PR_SET_PDEATHSIG, 0);
	answer(fd, request, 0, &opened, sizeof(opened));
	while (reads_on && read(fd, request, sizeof(request)) > 0)
		;
	/* With no event to wait for, only the end of the connection wakes it. */
	poll(&(struct pollfd){ .fd = fd }, 1, -1);
	return NULL;
}

/* The fault is on code, so that whoever names the stack wants the file too. */
static void *call(void *code)
{
	((void (*)(void))code)();
	return NULL;
}

static void hang_on_fuse(const char *directory)
{
	long device = open("/dev/fuse", O_RDWR);
	char options[80];

	snprintf(options, sizeof(options),
		 "fd=%ld,rootmode=40000,user_id=0,group_id=0", device);
	must(!mount("stuck", directory, "fuse", 0, options));
	spawn_process("server", serve_until_opened, (void *)device);
	close(device);
	spawn("faulting", call,
	      map(PROT_READ | PROT_EXEC, MAP_PRIVATE,
		  openat(open(directory, O_PATH), "code.so", O_RDONLY)));
}

/* This waits for the thaw with the lock held for reading... */
FRAME void *populate(void *area)
{
	madvise(area, SIZE, MADV_POPULATE_WRITE);
	return NULL;
}

/* ...and this queues to write, which shuts out every later reader. */
FRAME void *queue_for_lock(void *area)
{
	sleep_for(500 * MSEC);
	munmap(area, SIZE);
	return NULL;
}

static void jam_mmap_lock(const char *path)
{
	int fd = open(path, O_RDWR | O_CREAT, 0600);
	void *area;

	must(!ftruncate(fd, SIZE));
	area = map(PROT_READ | PROT_WRITE, MAP_SHARED, fd);
	/* A fault that has to read the page would let go of the lock. */
	must(!madvise(area, SIZE, MADV_POPULATE_READ));
	await_go();
	spawn("queued", queue_for_lock, area);
	spawn("faulting", populate, area);
	park();
}

int main(int argc, char **argv)
{
	reads_on = argc == 3 && !strcmp(argv[1], "unanswered");
	if (argc == 3 && !strcmp(argv[1], "mmap_lock"))
		jam_mmap_lock(argv[2]);
	else if (reads_on || (argc == 3 && !strcmp(argv[1], "fuse")))
		hang_on_fuse(argv[2]);
	else
		spawn("faulting",
		      argc == 2 && !strcmp(argv[1], "syscall") ?
			      read_into_missing_pages :
			      stand_on_missing_pages,
		      map(PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
			  -1));
	ready();
	park();
}
