// SPDX-License-Identifier: GPL-2.0
/* Counts the users of each binary, and drops the least recently used. */
#include "files/binary_cache.h"

#define MAX_UNUSED 64

struct binary_cache {
	GMutex lock; /* Never held across a call that could block. */
	GHashTable *latest; /* By file_key(). */
	GPtrArray *binaries; /* Owns them. The least recently taken come first. */
};

static void binary_free(void *data)
{
	struct binary *binary = data;

	attachment_deinit(&binary->symbols);
	elf_file_destroy(binary->file);
	file_root_put(binary->root);
	g_free(binary);
}

struct binary_cache *binary_cache_create(void)
{
	struct binary_cache *cache = g_atomic_rc_box_new0(struct binary_cache);

	g_mutex_init(&cache->lock);
	cache->latest =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	cache->binaries = g_ptr_array_new_with_free_func(binary_free);
	return cache;
}

struct binary_cache *binary_cache_get(struct binary_cache *cache)
{
	return g_atomic_rc_box_acquire(cache);
}

static void binary_cache_clear(void *data)
{
	struct binary_cache *cache = data;

	g_ptr_array_unref(cache->binaries);
	g_hash_table_unref(cache->latest);
	g_mutex_clear(&cache->lock);
}

void binary_cache_put(struct binary_cache *cache)
{
	g_atomic_rc_box_release_full(cache, binary_cache_clear);
}

static char *file_key(const struct file_id *id)
{
	return g_strdup_printf("%" PRIx64 " %" PRIx64 " %s", id->device,
			       id->inode, id->path);
}

static struct binary *take(struct binary_cache *cache, struct binary *binary)
{
	u32 index;

	if (binary && !binary->users++ &&
	    g_ptr_array_find(cache->binaries, binary, &index))
		g_ptr_array_add(cache->binaries,
				g_ptr_array_steal_index(cache->binaries, index));
	return binary;
}

static bool is_same_version(const struct elf_file *a, const struct elf_file *b)
{
	return a->st.st_size == b->st.st_size &&
	       !memcmp(&a->st.st_mtim, &b->st.st_mtim, sizeof(a->st.st_mtim)) &&
	       !g_strcmp0(a->build_id, b->build_id);
}

struct binary *binary_cache_add(struct binary_cache *cache,
				const struct file_id *id, struct elf_file *file,
				struct file_root *root)
{
	g_autofree char *key = file_key(id);
	struct binary *binary;

	g_mutex_lock(&cache->lock);
	binary = g_hash_table_lookup(cache->latest, key);
	if (!binary || !is_same_version(binary->file, file)) {
		binary = g_new0(struct binary, 1);
		binary->file = g_steal_pointer(&file);
		binary->root = file_root_get(root);
		g_ptr_array_add(cache->binaries, binary);
		g_hash_table_insert(cache->latest, g_steal_pointer(&key), binary);
	}
	take(cache, binary);
	g_mutex_unlock(&cache->lock);

	if (file)
		elf_file_destroy(file);
	return binary;
}

struct binary *binary_cache_find(struct binary_cache *cache,
				 const struct file_id *id)
{
	g_autofree char *key = file_key(id);
	struct binary *binary;

	g_mutex_lock(&cache->lock);
	binary = take(cache, g_hash_table_lookup(cache->latest, key));
	g_mutex_unlock(&cache->lock);

	if (binary && elf_file_changed(binary->file)) {
		binary_cache_release(cache, binary);
		return NULL;
	}
	return binary;
}

void binary_cache_release(struct binary_cache *cache, struct binary *binary)
{
	g_mutex_lock(&cache->lock);
	binary->users--;
	g_mutex_unlock(&cache->lock);
}

static gboolean is_among(void *key G_GNUC_UNUSED, void *binary, void *binaries)
{
	return g_ptr_array_find(binaries, binary, NULL);
}

void binary_cache_trim(struct binary_cache *cache)
{
	g_autoptr(GPtrArray)
		dropped = g_ptr_array_new_with_free_func(binary_free);
	u32 unused = 0;

	g_mutex_lock(&cache->lock);
	for (u32 i = cache->binaries->len; i--;) {
		struct binary *binary = cache->binaries->pdata[i];

		if (!binary->users && ++unused > MAX_UNUSED)
			g_ptr_array_add(dropped,
					g_ptr_array_steal_index(cache->binaries,
								i));
	}
	if (dropped->len)
		g_hash_table_foreach_remove(cache->latest, is_among, dropped);
	g_mutex_unlock(&cache->lock);
}
