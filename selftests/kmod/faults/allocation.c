// SPDX-License-Identifier: GPL-2.0
/* Each allocation fails in turn. Leaks show when the guest ends, by kmemleak. */
#include <fcntl.h>

#include "kmod/faults/audit.h"
#include "kmod/faults/kernel.h"
#include "lib/harness.h"
#include "netlink/changes.h"

#define FAIL_NTH "/proc/thread-self/fail-nth"
#define CONSOLE_LEVEL "/proc/sys/kernel/printk"

FIXTURE(allocation)
{
	struct session_request request;
	pid_t outsider;
};

static bool configure(const char *fault, const char *knob, const char *value)
{
	g_autofree char *path =
		g_build_filename("/sys/kernel/debug", fault, knob, NULL);

	return write_setting(path, value);
}

FIXTURE_SETUP(allocation)
{
	static const char *const faults[] = { "failslab", "fail_page_alloc" };

	self->request = (struct session_request){
		.tgids = { spawn_workload("kmod/sampling/workloads/sleepers 5") },
		.nr_tgids = 1,
		.stack_size = STACKSAMPLER_MIN_BUFFER_SIZE / 4,
		.buffer_size = STACKSAMPLER_MIN_BUFFER_SIZE,
		.hz = 1000,
		.children = true,
	};
	self->outsider = spawn_workload("kmod/sampling/workloads/sleepers 1");
	for (size_t i = 0; i < ARRAY_SIZE(faults); i++) {
		ASSERT_TRUE(configure(faults[i], "ignore-gfp-wait", "N"));
		ASSERT_TRUE(configure(faults[i], "verbose", "0"));
	}
	ASSERT_TRUE(configure("fail_page_alloc", "ignore-gfp-highmem", "N"));
	ASSERT_TRUE(configure("fail_page_alloc", "min-order", "0"));
	/* The allocator logs each failure. A real warning still taints. */
	ASSERT_TRUE(write_setting(CONSOLE_LEVEL, "4"));
}

FIXTURE_TEARDOWN(allocation)
{
	write_setting(CONSOLE_LEVEL, "5");
}

/* Whether the allocation that was to fail has been reached. */
static bool disarm(int fd)
{
	char left[16] = "";
	bool reached = pread(fd, left, sizeof(left) - 1, 0) > 0 && !atoi(left);

	dprintf(fd, "0");
	return reached;
}

static void ignore_change(const struct map_change *change G_GNUC_UNUSED,
			  void *data G_GNUC_UNUSED)
{
}

static bool use_every_command(struct transport *transport,
			      const FIXTURE_DATA(allocation) * self, GError **err)
{
	g_autoptr(GPtrArray) events = g_ptr_array_new_with_free_func(g_free);
	struct word_address word = { self->request.tgids[0], 4096 };
	u32 outsider = self->outsider;
	struct session_status status;

	if (!changes_track(transport, err) ||
	    !session_start(transport, &self->request, &status, err) ||
	    !session_watch(transport, &word, 1, err) ||
	    !session_follow(transport, &outsider, 1, err))
		return false;
	g_usleep(5 * G_TIME_SPAN_MILLISECOND);
	return session_control(transport, STACKSAMPLER_CMD_STOP, status.id, err) &&
	       session_drain(transport, events, &status, err) &&
	       changes_read(transport, ignore_change, NULL, err);
}

TEST_F(allocation, fails_in_turn)
{
	int fd = open(FAIL_NTH, O_RDWR);
	int nth = 0, refusals = 0;
	struct audit *audit;
	bool reached;

	ASSERT_LE(0, fd);
	do {
		struct transport *transport = transport_create(NULL);
		g_autoptr(GError) err = NULL;

		ASSERT_NE(NULL, transport);
		dprintf(fd, "%d", ++nth);
		use_every_command(transport, self, &err);
		reached = disarm(fd);
		transport_destroy(transport);
		if (!err)
			continue;
		refusals++;
		ASSERT_TRUE(reached && g_regex_match_simple("memory|buffer space",
							    err->message, 0, 0))
		TH_LOG("allocation %d: %s", nth, err->message);
	} while (reached);
	TH_LOG("%d allocations failed, %d of them to a command", nth - 1,
	       refusals);
	EXPECT_LT(5, refusals);

	audit = audit_start(&self->request);
	audit_run(audit, 100);
	audit_finish(audit);
	EXPECT_EQ(5, audit_all_threads(audit, self->request.tgids[0]));
	audit_destroy(audit);
	EXPECT_TRUE(unload_module() && load_module());
}

TEST_HARNESS_MAIN
