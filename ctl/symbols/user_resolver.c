// SPDX-License-Identifier: GPL-2.0
/*
 * Drives the unwinder, and finds the mapping, object and frames of each
 * address.
 */
#include "symbols/user_resolver.h"

#include "elf/demangle.h"
#include "elf/segments.h"
#include "maps/mapped_file.h"
#include "symbols/code_site.h"
#include "symbols/early_walk.h"
#include "symbols/frame_list.h"
#include "symbols/jit.h"

/* On a sick machine there could be a note for each process. */
#define MAX_NOTED 8

/* What has had a note of its own, of one kind of trouble. */
struct noted {
	u32 ids[MAX_NOTED];
	u32 count;
};

struct user_resolver {
	struct frame_builder *builder;
	struct tracker *tracker;
	struct sideband *sideband;
	struct frame_list frames; /* Of the stack being walked. */
	struct noted processes;
	struct noted files;
	struct site_cache cache;
};

struct walk {
	struct user_resolver *user;
	const struct user_capture *capture;
	const struct arch *arch;
	struct address_space *space;
	u64 version;
	struct rule *frame_pointer; /* Made when first needed. */

	/* Only for user_resolver_frames(). */
	GArray *kept;
	const struct unwind_state *state;
	struct walked_frame *visited;
	u64 known; /* The registers of the next frame. */
};

struct user_resolver *user_resolver_create(struct frame_builder *builder,
					   struct tracker *tracker,
					   struct sideband *sideband)
{
	struct user_resolver *user = g_new0(struct user_resolver, 1);

	user->builder = builder;
	user->tracker = tracker;
	user->sideband = sideband;
	return user;
}

void user_resolver_destroy(struct user_resolver *user)
{
	g_free(user->frames.ids);
	g_free(user);
}

static void catch_up(struct user_resolver *user, u64 time_ns)
{
	if (user->sideband)
		sideband_catch_up(user->sideband, time_ns);
}

static bool may_note(struct noted *noted, u32 id)
{
	for (u32 i = 0; i < noted->count; i++) {
		if (noted->ids[i] == id)
			return true;
	}
	if (noted->count == MAX_NOTED)
		return false;
	noted->ids[noted->count++] = id;
	return true;
}

static void note_unread(struct user_resolver *user, u32 tgid, const char *reason)
{
	struct dictionary *dict = user->builder->dict;

	if (may_note(&user->processes, tgid))
		dictionary_note(dict, 0,
				"user stacks of process %u are missing: /proc/%u/maps could not be read%s",
				tgid, tgid, reason);
	else
		dictionary_note(dict, 0,
				"user stacks of more processes are missing: their maps could not be read%s",
				reason);
}

static void await_proc_maps(struct user_resolver *user, struct proc_maps *maps)
{
	if (!maps)
		return;
	if (!job_wait(&maps->job)) {
		note_unread(user, maps->tgid,
			    job_has_begun(&maps->job) ?
				    " in time, as mmap_lock is held" :
				    ", as " NO_WORKER);
		return;
	}
	if (maps->error) {
		g_autofree char *reason =
			g_strdup_printf(" (%s)", g_strerror(maps->error));

		note_unread(user, maps->tgid, reason);
	}
	/*
	 * An exec may have raced with the reading: apply the events up to then.
	 */
	catch_up(user, maps->finished_ns);
}

static struct address_space *await_space(struct user_resolver *user, u32 tgid,
					 u64 time_ns)
{
	struct address_space *space;

	/* No walk is under way, so only the cache points into objects. */
	if (binary_cache_make_room(tracker_binaries(user->tracker)))
		memset(&user->cache, 0, sizeof(user->cache));
	catch_up(user, time_ns);
	space = tracker_space(user->tracker, tgid, time_ns);
	await_proc_maps(user, space->initial_maps);
	return space;
}

static struct elf_object *await_object(struct user_resolver *user,
				       struct mapping *mapping, u32 tgid, u32 tid)
{
	struct binary *binary =
		mapped_file_open(mapping, tracker_binaries(user->tracker), tgid,
				 tid);
	struct elf_object *object;
	u32 id;

	if (!binary)
		return NULL;
	if (binary->symbols.data)
		return binary->symbols.data;
	id = frame_builder_object(user->builder,
				  mapping->kind == MAPPING_VDSO ? OBJECT_VDSO :
								  OBJECT_USER,
				  mapping->region.file.path,
				  binary->file->build_id);
	object = elf_object_create(user->builder, id, binary->file, binary->root);
	attachment_set(&binary->symbols, object,
		       (GDestroyNotify)elf_object_destroy);
	return object;
}

static void add_frame(struct walk *walk, u32 frame)
{
	frame_list_add(&walk->user->frames, frame);
}

static const struct rule *add_without_rule(struct walk *walk, u32 frame)
{
	add_frame(walk, frame);
	if (!walk->frame_pointer)
		walk->frame_pointer = rule_frame_pointer(walk->arch);
	return walk->frame_pointer;
}

static const struct rule *visit_generated(struct walk *walk, u64 pc, u32 flags)
{
	const struct user_capture *capture = walk->capture;
	struct address_space *space = walk->space;
	const struct rule *rule;

	if (!space->jit.data) {
		/* The space's root may be inherited, with the parent's id. */
		struct file_root *root = file_root_of_thread(capture->tid);
		struct jit *jit = jit_create(walk->user->builder,
					     root ?: address_space_root(space),
					     capture->tgid);

		attachment_set(&space->jit, jit, (GDestroyNotify)jit_destroy);
		file_root_put(root);
	}
	rule = add_without_rule(walk, jit_frame(space->jit.data, pc, flags,
						capture->time_ns));
	return jit_rule(space->jit.data, walk->arch, pc, flags) ?: rule;
}

/* The file's code may keep no frame pointer, so the stack ends here. */
static void visit_unopened(struct walk *walk, struct mapping *mapping,
			   u64 offset, u32 flags)
{
	struct frame_builder *builder = walk->user->builder;
	const char *path = mapping->region.file.path;
	u32 object = frame_builder_object(builder, OBJECT_USER, path, NULL);

	if (may_note(&walk->user->files, object))
		dictionary_note(builder->dict, object, "no symbols for %s: %s",
				path, mapped_file_problem(mapping));
	else
		dictionary_note(builder->dict, 0,
				"no symbols for other files either: %s",
				mapped_file_problem(mapping));
	add_frame(walk, frame_builder_plain_frame(builder, object, offset,
						  flags, NULL));
}

static const struct rule *visit_object(struct walk *walk,
				       struct elf_object *object, u64 pc,
				       u64 offset, enum pc_kind kind)
{
	bool is_return = kind >= PC_RETURN;
	u32 flags = is_return ? FRAME_RETURN : 0;
	const struct code_site *site;
	u64 addr;

	if (object->arch != walk->arch ||
	    !segments_address(object->segments, offset - is_return,
			      offset - is_return + 1, &addr)) {
		if (!is_return)
			add_frame(walk,
				  frame_builder_plain_frame(walk->user->builder,
							    object->ref.id,
							    offset, 0, NULL));
		return NULL;
	}
	addr += is_return;
	if (kind == PC_INFERRED && !is_return_site(object, addr))
		return NULL;
	site = code_site_at(object, addr, flags);
	if (walk->visited)
		*walk->visited = (struct walked_frame){ .object = object,
							.site = site,
							.addr = addr,
							.is_return = is_return };
	site_cache_add(&walk->user->cache,
		       &(struct cached_site){ pc, walk->version, kind, site });
	return frame_list_add_site(&walk->user->frames, site);
}

static struct mapping *find_mapping(struct walk *walk, u64 addr, enum pc_kind kind)
{
	struct tracker *tracker = walk->user->tracker;
	struct proc_maps *maps = walk->space->initial_maps;
	u64 time_ns = walk->capture->time_ns;
	struct mapping *mapping =
		tracker_find(tracker, walk->space, addr, time_ns);

	/* Reread the maps only for the PC: any other address could be garbage. */
	if (mapping || kind != PC_FIRST || (maps && !job_done(&maps->job)))
		return mapping;
	await_proc_maps(walk->user, tracker_reread_maps(tracker, walk->space));
	return tracker_find(tracker, walk->space, addr, time_ns);
}

/* The object that the code was moved from, if it was. */
static struct elf_object *find_host(struct walk *walk, struct mapping *mapping,
				    u64 addr, u64 *offset)
{
	struct user_resolver *user = walk->user;
	struct elf_object *object;

	if (mapping->over_file) {
		await_proc_maps(user,
				tracker_reread_maps(user->tracker, walk->space));
		tracker_find_host(user->tracker, walk->space, mapping, addr);
	}
	if (!mapping->host)
		return NULL;
	object = await_object(user, mapping->host, walk->capture->tgid,
			      walk->capture->tid);
	return object && segments_code_offset(object->segments,
					      mapping->host->region.start,
					      mapping->host->region.offset,
					      mapping->host->region.is_data,
					      addr, offset) ?
		       object :
		       NULL;
}

G_GNUC_NO_INLINE
static const struct rule *visit_uncached(struct walk *walk, u64 pc,
					 enum pc_kind kind)
{
	bool is_return = kind >= PC_RETURN;
	u32 flags = is_return ? FRAME_RETURN : 0;
	struct mapping *mapping = find_mapping(walk, pc - is_return, kind);
	struct elf_object *object;
	u64 offset;

	if (!mapping) {
		if (kind == PC_FIRST)
			add_frame(walk,
				  frame_builder_plain_frame(walk->user->builder,
							    0, pc, 0, NULL));
		return NULL;
	}
	object = find_host(walk, mapping, pc - is_return, &offset);
	if (object)
		return visit_object(walk, object, pc, offset + is_return, kind);
	offset = pc - mapping->region.start + mapping->region.offset;
	object = await_object(walk->user, mapping, walk->capture->tgid,
			      walk->capture->tid);
	if (object)
		return visit_object(walk, object, pc, offset, kind);
	if (!mapped_file_problem(mapping))
		return visit_generated(walk, pc, flags);
	visit_unopened(walk, mapping, offset, flags);
	return NULL;
}

static const struct rule *visit(void *data, u64 pc, enum pc_kind kind)
{
	struct walk *walk = data;
	const struct code_site *site =
		site_cache_find(&walk->user->cache, walk->version, pc, kind);

	return site ? frame_list_add_site(&walk->user->frames, site) :
		      visit_uncached(walk, pc, kind);
}

/* The cache of sites does not know their objects, so this goes without it. */
static const struct rule *visit_and_keep(void *data, u64 pc, enum pc_kind kind)
{
	struct walk *walk = data;
	size_t nr_inner = walk->user->frames.count;
	struct walked_frame frame = {};
	const struct rule *rule;

	walk->visited = &frame;
	rule = visit_uncached(walk, pc, kind);
	walk->visited = NULL;
	walk->known =
		frame_state_init(&frame.state, walk->state, walk->known, rule);
	frame.stack = nr_inner;
	g_array_append_val(walk->kept, frame);
	return rule;
}

/* Until now, the stack of each of @frames is how many functions lie inside it. */
static void number_stacks(const struct dictionary *dict, GArray *frames, u32 stack)
{
	u32 passed = 0;

	for (u32 i = 0; i < frames->len; i++) {
		struct walked_frame *frame =
			&g_array_index(frames, struct walked_frame, i);

		for (; passed < frame->stack; passed++)
			stack = dictionary_stack_at(dict, stack)->caller;
		frame->stack = stack;
	}
}

static u32 add_callees(struct user_resolver *user, u32 stack, const u32 *frames,
		       size_t count)
{
	struct dictionary *dict = user->builder->dict;

	while (count--)
		stack = dictionary_stack(dict, stack, frames[count]);
	return stack;
}

u32 user_resolver_frames(struct user_resolver *user,
			 const struct user_capture *capture,
			 enum stack_quality *quality, GArray *frames)
{
	const struct early_walk *early = &capture->early;
	struct unwind_state state;
	struct walk walk = {
		.user = user, .capture = capture, .kept = frames, .state = &state
	};
	u32 stack;

	*quality = capture->nr_regs ? STACK_UNREADABLE : STACK_NONE;
	/* A process outside sampctl's PID namespace has no id to look at. */
	if (!capture->tgid || !user_capture_load(capture, &state))
		return 0;
	walk.arch = state.arch;
	walk.known = known_at_capture(state.arch, capture->in_syscall);
	walk.space = await_space(user, capture->tgid, capture->time_ns);
	walk.version =
		tracker_version(user->tracker, walk.space, capture->time_ns);

	if (!frames && early->version && early->version == walk.version) {
		*quality = early->quality;
		stack = add_callees(user, early->stack, early->frames,
				    early->nr_frames);
	} else {
		user->frames.count = 0;
		*quality = unwind(&state, frames ? visit_and_keep : visit, &walk);
		stack = add_callees(user, 0, user->frames.ids,
				    user->frames.count);
		g_free(walk.frame_pointer);
	}
	if (frames)
		number_stacks(user->builder->dict, frames, stack);
	if (*quality == STACK_CAPPED && !capture->capped)
		*quality = STACK_TRUNCATED;
	return stack;
}

u32 user_resolver_stack(struct user_resolver *user,
			const struct user_capture *capture,
			enum stack_quality *quality)
{
	return user_resolver_frames(user, capture, quality, NULL);
}

void user_resolver_walk_early(struct user_resolver *user,
			      struct user_capture *captures, u32 count,
			      u32 nr_threads)
{
	/* Values need the registers of each frame, which an early walk does not keep. */
	if (user->builder->values)
		return;
	for (struct user_capture *c = captures; c < captures + count; c++) {
		const struct address_space *space;

		if (!c->tgid || !arch_of_capture(c->nr_regs, c->compat))
			continue;
		catch_up(user, c->time_ns);
		space = tracker_space(user->tracker, c->tgid, c->time_ns);
		c->early.version =
			tracker_version(user->tracker, space, c->time_ns);
	}
	early_walks_run(&user->cache, user->builder->dict, captures, count,
			nr_threads);
}

/*
 * The object that has @addr, which becomes an address in that object. Only code
 * mappings are tracked, so data is found from the nearest one below it.
 */
static struct elf_object *object_around(struct user_resolver *user,
					const struct address_space *space,
					u32 tgid, u64 time_ns, u64 *addr)
{
	struct mapping *mapping =
		tracker_find_below(user->tracker, space, *addr, time_ns);
	struct elf_object *object =
		mapping ? await_object(user, mapping, tgid, tgid) : NULL;
	const struct region *code;
	u64 start;

	if (!object)
		return NULL;
	code = &mapping->region;
	if (!segments_address(object->segments, code->offset,
			      code->offset + (code->end - code->start), &start))
		return NULL;
	*addr += start - code->start;
	return segments_contain(object->segments, *addr) ? object : NULL;
}

char *user_resolver_variable(struct user_resolver *user, u32 tgid, u64 time_ns,
			     u64 addr)
{
	struct elf_object *object;

	if (!tgid)
		return NULL;
	object = object_around(user, await_space(user, tgid, time_ns), tgid,
			       time_ns, &addr);
	return object ? elf_object_variable(object, addr) : NULL;
}

char *user_resolver_pointee(struct user_resolver *user,
			    const struct user_capture *capture, u64 addr)
{
	/* Not await_space(), which may free the objects of the walked frames. */
	const struct address_space *space =
		tracker_space(user->tracker, capture->tgid, capture->time_ns);
	struct elf_object *object = object_around(user, space, capture->tgid,
						  capture->time_ns, &addr);
	const struct range *symbol;
	g_autofree char *name = NULL;

	if (!object)
		return NULL;
	symbol = debuginfo_variable(object->info, addr) ?:
			 debuginfo_function(object->info, addr);
	if (!symbol)
		return NULL;
	name = demangle(symbol->name);
	if (addr == symbol->start)
		return g_steal_pointer(&name);
	return g_strdup_printf("%s+%" PRIu64, name, addr - symbol->start);
}

void user_resolver_read_ahead(struct user_resolver *user, u32 tgid, u64 time_ns)
{
	if (!tgid)
		return;
	/* The process may be new, and known by its fork. */
	catch_up(user, time_ns);
	tracker_space(user->tracker, tgid, time_ns);
}

void user_resolver_preload(struct user_resolver *user, u32 tgid, u64 time_ns,
			   u64 addr)
{
	struct mapping *mapping = tracker_find(user->tracker,
					       await_space(user, tgid, time_ns),
					       addr, time_ns);
	struct elf_object *object =
		mapping ? await_object(user, mapping, tgid, tgid) : NULL;

	if (object)
		debuginfo_preload(object->info);
}
