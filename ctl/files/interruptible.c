// SPDX-License-Identifier: GPL-2.0
/* Opens a file on another thread, while the main thread waits for it. */
#include "files/interruptible.h"

#include <unistd.h>

#include "util/error.h"
#include "util/job.h"

struct open_job {
	struct job job;
	struct file_root *root;
	char *path;
	uid_t uid;
	enum file_root_flags flags;
	struct stat st;
	int fd; /* The job closes it, unless the waiter has taken it. */
};

static void open_job_run(struct job *job)
{
	struct open_job *o = container_of(job, struct open_job, job);

	o->fd = file_root_open(o->root, o->path, o->uid, o->flags, &o->st);
}

static void open_job_clear(void *data)
{
	struct open_job *o = data;

	if (o->fd >= 0)
		close(o->fd);
	g_free(o->path);
	file_root_put(o->root);
}

int open_interruptible(struct file_root *root, const char *path, uid_t uid,
		       enum file_root_flags flags, struct stat *st)
{
	static bool given_up;
	struct open_job *o;
	int fd = -1;

	if (given_up)
		return -1;
	o = g_atomic_rc_box_new0(struct open_job);
	*o = (struct open_job){
		.job = { .run = open_job_run, .clear = open_job_clear },
		.root = file_root_get(root),
		.path = g_strdup(path),
		.uid = uid,
		.flags = flags,
	};

	given_up = !job_run_interruptible(&o->job);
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
