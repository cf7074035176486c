// SPDX-License-Identifier: GPL-2.0
/* Reads the module's log of mappings, through a socket of its own. */
#include <poll.h>
#include <sys/mman.h>
#include <unistd.h>

#include "maps/map_source.h"
#include "netlink/changes.h"
#include "util/clock.h"

struct module_source {
	struct map_source source;
	struct transport *transport;
};

static void add_event(const struct map_change *change, void *events)
{
	static const enum map_event_type types[] = {
		[STACKSAMPLER_CHANGE_FORK] = MAP_EVENT_FORK,
		[STACKSAMPLER_CHANGE_EXEC] = MAP_EVENT_EXEC,
		[STACKSAMPLER_CHANGE_MAP] = MAP_EVENT_MAP,
		[STACKSAMPLER_CHANGE_LOST] = MAP_EVENT_LOST,
	};
	/* What perf calls these. */
	char *nameless = change->inode ? "//toolong" : "//anon";
	struct map_event event = {
		.time_ns = change->time_ns,
		.tgid = change->tgid,
		.tid = change->tid,
		.parent = change->parent,
		.region = {
			.start = change->start,
			.end = change->end,
			.offset = change->offset,
			.file = { change->device, change->inode,
				  change->path ?: nameless },
		},
	};

	if (!change->kind || change->kind >= G_N_ELEMENTS(types))
		return;
	event.type = types[change->kind];
	g_ptr_array_add(events, map_event_copy(&event));
}

static struct module_source *module_of(struct map_source *source)
{
	return container_of(source, struct module_source, source);
}

static void module_read(struct map_source *source, GPtrArray *events)
{
	struct map_event lost = { .type = MAP_EVENT_LOST, .time_ns = now_ns() };
	u32 before = events->len;

	if (!changes_read(module_of(source)->transport, add_event, events, NULL))
		g_ptr_array_add(events, map_event_copy(&lost));
	source->tells_of_next = events->len == before;
}

static void module_watch(struct map_source *source, GArray *fds,
			 GPtrArray *events G_GNUC_UNUSED)
{
	struct pollfd fd = { .fd = transport_fd(module_of(source)->transport),
			     .events = POLLIN };

	g_array_append_val(fds, fd);
}

static void module_destroy(struct map_source *source)
{
	struct module_source *module = module_of(source);

	transport_destroy(module->transport);
	g_free(module);
}

static void spot_own_mapping(const struct map_change *change, void *seen)
{
	if (change->kind == STACKSAMPLER_CHANGE_MAP &&
	    change->tgid == (u32)getpid())
		*(bool *)seen = true;
}

/* The sysctl kernel.ftrace_enabled, for one, can silence a kprobe that is enabled. */
static bool try_log(struct transport *transport, GError **err)
{
	void *page = mmap(NULL, 1, PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	bool seen = false;

	if (page == MAP_FAILED)
		return fail(err, "cannot map a page to try the log with: %m");
	munmap(page, 1);
	return changes_read(transport, spot_own_mapping, &seen, err) &&
	       (seen || fail(err, "kprobes are turned off"));
}

struct map_source *module_source_create(GError **err)
{
	struct transport *transport __destroy(transport) = transport_create(err);
	struct module_source *module;

	if (!transport || !changes_track(transport, err) ||
	    !try_log(transport, err))
		return NULL;
	module = g_new(struct module_source, 1);
	*module = (struct module_source){
		.source = { .read = module_read,
			    .watch = module_watch,
			    .destroy = module_destroy },
		.transport = g_steal_pointer(&transport),
	};
	return &module->source;
}
