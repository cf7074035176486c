// SPDX-License-Identifier: GPL-2.0
/* Spells out paths, pipes and the addresses of sockets. */
#include "waits/descriptor.h"

#include <netdb.h>
#include <netinet/in.h>
#include <string.h>
#include <sys/stat.h>

#include "waits/exec_lock.h"
#include "waits/syscall.h"

enum resource_kind descriptor_kind(const struct event_file *file)
{
	if (S_ISSOCK(file->mode))
		return RESOURCE_SOCKET;
	return S_ISFIFO(file->mode) ? RESOURCE_PIPE : RESOURCE_FILE;
}

static void append_unix(GString *text, const char *lead,
			const struct sockaddr_un *address)
{
	const char *path = address->sun_path;
	bool abstract = !*path;

	g_string_append_printf(text, "%s%s%.*s", lead, abstract ? "@" : "",
			       (int)sizeof(address->sun_path) - abstract,
			       path + abstract);
}

static void append_address(GString *text, const char *lead,
			   const struct sockaddr_storage *address)
{
	char host[INET6_ADDRSTRLEN], port[NI_MAXSERV];

	if (address->ss_family == AF_UNIX)
		append_unix(text, lead, (const struct sockaddr_un *)address);
	else if (!getnameinfo((const struct sockaddr *)address,
			      sizeof(*address), host, sizeof(host), port,
			      sizeof(port), NI_NUMERICHOST | NI_NUMERICSERV) &&
		 strcmp(port, "0") != 0)
		g_string_append_printf(text,
				       address->ss_family == AF_INET6 ?
					       "%s[%s]:%s" :
					       "%s%s:%s",
				       lead, host, port);
}

char *descriptor_socket_name(const struct event_file *file)
{
	GString *text = g_string_new(file->name);
	size_t bare;

	/* The kernel says "TCP", "TCPv6" or "UNIX-STREAM". */
	g_string_truncate(text, strcspn(text->str, "-v"));
	bare = g_string_ascii_down(text)->len;
	append_address(text, " ", &file->local);
	append_address(text, " -> ", &file->remote);
	if (text->len == bare)
		g_string_append_printf(text, " socket:[%" PRIu64 "]",
				       file->inode);
	return g_string_free(text, FALSE);
}

struct sockaddr_un descriptor_unix_argument(const u8 *bytes, size_t size)
{
	struct sockaddr_un name = {};

	memcpy(&name, bytes, MIN(size, sizeof(name)));
	if (name.sun_family != AF_UNIX)
		return (struct sockaddr_un){};
	/* A path ends at its NUL, whatever follows. */
	if (*name.sun_path) {
		size = strnlen(name.sun_path, sizeof(name.sun_path));
		memset(name.sun_path + size, 0, sizeof(name.sun_path) - size);
	}
	return name;
}

/* A unix socket has no peer until connect() returns, but the call names it. */
static char *socket_name(const struct event *event)
{
	struct sockaddr_un wanted =
		descriptor_unix_argument(event->arg_bytes,
					 MIN(event->args[2], event->nr_arg_bytes));
	struct event_file file = event->file;

	if (wanted.sun_family && !strcmp(syscall_of(event)->name, "connect"))
		memcpy(&file.remote, &wanted, sizeof(wanted));
	return descriptor_socket_name(&file);
}

/* Outside exec, reading this link takes no lock of the target and asks no file system. */
static char *file_name(const struct event *event)
{
	g_autofree char *link = g_strdup_printf("/proc/%u/task/%u/fd/%u",
						event->tgid, event->tid,
						(u32)event->args[0]);
	g_autofree char *path = process_is_in_exec(event->tid) ?
					NULL :
					g_file_read_link(link, NULL);
	const char *last = path ? strrchr(path, '/') : NULL;

	/* The descriptor may stand for another file by now. */
	if (last && g_str_has_prefix(last + 1, event->file.name) &&
	    (!last[1 + strlen(event->file.name)] ||
	     last[1 + strlen(event->file.name)] == ' ' ||
	     strlen(event->file.name) == sizeof(event->file.name) - 1))
		return g_steal_pointer(&path);
	/* The root of any mount has this name. */
	return g_strdup(strcmp(event->file.name, "/") ? event->file.name : "");
}

char *descriptor_name(const struct event *event)
{
	const struct event_file *file = &event->file;

	if (S_ISSOCK(file->mode))
		return socket_name(event);
	if (S_ISFIFO(file->mode) && !*file->name)
		return g_strdup_printf("pipe:[%" PRIu64 "]", file->inode);
	return file_name(event);
}

char *descriptor_path_argument(const struct event *event)
{
	const char *bytes = (const char *)event->arg_bytes;
	int length = (int)strnlen(bytes, event->nr_arg_bytes);

	return g_strdup_printf("%.*s%s", length, bytes,
			       length && length == (int)event->nr_arg_bytes ?
				       "..." :
				       "");
}
