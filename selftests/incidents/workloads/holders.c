// SPDX-License-Identifier: GPL-2.0
/* holders SCENE: one thread keeps a lock for long, and the "clerk"s want it. */
#include <sys/mman.h>

#include "scene.h"

#define CLERKS 6

static pthread_mutex_t shelves[CLERKS];
static pthread_once_t prices = PTHREAD_ONCE_INIT;
static int orders[2];
static FILE *report;

/* Starts the clerks, from the thread that has what they will want. */
static void open_shop(void *(*clerk)(void *))
{
	spawn_many(CLERKS, "clerk", clerk);
	ready();
}

static void run_beside_janitor(const char *name, void *(*fn)(void *))
{
	spawn(name, fn, NULL);
	keep_house(NULL);
}

static FRAME void *take_item(void *shelf)
{
	pthread_mutex_lock(&shelves[(long)shelf]);
	return NULL;
}

static FRAME void *count_all(void *unused)
{
	for (int i = 0; i < CLERKS; i++)
		pthread_mutex_lock(&shelves[i]);
	open_shop(take_item);
	sleep(1000);
	return unused;
}

static void many_mutexes(void)
{
	run_beside_janitor("auditor", count_all);
}

static FRAME void *take_item_soon(void *unused)
{
	struct timespec limit = { time(NULL) + 1000, 0 };

	pthread_mutex_timedlock(&shelves[0], &limit);
	return unused;
}

static FRAME void *count_first(void *unused)
{
	pthread_mutex_lock(&shelves[0]);
	open_shop(take_item_soon);
	sleep(1000);
	return unused;
}

static void timed_mutex(void)
{
	run_beside_janitor("auditor", count_first);
}

static FRAME void *add_line(void *unused)
{
	fprintf(report, "sold by %d\n", gettid());
	return unused;
}

static FRAME void *print_report(void *unused)
{
	flockfile(report);
	open_shop(add_line);
	for (;;)
		fputs("a line that nobody reads\n", report);
	return unused;
}

static void stream(void)
{
	report = fdopen(orders[1], "w");
	run_beside_janitor("printer", print_report);
}

static void *look_up_price(void *unused);

static FRAME void load_prices(void)
{
	open_shop(look_up_price);
	sleep(1000);
}

static FRAME void *look_up_price(void *unused)
{
	pthread_once(&prices, load_prices);
	return unused;
}

static void once(void)
{
	run_beside_janitor("loader", look_up_price);
}

static FRAME void *sell(void *unused)
{
	for (;;) {
		pthread_mutex_lock(&shelves[0]);
		pthread_mutex_unlock(&shelves[0]);
		usleep(1000);
	}
	return unused;
}

static FRAME void *deliver(void *unused)
{
	for (;;) {
		usleep(300000);
		must(write(orders[1], "", 1) == 1);
	}
	return unused;
}

static FRAME void *reorder(void *unused)
{
	char item;

	open_shop(sell);
	for (;;) {
		pthread_mutex_lock(&shelves[0]);
		must(read(orders[0], &item, 1) == 1);
		pthread_mutex_unlock(&shelves[0]);
		usleep(5000);
	}
	return unused;
}

static void chain(void)
{
	spawn("courier", deliver, NULL);
	run_beside_janitor("buyer", reorder);
}

static void *map(size_t size, int flags)
{
	void *area = mmap(NULL, size, PROT_READ,
			  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | flags,
			  -1, 0);

	must(area != MAP_FAILED);
	return area;
}

static FRAME void *use_buffer(void *unused)
{
	for (;;) {
		munmap(map(4096, 0), 4096);
		usleep(2000);
	}
	return unused;
}

/* Each call walks 65,536 page table entries with mmap_lock held for writing. */
static FRAME void *sweep_heap(void *unused)
{
	size_t size = 256 << 20;
	void *heap;

	must(!prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0));
	heap = map(size, MAP_POPULATE);
	open_shop(use_buffer);
	must(nice(19) == 19);
	for (;;) {
		must(!mprotect(heap, size, PROT_NONE));
		must(!mprotect(heap, size, PROT_READ));
	}
	return unused;
}

static void address_space(void)
{
	spawn("sweeper", sweep_heap, NULL);
	park();
}

int main(int argc __attribute__((unused)), char **argv)
{
	static const struct scene scenes[] = {
		{ "many", many_mutexes }, { "timed", timed_mutex },
		{ "stream", stream },	  { "once", once },
		{ "chain", chain },	  { "mappings", address_space },
	};

	must(!pipe(orders));
	return play_scene(scenes, COUNT_OF(scenes), argv[1]);
}
