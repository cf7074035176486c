/* SPDX-License-Identifier: GPL-2.0 */
/* Reads the names that a JIT compiler gives its code in /tmp/perf-PID.map. */
#ifndef SAMPCTL_SYMBOLS_PERFMAP_H
#define SAMPCTL_SYMBOLS_PERFMAP_H

#include "files/file_root.h"
#include "util/ranges.h"

#define MAX_PERF_MAP_SIZE (256 << 20)
#define MAX_PERF_MAP_ENTRIES 300000

/* A line is "START SIZE NAME", in hexadecimal, and replaces what it overlaps. */
struct perf_map;

enum perf_map_state {
	PERF_MAP_READ,
	PERF_MAP_MISSING,
	PERF_MAP_TOO_LARGE,
};

struct perf_map *perf_map_create(void);
void perf_map_destroy(struct perf_map *map);
DEFINE_DESTROY(perf_map)

/* Reads what is new in the file at @path, if it is the process's own. */
enum perf_map_state perf_map_update(struct perf_map *map,
				    struct file_root *root, const char *path);

/* Takes the whole lines of @text, and returns how many bytes they are. */
size_t perf_map_parse(struct perf_map *map, const char *text, size_t size);

const struct range *perf_map_find(const struct perf_map *map, u64 addr);

#endif
