// SPDX-License-Identifier: GPL-2.0
/* Rereads a process's perf map as needed, and notes why a name is missing. */
#include "symbols/jit.h"

#include "symbols/perfmap.h"
#include "util/clock.h"

/*
 * With -X perf, Python calls each function through a copy of one trampoline. On
 * x86-64 some releases give it no frame pointer:
 *
 *	[endbr64]; sub $8, %rsp; call *%rcx; add $8, %rsp; ret
 *
 * The one that has a frame pointer is three bytes shorter.
 */
#define TRAMPOLINE_SIZE 11
#define ENDBR_SIZE 4

struct jit {
	struct frame_builder *builder;
	struct file_root *root;
	char *path;
	u32 object;
	struct perf_map *map;
	enum perf_map_state state;
	u32 noted_states; /* A bit for each that has had its note. */
	u64 read_ns;
	struct rule *trampoline[2]; /* With nothing, and with one word, on the stack. */
};

struct jit *jit_create(struct frame_builder *builder, struct file_root *root,
		       u32 tgid)
{
	struct jit *jit = g_new0(struct jit, 1);

	jit->builder = builder;
	jit->root = file_root_get(root);
	jit->path = g_strdup_printf("/tmp/perf-%u.map",
				    root ? root->inner_tgid : tgid);
	jit->object = frame_builder_object(builder, OBJECT_JIT, jit->path, NULL);
	jit->map = perf_map_create();
	jit->state = PERF_MAP_MISSING;
	return jit;
}

void jit_destroy(struct jit *jit)
{
	perf_map_destroy(jit->map);
	file_root_put(jit->root);
	g_free(jit->trampoline[0]);
	g_free(jit->trampoline[1]);
	g_free(jit->path);
	g_free(jit);
}

static void note_unnamed(struct jit *jit)
{
	struct dictionary *dict = jit->builder->dict;

	if (jit->noted_states & 1U << jit->state)
		return;
	jit->noted_states |= 1U << jit->state;
	switch (jit->state) {
	case PERF_MAP_MISSING:
		dictionary_note(dict, jit->object,
				"no names for generated code: %s is missing, or not a plain file of the process's user (node --perf-basic-prof and jcmd PID Compiler.perfmap write it)",
				jit->path);
		break;
	case PERF_MAP_TOO_LARGE:
		dictionary_note(dict, jit->object,
				"names for generated code are missing: %s has more than %d MiB or %d functions",
				jit->path, MAX_PERF_MAP_SIZE >> 20,
				MAX_PERF_MAP_ENTRIES);
		break;
	case PERF_MAP_READ:
		dictionary_note(dict, jit->object,
				"some generated code has no line \"START SIZE NAME\" in %s: if it gets one later, run 'sampctl symbolize --symfs /'",
				jit->path);
		break;
	}
}

u32 jit_frame(struct jit *jit, u64 addr, u32 flags, u64 time_ns)
{
	const struct range *code;

	if (jit->root && time_ns >= jit->read_ns) {
		jit->read_ns = now_ns();
		jit->state = perf_map_update(jit->map, jit->root, jit->path);
	}
	code = perf_map_find(jit->map, addr - !!(flags & FRAME_RETURN));
	if (!code) {
		note_unnamed(jit);
		return frame_builder_plain_frame(jit->builder, jit->object,
						 addr, flags, NULL);
	}
	/* There are no lines to tell apart, so one frame does for the function. */
	return frame_builder_plain_frame(jit->builder, jit->object, code->start,
					 0, code->name);
}

const struct rule *jit_rule(struct jit *jit, const struct arch *arch, u64 addr,
			    u32 flags)
{
	const struct range *code =
		perf_map_find(jit->map, addr - !!(flags & FRAME_RETURN));
	u64 size = code ? code->end - code->start : 0;
	bool pushed;

	if (arch != &arch_x86_64 ||
	    (size != TRAMPOLINE_SIZE && size != ENDBR_SIZE + TRAMPOLINE_SIZE) ||
	    !g_str_has_prefix(code->name, "py::"))
		return NULL;
	/* It is after the "sub", and before the "ret". */
	pushed = addr > code->end - TRAMPOLINE_SIZE && addr < code->end - 1;
	if (!jit->trampoline[pushed]) {
		jit->trampoline[pushed] =
			rule_create(arch, arch->sp,
				    (1 + pushed) * (s64)sizeof(u64));
		jit->trampoline[pushed]->flags |= RULE_INFERRED;
	}
	return jit->trampoline[pushed];
}
