// SPDX-License-Identifier: GPL-2.0
/* Probes forks and execs by their tracepoints, and mappings, which have none, by a kprobe. */
#include <linux/fs.h>
#include <linux/kprobes.h>
#include <linux/mm.h>
#include <linux/stacksampler.h>
#include <linux/workqueue.h>
#include <trace/events/task.h>

#include "compat/versions.h"
#include "probes/mappings.h"
#include "probes/tracepoints.h"

/* Removing the probes patches code and may wait for RCU, so no reader waits for it. */
#define SS_DISARM_DELAY HZ

/* Changed with both locks held. The probes take the spinlock, and never from an interrupt. */
static LIST_HEAD(ss_logs);
static DEFINE_RAW_SPINLOCK(ss_logs_lock);

static DEFINE_MUTEX(ss_arming_lock);
static bool ss_armed;

/* Where the kprobe builds a path; NULL if there is no kprobe. */
static char __percpu *ss_paths;

static void ss_mappings_report(const struct ss_map_change *change,
			       const char *path, struct task_struct *task)
{
	struct ss_map_log *log;
	unsigned long irqs;

	raw_spin_lock_irqsave(&ss_logs_lock, irqs);
	list_for_each_entry(log, &ss_logs, node)
		ss_map_log_add(log, change, path, task);
	raw_spin_unlock_irqrestore(&ss_logs_lock, irqs);
}

static void ss_mappings_newtask(void *unused, struct task_struct *task,
				ss_clone_flags_t flags)
{
	static const struct ss_map_change fork = {
		.kind = STACKSAMPLER_CHANGE_FORK
	};

	if (!(flags & CLONE_THREAD))
		ss_mappings_report(&fork, NULL, task);
}

/* An exec renames its task before it maps the program; sched_process_exec comes after. */
static void ss_mappings_rename(void *unused, struct task_struct *task,
			       const char *name)
{
	static const struct ss_map_change exec = {
		.kind = STACKSAMPLER_CHANGE_EXEC
	};

	if (task == current && task->in_execve)
		ss_mappings_report(&exec, NULL, task);
}

/* Sets what /proc/PID/maps says of @vma's file, and returns the path or NULL. */
static const char *ss_mappings_identify(struct ss_map_change *change,
					struct vm_area_struct *vma)
{
	const struct vm_operations_struct *ops = vma->vm_ops;
	const struct inode *inode;
	const char *path;

	if (!vma->vm_file)
		return ops && ops->name ? ops->name(vma) : NULL;
	inode = file_user_inode(vma->vm_file);
	change->device = new_encode_dev(inode->i_sb->s_dev);
	change->inode = inode->i_ino;
	path = d_path(file_user_path(vma->vm_file), this_cpu_ptr(ss_paths),
		      PATH_MAX);
	return IS_ERR(path) ? NULL : path;
}

/*
 * mmap(), mprotect() and exec call perf_event_mmap(vma), whether or not perf is in
 * use. They hold mmap_lock and no spinlock, so d_path() is safe.
 */
static int ss_mappings_map(struct kprobe *kprobe, struct pt_regs *regs)
{
	struct vm_area_struct *vma = (void *)regs_get_kernel_argument(regs, 0);
	struct ss_map_change change = {
		.kind = STACKSAMPLER_CHANGE_MAP,
		.start = vma->vm_start,
		.end = vma->vm_end,
		.offset = (u64)vma->vm_pgoff << PAGE_SHIFT,
	};
	const char *path;

	if (!(vma->vm_flags & VM_EXEC))
		return 0;
	path = ss_mappings_identify(&change, vma);
	change.path_size = path ? strlen(path) + 1 : 0;
	ss_mappings_report(&change, path, current);
	return 0;
}

static struct kprobe ss_kprobe = {
	.symbol_name = "perf_event_mmap",
	.pre_handler = ss_mappings_map,
	.flags = KPROBE_FLAG_DISABLED,
};

static struct ss_probe ss_probes[] __ro_after_init = {
	SS_PROBE(task_newtask, ss_mappings_newtask),
	SS_PROBE(task_rename, ss_mappings_rename),
};

static int ss_mappings_arm(void)
{
	int err = ss_probes_register(ss_probes, ARRAY_SIZE(ss_probes), NULL);

	if (err)
		return err;
	err = enable_kprobe(&ss_kprobe);
	if (err)
		ss_probes_unregister(ss_probes, ARRAY_SIZE(ss_probes), NULL);
	return err;
}

static void ss_mappings_disarm(struct work_struct *work)
{
	mutex_lock(&ss_arming_lock);
	if (ss_armed && list_empty(&ss_logs)) {
		disable_kprobe(&ss_kprobe);
		ss_probes_unregister(ss_probes, ARRAY_SIZE(ss_probes), NULL);
		ss_armed = false;
	}
	mutex_unlock(&ss_arming_lock);
}

static DECLARE_DELAYED_WORK(ss_disarming, ss_mappings_disarm);

int ss_mappings_subscribe(struct ss_map_log *log)
{
	int err;

	if (!ss_paths)
		return -EOPNOTSUPP;
	mutex_lock(&ss_arming_lock);
	err = ss_armed ? 0 : ss_mappings_arm();
	if (!err) {
		ss_armed = true;
		raw_spin_lock_irq(&ss_logs_lock);
		list_add(&log->node, &ss_logs);
		raw_spin_unlock_irq(&ss_logs_lock);
	}
	mutex_unlock(&ss_arming_lock);
	return err;
}

void ss_mappings_unsubscribe(struct ss_map_log *log)
{
	mutex_lock(&ss_arming_lock);
	raw_spin_lock_irq(&ss_logs_lock);
	list_del(&log->node);
	raw_spin_unlock_irq(&ss_logs_lock);
	mutex_unlock(&ss_arming_lock);
	irq_work_sync(&log->alert);
	mod_delayed_work(system_long_wq, &ss_disarming, SS_DISARM_DELAY);
}

/*
 * Without ftrace a kprobe is a breakpoint, at least until it is optimized. x86 handles
 * that as an NMI, so lockdep would report the handler's locks and turn itself off.
 */
static bool __init ss_kprobe_upsets_lockdep(void)
{
	return IS_ENABLED(CONFIG_LOCKDEP) && IS_ENABLED(CONFIG_X86) &&
	       !kprobe_ftrace(&ss_kprobe);
}

/* Registering searches all of the kernel's symbols, so it is done only once. */
void __init ss_mappings_init(void)
{
	/* A kprobe cannot sleep, which on PREEMPT_RT the locks of d_path() may. */
	if (IS_ENABLED(CONFIG_PREEMPT_RT) ||
	    ss_probes_find(ss_probes, ARRAY_SIZE(ss_probes)) ||
	    register_kprobe(&ss_kprobe))
		return;
	if (!ss_kprobe_upsets_lockdep())
		ss_paths = __alloc_percpu(PATH_MAX, 1);
	if (!ss_paths)
		unregister_kprobe(&ss_kprobe);
}

void ss_mappings_exit(void)
{
	if (!ss_paths)
		return;
	flush_delayed_work(&ss_disarming);
	unregister_kprobe(&ss_kprobe);
	free_percpu(ss_paths);
}
