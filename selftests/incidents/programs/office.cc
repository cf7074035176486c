// SPDX-License-Identifier: GPL-2.0
/* office SCENE: threads of the C++ library that wait for each other, or for nothing. */
#include <atomic>
#include <condition_variable>
#include <cstdio>
#include <functional>
#include <future>
#include <map>
#include <pthread.h>
#include <shared_mutex>
#include <string>
#include <thread>
#include <unistd.h>

#define NOINLINE __attribute__((noinline))

using namespace std::chrono_literals;

static std::mutex desk;
static std::condition_variable changed;
static int letters;

static void spawn(const char *name, int count, void (*round)())
{
	while (count--) {
		std::thread([=] {
			pthread_setname_np(pthread_self(), name);
			for (;;)
				round();
		}).detach();
	}
}

static void ready()
{
	puts("ready");
	fflush(stdout);
}

NOINLINE static void drop_letter()
{
	std::unique_lock<std::mutex> lock(desk);

	changed.wait(lock, [] { return letters < 4; });
	letters++;
	changed.notify_all();
}

NOINLINE static void fetch_letter()
{
	std::unique_lock<std::mutex> lock(desk);

	changed.wait(lock, [] { return letters > 0; });
	letters--;
	changed.notify_all();
}

NOINLINE static void stamp_letter()
{
	static volatile unsigned int ink;

	for (int i = 0; i < 5000000; i++)
		ink = ink * 33 + i;
}

static void slow_consumer()
{
	spawn("typist", 3, drop_letter);
	spawn("courier", 1, [] {
		fetch_letter();
		stamp_letter();
	});
}

static void idle_pool()
{
	spawn("courier", 8, fetch_letter);
	ready();
	getchar();
}

NOINLINE static int read_rate()
{
	return getchar();
}

static void lost_future()
{
	auto rate = std::async(std::launch::async, [] {
		pthread_setname_np(pthread_self(), "fetcher");
		return read_rate();
	});

	ready();
	printf("%d\n", rate.get());
}

static void slow_reader()
{
	static std::shared_mutex shelf;

	spawn("auditor", 1, [] {
		std::shared_lock<std::shared_mutex> lock(shelf);

		spawn("filer", 3,
		      [] { std::lock_guard<std::shared_mutex> own(shelf); });
		std::this_thread::sleep_for(1000s);
	});
}

NOINLINE static void take_key()
{
	static std::atomic_flag key;

	while (key.test_and_set())
		std::this_thread::sleep_for(1ms);
}

static void polled_lock()
{
	take_key();
	spawn("porter", 4, take_key);
}

static pthread_barrier_t shift_end;

static void straggler()
{
	pthread_barrier_init(&shift_end, nullptr, 6);
	spawn("sorter", 5, [] { pthread_barrier_wait(&shift_end); });
	spawn("stamper", 1, [] {
		for (int i = 0; i < 10; i++)
			stamp_letter();
		pthread_barrier_wait(&shift_end);
	});
}

static void dead_owner()
{
	std::thread([] { desk.lock(); }).join();
	spawn("typist", 3, drop_letter);
}

NOINLINE static void spin_for_key()
{
	static std::atomic_flag key;

	while (key.test_and_set())
		std::this_thread::yield();
}

static void yielding_lock()
{
	spin_for_key();
	spawn("porter", 1, spin_for_key);
}

static void no_consumer()
{
	spawn("typist", 3, drop_letter);
}

int main(int argc, char **argv)
{
	const std::map<std::string, void (*)()> scenes = {
		{ "slow_consumer", slow_consumer },
		{ "idle_pool", idle_pool },
		{ "lost_future", lost_future },
		{ "slow_reader", slow_reader },
		{ "polled_lock", polled_lock },
		{ "straggler", straggler },
		{ "dead_owner", dead_owner },
		{ "yielding_lock", yielding_lock },
		{ "no_consumer", no_consumer },
	};

	scenes.at(argc > 1 ? argv[1] : "")();
	ready();
	pause();
}
