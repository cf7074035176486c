// SPDX-License-Identifier: GPL-2.0
/* calls SCENE: waits in one of the less common system calls. */
#include <linux/futex.h>
#include <linux/membarrier.h>
#include <mqueue.h>
#include <sys/msg.h>
#include <sys/sem.h>
#include <sys/syscall.h>

#include "scene.h"

static FRAME void take_turn(void)
{
	struct sembuf down = { .sem_op = -1 };

	must(!semop(semget(IPC_PRIVATE, 1, 0600), &down, 1));
}

static FRAME void post_orders(void)
{
	int queue = msgget(IPC_PRIVATE, 0600);
	long order[128] = { 1 };

	for (;;)
		must(!msgsnd(queue, order, sizeof(order) - sizeof(long), 0));
}

static FRAME void post_invoices(void)
{
	mqd_t queue = mq_open("/invoices", O_CREAT | O_WRONLY, 0600, NULL);

	for (;;)
		must(!mq_send(queue, "", 1, 0));
}

static FRAME void gather_parts(void)
{
	static unsigned int parts[2];
	struct futex_waitv words[] = {
		{ .uaddr = (unsigned long)&parts[0], .flags = FUTEX_32 },
		{ .uaddr = (unsigned long)&parts[1], .flags = FUTEX_32 },
	};

	must(syscall(SYS_futex_waitv, words, 2, 0, NULL, 0) >= 0);
}

static int dawdle(void *unused __attribute__((unused)))
{
	return pause();
}

static FRAME void launch_helper(void)
{
	static char stack[64 << 10];

	must(clone(dawdle, stack + sizeof(stack), CLONE_VFORK | SIGCHLD, NULL) >
	     0);
}

static FRAME void publish(void)
{
	spawn("janitor", keep_house, NULL);
	for (;;)
		must(!syscall(SYS_membarrier, MEMBARRIER_CMD_GLOBAL, 0, 0));
}

int main(int argc __attribute__((unused)), char **argv)
{
	static const struct scene scenes[] = {
		{ "semop", take_turn },	      { "msgsnd", post_orders },
		{ "mq_send", post_invoices }, { "futex_waitv", gather_parts },
		{ "clone", launch_helper },   { "membarrier", publish },
	};

	return play_scene(scenes, COUNT_OF(scenes), argv[1]);
}
