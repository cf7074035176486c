// SPDX-License-Identifier: GPL-2.0
/* Defines the resolver's functions, so that the linker leaves the real ones out. */
#include "collect/stage.h"

#include "lib/frames.h"

/* The one address of a staged capture is the GQuark of its whole stack. */
static u32 stack_of(struct resolver *resolver, u64 quark, enum object_kind kind,
		    const char *path)
{
	return frames_parse((struct dictionary *)resolver, kind, path,
			    g_quark_to_string(quark));
}

static GQuark quark_of(const char *innermost_first)
{
	g_auto(GStrv) names = g_strsplit(innermost_first, " ", 0);
	g_autoptr(GString) text = g_string_new(NULL);

	for (u32 i = g_strv_length(names); i--;)
		g_string_append_printf(text, "%s%s", names[i], i ? " " : "");
	return g_quark_from_string(text->str);
}

u32 resolver_kernel_stack(struct resolver *resolver, const u64 *addrs,
			  size_t count G_GNUC_UNUSED, bool exact G_GNUC_UNUSED)
{
	return stack_of(resolver, addrs[0], OBJECT_KERNEL, "vmlinux");
}

u32 resolver_user_stack(struct resolver *resolver,
			const struct user_capture *capture,
			enum stack_quality *quality)
{
	*quality = STACK_WHOLE;
	return stack_of(resolver, capture->regs[0], OBJECT_USER, FRAMES_LIBC);
}

char *resolver_user_variable(struct resolver *resolver G_GNUC_UNUSED,
			     u32 tgid G_GNUC_UNUSED, u64 time_ns G_GNUC_UNUSED,
			     u64 addr G_GNUC_UNUSED)
{
	return NULL;
}

char *resolver_kernel_variable(struct resolver *resolver G_GNUC_UNUSED,
			       u64 addr G_GNUC_UNUSED)
{
	return NULL;
}

void stage_init(struct stage *stage)
{
	stage->profile = profile_create();
	stage->dict = dictionary_create(&stage->profile->sink);
	stage->collector = collector_create(stage->dict, &stage->profile->sink,
					    (struct resolver *)stage->dict, 0);
	stage->outsiders = g_hash_table_new(NULL, NULL);
}

void stage_deinit(struct stage *stage)
{
	g_hash_table_destroy(stage->outsiders);
	collector_destroy(stage->collector);
	dictionary_destroy(stage->dict);
	profile_destroy(stage->profile);
}

struct event stage_event(u64 thread, u64 tick)
{
	return (struct event){
		.cmd = STACKSAMPLER_CMD_SAMPLES,
		.thread = thread,
		.tid = STAGE_TGID + thread,
		.ns_tid = STAGE_TGID + thread,
		.tgid = STAGE_TGID,
		.name = "thread",
		.tick = tick,
	};
}

void stage_capture(struct event *event, const char *kernel, const char *user)
{
	event->captured = true;
	event->frames[0] = quark_of(kernel);
	event->nr_frames = 1;
	event->regs[0] = quark_of(user);
	event->nr_regs = 1;
}

const char *stage_stack(const struct stage *stage, u32 stack)
{
	static char text[1024];

	*text = '\0';
	for (; stack; stack = profile_stack(stage->profile, stack)->caller) {
		g_strlcat(text, *text ? " " : "", sizeof(text));
		g_strlcat(text, profile_leaf(stage->profile, stack)->name,
			  sizeof(text));
	}
	return text;
}
