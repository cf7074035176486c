// SPDX-License-Identifier: GPL-2.0
/*
 * One thread parses records and counts the different ones, by searching a list.
 * Fixed, it looks them up in a table.
 */
#include "critical/fix.h"

#define RECORDS 150000
#define KEYS 1500

static int list[KEYS], nr_keys;
static bool table[KEYS];

static FRAME bool search_list(int key)
{
	for (int i = 0; i < nr_keys; i++) {
		if (list[i] == key)
			return true;
	}
	return false;
}

static FRAME int parse_record(int number)
{
	char text[64];

	snprintf(text, sizeof(text), "%.2f,record %d", drand48() * (KEYS - 1),
		 number);
	return (int)strtod(text, NULL);
}

int main(int argc, char **argv)
{
	fixed = number_arg(argc, argv, 1);
	for (int i = 0; i < RECORDS; i++) {
		int key = parse_record(i);

		if (fixed ? table[key] : search_list(key))
			continue;
		table[key] = true;
		list[nr_keys++] = key;
	}
	printf("%d\n", nr_keys);
}
