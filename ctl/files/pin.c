// SPDX-License-Identifier: GPL-2.0
/* Shares pins by file, and has a job find the file of each. */
#include "files/pin.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "util/fd_limit.h"

struct pins {
	GMutex lock; /* Guards the pins too. */
	GHashTable *by_key;
	GQueue held; /* Those with a handle, the least recently wanted first. */
};

struct pin {
	struct pins *pins;
	char *key;
	u32 users;
	int handle;
	struct file_root *root;
	GList link;
};

struct pin_job {
	struct job job;
	struct pin *pin;
	struct file_origin origin;
};

struct pins *pins_create(void)
{
	struct pins *pins = g_atomic_rc_box_new0(struct pins);

	g_mutex_init(&pins->lock);
	pins->by_key = g_hash_table_new(g_str_hash, g_str_equal);
	return pins;
}

static void pins_clear(void *data)
{
	struct pins *pins = data;

	g_hash_table_unref(pins->by_key);
	g_mutex_clear(&pins->lock);
}

void pins_put(struct pins *pins)
{
	g_atomic_rc_box_release_full(pins, pins_clear);
}

/* Returns the handle, to be closed outside the lock. */
static int take_handle(struct pin *pin)
{
	if (pin->handle >= 0)
		g_queue_unlink(&pin->pins->held, &pin->link);
	return g_steal_fd(&pin->handle);
}

/* Returns a descriptor that is left over, or -1. */
static int set_handle(struct pin *pin, int handle, struct file_root *root)
{
	g_autoptr(GMutexLocker)
		locker G_GNUC_UNUSED = g_mutex_locker_new(&pin->pins->lock);
	GQueue *held = &pin->pins->held;

	if (pin->handle >= 0)
		return handle;
	pin->handle = handle;
	if (!pin->root)
		pin->root = file_root_get(root);
	g_queue_push_tail_link(held, &pin->link);
	return held->length > fd_limit(FDS_FOR_PINS) ?
		       take_handle(g_queue_peek_head(held)) :
		       -1;
}

/* Returns false if it has no file. */
static bool refresh(struct pin *pin)
{
	g_autoptr(GMutexLocker)
		locker G_GNUC_UNUSED = g_mutex_locker_new(&pin->pins->lock);

	if (pin->handle < 0)
		return false;
	g_queue_unlink(&pin->pins->held, &pin->link);
	g_queue_push_tail_link(&pin->pins->held, &pin->link);
	return true;
}

static void pin_job_run(struct job *job)
{
	struct pin_job *p = container_of(job, struct pin_job, job);
	struct file_root *live;
	int handle;

	if (refresh(p->pin))
		return;
	handle = file_origin_by_mapping(&p->origin, job);
	/* The process may have changed its root since its exec. */
	live = file_root_of_thread(p->origin.tid);
	if (live) {
		file_root_put(p->origin.root);
		p->origin.root = live;
	}
	if (handle < 0)
		handle = file_origin_by_path(&p->origin, job);
	if (handle >= 0)
		handle = set_handle(p->pin, handle, p->origin.root);
	if (handle >= 0)
		close(handle);
}

static void pin_job_clear(void *data)
{
	struct pin_job *p = data;

	file_origin_clear(&p->origin);
	pin_put(p->pin);
}

static struct pin *find_or_add(struct pins *pins, const struct file_origin *origin)
{
	g_autofree char *file = file_id_key(&origin->id);
	g_autofree char *key = g_strdup_printf("%" PRIx64 " %s",
					       file_root_id(origin->root), file);
	g_autoptr(GMutexLocker)
		locker G_GNUC_UNUSED = g_mutex_locker_new(&pins->lock);
	struct pin *pin = g_hash_table_lookup(pins->by_key, key);

	if (!pin) {
		pin = g_new(struct pin, 1);
		*pin = (struct pin){
			.pins = g_atomic_rc_box_acquire(pins),
			.key = g_steal_pointer(&key),
			.handle = -1,
			.link.data = pin,
		};
		g_hash_table_insert(pins->by_key, pin->key, pin);
	}
	pin->users++;
	return pin;
}

struct pin *pin_get(struct pins *pins, const struct file_origin *origin)
{
	struct pin *pin = find_or_add(pins, origin);
	struct pin_job *p;

	if (refresh(pin))
		return pin;
	/* Even if a job is under way, as that one's process may be gone. */
	p = g_atomic_rc_box_new0(struct pin_job);
	*p = (struct pin_job){
		.job = { .run = pin_job_run,
			 .clear = pin_job_clear,
			 .opens_files = true },
		.pin = pin_share(pin),
		.origin = file_origin_copy(origin),
	};
	job_start(&p->job);
	job_put(&p->job);
	return pin;
}

struct pin *pin_share(struct pin *pin)
{
	if (pin) {
		g_mutex_lock(&pin->pins->lock);
		pin->users++;
		g_mutex_unlock(&pin->pins->lock);
	}
	return pin;
}

void pin_put(struct pin *pin)
{
	int handle;

	if (!pin)
		return;
	g_mutex_lock(&pin->pins->lock);
	if (--pin->users) {
		g_mutex_unlock(&pin->pins->lock);
		return;
	}
	g_hash_table_remove(pin->pins->by_key, pin->key);
	handle = take_handle(pin);
	g_mutex_unlock(&pin->pins->lock);

	if (handle >= 0)
		close(handle);
	file_root_put(pin->root);
	pins_put(pin->pins);
	g_free(pin->key);
	g_free(pin);
}

int pin_handle(struct pin *pin)
{
	int handle = -1;

	if (!pin)
		return -1;
	g_mutex_lock(&pin->pins->lock);
	if (pin->handle >= 0)
		handle = fcntl(pin->handle, F_DUPFD_CLOEXEC, 0);
	g_mutex_unlock(&pin->pins->lock);
	return handle;
}

struct file_root *pin_root(struct pin *pin)
{
	struct file_root *root;

	if (!pin)
		return NULL;
	g_mutex_lock(&pin->pins->lock);
	root = file_root_get(pin->root);
	g_mutex_unlock(&pin->pins->lock);
	return root;
}
