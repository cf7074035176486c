/* SPDX-License-Identifier: GPL-2.0 */
/* Names the file or socket that a system call waits on. */
#ifndef SAMPCTL_WAITS_DESCRIPTOR_H
#define SAMPCTL_WAITS_DESCRIPTOR_H

#include <sys/un.h>

#include "netlink/event.h"
#include "recording/record.h"

/* Both describe the file of a capture that has one. */
enum resource_kind descriptor_kind(const struct event_file *file);

/*
 * "/var/db/wal", "pipe:[812]" or "tcp 127.0.0.1:80 -> 127.0.0.1:4410", to be
 * freed. Of a file that has been closed since, only the last component is known.
 */
char *descriptor_name(const struct event *event);
char *descriptor_socket_name(const struct event_file *file);

/* The address that connect() was given, or all zeros if it is of another family. */
struct sockaddr_un descriptor_unix_argument(const u8 *bytes, size_t size);

/* The path that the system call was given, as far as it was captured. */
char *descriptor_path_argument(const struct event *event);

#endif
