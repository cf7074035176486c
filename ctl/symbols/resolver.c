// SPDX-License-Identifier: GPL-2.0
/* Sets up the tracking of mappings and the user and kernel resolvers. */
#include "symbols/resolver.h"

#include <sys/resource.h>
#include <unistd.h>

#include "symbols/kernel/kernel_resolver.h"
#include "symbols/user_resolver.h"
#include "util/clock.h"

struct resolver {
	struct frame_builder *builder;
	struct kernel_resolver *kernel;
	struct tracker *tracker;
	struct sideband *sideband; /* NULL if the kernel refused it. */
	GError *refusal;
	struct user_resolver *user;
};

/* The fewer descriptors there are, the more often files are closed and read again. */
static void allow_many_files(void)
{
	struct rlimit limit;

	if (getrlimit(RLIMIT_NOFILE, &limit))
		return;
	limit.rlim_cur = limit.rlim_max;
	setrlimit(RLIMIT_NOFILE, &limit);
}

/* In the /proc of another PID namespace, ids would name other processes. */
static bool check_proc(GError **err)
{
	g_autofree char *self = g_file_read_link("/proc/self", NULL);

	if (self && strtol(self, NULL, 10) == getpid())
		return true;
	return fail(err,
		    "/proc is not that of sampctl's PID namespace: mount -t proc none /proc");
}

struct resolver *resolver_create(const struct symbol_options *options,
				 struct dictionary *dict, bool children,
				 GError **err)
{
	struct resolver *resolver __destroy(resolver) =
		g_new0(struct resolver, 1);

	if (!check_proc(err))
		return NULL;
	resolver->builder = frame_builder_create(options, dict, err);
	if (!resolver->builder)
		return NULL;
	resolver->kernel = kernel_resolver_create(resolver->builder, "/",
						  options->vmlinux, err);
	if (!resolver->kernel)
		return NULL;
	allow_many_files();
	resolver->tracker = tracker_create(children);
	resolver->sideband = sideband_create(resolver->tracker, children,
					     options->one_tick,
					     &resolver->refusal);
	resolver->user = user_resolver_create(resolver->builder,
					      resolver->tracker,
					      resolver->sideband);
	return g_steal_pointer(&resolver);
}

void resolver_destroy(struct resolver *resolver)
{
	g_clear_pointer(&resolver->user, user_resolver_destroy);
	g_clear_error(&resolver->refusal);
	g_clear_pointer(&resolver->sideband, sideband_destroy);
	g_clear_pointer(&resolver->tracker, tracker_destroy);
	g_clear_pointer(&resolver->kernel, kernel_resolver_destroy);
	g_clear_pointer(&resolver->builder, frame_builder_destroy);
	g_free(resolver);
}

struct user_resolver *resolver_user(struct resolver *resolver)
{
	return resolver->user;
}

void resolver_use_module(struct resolver *resolver)
{
	kernel_resolver_use_module(resolver->kernel);
}

void resolver_preload_kernel(struct resolver *resolver)
{
	kernel_resolver_preload(resolver->kernel);
}

void resolver_preload_user(struct resolver *resolver, u32 tgid, u64 addr)
{
	user_resolver_preload(resolver->user, tgid, now_ns(), addr);
}

void resolver_expect(struct resolver *resolver, u32 tgid)
{
	if (tgid)
		tracker_follow(resolver->tracker, tgid);
}

void resolver_read_ahead(struct resolver *resolver, u32 tgid, u64 time_ns)
{
	user_resolver_read_ahead(resolver->user, tgid, time_ns);
}

void resolver_advance(struct resolver *resolver, u64 time_ns)
{
	struct dictionary *dict = resolver->builder->dict;

	if (resolver->refusal)
		dictionary_note(dict, 0,
				"names can be wrong after an exec or a dlclose, as mappings cannot be followed: %s",
				resolver->refusal->message);
	if (tracker_lost_events(resolver->tracker))
		dictionary_note(dict, 0,
				"some changes of mappings were missed, so code that was loaded at such a time may be misnamed");
	tracker_advance(resolver->tracker, time_ns);
}

u32 resolver_kernel_stack(struct resolver *resolver, const u64 *addrs,
			  size_t count, bool exact)
{
	return kernel_resolver_stack(resolver->kernel, addrs, count, exact);
}

u32 resolver_user_stack(struct resolver *resolver,
			const struct user_capture *capture,
			enum stack_quality *quality)
{
	return user_resolver_stack(resolver->user, capture, quality);
}

void resolver_walk_early(struct resolver *resolver,
			 struct user_capture *captures, u32 count, u32 nr_threads)
{
	user_resolver_walk_early(resolver->user, captures, count, nr_threads);
}

char *resolver_user_variable(struct resolver *resolver, u32 tgid, u64 time_ns,
			     u64 addr)
{
	return user_resolver_variable(resolver->user, tgid, time_ns, addr);
}

char *resolver_kernel_variable(struct resolver *resolver, u64 addr)
{
	return kernel_resolver_variable(resolver->kernel, addr);
}
