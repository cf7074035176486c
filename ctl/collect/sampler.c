// SPDX-License-Identifier: GPL-2.0
/* Wires the module, the drainer and the collector together. */
#include "collect/sampler.h"

#include <malloc.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "collect/batch.h"
#include "collect/cgroup_paths.h"
#include "collect/culprits.h"
#include "collect/drainer.h"
#include "collect/held_sink.h"
#include "collect/interrupt_time.h"
#include "collect/target.h"
#include "collect/warm_up.h"
#include "util/clock.h"
#include "util/turns.h"

/* Only so many can be followed, but holders come and go. */
#define MAX_OUTSIDERS 4096
/* Far above a busy target, and above the main thread when that catches up. */
#define DRAINER_NICE (-20)
#define INITIAL_PID_NAMESPACE_INODE 0xeffffffc

struct sampler {
	struct sink *sink;
	struct transport *transport;
	struct held_sink dict_sink;
	struct dictionary *dict;
	struct resolver *resolver;
	struct values *values; /* NULL without --values. */
	struct collector *collector;
	struct culprits *culprits;
	struct drainer *drainer;
	struct session_status status;
	GPtrArray *target_names;
	GHashTable *outsiders; /* The thread ids of holders and other culprits. */
	u64 start_realtime_ns;
	u64 start_cpu_ns;
	u64 cpu_ns; /* As of @status. */
	u64 previous_drain_ns;
	struct interrupt_time interrupts;
	u32 loss_causes;
	bool begun;
};

/* A user who may not sample hears that before anything else. */
static bool check_privilege(struct sampler *sampler, GError **err)
{
	g_autoptr(GArray) sessions = session_list(sampler->transport, err);

	return sessions;
}

static bool prepare(struct sampler *sampler,
		    const struct sampler_options *options, GError **err)
{
	const struct session_request *request = &options->session;

	sampler->transport = transport_create(err);
	if (!sampler->transport || !check_privilege(sampler, err))
		return false;
	for (u32 i = 0; i < request->nr_tgids; i++) {
		char *name = target_name(request->tgids[i], err);

		if (!name)
			return false;
		g_ptr_array_add(sampler->target_names, name);
	}
	sampler->resolver =
		resolver_create(&options->symbols, sampler->dict,
				request->children || !request->nr_tgids, err);
	if (!sampler->resolver)
		return false;
	resolver_use_module(sampler->resolver);
	for (u32 i = 0; i < request->nr_tgids; i++)
		resolver_expect(sampler->resolver, request->tgids[i]);
	warm_up(sampler->resolver, request, &options->symbols);
	sampler->culprits = culprits_create(sampler->dict, sampler->sink, err);
	return sampler->culprits;
}

static void tune_heap(bool one_tick)
{
	/* The arena of a thread grows by a system call for each page. */
	mallopt(M_ARENA_MAX, 1);
	/* What a drain frees, the next one needs: do not fault it in again. */
	mallopt(M_MMAP_THRESHOLD, 4 << 20);
	mallopt(M_TRIM_THRESHOLD, 8 << 20);
	/*
	 * Steps that have room for huge pages save most faults. But in a session that
	 * lasts, khugepaged would work through our heap, on the target's time.
	 */
	if (one_tick)
		mallopt(M_TOP_PAD, 16 << 20);
	else
		prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
}

static enum scope scope_of(const struct session_status *status)
{
	if (status->all)
		return SCOPE_ALL;
	if (*status->cgroup)
		return SCOPE_CGROUP;
	return *status->name ? SCOPE_NAME : SCOPE_PROCESSES;
}

static bool start(struct sampler *sampler, struct session_request request,
		  GError **err)
{
	g_autofree char *cgroup =
		request.cgroup ? cgroup_path_from_user(request.cgroup) : NULL;

	request.cgroup = cgroup;
	if (session_start(sampler->transport, &request, &sampler->status, err))
		return true;
	if (cgroup)
		g_prefix_error(err, "%s: ", cgroup);
	return false;
}

static bool launch(struct sampler *sampler, const struct sampler_options *options,
		   int main_nice, GError **err)
{
	if (!start(sampler, options->session, err))
		return false;

	sampler->start_realtime_ns = clock_ns(CLOCK_REALTIME) -
				     (now_ns() - sampler->status.start_ns);
	sampler->start_cpu_ns = clock_ns(CLOCK_PROCESS_CPUTIME_ID);
	sampler->collector = collector_create(sampler->dict, sampler->sink,
					      sampler->resolver,
					      sampler->status.start_ns);
	if (options->symbols.values)
		sampler->values = values_create(sampler->dict,
						resolver_user(sampler->resolver),
						MAX_VALUES_SIZE);
	collector_use_values(sampler->collector, sampler->values);
	topics_set_scope(collector_topics(sampler->collector),
			 scope_of(&sampler->status));
	interrupt_time_update(&sampler->interrupts, &sampler->status);
	sampler->drainer = drainer_create(sampler->transport, &sampler->status,
					  main_nice, err);
	return sampler->drainer;
}

struct sampler *sampler_create(const struct sampler_options *options,
			       struct sink *sink, GError **err)
{
	struct sampler *sampler __destroy(sampler) = g_new0(struct sampler, 1);
	int main_nice = getpriority(PRIO_PROCESS, 0);
	bool launched;

	tune_heap(options->symbols.one_tick);
	sampler->sink = sink;
	held_sink_init(&sampler->dict_sink, sink);
	sampler->dict = dictionary_create(&sampler->dict_sink.sink);
	sampler->target_names = g_ptr_array_new_with_free_func(g_free);
	sampler->outsiders = g_hash_table_new(NULL, NULL);
	if (!prepare(sampler, options, err))
		return NULL;

	/* On a crowded CPU, the buffer would be full before the drainer had begun. */
	setpriority(PRIO_PROCESS, 0, DRAINER_NICE);
	launched = launch(sampler, options, main_nice, err);
	setpriority(PRIO_PROCESS, 0, main_nice);
	return launched ? g_steal_pointer(&sampler) : NULL;
}

void sampler_destroy(struct sampler *sampler)
{
	g_clear_pointer(&sampler->drainer, drainer_destroy);
	g_clear_pointer(&sampler->culprits, culprits_destroy);
	g_clear_pointer(&sampler->collector, collector_destroy);
	g_clear_pointer(&sampler->values, values_destroy);
	g_clear_pointer(&sampler->resolver, resolver_destroy);
	g_clear_pointer(&sampler->transport, transport_destroy);
	interrupt_time_deinit(&sampler->interrupts);
	g_hash_table_destroy(sampler->outsiders);
	g_ptr_array_unref(sampler->target_names);
	dictionary_destroy(sampler->dict);
	held_sink_deinit(&sampler->dict_sink);
	g_free(sampler);
}

static bool sees_every_task(void)
{
	struct stat status;

	return stat("/proc/self/ns/pid", &status) ||
	       status.st_ino == INITIAL_PID_NAMESPACE_INODE;
}

static void put_beginning(struct sampler *sampler)
{
	const struct session_status *status = &sampler->status;
	struct record record = { .type = RECORD_SESSION };
	struct utsname system = {};

	uname(&system);
	record.session = (struct session_record){
		.hz = status->hz,
		.stack_size = status->stack_size,
		.nr_cpus = sysconf(_SC_NPROCESSORS_ONLN),
		.start_realtime_ns = sampler->start_realtime_ns,
		.kernel_release = system.release,
		.arch = system.machine,
		.scope = scope_of(status),
		.scope_text = *status->cgroup ? status->cgroup : status->name,
		.flags = sampler->values ? SESSION_VALUES : 0,
	};
	sink_put(sampler->sink, &record);
	held_sink_release(&sampler->dict_sink);
	if (!status->nr_tgids && !sees_every_task())
		dictionary_note(sampler->dict, 0,
				"sampctl runs in a PID namespace, and so leaves out the kernel's threads and all other tasks outside it");

	record.type = RECORD_TARGET;
	for (u32 i = 0; i < MIN(status->nr_tgids, sampler->target_names->len);
	     i++) {
		record.target.tgid = status->tgids[i];
		record.target.name =
			dictionary_string(sampler->dict,
					  sampler->target_names->pdata[i]);
		sink_put(sampler->sink, &record);
	}
	sampler->begun = true;
}

static void put_clock(struct sampler *sampler)
{
	const struct session_status *status = &sampler->status;
	struct record record = { .type = RECORD_CLOCK };

	record.clock = (struct clock_record){
		.tick = status->reported,
		.time_ns = status->time_ns - status->start_ns,
		.paused_ns = status->paused_ns,
		.resumed_tick = status->resumed_tick,
		.module_cost_ns = status->cost_ns,
		.tool_cost_ns = sampler->cpu_ns - sampler->start_cpu_ns,
		.late_ticks = status->late_ticks,
		.shed_ticks = status->shed_ticks,
		.dropped_captures = status->dropped,
		.missed_threads = status->missed_threads,
		.loss_causes = sampler->loss_causes,
	};
	interrupt_time_update(&sampler->interrupts, status);
	interrupt_time_report(&sampler->interrupts, &record.clock);
	sink_put(sampler->sink, &record);
}

/* Returns whether any of @tids is new. */
static bool follow(struct sampler *sampler, GHashTable *tids)
{
	GHashTableIter iter;
	bool any = false;
	void *tid;

	if (g_hash_table_size(sampler->outsiders) > MAX_OUTSIDERS)
		g_hash_table_remove_all(sampler->outsiders);
	g_hash_table_iter_init(&iter, tids);
	while (g_hash_table_iter_next(&iter, &tid, NULL)) {
		if (g_hash_table_add(sampler->outsiders, tid)) {
			drainer_follow(sampler->drainer, GPOINTER_TO_UINT(tid));
			any = true;
		}
	}
	return any;
}

static void complete_drain(struct sampler *sampler)
{
	g_autoptr(GHashTable) holders = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);

	collector_reach(sampler->collector, sampler->status.reported, holders);
	follow(sampler, holders);
	culprits_step(sampler->culprits, collector_topics(sampler->collector),
		      collector_objects(sampler->collector), &sampler->status,
		      drainer_has_next(sampler->drainer), named);
	/* Each link of a chain waits for the one before, so lose no time. */
	if (follow(sampler, named))
		drainer_hurry(sampler->drainer);
	/* Events made during this drain come with the next. */
	resolver_advance(sampler->resolver, sampler->previous_drain_ns);
	sampler->previous_drain_ns = sampler->status.time_ns;
	if (sampler_ended(sampler))
		collector_finish(sampler->collector);
	put_clock(sampler);
	if (sampler_ended(sampler))
		sink_put(sampler->sink, &(struct record){ .type = RECORD_END });
}

bool sampler_step(struct sampler *sampler, GError **err)
{
	struct batch *batch __destroy(batch) = NULL;
	u64 reported = sampler->status.reported;

	if (!sampler->begun)
		put_beginning(sampler);
	batch = drainer_next(sampler->drainer);
	batch_collect(batch->events, sampler->collector, sampler->resolver,
		      drainer_has_next(sampler->drainer) ? turns_threads() : 1);
	if (batch->error) {
		g_propagate_error(err, g_steal_pointer(&batch->error));
		return false;
	}
	sampler->status = batch->status;
	sampler->cpu_ns = batch->cpu_ns;
	sampler->loss_causes = batch->loss_causes;
	if (!batch->status.more || batch->status.reported > reported)
		complete_drain(sampler);
	return true;
}

bool sampler_ended(const struct sampler *sampler)
{
	return sampler->status.state == STACKSAMPLER_SESSION_ENDED;
}

void sampler_stop(struct sampler *sampler)
{
	drainer_stop(sampler->drainer);
}

const struct session_status *sampler_status(const struct sampler *sampler)
{
	return &sampler->status;
}

static bool is_followed(const struct session_request *request, u32 tid)
{
	for (u32 i = 0; i < request->nr_follow; i++) {
		if (request->follow[i] == tid)
			return true;
	}
	return false;
}

bool sampler_add_outsiders(const struct sampler *sampler,
			   struct session_request *request)
{
	u32 before = request->nr_follow;
	GHashTableIter iter;
	void *tid;

	g_hash_table_iter_init(&iter, sampler->outsiders);
	while (request->nr_follow < STACKSAMPLER_MAX_FOLLOWED &&
	       g_hash_table_iter_next(&iter, &tid, NULL)) {
		if (!is_followed(request, GPOINTER_TO_UINT(tid)))
			request->follow[request->nr_follow++] =
				GPOINTER_TO_UINT(tid);
	}
	return request->nr_follow > before;
}
