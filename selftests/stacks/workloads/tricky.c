// SPDX-License-Identifier: GPL-2.0
/* tricky CASE [ARGUMENT...]: a stack that is hard to unwind; see cases[]. */
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

#include "workload.h"

static volatile long counter;

static FRAME void rest(void)
{
	ready();
	while (!counter)
		pause();
}

static FRAME void resting_handler(int number)
{
	(void)number;
	rest();
}

static FRAME void brief_handler(int number)
{
	counter += number;
}

/* Faults in its very first instruction, where the address before it misleads. */
static FRAME void interrupted(volatile int *nowhere)
{
	*nowhere = 0;
}

static FRAME void in_handler(char **args)
{
	struct sigaction action = { .sa_handler = resting_handler };
	stack_t stack = { .ss_size = 1 << 16 };

	if (*args) {
		stack.ss_sp = malloc(stack.ss_size);
		must(!sigaltstack(&stack, NULL));
		action.sa_flags = SA_ONSTACK;
	}
	sigaction(SIGSEGV, &action, NULL);
	interrupted(NULL);
}

static FRAME void signals(char **args)
{
	(void)args;
	signal(SIGUSR2, brief_handler);
	raise(SIGUSR2);
	ready();
	for (;;)
		raise(SIGUSR2);
}

static FRAME _Noreturn void never_returns(void)
{
	for (;;)
		rest();
}

static FRAME void last_call(char **args)
{
	counter = !!*args;
	never_returns();
}

static FRAME void recurse(long depth)
{
	volatile char frame[32] = {};

	if (depth > 1)
		recurse(depth - 1);
	else
		rest();
	counter += frame[0];
}

static FRAME void deep(char **args)
{
	recurse(atol(*args));
}

static FRAME void ask_time(char **args)
{
	(void)args;
	ready();
	for (;;)
		counter += time(NULL);
}

static void *map_code(const void *code, size_t size)
{
	char *page =
		mmap((void *)0x10000000, 4096, PROT_READ | PROT_WRITE | PROT_EXEC,
		     MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);

	must(page != MAP_FAILED);
	memcpy(page, code, size);
	__builtin___clear_cache(page, page + size);
	return page;
}

/* Code that it made itself, which keeps a frame pointer and calls rest(). */
static FRAME void generated(char **args)
{
#ifdef __x86_64__
	/* push %rbp; mov %rsp, %rbp; call *%rdi */
	static const unsigned char code[] = { 0x55, 0x48, 0x89, 0xe5, 0xff, 0xd7 };
#else
	/* stp x29, x30, [sp, -16]!; mov x29, sp; blr x0 */
	static const unsigned int code[] = { 0xa9bf7bfd, 0x910003fd, 0xd63f0000 };
#endif

	(void)args;
	((void (*)(void (*)(void)))map_code(code, sizeof(code)))(rest);
}

/* The same without a frame pointer, in the shape of Python 3.12's on x86-64. */
static FRAME void trampoline(char **args)
{
	/* sub $8, %rsp; call *%rdi; add $8, %rsp; ret */
	static const unsigned char code[] = { 0x48, 0x83, 0xec, 0x08,
					      0xff, 0xd7, 0x48, 0x83,
					      0xc4, 0x08, 0xc3 };

	(void)args;
	((void (*)(void (*)(void)))map_code(code, sizeof(code)))(rest);
}

/* Prints the id of a process that is stopped before its first instruction. */
static void hold(char **command)
{
	pid_t child = fork();

	if (!child) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		must(!ptrace(PTRACE_TRACEME, 0, 0, 0));
		must(!execv(*command, command));
	}
	must(waitpid(child, NULL, 0) == child);
	must(!ptrace(PTRACE_DETACH, child, 0, SIGSTOP));
	must(waitpid(child, NULL, WUNTRACED) == child);
	dprintf(STDOUT_FILENO, "%d\n", child);
	park();
}

static const struct {
	const char *name;
	void (*run)(char **args);
} cases[] = {
	{ "handler", in_handler }, /* With an argument, on an alternate stack. */
	{ "signals", signals },
	{ "last-call", last_call },
	{ "deep", deep }, /* DEPTH */
	{ "time", ask_time },
	{ "generated", generated },
	{ "trampoline", trampoline },
	{ "hold", hold }, /* COMMAND... */
};

int main(int argc, char **argv)
{
	for (size_t i = 0; argc > 1 && i < COUNT_OF(cases); i++) {
		if (!strcmp(argv[1], cases[i].name))
			cases[i].run(argv + 2);
	}
	errx(2, "no such case");
}
