// SPDX-License-Identifier: GPL-2.0
/* Matches the frames of a captured stack against patterns. */
#include "waits/classify.h"

#include <fnmatch.h>
#include <string.h>

#include "util/intern.h"

/* No C library has more frames than this between a lock call and its futex. */
#define MAX_LIBC_FRAMES 8

/* Each is a list of kernel functions, for function_is_among(). */
#define TIMER "hrtimer_wakeup hrtimer_run_queues process_timeout call_timer_fn"
#define IRQ_ENTRY \
	"asm_sysvec_* asm_common_interrupt fred_extint fred_sysvec_* *xen_hypervisor_callback xen_pv_evtchn_do_upcall el0t_64_irq el1t_64_irq el1h_64_irq irq_thread"
#define SOFTIRQ_ENTRY "do_softirq handle_softirqs"
#define LOOPBACK_RECEIVE "process_backlog"
#define TRANSMIT "dev_queue_xmit"

enum question {
	/* The first three are the contexts of a waker. */
	OF_FUTEX = STACKSAMPLER_CONTEXT_HARDIRQ + 1,
};

struct answer {
	struct {
		u32 stack;
		u32 question;
	} key;
	bool known;
	union {
		struct futex_caller futex;
		struct waker_source waker;
	};
};

struct classifier {
	struct dictionary *dict;
	struct recogniser *recogniser;
	struct intern *answers;
};

static u32 caller_of(const struct dictionary *dict, u32 stack)
{
	return dictionary_stack_at(dict, stack)->caller;
}

static const struct frame_record *leaf_of(const struct dictionary *dict, u32 stack)
{
	return dictionary_frame_at(dict, dictionary_stack_at(dict, stack)->frame);
}

static const char *function_of(const struct dictionary *dict, u32 stack)
{
	return stack ? dictionary_text(dict, leaf_of(dict, stack)->function) : "";
}

static u32 read_frame(const void *dict, u32 stack, struct frame_names *names)
{
	const struct frame_record *frame = leaf_of(dict, stack);
	const char *path =
		dictionary_text(dict,
				dictionary_object_at(dict, frame->object)->path);
	const char *slash = strrchr(path, '/');

	*names = (struct frame_names){
		.function = dictionary_text(dict, frame->function),
		.file = dictionary_text(dict, frame->file),
		.object = slash ? slash + 1 : path,
		.inlined = frame->flags & FRAME_INLINED,
	};
	return caller_of(dict, stack);
}

struct classifier *classifier_create(struct dictionary *dict)
{
	struct classifier *classifier = g_new0(struct classifier, 1);

	classifier->dict = dict;
	classifier->recogniser = recogniser_create(read_frame, dict);
	classifier->answers = intern_create_for(struct answer);
	return classifier;
}

void classifier_destroy(struct classifier *classifier)
{
	intern_destroy(classifier->answers);
	recogniser_destroy(classifier->recogniser);
	g_free(classifier);
}

static bool leaf_is(const struct dictionary *dict, u32 stack, const char *names)
{
	return function_is_among(function_of(dict, stack), names);
}

/* Returns the part of @stack from the innermost such frame on, or 0. */
static u32 find(const struct dictionary *dict, u32 stack, const char *names)
{
	while (stack && !leaf_is(dict, stack, names))
		stack = caller_of(dict, stack);
	return stack;
}

/* The frames of @stack that are inside @outer, and the innermost of @outer. */
static u32 cut(struct dictionary *dict, u32 stack, u32 outer)
{
	u32 frame = dictionary_stack_at(dict, stack)->frame;
	u32 caller = stack == outer ? 0 :
				      cut(dict, caller_of(dict, stack), outer);

	return dictionary_stack(dict, caller, frame);
}

/* Whether such a frame is among those of @stack that are inside @outer. */
static bool within(const struct dictionary *dict, u32 stack, u32 outer,
		   const char *names)
{
	return find(dict, stack, names) != find(dict, outer, names);
}

static bool in_libc(const struct dictionary *dict, u32 stack)
{
	u32 object = leaf_of(dict, stack)->object;
	u32 path = object ? dictionary_object_at(dict, object)->path : 0;

	return !fnmatch("*/lib@(c|pthread)[.-]*", dictionary_text(dict, path),
			FNM_EXTMATCH) &&
	       !leaf_is(dict, stack, "syscall");
}

/* Whether @stack has no frame but that of the function that runs, and its inlined calls. */
static bool lacks_callers(const struct dictionary *dict, u32 stack)
{
	while (stack && leaf_of(dict, stack)->flags & FRAME_INLINED)
		stack = caller_of(dict, stack);
	return !stack || !caller_of(dict, stack);
}

static struct futex_caller read_futex(const struct dictionary *dict, u32 stack)
{
	bool libc = stack && in_libc(dict, stack);
	bool cut_short = lacks_callers(dict, stack);
	struct futex_caller caller = {};

	for (int depth = 0; stack && !caller.kind && depth < MAX_LIBC_FRAMES;
	     depth++) {
		caller = futex_caller_named(function_of(dict, stack));
		stack = caller_of(dict, stack);
	}
	caller.in_libc = libc;
	caller.cut_short = cut_short;
	return caller;
}

static struct waker_source read_waker(struct dictionary *dict, u32 stack,
				      u32 context)
{
	u32 entry = find(dict, stack,
			 context == STACKSAMPLER_CONTEXT_SOFTIRQ ? SOFTIRQ_ENTRY :
								   IRQ_ENTRY);

	if (context == STACKSAMPLER_CONTEXT_TASK && !entry)
		return (struct waker_source){ WAKER_THREAD, stack };

	/* The sender of a packet over loopback delivers it too. */
	if (context == STACKSAMPLER_CONTEXT_SOFTIRQ &&
	    !find(dict, stack, IRQ_ENTRY) &&
	    within(dict, stack, entry, LOOPBACK_RECEIVE) &&
	    find(dict, entry, TRANSMIT))
		return (struct waker_source){ WAKER_THREAD, stack };

	return (struct waker_source){
		.kind = within(dict, stack, entry, TIMER) ? WAKER_TIMER :
							    WAKER_INTERRUPT,
		.stack = entry ? cut(dict, stack, entry) : 0,
	};
}

static const struct answer *ask(struct classifier *classifier, u32 stack,
				u32 question)
{
	struct answer *answer =
		intern_entry(classifier->answers, (u32[]){ stack, question });

	if (answer->known)
		return answer;
	if (question == OF_FUTEX)
		answer->futex = read_futex(classifier->dict, stack);
	else
		answer->waker = read_waker(classifier->dict, stack, question);
	answer->known = true;
	return answer;
}

u32 classify_strip_probe(const struct classifier *classifier, u32 kernel_stack)
{
	while (g_str_has_prefix(function_of(classifier->dict, kernel_stack),
				"__traceiter_"))
		kernel_stack = caller_of(classifier->dict, kernel_stack);
	return kernel_stack;
}

const struct wait_kind *classify_wait(struct classifier *classifier,
				      const struct wait_sighting *sighting)
{
	return &wait_kinds[recognise(classifier->recogniser, sighting)];
}

struct kernel_wait classify_kernel_wait(struct classifier *classifier,
					u32 kernel_stack)
{
	const struct wait_kind *kind =
		classify_wait(classifier, &(struct wait_sighting){
						  .kernel_stack = kernel_stack,
						  .state = STATE_SLEEPING });
	struct kernel_wait wait = { .kind = kind->resource };
	u32 caller;

	if (!(kind->traits & WAIT_LOCK))
		return wait;
	caller = recognise_kernel_caller(classifier->recogniser, kernel_stack);
	wait.locker = caller ? leaf_of(classifier->dict, caller)->function : 0;
	wait.flags = (kind->traits & WAIT_READER ? RUN_READER : 0) |
		     (kind->traits & WAIT_WRITER ? RUN_WRITER : 0);
	return wait;
}

struct futex_caller classify_futex(struct classifier *classifier, u32 user_stack)
{
	return ask(classifier, user_stack, OF_FUTEX)->futex;
}

struct waker_source classify_waker(struct classifier *classifier,
				   u32 kernel_stack,
				   enum stacksampler_context context)
{
	return ask(classifier, kernel_stack,
		   MIN(context, STACKSAMPLER_CONTEXT_HARDIRQ))
		->waker;
}

const char *classify_work_function(const struct classifier *classifier,
				   u32 kernel_stack)
{
	return function_of(classifier->dict,
			   recognise_work(classifier->recogniser, kernel_stack));
}
