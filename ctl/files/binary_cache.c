// SPDX-License-Identifier: GPL-2.0
/* Counts the users of each binary, and closes the least recently used. */
#include "files/binary_cache.h"

#include "util/clock.h"
#include "util/fd_limit.h"

#define MAX_UNUSED 64
#define KEEP_UNUSED_NS (5 * NSEC_PER_SEC)

struct binary_cache {
	GHashTable *latest; /* By file_id_key(). */
	GQueue open; /* The most recently touched come first. */
	u32 max_files;
	struct pins *pins;
};

struct binary_cache *binary_cache_create(void)
{
	struct binary_cache *cache = g_atomic_rc_box_new0(struct binary_cache);

	cache->latest = g_hash_table_new(g_str_hash, g_str_equal);
	cache->max_files = fd_limit(FDS_FOR_ELF_FILES);
	cache->pins = pins_create();
	return cache;
}

struct binary_cache *binary_cache_get(struct binary_cache *cache)
{
	return g_atomic_rc_box_acquire(cache);
}

static void binary_cache_clear(void *data)
{
	struct binary_cache *cache = data;

	binary_cache_close(cache);
	g_hash_table_unref(cache->latest);
	pins_put(cache->pins);
}

void binary_cache_put(struct binary_cache *cache)
{
	g_atomic_rc_box_release_full(cache, binary_cache_clear);
}

struct pins *binary_cache_pins(struct binary_cache *cache)
{
	return cache->pins;
}

struct binary *binary_get(struct binary *binary)
{
	binary->refs++;
	return binary;
}

void binary_put(struct binary *binary)
{
	if (binary && !--binary->refs)
		g_free(binary);
}

static bool is_same_version(const struct elf_file *a, const struct elf_file *b)
{
	return a->st.st_size == b->st.st_size &&
	       !memcmp(&a->st.st_mtim, &b->st.st_mtim, sizeof(a->st.st_mtim)) &&
	       !g_strcmp0(a->build_id, b->build_id);
}

struct binary *binary_cache_find(struct binary_cache *cache,
				 const struct file_id *id)
{
	g_autofree char *key = file_id_key(id);

	return g_hash_table_lookup(cache->latest, key);
}

struct binary *binary_cache_add(struct binary_cache *cache,
				const struct file_id *id, struct elf_file *file,
				struct file_root *root)
{
	struct binary *binary = binary_cache_find(cache, id);

	if (binary && is_same_version(binary->file, file)) {
		elf_file_destroy(file);
		return binary;
	}
	binary = g_new0(struct binary, 1);
	binary->file = file;
	binary->root = file_root_get(root);
	binary->key = file_id_key(id);
	binary->link.data = binary_get(binary);
	g_queue_push_head_link(&cache->open, &binary->link);
	g_hash_table_replace(cache->latest, binary->key, binary);
	return binary;
}

void binary_cache_touch(struct binary_cache *cache, struct binary *binary)
{
	g_queue_unlink(&cache->open, &binary->link);
	g_queue_push_head_link(&cache->open, &binary->link);
}

static void close_binary(struct binary_cache *cache, struct binary *binary)
{
	if (g_hash_table_lookup(cache->latest, binary->key) == binary)
		g_hash_table_remove(cache->latest, binary->key);
	g_queue_unlink(&cache->open, &binary->link);
	attachment_deinit(&binary->symbols);
	g_clear_pointer(&binary->file, elf_file_destroy);
	file_root_put(binary->root);
	g_free(binary->key);
	binary_put(binary);
}

void binary_cache_trim(struct binary_cache *cache, u64 time_ns)
{
	u32 unused = 0;

	for (GList *link = cache->open.head; link;) {
		struct binary *binary = link->data;

		link = link->next;
		if (binary->refs > 1 || !binary->mapped_ns)
			binary->mapped_ns = time_ns;
		else if (++unused > MAX_UNUSED ||
			 time_ns > binary->mapped_ns + KEEP_UNUSED_NS)
			close_binary(cache, binary);
	}
}

bool binary_cache_make_room(struct binary_cache *cache)
{
	/* Files that cannot be closed here, such as the kernel's, count too. */
	u32 least = cache->max_files / 8;

	if (elf_files_open() <= cache->max_files || cache->open.length <= least)
		return false;
	while (elf_files_open() > cache->max_files * 3 / 4 &&
	       cache->open.length > least / 2)
		close_binary(cache, g_queue_peek_tail(&cache->open));
	return true;
}

void binary_cache_close(struct binary_cache *cache)
{
	while (cache->open.length)
		close_binary(cache, g_queue_peek_head(&cache->open));
}
