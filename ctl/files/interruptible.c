// SPDX-License-Identifier: GPL-2.0
/* Opens a file on another thread, while the main thread waits for it. */
#include "files/interruptible.h"

#include <unistd.h>

#include "util/error.h"
#include "util/job.h"

#define TREE_DEPTH 3

struct open_job {
	struct job job;
	struct file_root *root;
	char *path;
	uid_t uid;
	enum file_root_flags flags;
	struct stat st;
	int fd; /* The job closes it, unless the waiter has taken it. */
};

/* The file system of a path is unknown, so its first directories stand for it. */
static u64 tree_of(const char *path)
{
	g_autofree char *top = g_path_get_dirname(path);
	char *slash = top;

	for (int depth = 0; slash && depth < TREE_DEPTH; depth++)
		slash = strchr(slash + 1, '/');
	if (slash)
		*slash = '\0';
	return 1ULL << 63 | g_str_hash(top);
}

static void open_job_run(struct job *job)
{
	struct open_job *o = container_of(job, struct open_job, job);

	if (o->root->named_by_user || job_needs(job, tree_of(o->path)))
		o->fd = file_root_open(o->root, o->path, o->uid, o->flags,
				       &o->st);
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
	/* A path that the user named is waited for until Ctrl-C, and then none is tried. */
	static bool gave_up_on_named, gave_up_on_other;
	bool patient = root->named_by_user;
	bool *gave_up = patient ? &gave_up_on_named : &gave_up_on_other;
	struct open_job *o;
	int fd = -1;

	if (patient && *gave_up)
		return -1;
	o = g_atomic_rc_box_new0(struct open_job);
	*o = (struct open_job){
		.job = { .run = open_job_run,
			 .clear = open_job_clear,
			 .opens_files = true },
		.root = file_root_get(root),
		.path = g_strdup(path),
		.uid = uid,
		.flags = flags,
		.fd = -1,
	};

	if (patient ? job_wait_interruptible(&o->job) : job_wait(&o->job)) {
		*st = o->st;
		fd = g_steal_fd(&o->fd);
	} else if (!*gave_up) {
		*gave_up = true;
		warning("gave up on %s, whose file system does not answer: some names and lines are missing",
			path);
	}
	job_put(&o->job);
	return fd;
}
