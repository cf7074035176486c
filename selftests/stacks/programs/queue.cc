// SPDX-License-Identifier: GPL-2.0
// Waits inside libstdc++. With an argument, threads sort and hand over strings.
#include <algorithm>
#include <condition_variable>
#include <deque>
#include <iostream>
#include <map>
#include <mutex>
#include <string>
#include <thread>

namespace shop
{
template <typename T> class Queue
{
	std::mutex lock;
	std::condition_variable changed;
	std::deque<T> items;

      public:
	__attribute__((noinline)) T take()
	{
		std::unique_lock<std::mutex> guard(lock);

		changed.wait(guard, [this] { return !items.empty(); });
		T item = items.front();
		items.pop_front();
		changed.notify_all();
		return item;
	}

	void put(const T &item)
	{
		std::unique_lock<std::mutex> guard(lock);

		changed.wait(guard, [this] { return items.size() < 64; });
		items.push_back(item);
		changed.notify_all();
	}
};

__attribute__((noinline)) void serve(Queue<std::string> *queue)
{
	std::map<std::string, long> counts;

	for (;;) {
		std::string word = queue->take();

		std::sort(word.begin(), word.end());
		try {
			counts.at(word)++;
		} catch (const std::out_of_range &) {
			counts[word] = 1;
		}
	}
}
} // namespace shop

int main(int argc, char **)
{
	shop::Queue<std::string> queue;
	std::thread first(shop::serve, &queue), second(shop::serve, &queue);

	std::cout << "ready" << std::endl;
	for (unsigned long i = 0; argc > 1; i++)
		queue.put(std::to_string(i * 2654435761));
	first.join();
}
