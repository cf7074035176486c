// SPDX-License-Identifier: GPL-2.0
/* Threads that wait for ever, below functions with arguments of every kind. */
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <unistd.h>

#define CALLED __attribute__((noinline))
#define INLINED __attribute__((always_inline))

/* A value that the compiler cannot foresee. */
#define opaque(value)                                  \
	({                                             \
		volatile typeof(value) copy = (value); \
		copy;                                  \
	})

/* The value is still needed here. */
#define use(value) ((void)opaque(value))

/* So is all of the variable, in memory. */
#define use_whole(variable) \
	({ asm volatile("" : : "r"(&(variable)) : "memory"); })

enum side {
	BUY,
	SELL = -3
};
enum access {
	READ = 1,
	WRITE = 2,
	APPEND = 8
};

struct point {
	long x;
	long y;
};

struct small {
	short day;
	char grade;
	bool paid;
	int amount;
};

struct bits {
	unsigned int low : 3;
	int negative : 7;
	enum access access : 4;
	unsigned long long wide : 40;
};

struct order {
	struct point where;
	int counts[2][2];
	double weight;
	char code[4];
};

union word {
	unsigned int whole;
	unsigned short halves[2];
};

int stock[8];
static volatile bool spinning;

CALLED void rest(void)
{
	while (opaque(1))
		pause();
}

CALLED void integers(int8_t tiny, uint16_t port, int order_id,
		     unsigned long long size, long long offset)
{
	rest();
	use(tiny + port);
	use(order_id);
	use(size);
	use(offset);
}

CALLED void floats(double price, float rate, double tenth)
{
	rest();
	use(price);
	use(rate);
	use(tenth);
}

CALLED void choices(bool urgent, enum side side, enum access access,
		    enum side neither, char letter)
{
	floats(opaque(12.5), opaque(-0.25f), opaque(0.1));
	use(urgent);
	use(side);
	use(access);
	use(neither);
	use(letter);
}

CALLED void pointers(int *variable, void (*function)(void), void *null,
		     const char *text, long *local)
{
	rest();
	use(variable);
	use(function);
	use(null);
	use(text);
	use(local);
}

CALLED void large(struct order order, union word word)
{
	rest();
	use_whole(order);
	use(word.whole);
}

CALLED void structs(struct point point, struct small small, struct bits bits)
{
	large((struct order){ { 5, -6 }, { { 1, 2 }, { 3, 4 } }, 2.75, "abc" },
	      (union word){ opaque(0x10002) });
	use(point.x);
	use(point.y);
	use_whole(small);
	use_whole(bits);
}

/* The last few are passed on the stack. */
CALLED void many(long a, long b, long c, long d, long e, long f, long g, long h,
		 long i, long j)
{
	rest();
	use(a);
	use(b);
	use(c);
	use(d);
	use(e);
	use(f);
	use(g);
	use(h);
	use(i);
	use(j);
}

static inline INLINED void inner(int shelf, int constant)
{
	rest();
	use(shelf * constant);
}

static inline INLINED void outer(int aisle, long crate)
{
	inner(aisle + 1, 42);
	use(aisle);
	use(crate);
}

CALLED void inlining(int store)
{
	outer(opaque(6), opaque(-77L));
	use(store);
}

/* Each call saves the registers in which its caller has its own arguments. */
CALLED void recurse(int depth, long total)
{
	if (depth)
		recurse(depth - 1, opaque(total * 3));
	else
		rest();
	use(depth);
	use(total);
}

/* Once optimized, only its caller knows these. */
CALLED void forgetful(long constant, long kept, long lost)
{
	use(constant);
	use(kept);
	use(lost);
	rest();
	use(0);
}

CALLED void remembering(long kept)
{
	forgetful(1234, kept, opaque(99L));
	use(kept);
}

/* It is entered again by tail calls, so its caller's argument is not its own. */
CALLED void pong(long bounces);

CALLED void ping(long bounces)
{
	if (opaque(bounces)) {
		pong(bounces - 1);
		return;
	}
	rest();
	use(0);
}

CALLED void pong(long bounces)
{
	ping(opaque(bounces));
}

static void handler(int signal)
{
	rest();
	use(signal);
}

/* A signal frame has the registers that no callee would save. */
CALLED void interrupted(long first, long second)
{
	for (;;) {
		use(first);
		use(second);
		spinning = true;
	}
}

static void *run(void *data)
{
	long which = (long)data;

	if (which == 0)
		integers(opaque(-8), opaque(65535), opaque(90210),
			 opaque(~0ULL), opaque(-(1LL << 40)));
	else if (which == 1)
		choices(opaque(true), opaque(SELL), opaque(READ | APPEND),
			opaque(7), opaque('q'));
	else if (which == 2)
		pointers(opaque(&stock[3]), opaque(&rest), opaque(NULL),
			 opaque(&"shelf"[0]), opaque(&which));
	else if (which == 3)
		structs((struct point){ opaque(3), opaque(-4) },
			(struct small){ opaque(31), 'A', true, -500 },
			(struct bits){ opaque(5), -9, WRITE, 1UL << 31 });
	else if (which == 4)
		many(opaque(1), opaque(2), opaque(3), opaque(4), opaque(5),
		     opaque(6), opaque(7), opaque(8), opaque(9), opaque(10));
	else if (which == 5)
		inlining(opaque(17));
	else if (which == 6)
		recurse(opaque(3), opaque(5));
	else if (which == 7)
		remembering(opaque(-56));
	else if (which == 8)
		ping(3);
	else
		interrupted(opaque(111), opaque(222));
	return data;
}

int main(void)
{
	pthread_t thread;

	for (long which = 0; which < 10; which++)
		pthread_create(&thread, NULL, run, (void *)which);
	signal(SIGUSR1, handler);
	while (!spinning)
		usleep(1000);
	pthread_kill(thread, SIGUSR1);
	puts("ready");
	fflush(stdout);
	rest();
	return 0;
}
