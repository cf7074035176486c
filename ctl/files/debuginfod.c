// SPDX-License-Identifier: GPL-2.0
/* Loads libdebuginfod on demand, and asks it for files by build ID. */
#include "files/debuginfod.h"

#include <dlfcn.h>
#include <elfutils/debuginfod.h>
#include <errno.h>
#include <setjmp.h>

#include "util/clock.h"
#include "util/job.h"

#define TIMEOUT_SECONDS "10"
#define FIRST_PROGRESS_NS NSEC_PER_SEC
#define PROGRESS_INTERVAL_NS (5 * NSEC_PER_SEC)

/*
 * The library is loaded only when it is asked for. With curl and TLS it brings
 * in thirty more libraries, which slow the start and add risk to a root
 * process.
 */
struct debuginfod {
	debuginfod_client *client;
	typeof(debuginfod_find_debuginfo) *find;
	typeof(debuginfod_end) *end;
	bool given_up;

	/* Of the download that is under way. */
	const char *build_id;
	u64 progress_due_ns;
	unsigned int interruptions;
	jmp_buf interrupted;
};

static struct debuginfod *downloading;

/* The library calls this about every second. */
static int show_progress(debuginfod_client *client G_GNUC_UNUSED, long done,
			 long total)
{
	struct debuginfod *d = downloading;

	/* If told to stop, it would cache the file as one that no server has. */
	if (job_interruptions != d->interruptions)
		longjmp(d->interrupted, 1);
	if (now_ns() < d->progress_due_ns)
		return 0;
	d->progress_due_ns = now_ns() + PROGRESS_INTERVAL_NS;
	if (total > 0)
		g_printerr("Fetching debug info for build ID %s: %ld of %ld KiB\n",
			   d->build_id, done >> 10, total >> 10);
	else
		g_printerr("Waiting for a debuginfod server, for build ID %s\n",
			   d->build_id);
	return 0;
}

struct debuginfod *debuginfod_create(GError **err)
{
	const char *urls = g_getenv(DEBUGINFOD_URLS_ENV_VAR);
	g_autofree struct debuginfod *debuginfod = g_new0(struct debuginfod, 1);
	typeof(debuginfod_set_progressfn) *set_progress;
	typeof(debuginfod_begin) *begin;
	void *library;

	if (!urls || !*urls) {
		fail(err,
		     "--debuginfod needs a server: set " DEBUGINFOD_URLS_ENV_VAR
		     ", which sudo drops unless told to keep it");
		return NULL;
	}
	library = dlopen(DEBUGINFOD_SONAME, RTLD_LAZY);
	if (!library) {
		fail(err, "--debuginfod needs libdebuginfod: %s", dlerror());
		return NULL;
	}
	begin = dlsym(library, "debuginfod_begin");
	debuginfod->find = dlsym(library, "debuginfod_find_debuginfo");
	debuginfod->end = dlsym(library, "debuginfod_end");
	set_progress = dlsym(library, "debuginfod_set_progressfn");
	if (begin && set_progress && debuginfod->find && debuginfod->end)
		debuginfod->client = begin();
	if (!debuginfod->client) {
		fail(err,
		     "--debuginfod: cannot start a client of " DEBUGINFOD_SONAME);
		return NULL;
	}
	set_progress(debuginfod->client, show_progress);
	/* Its own defaults are three tries of 90 s, and only these change them. */
	g_setenv(DEBUGINFOD_TIMEOUT_ENV_VAR, TIMEOUT_SECONDS, FALSE);
	g_setenv(DEBUGINFOD_RETRY_LIMIT_ENV_VAR, "0", FALSE);
	return g_steal_pointer(&debuginfod);
}

void debuginfod_destroy(struct debuginfod *debuginfod)
{
	if (debuginfod->client)
		debuginfod->end(debuginfod->client);
	g_free(debuginfod);
}

static void give_up(struct debuginfod *debuginfod, int error)
{
	debuginfod->given_up = true;
	if (job_interruptions != debuginfod->interruptions)
		warning("--debuginfod: interrupted, so no more debug info is fetched");
	else if (error == ETIME)
		warning("--debuginfod: the server stalled for %s s (" DEBUGINFOD_TIMEOUT_ENV_VAR
			"), so no more debug info is fetched",
			g_getenv(DEBUGINFOD_TIMEOUT_ENV_VAR));
	else
		warning("--debuginfod: a download failed (%s), so no more debug info is fetched",
			g_strerror(error));
}

int debuginfod_open(struct debuginfod *debuginfod, const char *build_id)
{
	int fd;

	/* A recording could hold any text here, and it goes into a path. */
	if (debuginfod->given_up ||
	    build_id[strspn(build_id, "0123456789abcdef")])
		return -1;
	debuginfod->build_id = build_id;
	debuginfod->progress_due_ns = now_ns() + FIRST_PROGRESS_NS;
	debuginfod->interruptions = job_interruptions;
	downloading = debuginfod;
	if (setjmp(debuginfod->interrupted)) {
		/* It was left in the middle of a call, and cannot be ended. */
		debuginfod->client = NULL;
		give_up(debuginfod, EINTR);
		return -1;
	}
	/* A length of 0 says that the ID is text. */
	fd = debuginfod->find(debuginfod->client,
			      (const unsigned char *)build_id, 0, NULL);
	/* The server may not have this file, or have one over DEBUGINFOD_MAXSIZE. */
	if (job_interruptions != debuginfod->interruptions ||
	    (fd < 0 && fd != -ENOENT && fd != -EFBIG))
		give_up(debuginfod, -fd);
	return MAX(fd, -1);
}
