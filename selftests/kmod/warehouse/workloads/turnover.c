// SPDX-License-Identifier: GPL-2.0
/*
 * turnover SEED: threads contend briefly for all that /dev/warehouse has, while the
 * locks, the work items, the pages, the files and the threads themselves are freed.
 */
#include <fcntl.h>
#include <semaphore.h>
#include <sys/ioctl.h>

#include "kmod/warehouse/warehouse.h"
#include "workload.h"

#define THREADS 16
#define CALLS_PER_THREAD 6
#define MAX_MICROSECONDS 20000

static int warehouse;
static sem_t places;

static void handle_crate(struct warehouse_order *order, bool discard)
{
	char path[32];

	snprintf(path, sizeof(path), "/dev/shm/turnover%u", order->shelf % 2);
	order->fd = open(path, O_RDWR | O_CREAT, 0600);
	must(order->fd >= 0);
	if (discard) {
		unlink(path);
		must(!ftruncate(order->fd, 0));
	} else {
		must(!ftruncate(order->fd, 4096));
		/* It fails if another thread has just cut the file short. */
		ioctl(warehouse, WAREHOUSE_IOCTL(WAREHOUSE_PAGE), order);
	}
	close(order->fd);
}

static void *work_a_shift(void *data)
{
	unsigned int seed = (unsigned long)data;

	pthread_detach(pthread_self());
	for (int i = 0; i < CALLS_PER_THREAD; i++) {
		int call = rand_r(&seed) % (WAREHOUSE_REPLACE + 1);
		struct warehouse_order order = {
			.shelf = 1 + rand_r(&seed) % 2,
			.microseconds = 1 + rand_r(&seed) % MAX_MICROSECONDS,
		};

		if (call == WAREHOUSE_PAGE)
			handle_crate(&order, rand_r(&seed) % 4 == 0);
		else
			must(!ioctl(warehouse, WAREHOUSE_IOCTL(call), &order) ||
			     errno == EINTR);
	}
	sem_post(&places);
	return NULL;
}

int main(int argc, char **argv)
{
	srand(number_arg(argc, argv, 1));
	warehouse = open("/dev/warehouse", O_RDWR);
	must(warehouse >= 0);
	sem_init(&places, 0, THREADS);
	ready();
	for (;;) {
		if (!sem_wait(&places))
			spawn("temp", work_a_shift, (void *)(long)rand());
	}
}
