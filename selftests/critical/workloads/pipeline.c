// SPDX-License-Identifier: GPL-2.0
/*
 * Blocks pass from a fetcher through a checker to a writer. The checker works
 * out each CRC bit by bit. Fixed, it uses a table, and the fetcher is the slowest.
 * The second fix has the blocks at hand.
 */
#include <semaphore.h>
#include <stdint.h>

#include "critical/fix.h"

#define BLOCKS 200
#define BLOCK_SIZE (128 << 10)

static sem_t fetched, checked;
static uint8_t block[BLOCK_SIZE];
static uint32_t table[256];
static volatile uint32_t checksum;

static inline uint32_t shift_byte(uint32_t crc)
{
	for (int bit = 0; bit < 8; bit++)
		crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
	return crc;
}

static FRAME uint32_t check_block(const uint8_t *data)
{
	uint32_t crc = ~0U;

	for (int i = 0; i < BLOCK_SIZE; i++)
		crc = fixed ? crc >> 8 ^ table[(crc ^ data[i]) & 0xff] :
			      shift_byte(crc ^ data[i]);
	return ~crc;
}

static FRAME void *fetch_blocks(void *unused)
{
	for (int i = 0; i < BLOCKS; i++) {
		if (fixed < 2)
			sleep_for(5 * MSEC); /* It stands for the network. */
		sem_post(&fetched);
	}
	return unused;
}

static FRAME void *check_blocks(void *unused)
{
	for (int i = 0; i < BLOCKS; i++) {
		sem_wait(&fetched);
		checksum = check_block(block);
		sem_post(&checked);
	}
	return unused;
}

static FRAME void *write_blocks(void *unused)
{
	for (int i = 0; i < BLOCKS; i++) {
		sem_wait(&checked);
		sleep_for(2 * MSEC); /* It stands for a disk. */
	}
	return unused;
}

int main(int argc, char **argv)
{
	fixed = number_arg(argc, argv, 1);
	for (int i = 0; i < 256; i++)
		table[i] = shift_byte(i);
	must(!sem_init(&fetched, 0, 0) && !sem_init(&checked, 0, 0));
	spawn("fetcher", fetch_blocks, NULL);
	spawn("checker", check_blocks, NULL);
	run_pool("writer", write_blocks, 1);
}
