// SPDX-License-Identifier: GPL-2.0
#include "symbols/user_resolver.h"

#include "elf/segments.h"
#include "symbols/jit.h"
#include "symbols/object.h"
#include "unwind/unwind.h"

#define MEMO_BITS 12

/* What an address led to lately, in one version of a space. */
struct memo {
	u64 pc;
	u64 version;
	enum pc_kind kind;
	const struct site *site;
};

struct user {
	struct namer *namer;
	struct tracker *tracker;
	struct sideband *sideband;
	u32 *frames; /* Of the stack being walked, innermost first. */
	u32 room;
	struct memo memos[1 << MEMO_BITS];
};

struct walk {
	struct user *user;
	const struct user_capture *capture;
	const struct arch *arch;
	struct space *space;
	u64 version;
	u32 nr_frames;
	struct rule *frame_pointer; /* Made when first needed. */
};

struct user *user_create(struct namer *namer, struct tracker *tracker,
			 struct sideband *sideband)
{
	struct user *user = g_new0(struct user, 1);

	user->namer = namer;
	user->tracker = tracker;
	user->sideband = sideband;
	return user;
}

void user_destroy(struct user *user)
{
	g_free(user->frames);
	g_free(user);
}

static void catch_up(struct user *user, u64 time_ns)
{
	if (user->sideband)
		sideband_catch_up(user->sideband, time_ns);
}

static void await_survey(struct user *user, struct survey *survey)
{
	if (!survey)
		return;
	/* Only the events up to its end can tell if it saw the right program. */
	if (job_wait(&survey->job))
		catch_up(user, survey->finished_ns);
	else
		dictionary_note(user->namer->dict, 0,
				"user stacks of process %u are missing: /proc/%u/maps could not be read in time, as its mmap_lock is held",
				survey->tgid, survey->tgid);
}

static struct space *await_space(struct user *user, u32 tgid, u64 time_ns)
{
	struct space *space;

	catch_up(user, time_ns);
	space = tracker_space(user->tracker, tgid, time_ns);
	await_survey(user, space->survey);
	return space;
}

static struct object *await_object(struct user *user, struct mapping *mapping)
{
	struct binary *binary;
	u32 id;

	if (!job_wait(&mapping->job) || !mapping->binary)
		return NULL;
	binary = mapping->binary;
	if (binary->object)
		return binary->object;
	id = namer_object(user->namer,
			  mapping->kind == MAPPING_VDSO ? OBJECT_VDSO :
							  OBJECT_USER,
			  mapping->region.file.path, binary->file->build_id);
	binary->object =
		object_create(user->namer, id, binary->file, binary->origin);
	return binary->object;
}

static void add_frame(struct walk *walk, u32 frame)
{
	struct user *user = walk->user;

	if (walk->nr_frames == user->room) {
		user->room = 2 * user->room + 64;
		user->frames = g_renew(u32, user->frames, user->room);
	}
	user->frames[walk->nr_frames++] = frame;
}

static const struct rule *add_site(struct walk *walk, const struct site *site)
{
	for (u32 i = site->frames->count; i--;)
		add_frame(walk, site->frames->ids[i]);
	return site->rule;
}

static struct memo *memo_of(const struct walk *walk, u64 pc)
{
	return &walk->user->memos[hash_bits(pc + (walk->version << 32), MEMO_BITS)];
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
	struct space *space = walk->space;

	if (!space->jit) {
		/* That of the space may be inherited, and have the parent's id. */
		struct origin *origin = origin_of_thread(capture->tid);

		space->jit = jit_create(walk->user->namer,
					origin ?: space->origin, capture->tgid);
		origin_put(origin);
	}
	return add_without_rule(walk, jit_frame(space->jit, pc, flags,
						capture->time_ns));
}

/* Its code may keep no frame pointer, so the stack ends here. */
static void visit_unopened(struct walk *walk, struct mapping *mapping,
			   u64 offset, u32 flags)
{
	struct namer *namer = walk->user->namer;
	const char *path = mapping->region.file.path;
	u32 object = namer_object(namer, OBJECT_USER, path, NULL);

	dictionary_note(namer->dict, object, "no symbols for %s: %s", path,
			job_done(&mapping->job) ?
				"it was gone before it could be opened" :
				"opening it blocks, on mmap_lock or on its file system");
	add_frame(walk, namer_plain_frame(namer, object, offset, flags, NULL));
}

static const struct rule *visit_object(struct walk *walk, struct object *object,
				       u64 pc, u64 offset, enum pc_kind kind)
{
	bool is_return = kind >= PC_RETURN;
	u32 flags = is_return ? FRAME_RETURN : 0;
	const struct site *site;
	u64 addr;

	if (object->arch != walk->arch ||
	    !segments_address(object->segments, offset - is_return,
			      offset - is_return + 1, &addr)) {
		if (!is_return)
			add_frame(walk, namer_plain_frame(walk->user->namer,
							  object->naming.object,
							  offset, 0, NULL));
		return NULL;
	}
	addr += is_return;
	if (kind == PC_INFERRED && !object_is_return_site(object, addr))
		return NULL;
	site = object_site(object, addr, flags);
	if (walk->version)
		*memo_of(walk, pc) =
			(struct memo){ pc, walk->version, kind, site };
	return add_site(walk, site);
}

static struct mapping *find_mapping(struct walk *walk, u64 addr, enum pc_kind kind)
{
	struct tracker *tracker = walk->user->tracker;
	struct survey *survey = walk->space->survey;
	u64 time_ns = walk->capture->time_ns;
	struct mapping *mapping =
		tracker_find(tracker, walk->space, addr, time_ns);

	/* Any other address could be junk, but the thread was running this one. */
	if (mapping || kind != PC_FIRST || (survey && !job_done(&survey->job)))
		return mapping;
	await_survey(walk->user, tracker_resurvey(tracker, walk->space));
	return tracker_find(tracker, walk->space, addr, time_ns);
}

G_GNUC_NO_INLINE
static const struct rule *visit_anew(struct walk *walk, u64 pc, enum pc_kind kind)
{
	bool is_return = kind >= PC_RETURN;
	u32 flags = is_return ? FRAME_RETURN : 0;
	struct mapping *mapping = find_mapping(walk, pc - is_return, kind);
	struct object *object;
	u64 offset;

	if (!mapping) {
		if (kind == PC_FIRST)
			add_frame(walk, namer_plain_frame(walk->user->namer, 0,
							  pc, 0, NULL));
		return NULL;
	}
	offset = pc - mapping->region.start + mapping->region.offset;
	object = await_object(walk->user, mapping);
	if (object)
		return visit_object(walk, object, pc, offset, kind);
	if (mapping->kind == MAPPING_ANONYMOUS ||
	    (job_done(&mapping->job) && mapping->not_elf))
		return visit_generated(walk, pc, flags);
	visit_unopened(walk, mapping, offset, flags);
	return NULL;
}

static const struct rule *visit(void *data, u64 pc, enum pc_kind kind)
{
	struct walk *walk = data;
	const struct memo *memo = memo_of(walk, pc);

	if (memo->pc == pc && memo->version == walk->version &&
	    memo->kind == kind && memo->site)
		return add_site(walk, memo->site);
	return visit_anew(walk, pc, kind);
}

u32 user_stack(struct user *user, const struct user_capture *capture,
	       enum stack_quality *quality)
{
	struct machine machine = {
		.arch = arch_of_capture(capture->nr_regs, capture->compat),
		.stack = capture->stack,
		.stack_size = capture->stack_size,
		.interrupted_sp = capture->interrupted_sp,
		.interrupted_size = capture->interrupted_size,
	};
	struct walk walk = { user, capture, .arch = machine.arch };
	u32 stack = 0;

	*quality = capture->nr_regs ? STACK_UNREADABLE : STACK_NONE;
	/* A process outside sampctl's PID namespace has no id to look at. */
	if (!machine.arch || !capture->tgid)
		return 0;
	arch_load_regs(machine.arch, capture->regs, machine.regs);
	machine.stack_start = machine.regs[machine.arch->sp];
	walk.space = await_space(user, capture->tgid, capture->time_ns);
	walk.version =
		tracker_version(user->tracker, walk.space, capture->time_ns);

	*quality = unwind(&machine, visit, &walk);
	if (*quality == STACK_CAPPED && !capture->capped)
		*quality = STACK_TRUNCATED;
	g_free(walk.frame_pointer);

	for (u32 i = walk.nr_frames; i--;)
		stack = dictionary_stack(user->namer->dict, stack,
					 user->frames[i]);
	return stack;
}

/* Data is not mapped as code, but lies at a known distance from some. */
char *user_variable(struct user *user, u32 tgid, u64 time_ns, u64 addr)
{
	const struct region *code;
	struct mapping *mapping;
	struct object *object;
	u64 start;

	if (!tgid)
		return NULL;
	mapping = tracker_find_below(user->tracker,
				     await_space(user, tgid, time_ns), addr,
				     time_ns);
	object = mapping ? await_object(user, mapping) : NULL;
	if (!object)
		return NULL;
	code = &mapping->region;
	if (!segments_address(object->segments, code->offset,
			      code->offset + (code->end - code->start), &start))
		return NULL;
	addr += start - code->start;
	return segments_contain(object->segments, addr) ?
		       object_variable(object, addr) :
		       NULL;
}
