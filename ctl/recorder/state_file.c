// SPDX-License-Identifier: GPL-2.0
/*
 * A state file is lines of "KEY VALUE", of which the last for a key counts. Its
 * owner only appends to it, and holds an flock() on it. So a file that has
 * neither a lock nor an "ended" line is that of an owner that was killed.
 */
#include "recorder/state_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define STATE_DIR "/run/stacksampler"
/* A service that fails at each restart must not fill /run. */
#define MAX_FAILURES 16

static bool append(const struct state_file *state, const char *key,
		   const char *value)
{
	g_autofree char *escaped = g_strescape(value, NULL);
	g_autofree char *line = g_strdup_printf("%s %s\n", key, escaped);

	return write(state->fd, line, strlen(line)) == (ssize_t)strlen(line);
}

static void forget_old_failures(void)
{
	g_autoptr(GPtrArray) states = state_files_read();
	u32 failures = 0;

	for (u32 i = states->len; i--;) {
		const struct state_file *state = states->pdata[i];

		if (state->failure && ++failures >= MAX_FAILURES)
			state_file_remove(state);
	}
}

struct state_file *state_file_create(u32 id, const char *recording, GError **err)
{
	struct state_file *state = g_new0(struct state_file, 1);

	forget_old_failures();
	state->id = id;
	state->recording = g_strdup(recording);
	/* The names sort by age. IDs do not, as they restart with the module. */
	state->path = g_strdup_printf(STATE_DIR "/%020" PRId64 ".XXXXXX",
				      g_get_monotonic_time());
	state->fd = -1;
	if (!mkdir(STATE_DIR, 0700) || errno == EEXIST)
		state->fd = mkostemp(state->path, O_APPEND | O_CLOEXEC);
	/* The ID comes last: a reader ignores the file until then. */
	if (state->fd >= 0 && !flock(state->fd, LOCK_EX) &&
	    append(state, "recording", recording) &&
	    dprintf(state->fd, "owner %d\nid %u\n", getpid(), id) > 0)
		return state;

	fail(err, "cannot write to " STATE_DIR ": %m");
	if (state->fd >= 0)
		state_file_remove(state);
	state_file_destroy(state);
	return NULL;
}

void state_file_destroy(struct state_file *state)
{
	if (state->fd >= 0)
		close(state->fd);
	g_free(state->path);
	g_free(state->failure);
	g_free(state->recording);
	g_free(state);
}

void state_file_set_recording(struct state_file *state, const char *recording)
{
	if (g_strcmp0(state->recording, recording) == 0)
		return;
	g_free(state->recording);
	state->recording = g_strdup(recording);
	append(state, "recording", recording);
}

void state_file_set_unattended(struct state_file *state)
{
	if (!state->unattended)
		state->unattended = append(state, "unattended", "");
}

void state_file_end(struct state_file *state, const GError *failure)
{
	append(state, "ended", failure ? failure->message : "");
	if (!failure || !state->unattended)
		state_file_remove(state);
}

void state_file_remove(const struct state_file *state)
{
	unlink(state->path);
}

static void take_line(struct state_file *state, const char *key,
		      const char *value, bool *ended)
{
	if (!strcmp(key, "id")) {
		state->id = strtoul(value, NULL, 10);
	} else if (!strcmp(key, "owner")) {
		state->owner = strtoul(value, NULL, 10);
	} else if (!strcmp(key, "unattended")) {
		state->unattended = true;
	} else if (!strcmp(key, "recording")) {
		g_free(state->recording);
		state->recording = g_strcompress(value);
	} else if (!strcmp(key, "ended") && !*ended) {
		*ended = true;
		state->failure = *value ? g_strcompress(value) : NULL;
	}
}

void state_file_refresh(struct state_file *state)
{
	/* Look at the lock first, or an owner could end well in between. */
	bool locked = flock(state->fd, LOCK_SH | LOCK_NB), ended = false;
	g_autoptr(GString) text = g_string_new(NULL);
	char block[4096], *line, *end;
	ssize_t size;

	flock(state->fd, LOCK_UN);
	while ((size = pread(state->fd, block, sizeof(block), (off_t)text->len)) >
	       0)
		g_string_append_len(text, block, size);

	g_clear_pointer(&state->failure, g_free);
	for (line = text->str; (end = strchr(line, '\n')); line = end + 1) {
		const char *key;

		*end = '\0';
		key = strsep(&line, " ");
		take_line(state, key, line ?: "", &ended);
	}
	state->running = locked && !ended;
	if (!locked && !ended)
		state->failure = g_strdup_printf(
			"its sampctl, process %u, was killed or crashed: %s is cut short",
			state->owner, state->recording ?: "the recording");
}

static int compare_paths(const void *a, const void *b)
{
	const struct state_file *const *x = a, *const *y = b;

	return strcmp((*x)->path, (*y)->path);
}

static struct state_file *read_state(const char *name)
{
	struct state_file *state = g_new0(struct state_file, 1);

	state->path = g_build_filename(STATE_DIR, name, NULL);
	state->fd = open(state->path, O_RDONLY | O_CLOEXEC);
	if (state->fd >= 0)
		state_file_refresh(state);
	if (state->id && state->recording) {
		if (state->running || (state->failure && state->unattended))
			return state;
		state_file_remove(state);
	}
	state_file_destroy(state);
	return NULL;
}

GPtrArray *state_files_read(void)
{
	GPtrArray *states = g_ptr_array_new_with_free_func(
		(GDestroyNotify)state_file_destroy);
	g_autoptr(GDir) dir = g_dir_open(STATE_DIR, 0, NULL);
	const char *name;

	while (dir && (name = g_dir_read_name(dir))) {
		struct state_file *state = read_state(name);

		if (state)
			g_ptr_array_add(states, state);
	}
	g_ptr_array_sort(states, compare_paths);
	return states;
}

struct state_file *state_file_of(const GPtrArray *states,
				 const struct session_status *session)
{
	for (u32 i = 0; i < states->len; i++) {
		struct state_file *state = states->pdata[i];

		/* In another PID namespace, the owner has another number. */
		if (state->running &&
		    (state->id == session->id || state->owner == session->owner))
			return state;
	}
	return NULL;
}

u32 session_shown_id(const GPtrArray *states, const struct session_status *session)
{
	const struct state_file *state = state_file_of(states, session);

	return state ? state->id : session->id;
}
