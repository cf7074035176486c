// SPDX-License-Identifier: GPL-2.0
/* Parses a perf map as it grows, into a tree of ranges. */
#include "symbols/perfmap.h"

#include <string.h>
#include <time.h>
#include <unistd.h>

#include "files/interruptible.h"
#include "files/source.h"

#define MAX_LINE 4096
#define MAX_NAME 256
#define BLOCK_SIZE 65536
#define TAIL_SIZE 64

struct perf_map_entry {
	struct range range;
	char name[];
};

struct perf_map {
	GTree *entries; /* They never overlap. */
	bool full;
	bool in_long_line;
	off_t offset; /* Of the first byte not yet parsed. */
	char tail[TAIL_SIZE]; /* The bytes before @offset, to detect a rewrite. */
};

/* Ranges that overlap are equal, so that a search finds any one of them. */
static int compare(const void *left, const void *right, void *unused G_GNUC_UNUSED)
{
	const struct range *a = left, *b = right;

	return (a->start >= b->end) - (b->start >= a->end);
}

struct perf_map *perf_map_create(void)
{
	struct perf_map *map = g_new0(struct perf_map, 1);

	map->entries = g_tree_new_full(compare, NULL, g_free, NULL);
	return map;
}

void perf_map_destroy(struct perf_map *map)
{
	g_tree_unref(map->entries);
	g_free(map);
}

static void add_entry(struct perf_map *map, u64 start, u64 end, const char *name)
{
	size_t length = strnlen(name, MAX_NAME);
	struct range range = { .start = start, .end = end };
	struct perf_map_entry *entry;

	while (g_tree_remove(map->entries, &range))
		;
	if (g_tree_nnodes(map->entries) == MAX_PERF_MAP_ENTRIES) {
		map->full = true;
		return;
	}
	entry = g_malloc0(sizeof(*entry) + length + 1);
	entry->range = range;
	entry->range.name = memcpy(entry->name, name, length);
	g_tree_insert(map->entries, entry, entry);
}

static bool parse_hex(char **text, u64 *value)
{
	char *start = *text + strspn(*text, " \t");

	if (!g_ascii_isxdigit(*start))
		return false;
	*value = g_ascii_strtoull(start, text, 16);
	return **text == ' ' || **text == '\t';
}

static void parse_line(struct perf_map *map, const char *text, size_t length)
{
	char line[MAX_LINE], *rest = line;
	u64 start, size;

	length = MIN(length, sizeof(line) - 1);
	memcpy(line, text, length);
	line[length] = '\0';
	if (g_str_has_prefix(line, BYTE_ORDER_MARK))
		rest += strlen(BYTE_ORDER_MARK);
	if (parse_hex(&rest, &start) && parse_hex(&rest, &size) &&
	    start + size > start && *g_strstrip(rest))
		add_entry(map, start, start + size, rest);
}

static const char *find_line_end(const char *at, const char *end)
{
	for (; at < end; at++) {
		if (*at == '\n' || *at == '\r')
			return at;
	}
	return NULL;
}

size_t perf_map_parse(struct perf_map *map, const char *text, size_t size)
{
	const char *line = text, *end = text + size, *newline;

	while ((newline = find_line_end(line, end))) {
		if (!map->in_long_line)
			parse_line(map, line, newline - line);
		map->in_long_line = false;
		line = newline + 1;
	}
	/* The writer may be in the middle of the last line. */
	if (end - line < MAX_LINE)
		return line - text;
	if (!map->in_long_line)
		parse_line(map, line, end - line);
	map->in_long_line = true;
	return size;
}

static void read_tail(int fd, off_t offset, char *tail)
{
	size_t size = MIN(offset, TAIL_SIZE);

	memset(tail, 0, TAIL_SIZE);
	if (pread(fd, tail, size, offset - size) < 0)
		memset(tail, 0, TAIL_SIZE);
}

/* Node appends to its file; Java writes it anew. */
static void restart_if_rewritten(struct perf_map *map, int fd)
{
	char tail[TAIL_SIZE];

	read_tail(fd, map->offset, tail);
	if (!memcmp(tail, map->tail, TAIL_SIZE))
		return;
	g_tree_remove_all(map->entries);
	map->offset = 0;
	map->in_long_line = false;
	map->full = false;
}

static void read_new_lines(struct perf_map *map, int fd, const struct stat *st)
{
	g_autofree char *block = g_malloc(BLOCK_SIZE);

	while (map->offset < st->st_size) {
		ssize_t got = pread(fd, block, BLOCK_SIZE, map->offset);
		size_t taken = got > 0 ? perf_map_parse(map, block, got) : 0;

		map->offset += taken;
		if (taken)
			continue;
		/* The file has stopped changing, so its last line is complete. */
		if (got > 0 && !map->in_long_line && st->st_mtime < time(NULL) - 1)
			parse_line(map, block, got);
		break;
	}
	read_tail(fd, map->offset, map->tail);
}

enum perf_map_state perf_map_update(struct perf_map *map,
				    struct file_root *root, const char *path)
{
	enum perf_map_state state = PERF_MAP_READ;
	struct stat st;
	int fd;

	fd = open_interruptible(root, path, root->uid, FILE_ROOT_NO_SYMLINK, &st);
	if (fd < 0)
		return PERF_MAP_MISSING;
	/* Anyone can write to /tmp: refuse hard links and other users' files. */
	if ((st.st_uid && st.st_uid != root->uid) || st.st_nlink > 1) {
		state = PERF_MAP_MISSING;
	} else if (st.st_size > MAX_PERF_MAP_SIZE) {
		/* The unread part may replace the entries, so drop them. */
		g_tree_remove_all(map->entries);
		state = PERF_MAP_TOO_LARGE;
	} else {
		restart_if_rewritten(map, fd);
		read_new_lines(map, fd, &st);
	}
	close(fd);
	return map->full ? PERF_MAP_TOO_LARGE : state;
}

const struct range *perf_map_find(const struct perf_map *map, u64 addr)
{
	struct range point = { .start = addr, .end = addr + 1 };

	return point.end ? g_tree_lookup(map->entries, &point) : NULL;
}
