// SPDX-License-Identifier: GPL-2.0
#include "files/binary_cache.h"

#include "symbols/object.h"

#define MAX_UNUSED 64

struct shelf {
	GMutex lock; /* Never held across a call that could block. */
	GHashTable *latest; /* By file_key(). */
	GPtrArray *binaries; /* Owns them. The least recently taken come first. */
};

static void binary_free(void *data)
{
	struct binary *binary = data;

	g_clear_pointer(&binary->object, object_destroy);
	elf_file_destroy(binary->file);
	origin_put(binary->origin);
	g_free(binary);
}

struct shelf *shelf_create(void)
{
	struct shelf *shelf = g_atomic_rc_box_new0(struct shelf);

	g_mutex_init(&shelf->lock);
	shelf->latest =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	shelf->binaries = g_ptr_array_new_with_free_func(binary_free);
	return shelf;
}

struct shelf *shelf_get(struct shelf *shelf)
{
	return g_atomic_rc_box_acquire(shelf);
}

static void shelf_clear(void *data)
{
	struct shelf *shelf = data;

	g_ptr_array_unref(shelf->binaries);
	g_hash_table_unref(shelf->latest);
	g_mutex_clear(&shelf->lock);
}

void shelf_put(struct shelf *shelf)
{
	g_atomic_rc_box_release_full(shelf, shelf_clear);
}

static char *file_key(const struct file_id *id)
{
	return g_strdup_printf("%" PRIx64 " %" PRIx64 " %s", id->device,
			       id->inode, id->path);
}

static struct binary *take(struct shelf *shelf, struct binary *binary)
{
	u32 index;

	if (binary && !binary->users++ &&
	    g_ptr_array_find(shelf->binaries, binary, &index))
		g_ptr_array_add(shelf->binaries,
				g_ptr_array_steal_index(shelf->binaries, index));
	return binary;
}

static bool is_same_version(const struct elf_file *a, const struct elf_file *b)
{
	return a->st.st_size == b->st.st_size &&
	       !memcmp(&a->st.st_mtim, &b->st.st_mtim, sizeof(a->st.st_mtim)) &&
	       !g_strcmp0(a->build_id, b->build_id);
}

struct binary *shelf_add(struct shelf *shelf, const struct file_id *id,
			 struct elf_file *file, struct origin *origin)
{
	g_autofree char *key = file_key(id);
	struct binary *binary;

	g_mutex_lock(&shelf->lock);
	binary = g_hash_table_lookup(shelf->latest, key);
	if (!binary || !is_same_version(binary->file, file)) {
		binary = g_new0(struct binary, 1);
		binary->file = g_steal_pointer(&file);
		binary->origin = origin_get(origin);
		g_ptr_array_add(shelf->binaries, binary);
		g_hash_table_insert(shelf->latest, g_steal_pointer(&key), binary);
	}
	take(shelf, binary);
	g_mutex_unlock(&shelf->lock);

	if (file)
		elf_file_destroy(file);
	return binary;
}

struct binary *shelf_find(struct shelf *shelf, const struct file_id *id)
{
	g_autofree char *key = file_key(id);
	struct binary *binary;

	g_mutex_lock(&shelf->lock);
	binary = take(shelf, g_hash_table_lookup(shelf->latest, key));
	g_mutex_unlock(&shelf->lock);

	if (binary && elf_file_changed(binary->file)) {
		shelf_release(shelf, binary);
		return NULL;
	}
	return binary;
}

void shelf_release(struct shelf *shelf, struct binary *binary)
{
	g_mutex_lock(&shelf->lock);
	binary->users--;
	g_mutex_unlock(&shelf->lock);
}

static gboolean is_among(void *key G_GNUC_UNUSED, void *binary, void *binaries)
{
	return g_ptr_array_find(binaries, binary, NULL);
}

void shelf_trim(struct shelf *shelf)
{
	g_autoptr(GPtrArray)
		dropped = g_ptr_array_new_with_free_func(binary_free);
	u32 unused = 0;

	g_mutex_lock(&shelf->lock);
	for (u32 i = shelf->binaries->len; i--;) {
		struct binary *binary = shelf->binaries->pdata[i];

		if (!binary->users && ++unused > MAX_UNUSED)
			g_ptr_array_add(dropped,
					g_ptr_array_steal_index(shelf->binaries,
								i));
	}
	if (dropped->len)
		g_hash_table_foreach_remove(shelf->latest, is_among, dropped);
	g_mutex_unlock(&shelf->lock);
}
