// SPDX-License-Identifier: GPL-2.0
#include "files/interruptible.h"

#include <unistd.h>

#include "util/error.h"
#include "util/job.h"

struct opening {
	struct job job;
	struct origin *origin;
	char *path;
	uid_t uid;
	enum origin_flags flags;
	struct stat st;
	int fd; /* Its own until the waiter takes it. */
};

static void opening_run(struct job *job)
{
	struct opening *o = container_of(job, struct opening, job);

	o->fd = origin_open(o->origin, o->path, o->uid, o->flags, &o->st);
}

static void opening_clear(void *data)
{
	struct opening *o = data;

	if (o->fd >= 0)
		close(o->fd);
	g_free(o->path);
	origin_put(o->origin);
}

int opener_open(struct origin *origin, const char *path, uid_t uid,
		enum origin_flags flags, struct stat *st)
{
	static bool given_up;
	struct opening *o;
	int fd = -1;

	if (given_up)
		return -1;
	o = g_atomic_rc_box_new0(struct opening);
	*o = (struct opening){
		.job = { .run = opening_run, .clear = opening_clear },
		.origin = origin_get(origin),
		.path = g_strdup(path),
		.uid = uid,
		.flags = flags,
	};

	given_up = !job_see_through(&o->job);
	if (given_up) {
		warning("gave up on %s, whose file system does not answer: some names and lines are missing",
			path);
	} else {
		*st = o->st;
		fd = g_steal_fd(&o->fd);
	}
	job_put(&o->job);
	return fd;
}
