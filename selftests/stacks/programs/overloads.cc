// SPDX-License-Identifier: GPL-2.0
// Passes through overloads of every kind, and then waits.
#include <cstdio>
#include <unistd.h>

#define CALLED __attribute__((noinline))
#define INLINED inline __attribute__((always_inline))

volatile int count;

namespace shop
{
struct Order {
	int size;
};

CALLED void rest(int)
{
	puts("ready");
	fflush(stdout);
	count = pause();
}

static INLINED void weigh(const Order &order)
{
	rest(order.size);
	count = 1;
}

static INLINED void weigh(char kind)
{
	weigh(Order{ kind });
	count = 2;
}

struct Shelf {
	INLINED void count_up(long size)
	{
		weigh(char(size));
		count = 3;
	}
	INLINED void count_up(double size)
	{
		count_up(long(size));
		count = 4;
	}
	CALLED void look() const
	{
		Shelf().count_up(1.0 * count);
		count = 5;
	}
	CALLED void look()
	{
		static_cast<const Shelf *>(this)->look();
		count = 6;
	}
};
} // namespace shop

CALLED void store(const char *)
{
	shop::Shelf().look();
	count = 7;
}

CALLED void store(int size)
{
	store(size ? "some" : "none");
	count = 8;
}

CALLED void store_all(int size)
{
	store(size);
	count = 9;
}

int main(int argc, char **)
{
	store_all(argc);
	return count;
}
