// SPDX-License-Identifier: GPL-2.0
/* Loads libdebuginfod on demand, and asks it for files by build ID. */
#include "files/debuginfod.h"

#include <dlfcn.h>
#include <elfutils/debuginfod.h>

/*
 * The library is loaded only when it is asked for. With curl and TLS it brings
 * in thirty more libraries, which slow the start and add risk to a root
 * process.
 */
struct debuginfod {
	debuginfod_client *client;
	typeof(debuginfod_find_debuginfo) *find;
	typeof(debuginfod_end) *end;
};

struct debuginfod *debuginfod_create(GError **err)
{
	const char *urls = g_getenv(DEBUGINFOD_URLS_ENV_VAR);
	g_autofree struct debuginfod *debuginfod = g_new0(struct debuginfod, 1);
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
	if (begin && debuginfod->find && debuginfod->end)
		debuginfod->client = begin();
	if (!debuginfod->client) {
		fail(err,
		     "--debuginfod: cannot start a client of " DEBUGINFOD_SONAME);
		return NULL;
	}
	return g_steal_pointer(&debuginfod);
}

void debuginfod_destroy(struct debuginfod *debuginfod)
{
	debuginfod->end(debuginfod->client);
	g_free(debuginfod);
}

int debuginfod_open(struct debuginfod *debuginfod, const char *build_id)
{
	int fd;

	/* A recording could hold any text here, and it goes into a path. */
	if (build_id[strspn(build_id, "0123456789abcdef")])
		return -1;
	/* A length of 0 says that the ID is text. */
	fd = debuginfod->find(debuginfod->client,
			      (const unsigned char *)build_id, 0, NULL);
	return MAX(fd, -1);
}
