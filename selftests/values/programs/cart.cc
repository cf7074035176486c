// SPDX-License-Identifier: GPL-2.0
/* C++'s own kinds of argument, in a thread that waits for ever. */
#include <cstdio>
#include <string_view>
#include <unistd.h>

#define CALLED __attribute__((noinline))
#define use_whole(variable) asm volatile("" : : "r"(&(variable)) : "memory")

enum class Size : unsigned char {
	Small,
	Large = 200
};

struct Item {
	int id;
	static int count;
};

struct Boxed : Item {
	Size size;
};

/* It cannot be copied bit by bit, and so is passed by a hidden pointer. */
struct Guard {
	long token;
	CALLED ~Guard()
	{
		use_whole(token);
	}
};

int total;

template <typename... Rest> CALLED void pack(short first, Rest... rest)
{
	puts("ready");
	fflush(stdout);
	pause();
	use_whole(first);
}

struct Cart {
	CALLED Cart(Boxed boxed, Guard guard, int &sum, std::string_view label)
	{
		auto add = [](__int128 big) CALLED {
			pack(-2, 3L);
			use_whole(big);
		};

		add(-((__int128)1 << 100));
		use_whole(boxed);
		use_whole(guard);
		use_whole(sum);
		use_whole(label);
	}
};

int main()
{
	Cart cart({ { 12 }, Size::Large }, Guard{ 77 }, total, "seven");
}
