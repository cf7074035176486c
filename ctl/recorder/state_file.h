/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What "sampctl start" tells "status" and "stop" that the module does not know:
 * where the recording is, and why it failed. Each has a file in /run/stacksampler,
 * which is in memory and so works when the disk is full.
 */
#ifndef SAMPCTL_RECORDER_STATE_FILE_H
#define SAMPCTL_RECORDER_STATE_FILE_H

#include "netlink/session.h"

struct state_file {
	u32 id; /* Of the first session. It also stands for those that renew it. */
	u32 owner;
	bool unattended; /* Nobody reads its messages, so a failure is kept. */
	bool running; /* The owner is alive, and has not ended the recording. */
	char *recording;
	char *failure;
	char *path;
	int fd;
};

/* For the owner. */
struct state_file *state_file_create(u32 id, const char *recording, GError **err);
void state_file_destroy(struct state_file *state);

/* Does nothing unless the recording has moved. */
void state_file_set_recording(struct state_file *state, const char *recording);

void state_file_set_unattended(struct state_file *state);

/* @failure is NULL if the recording is complete. */
void state_file_end(struct state_file *state, const GError *failure);

/* For the others: those that are running or have failed, the oldest first. */
GPtrArray *state_files_read(void);

/* Reads it again, which works even after the owner has removed it. */
void state_file_refresh(struct state_file *state);

/* Forgets a failure that the user has been told of. */
void state_file_remove(const struct state_file *state);

/* The one of @states whose owner runs @session, or NULL. */
struct state_file *state_file_of(const GPtrArray *states,
				 const struct session_status *session);

/* The ID by which the user knows @session. */
u32 session_shown_id(const GPtrArray *states,
		     const struct session_status *session);

#endif
