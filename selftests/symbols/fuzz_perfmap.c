// SPDX-License-Identifier: GPL-2.0
/* A perf map must say the same whether it is read whole or as it grows. */
#include <string.h>

#include "symbols/perfmap.h"

static void compare_at(const struct perf_map *a, const struct perf_map *b,
		       u64 addr)
{
	const struct range *x = perf_map_find(a, addr),
			   *y = perf_map_find(b, addr);

	g_assert_cmpstr(x ? x->name : NULL, ==, y ? y->name : NULL);
	g_assert_true(!x || (x->start <= addr && addr < x->end && *x->name));
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	struct perf_map *whole __destroy(perf_map) = perf_map_create();
	struct perf_map *grown __destroy(perf_map) = perf_map_create();
	const char *text = (const char *)data;
	g_autofree char *copy = g_strndup(text, size);
	size_t taken = 0;

	if (!size)
		return 0;
	perf_map_parse(whole, text, size);
	for (size_t end = 0; end < size;) {
		end = MIN(size, end + 1 + data[end] * 5);
		taken += perf_map_parse(grown, text + taken, end - taken);
	}
	for (const char *line = copy; line; line = strchr(line + 1, '\n')) {
		u64 start = g_ascii_strtoull(line, NULL, 16);

		compare_at(whole, grown, start);
		compare_at(whole, grown, start - 1);
		if (!*line)
			break;
	}
	return 0;
}
