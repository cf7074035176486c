// SPDX-License-Identifier: GPL-2.0
/* The catalogue of waits agrees with the manual, and knows a wait by its stacks. */
#include "waits/catalogue.h"
#include "lib/builder.h"
#include "lib/harness.h"
#include "lib/sampled.h"

static const char *const evidence_names[] = {
	[BY_NOTHING] = "",
	[BY_PLACE] = " or by place",
	[BY_DESCRIPTOR] = " or by descriptor",
	[BY_CHILD] = " or by child",
	[BY_REQUESTS] = " or by requests",
};

TEST(the_manual_has_each_row_in_order)
{
	g_auto(GStrv)
		lines = g_strsplit(output_of("grep '^| `' %s/../docs/waits.md",
					     SOURCE_DIR),
				   "\n", -1);
	u32 row = 1;

	for (char **line = lines; *line && **line; line++, row++) {
		const struct wait_kind *kind = &wait_kinds[row];

		ASSERT_LT(row, nr_wait_kinds);
		EXPECT_MATCH(g_strdup_printf("^\\| `%s` \\| %s%s \\| \\S",
					     kind->name,
					     wait_class_names[kind->class],
					     evidence_names[kind->evidence]),
			     *line);
	}
	EXPECT_EQ(nr_wait_kinds, row);
}

/* Such a name would match nothing, and nobody would notice. */
TEST(no_name_has_an_inner_star_or_a_leading_underscore)
{
	for (u32 row = 1; row < nr_wait_kinds; row++) {
		for (int i = 0; i < MAX_ALTERNATIVES * NR_SIGNS; i++) {
			const char *names = wait_kinds[row]
						    .signs[i / NR_SIGNS]
						    .names[i % NR_SIGNS];

			if (names)
				EXPECT_MATCH("^(\\*|(?!_))[^* ]+\\*?( (\\*|(?!_))[^* ]+\\*?)*$",
					     names);
		}
	}
}

#define SYSCALL "entry_SYSCALL_64_after_hwframe do_syscall_64 "
#define FAULT \
	"asm_exc_page_fault exc_page_fault do_user_addr_fault handle_mm_fault "
#define WRITE SYSCALL "ksys_write vfs_write "
#define READ SYSCALL "ksys_read vfs_read "
#define FSYNC SYSCALL "__x64_sys_fsync ext4_sync_file "

/* Stacks of Linux 6.1 and 6.12, the outermost frame first. */
static const struct {
	const char *reason;
	const char *stack;
} kernel_waits[] = {
	{ "frozen_fs", WRITE "__percpu_down_read percpu_rwsem_wait" },
	{ "frozen_fs",
	  WRITE "ovl_write_iter __percpu_down_read percpu_rwsem_wait" },
	{ "percpu_rwsem", SYSCALL
	  "kernel_clone copy_process cgroup_can_fork __percpu_down_read percpu_rwsem_wait" },
	{ "rwsem_write", SYSCALL
	  "vm_mmap_pgoff down_write_killable rwsem_down_write_slowpath schedule_preempt_disabled" },
	/* down_write() has jumped to its slow path. */
	{ "rwsem_write", SYSCALL
	  "vm_mmap_pgoff rwsem_down_write_slowpath schedule_preempt_disabled" },
	{ "rwsem_read", FAULT "down_read rwsem_down_read_slowpath" },
	{ "kernel_mutex",
	  SYSCALL "rtnetlink_rcv_msg __mutex_lock schedule_preempt_disabled" },
	{ "dirty_throttling", WRITE
	  "generic_perform_write balance_dirty_pages_ratelimited_flags balance_dirty_pages io_schedule_timeout schedule_timeout" },
	{ "no_tag", READ
	  "submit_bio_noacct_nocheck blk_mq_submit_bio __blk_mq_alloc_requests blk_mq_get_tag io_schedule" },
	{ "writeback_throttling", FSYNC
	  "blk_mq_submit_bio __rq_qos_throttle wbt_wait rq_qos_wait io_schedule" },
	{ "frozen_queue", READ "blk_mq_submit_bio __bio_queue_enter" },
	{ "journal", FSYNC "jbd2_log_wait_commit" },
	{ "writeback", FSYNC
	  "file_write_and_wait_range folio_wait_writeback folio_wait_bit_common io_schedule" },
	{ "xfs_log",
	  SYSCALL "xfs_file_fsync xfs_log_force_seq xlog_wait_on_iclog" },
	{ "page_read", READ
	  "filemap_read filemap_get_pages folio_wait_bit_common io_schedule" },
	{ "block_io", READ
	  "blkdev_read_iter __blkdev_direct_IO_simple submit_bio_wait wait_for_completion_io_timeout io_schedule_timeout" },
	{ "memory_high", FAULT
	  "try_charge_memcg mem_cgroup_handle_over_high schedule_timeout" },
	{ "memory_max", FAULT
	  "try_charge_memcg try_to_free_mem_cgroup_pages shrink_node reclaim_throttle schedule_timeout" },
	{ "swap_in", FAULT
	  "do_swap_page __folio_lock_or_retry folio_wait_bit_common io_schedule" },
	{ "rcu", SYSCALL
	  "synchronize_rcu __wait_rcu_gp wait_for_completion schedule_timeout" },
	{ "flush_work", SYSCALL
	  "lru_add_drain_all __flush_work wait_for_completion schedule_timeout" },
	{ "vfork", SYSCALL
	  "__do_sys_clone3 kernel_clone wait_for_completion_state schedule_timeout" },
	{ "core_dump", SYSCALL "get_signal do_coredump elf_core_dump pipe_write" },
	{ "fanotify", SYSCALL "do_dentry_open fsnotify fanotify_handle_event" },
	{ "parallel_lookup",
	  SYSCALL "walk_component __lookup_slow d_alloc_parallel" },
	{ "uninterruptible",
	  SYSCALL "__x64_sys_ioctl widget_ioctl msleep schedule_timeout" },
};

#define PICK(r, choices) \
	(choices)[g_rand_int_range(r, 0, G_N_ELEMENTS(choices))]

/* @stack as another build of the kernel might show it, debug info included. */
static const char *disguised(GRand *r, const char *stack)
{
	static const char *const suffixes[] = { "",
						"",
						".isra.0",
						".constprop.0",
						".part.0.cold",
						".llvm.81726354" };
	static const char *const inlined[] = { "",
					       "",
					       "+trace_sched_switch ",
					       "+__sb_start_write ",
					       "+__mutex_lock_common +lock_page ",
					       "+wait_for_common " };
	g_auto(GStrv) frames = g_strsplit(stack, " ", -1);
	GString *text = g_string_new(
		g_rand_boolean(r) ? "asm_fred_entrypoint_user " : "");

	for (char **frame = frames; *frame; frame++)
		g_string_append_printf(text, "%s%s %s", *frame,
				       PICK(r, suffixes), PICK(r, inlined));
	g_string_append(text, "schedule __schedule +trace_sched_switch");
	return g_string_free(text, FALSE);
}

TEST(a_kernel_wait_is_known_however_the_kernel_was_built)
{
	g_autoptr(GRand) r = seeded_random();
	struct builder *b = builder_open(RECORDING);
	u32 count = 20 * G_N_ELEMENTS(kernel_waits);
	json_t *rows, *row;
	size_t index;

	for (u32 i = 0; i < count; i++) {
		const char *stack =
			kernel_waits[i % G_N_ELEMENTS(kernel_waits)].stack;

		if (i >= G_N_ELEMENTS(kernel_waits))
			stack = disguised(r, stack);
		builder_run(b,
			    builder_thread(b, 1000 + i,
					   g_strdup_printf("t%ut", i)),
			    STATE_UNINTERRUPTIBLE, .count = 10,
			    .kernel_stack = builder_kernel_stack(b, stack));
	}
	builder_close(b);
	rows = view_rows("waits");
	EXPECT_EQ(count, json_array_size(rows));
	json_array_foreach(rows, index, row) {
		u32 i = (u32)number_at(row, "longest_tid") - 1000;

		EXPECT_STREQ(kernel_waits[i % G_N_ELEMENTS(kernel_waits)].reason,
			     text_at(row, "reason"))
		TH_LOG("%s", stack_at(row, "kernel_stack"));
		EXPECT_STREQ("blocked", text_at(row, "class"));
	}
}

/* The reason and the class of a lone thread's one wait. */
static const char *judged(const char *syscall, const char *kernel,
			  const char *user)
{
	struct builder *b = builder_open(RECORDING);
	json_t *row;

	builder_run(b, builder_thread(b, 100, "app"), STATE_SLEEPING,
		    .count = 10, .syscall = builder_string(b, syscall),
		    .kernel_stack = builder_kernel_stack(b, kernel),
		    .user_stack = builder_stack(b, user));
	builder_close(b);
	row = top_row("waits");
	return g_strjoin(" ", text_at(row, "reason"), text_at(row, "class"),
			 NULL);
}

TEST(a_call_is_classed_as_what_it_is)
{
	EXPECT_STREQ("sysv_semaphore blocked", judged("semop", "", "main"));
	EXPECT_STREQ("queue_send blocked", judged("mq_timedsend", "", "main"));
	EXPECT_STREQ("socket_receive blocked",
		     judged("socketcall", "tcp_recvmsg sk_wait_data", "main"));
	EXPECT_STREQ("mutex blocked",
		     judged("restart_syscall", "futex_wait_restart futex_wait",
			    "main libc/pthread_mutex_timedlock"));
	EXPECT_STREQ("futex unknown",
		     judged("futex_waitv", "futex_wait_multiple", "main"));
	EXPECT_STREQ("accept idle", judged("accept4", "", "main"));
}

TEST(a_call_in_no_table_is_never_idle)
{
	EXPECT_STREQ("other unknown", judged("ioctl", "widget_ioctl", "main"));
	EXPECT_STREQ("other unknown", judged("syscall_999", "", "main"));
}

TEST(the_locks_of_libraries_are_known_by_name)
{
	EXPECT_STREQ("malloc_lock blocked",
		     judged("futex", "",
			    "main libc/__libc_malloc libc/__GI___lll_lock_wait_private"));
	EXPECT_STREQ("stdio_lock blocked",
		     judged("futex", "",
			    "main libc/_IO_puts libc/__lll_lock_wait_private"));
	EXPECT_STREQ("futex_lock blocked",
		     judged("futex", "",
			    "main std::sys::sync::mutex::futex::Mutex::lock_contended libc/syscall"));
	EXPECT_STREQ("postgresql_lock blocked",
		     judged("epoll_wait", "",
			    "main LockAcquireExtended ProcSleep WaitLatch libc/epoll_wait"));
}

TEST_HARNESS_MAIN
