// SPDX-License-Identifier: GPL-2.0
/* A module for the guests that makes hrtimers late, or keeps a CPU from them, and times them. */
#include <linux/cpuhotplug.h>
#include <linux/hrtimer.h>
#include <linux/module.h>
#include <linux/sched.h>
#include <linux/sort.h>
#include <linux/tracepoint.h>

#define MAX_TIMED_RUNS 128

/* The addresses of the timers' functions. */
static unsigned long functions[2];
module_param_array(functions, ulong, NULL, 0600);

static unsigned int delay_ns;
module_param(delay_ns, uint, 0600);

/* A timer of the second function stalls for so long, if its CPU was idle. */
static unsigned int wake_latency_ns;
module_param(wake_latency_ns, uint, 0600);

/* While this is set, a CPU that comes online stays in its hotplug thread, inactive. */
static bool hold_cpu;
module_param(hold_cpu, bool, 0600);
static bool holding;
module_param(holding, bool, 0400);
static int hotplug_state;

struct timing {
	u64 entered;
	u64 runs;
	u32 lengths[MAX_TIMED_RUNS]; /* Of the first runs, in nanoseconds. */
};

static DEFINE_PER_CPU(struct timing[ARRAY_SIZE(functions)], timings);

/* The timing of @timer on this CPU, or NULL if it is not a chosen one. */
static struct timing *timing_of(struct hrtimer *timer)
{
	int i;

	for (i = 0; i < ARRAY_SIZE(functions); i++) {
		if (functions[i] == (unsigned long)timer->function)
			return this_cpu_ptr(&timings[i]);
	}
	return NULL;
}

/* The kernel is about to sort the timer into its queue. */
static void timer_started(void *unused, struct hrtimer *timer)
{
	if (timing_of(timer))
		hrtimer_add_expires_ns(timer, delay_ns);
}

static void timer_entered(void *unused, struct hrtimer *timer)
{
	struct timing *timing = timing_of(timer);

	if (timing)
		timing->entered = ktime_get_mono_fast_ns();
	if (timing != this_cpu_ptr(&timings[1]) || !is_idle_task(current))
		return;
	/* udelay() takes 16 times too long in the arm64 guest. */
	while (ktime_get_mono_fast_ns() - timing->entered < wake_latency_ns)
		cpu_relax();
}

/* Any other timer may have been freed, so this one is known by its entry. */
static void timer_left(void *unused)
{
	int i;

	for (i = 0; i < ARRAY_SIZE(functions); i++) {
		struct timing *timing = raw_cpu_ptr(&timings[i]);

		if (!timing->entered)
			continue;
		if (timing->runs < MAX_TIMED_RUNS)
			timing->lengths[timing->runs] =
				ktime_get_mono_fast_ns() - timing->entered;
		timing->entered = 0;
		timing->runs++;
	}
}

static int compare_lengths(const void *a, const void *b)
{
	return (*(u32 *)a > *(u32 *)b) - (*(u32 *)a < *(u32 *)b);
}

/* A mean would take in the turns of the emulator's other CPUs, which cut into a few runs. */
static u32 median_length(struct timing *timing)
{
	u32 count = min_t(u64, timing->runs, MAX_TIMED_RUNS);

	sort(timing->lengths, count, sizeof(u32), compare_lengths, NULL);
	return timing->lengths[count / 2];
}

/* A line for each CPU: the runs of each function, and their median nanoseconds. */
static int show_timings(char *text, const struct kernel_param *unused)
{
	int cpu, length = 0;

	for_each_online_cpu(cpu) {
		struct timing *timing = per_cpu(timings, cpu);

		length +=
			sysfs_emit_at(text, length, "%llu %u %llu %u\n",
				      timing[0].runs, median_length(&timing[0]),
				      timing[1].runs, median_length(&timing[1]));
	}
	return length;
}

static const struct kernel_param_ops timings_ops = { .get = show_timings };
module_param_cb(timings, &timings_ops, NULL, 0400);

/* The probes ignore the later arguments, which differ between kernels. */
static void attach(struct tracepoint *tracepoint, void *attached)
{
	void *probe = NULL;

	if (!strcmp(tracepoint->name, "hrtimer_start"))
		probe = timer_started;
	else if (!strcmp(tracepoint->name, "hrtimer_expire_entry"))
		probe = timer_entered;
	else if (!strcmp(tracepoint->name, "hrtimer_expire_exit"))
		probe = timer_left;

	if (probe && attached)
		WARN_ON(tracepoint_probe_register(tracepoint, probe, NULL));
	else if (probe)
		tracepoint_probe_unregister(tracepoint, probe, NULL);
}

static int cpu_coming_up(unsigned int cpu)
{
	while (READ_ONCE(hold_cpu)) {
		WRITE_ONCE(holding, true);
		cond_resched();
	}
	return 0;
}

static int __init timer_probe_init(void)
{
	hotplug_state = cpuhp_setup_state_nocalls(CPUHP_AP_ONLINE_DYN,
						  "timer_probe:online",
						  cpu_coming_up, NULL);
	if (hotplug_state < 0)
		return hotplug_state;
	for_each_kernel_tracepoint(attach, THIS_MODULE);
	return 0;
}

static void __exit timer_probe_exit(void)
{
	for_each_kernel_tracepoint(attach, NULL);
	tracepoint_synchronize_unregister();
	cpuhp_remove_state_nocalls(hotplug_state);
}

module_init(timer_probe_init);
module_exit(timer_probe_exit);
MODULE_DESCRIPTION("Delays and times hrtimers for the tests of stacksampler");
MODULE_LICENSE("GPL");
