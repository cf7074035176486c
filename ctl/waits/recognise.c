// SPDX-License-Identifier: GPL-2.0
/* Works out once which signs each name shows, and adds them up for a wait. */
#include "waits/recognise.h"

#include "util/intern.h"
#include "waits/sign_index.h"

struct known_name {
	const char *key;
	bool known;
	bool waits; /* See function_only_waits(). */
	struct marks *marks; /* NULL if it shows no sign, like most. */
};

struct known_wait {
	struct wait_sighting key;
	bool known;
	u8 kind;
};

struct recogniser {
	stack_reader read;
	const void *stacks;
	struct intern *names;
	struct intern *waits;
};

struct recogniser *recogniser_create(stack_reader read, const void *stacks)
{
	struct recogniser *r = g_new(struct recogniser, 1);

	*r = (struct recogniser){ read, stacks,
				  intern_create_for(struct known_name),
				  intern_create_for(struct known_wait) };
	return r;
}

void recogniser_destroy(struct recogniser *r)
{
	for (u32 id = 1; id <= intern_count(r->names); id++)
		g_free(((struct known_name *)intern_at(r->names, id))->marks);
	intern_destroy(r->waits);
	intern_destroy(r->names);
	g_free(r);
}

/* The bits of @sign, in every alternative. */
static u16 bits_of(enum sign sign)
{
	u16 bits = 0;

	for (int i = 0; i < MAX_ALTERNATIVES; i++)
		bits |= sign_bit(i, sign);
	return bits;
}

static const struct known_name *look_up(const struct recogniser *r,
					const char *text)
{
	struct known_name *name = intern_entry(r->names, &text);

	if (!name->known) {
		name->known = true;
		name->waits = function_only_waits(text);
		name->marks = marks_of_name(text);
	}
	return name;
}

static void add_marks(struct marks *restrict to,
		      const struct marks *restrict from, u16 bits)
{
	for (u32 row = 0; row < MAX_WAIT_KINDS; row++)
		to->rows[row] |= from->rows[row] & bits;
}

/* Returns whether the name is of a function that only waits. */
static bool mark(const struct recogniser *r, struct marks *marks,
		 const char *text, u16 bits)
{
	const struct known_name *name = text ? look_up(r, text) : NULL;

	if (name && name->marks)
		add_marks(marks, name->marks, bits);
	return name && name->waits;
}

/* Debug info adds inlined frames, and must not change the answer. */
static void mark_kernel(const struct recogniser *r, struct marks *marks,
			u32 stack, u16 bits)
{
	while (stack) {
		struct frame_names frame;

		stack = r->read(r->stacks, stack, &frame);
		if (!frame.inlined && !mark(r, marks, frame.function, bits))
			bits &= ~bits_of(SIGN_KERNEL_CALLER);
	}
}

static bool is_runtime(const struct frame_names *frame)
{
	return function_is_runtime(frame->function, frame->file, frame->object);
}

static void mark_user(const struct recogniser *r, struct marks *marks, u32 stack)
{
	u16 bits = bits_of(SIGN_USER) | bits_of(SIGN_USER_CALLER);

	while (stack) {
		struct frame_names frame;
		bool waits;

		stack = r->read(r->stacks, stack, &frame);
		waits = mark(r, marks, frame.function, bits);
		mark(r, marks, frame.object, bits);
		if (bits & bits_of(SIGN_USER_CALLER) && *frame.function &&
		    !waits && !is_runtime(&frame))
			bits = bits_of(SIGN_USER);
	}
}

static bool shows(const struct wait_signs *signs, u32 marks,
		  const struct wait_sighting *seen)
{
	u32 needed = 0;

	for (int sign = 0; sign < SIGN_HOLDER; sign++)
		needed |= !!signs->names[sign] << sign;
	if (!needed && !signs->resources && !signs->states)
		return false;
	return (marks & needed) == needed &&
	       (!signs->resources || signs->resources >> seen->resource_kind & 1) &&
	       (!signs->states || signs->states >> seen->state & 1) &&
	       (!signs->one_descriptor || seen->one_descriptor);
}

static u8 first_match(const struct recogniser *r, const struct wait_sighting *seen)
{
	const bool *needs_no_name = rows_needing_no_name();
	struct marks marks = {};

	mark_kernel(r, &marks, seen->kernel_stack,
		    bits_of(SIGN_KERNEL) | bits_of(SIGN_KERNEL_CALLER));
	mark_kernel(r, &marks, seen->waker_stack, bits_of(SIGN_WAKER));
	mark_user(r, &marks, seen->user_stack);
	mark(r, &marks, seen->syscall, bits_of(SIGN_SYSCALL));
	mark(r, &marks, seen->resource_name, bits_of(SIGN_RESOURCE));

	for (u32 row = 1; row < nr_wait_kinds; row++) {
		if (!marks.rows[row] && !needs_no_name[row])
			continue;
		if (seen->state == STATE_RUNNING &&
		    !(wait_kinds[row].traits & WAIT_ON_CPU))
			continue;
		for (int i = 0; i < MAX_ALTERNATIVES; i++) {
			if (shows(&wait_kinds[row].signs[i],
				  marks.rows[row] >> i * NR_SIGNS, seen))
				return row;
		}
	}
	return 0;
}

u8 recognise(struct recogniser *r, const struct wait_sighting *sighting)
{
	struct known_wait *wait = intern_entry(r->waits, sighting);

	if (!wait->known)
		wait->kind = first_match(r, sighting);
	wait->known = true;
	return wait->kind;
}

u32 recognise_kernel_caller(const struct recogniser *r, u32 stack)
{
	while (stack) {
		struct frame_names frame;
		u32 caller = r->read(r->stacks, stack, &frame);

		if (!frame.inlined && !look_up(r, frame.function)->waits)
			break;
		stack = caller;
	}
	return stack;
}

u32 recognise_work(const struct recogniser *r, u32 stack)
{
	u32 called = 0;

	while (stack) {
		struct frame_names frame;
		u32 caller = r->read(r->stacks, stack, &frame);

		if (!frame.inlined &&
		    function_is_among(frame.function,
				      "process_one_work process_scheduled_works"))
			return called;
		if (!frame.inlined)
			called = stack;
		stack = caller;
	}
	return 0;
}

u32 recognise_user_caller(const struct recogniser *r, u8 kind, u32 stack)
{
	u32 caller = stack;

	while (stack) {
		struct frame_names frame;
		const struct marks *marks;

		stack = r->read(r->stacks, stack, &frame);
		marks = look_up(r, frame.function)->marks;
		if (marks && marks->rows[kind] & bits_of(SIGN_USER))
			caller = stack;
	}
	return caller;
}

u32 recognise_holding(struct recogniser *r, u8 kind, u32 stack)
{
	bool inside = false;
	u32 calls = 0;

	while (stack) {
		struct frame_names frame;
		const struct marks *marks;

		stack = r->read(r->stacks, stack, &frame);
		marks = look_up(r, frame.function)->marks;
		if (marks && marks->rows[kind] & bits_of(SIGN_HOLDER)) {
			calls += !inside;
			inside = true;
		} else if (inside) {
			inside = is_runtime(&frame);
		}
	}
	return calls;
}
