// SPDX-License-Identifier: GPL-2.0
/*
 * Threads that sleep in a handler on an alternate stack. Each is named after
 * what it has put in place of the stack pointer in its signal frame.
 */
#include <signal.h>
#include <sys/mman.h>
#include <ucontext.h>

#include "workload.h"

#define SIZE 65536

static pthread_barrier_t forged;
static __thread const char *forgery;

static FRAME void handle(int number, siginfo_t *info, void *context)
{
	mcontext_t *saved = &((ucontext_t *)context)->uc_mcontext;

	(void)number;
	(void)info;
	if (forgery)
#ifdef __x86_64__
		saved->gregs[REG_RSP] = (greg_t)forgery;
#else
		saved->sp = (unsigned long)forgery;
#endif
	pthread_barrier_wait(&forged);
	park();
}

static FRAME void *forge(void *pointer)
{
	/* Neither end is aligned. */
	stack_t stack = { .ss_sp = (char *)malloc(SIZE) + 1, .ss_size = SIZE - 4 };

	forgery = pointer;
	must(!sigaltstack(&stack, NULL));
	raise(SIGUSR1);
	return NULL;
}

int main(void)
{
	const struct sigaction action = { .sa_sigaction = handle,
					  .sa_flags = SA_SIGINFO | SA_ONSTACK };
	char *zeros = mmap(NULL, 64 * SIZE, PROT_READ,
			   MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
	const struct {
		const char *name;
		void *pointer;
	} threads[] = {
		{ "nothing", NULL },
		{ "one", (void *)1 },
		{ "kernel", (void *)0xffffffff81000000 },
		{ "top", (void *)-16L },
		{ "zeros", zeros + 3 },
	};

	must(zeros != MAP_FAILED && !sigaction(SIGUSR1, &action, NULL));
	pthread_barrier_init(&forged, NULL, COUNT_OF(threads) + 1);
	for (size_t i = 0; i < COUNT_OF(threads); i++)
		spawn(threads[i].name, forge, threads[i].pointer);
	pthread_barrier_wait(&forged);
	ready();
	park();
}
