// SPDX-License-Identifier: GPL-2.0
/*
 * junk {asleep|busy}: threads whose stack and frame pointers lead nowhere good.
 * Each is named after what they point at.
 */
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include "workload.h"

#define SIZE 65536
/* Video memory on a PC, and flash on QEMU's arm64 machine. */
#define DEVICE_ADDRESS 0xa0000

static long call;
static pthread_barrier_t started;

/* Repeats a system call, with no unwinding rule and no use of the stack. */
_Noreturn void strand(void *pointer, long number);
#ifdef __x86_64__
#define STRAND                                                               \
	"mov %rdi, %rsp; mov %rdi, %rbp; mov %rsi, %rbx\n"                   \
	"xor %edi, %edi; xor %esi, %esi; xor %edx, %edx; xor %r10d, %r10d\n" \
	"1: mov %rbx, %rax; syscall; jmp 1b\n"
#else
#define STRAND                                    \
	"mov sp, x0; mov x29, x0; mov x8, x1\n"   \
	"mov x1, xzr; mov x2, xzr; mov x3, xzr\n" \
	"1: mov x0, xzr; svc #0; b 1b\n"
#endif
asm(".text\nstrand: " STRAND);

static void *lose_stack(void *pointer)
{
	pthread_barrier_wait(&started);
	strand(pointer, call);
}

static void *map(int protection, int fd, off_t offset)
{
	void *area = mmap(NULL, SIZE, protection,
			  fd < 0 ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED, fd,
			  offset);

	must(area != MAP_FAILED);
	return area;
}

static void *noise(void)
{
	int *words = map(PROT_READ | PROT_WRITE, -1, 0);

	for (size_t i = 0; i < SIZE / sizeof(*words); i++)
		words[i] = rand();
	return words;
}

/* A frame record that names itself as its caller's. */
static void *cycle(void)
{
	void **record = map(PROT_READ | PROT_WRITE, -1, 0);

	record[0] = record;
	record[1] = (char *)strand + 8;
	return record;
}

static void *device(void)
{
	int fd = open("/dev/mem", O_RDONLY | O_SYNC);

	must(fd >= 0);
	return map(PROT_READ, fd, DEVICE_ADDRESS);
}

/* Where the kernel has no secret memory, this is as unreadable as that should be. */
static void *secret(void)
{
	int fd = syscall(SYS_memfd_secret, 0);

	if (fd < 0)
		return map(PROT_NONE, -1, 0);
	must(!ftruncate(fd, SIZE));
	return memset(map(PROT_READ | PROT_WRITE, fd, 0), 1, SIZE);
}

int main(int argc, char **argv)
{
	const struct {
		const char *name;
		void *pointer;
	} threads[] = {
		{ "null", NULL },
		{ "kernel", (void *)0xffffffff81000000 },
		{ "hole", (void *)0x8000000000000000 },
		{ "top", (void *)-16L },
		{ "forbidden", map(PROT_NONE, -1, 0) },
		{ "device", device() },
		{ "secret", secret() },
		{ "noise", noise() },
		{ "cycle", cycle() },
	};

	must(argc == 2);
	call = strcmp(argv[1], "busy") ? SYS_ppoll : SYS_getpid;
	pthread_barrier_init(&started, NULL, COUNT_OF(threads) + 1);
	for (size_t i = 0; i < COUNT_OF(threads); i++)
		spawn(threads[i].name, lose_stack, threads[i].pointer);
	pthread_barrier_wait(&started);
	sleep_for(500 * MSEC);
	ready();
	park();
}
