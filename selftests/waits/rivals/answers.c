// SPDX-License-Identifier: GPL-2.0
/* Runs inquiries as the finder thread does, and prints facts. */
#include "waits/rivals/answers.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>

#include "util/clock.h"
#include "waits/exec_lock.h"
#include "waits/finders/io_look.h"
#include "waits/finders/proc.h"

static const char *const kind_names[NR_FACT_KINDS] = {
	[FACT_NOTHING] = "nothing",
	[FACT_HOLDER] = "holder",
	[FACT_COMPETITOR] = "competitor",
	[FACT_DEVICE] = "device",
	[FACT_LIMIT] = "limit",
	[FACT_OBJECT] = "object",
	[FACT_PEER] = "peer",
	[FACT_DESCRIPTOR] = "descriptor",
};

char *facts_text(const GPtrArray *facts)
{
	GString *text = g_string_new(NULL);

	for (u32 i = 0; i < facts->len; i++) {
		const struct finder_fact *fact = facts->pdata[i];

		g_string_append_printf(text, "%s%s,%s", i ? " " : "",
				       kind_names[fact->kind], fact->comm ?: "");
		if (fact->tgid)
			g_string_append_printf(text, "/%u", fact->tgid);
		g_string_append_printf(text, ",%s,%s,%s,%" PRIu64,
				       fact->name ?: "", fact->detail ?: "",
				       fact->scope ?: "", fact->value);
	}
	return g_string_free(text, FALSE);
}

/* As the module does, this asks nothing of the file system, which may be stuck. */
static void describe_file(struct question *q)
{
	g_autofree char *path =
		g_strdup_printf("/proc/%u/fd/%" PRIu64, q->tid, q->args[0]);
	g_autofree char *link = g_file_read_link(path, NULL);
	struct statx st;

	if (!link || statx(AT_FDCWD, path, AT_STATX_DONT_SYNC,
			   STATX_TYPE | STATX_INO, &st))
		return;
	q->file = (struct event_file){
		.mode = st.stx_mode,
		.device = makedev(st.stx_dev_major, st.stx_dev_minor),
		.inode = st.stx_ino,
	};
	if (*link == '/')
		g_strlcpy(q->file.name, strrchr(link, '/') + 1,
			  sizeof(q->file.name));
}

/* A thread that waits most of the time may still be running just now. */
static char *await_call(u32 tid)
{
	for (int tries = 0; tries < 1000; tries++) {
		g_autofree char *text = proc_read("%u/syscall", tid);

		if (!text || *text != 'r')
			return g_steal_pointer(&text);
		g_usleep(1000);
	}
	return NULL;
}

void read_call(struct question *question)
{
	struct event event = { .in_syscall = true, .syscall = SYS_execve };

	/* In exec, /proc would not say. */
	if (!process_is_in_exec(question->tid)) {
		g_autofree char *text = await_call(question->tid);

		event = call_parse(text);
		memcpy(question->args, event.args, sizeof(event.args));
		if (event.in_syscall)
			describe_file(question);
	}
	question->syscall = syscall_of(&event);
}

void run_inquiry(struct inquiry *inquiry)
{
	for (;;) {
		struct round *round __destroy(round) = round_create();
		u64 due_ns = inquiry_advance(inquiry, round, now_ns());
		u64 now = now_ns();

		if (!due_ns)
			return;
		if (due_ns > now)
			g_usleep((due_ns - now) / NSEC_PER_USEC + 1);
	}
}

char *answer_question(const struct question *question)
{
	struct inquiry *inquiry __destroy(inquiry) = inquiry_create(question);

	run_inquiry(inquiry);
	return facts_text(inquiry->facts);
}

struct search *collecting_search(void)
{
	static const struct question nobody = { .tid = INT32_MAX,
						.tgid = INT32_MAX };

	return search_create(&nobody, NULL,
			     g_ptr_array_new_with_free_func(
				     (GDestroyNotify)finder_fact_destroy));
}

char *end_search(struct search *search)
{
	g_autoptr(GPtrArray) facts = search->facts;

	search_destroy(search);
	return facts_text(facts);
}
