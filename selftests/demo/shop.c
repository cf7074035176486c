// SPDX-License-Identifier: GPL-2.0
/*
 * A shop that serves few orders while using next to no CPU, so a CPU profile
 * says nothing about it. The demo finds out why.
 */
#include "workload.h"

static pthread_mutex_t stock_lock = PTHREAD_MUTEX_INITIALIZER;
static int supplier_line[2];
static long stock = 1000000;
static char price;

static FRAME void reserve_item(void)
{
	pthread_mutex_lock(&stock_lock);
	stock--;
	pthread_mutex_unlock(&stock_lock);
}

static FRAME void take_payment(void)
{
	sleep_for(5 * MSEC);
}

static FRAME void *serve_orders(void *unused)
{
	for (;;) {
		reserve_item();
		take_payment();
	}
	return unused;
}

static FRAME void ask_supplier(void)
{
	must(read(supplier_line[0], &price, 1) == 1);
}

static FRAME void *refresh_prices(void *unused)
{
	for (;;) {
		pthread_mutex_lock(&stock_lock);
		ask_supplier();
		pthread_mutex_unlock(&stock_lock);
		sleep_for(20 * MSEC);
	}
	return unused;
}

static FRAME void *quote_prices(void *unused)
{
	do
		sleep_for(200 * MSEC);
	while (write(supplier_line[1], "9", 1) == 1);
	return unused;
}

int main(void)
{
	must(!pipe(supplier_line));
	spawn_process("supplier", quote_prices, NULL);
	spawn("pricer", refresh_prices, NULL);
	for (int i = 0; i < 4; i++)
		spawn("cashier", serve_orders, NULL);
	ready();
	park();
}
