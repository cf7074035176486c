// SPDX-License-Identifier: GPL-2.0
/* Watches the machine's I/O for a moment, and then has each finder draw its conclusion. */
#include "waits/finders/storage.h"

#include "util/clock.h"
#include "waits/finders/disk_users.h"
#include "waits/finders/io_limit.h"
#include "waits/finders/journal.h"
#include "waits/finders/proc.h"
#include "waits/finders/sysfs.h"
#include "waits/finders/wait_device.h"

/* Uneven, so that I/O with a steady rhythm is not always seen at one point of it. */
static const u32 gaps_ms[] = { 30, 110, 130, 150, 170 };

/* More looks, while a process that may fill a journal has not shown where it writes. */
#define MAX_EXTRA_LOOKS 4
#define EXTRA_GAP_MS 200

/* Late enough to know whether a disk is slow, and early enough for more looks. */
#define THOROUGH_LOOK 3

#define GLANCE_NS (25 * NSEC_PER_MSEC)

struct storage_search {
	struct wait_device device;
	struct io_watch *watch;
	struct io_limits *limits;
	struct journal *journal;
	u32 nr_looks; /* Not counting glances. */
	u64 next_look_ns; /* 0 after the last. */
};

static void storage_search_destroy(void *data)
{
	struct storage_search *state = data;

	g_clear_pointer(&state->journal, journal_destroy);
	io_limits_destroy(state->limits);
	io_watch_destroy(state->watch);
	g_free(state);
}

static void find_journal(struct storage_search *state,
			 const struct question *question)
{
	if ((question->finders & FIND_JOURNAL_USERS) && state->device.mount &&
	    !state->journal)
		state->journal = journal_create(state->device.mount,
						state->device.disk,
						question->tid);
}

static struct storage_search *storage_search_create(const struct question *question)
{
	struct storage_search *state = g_new0(struct storage_search, 1);

	state->watch = io_watch_create(question->tgid);
	state->limits = io_limits_create(cgroups_of(question->tid, "blkio"));
	if (question_names_file(question))
		state->device =
			wait_device_of_call(question, state->watch->mounts);
	find_journal(state, question);
	return state;
}

static void add_device(struct search *search, const struct wait_device *device)
{
	g_autofree char *name = disk_name(device->disk);

	if (name || device->mount)
		search_add(search,
			   &(struct finder_fact){
				   .kind = FACT_DEVICE,
				   .name = name,
				   .detail = disk_is_suspended(device->disk) ?
						     "suspended" :
						     NULL,
				   .scope = device->mount ? device->mount->point :
							    NULL,
			   });
}

static void add_culprits(struct search *search, const struct storage_search *state)
{
	const struct wait_device *device = &state->device;
	struct storage *disk __destroy(storage) =
		storage_create(device->disk, device->inode, false);
	struct storage *file_system __destroy(storage) =
		storage_create(device->disk, 0, true);
	struct disk_question of_disk = { .watch = state->watch, .storage = disk };
	struct disk_question of_journal = { .watch = state->watch,
					    .storage = file_system };
	u32 finders = search->question->finders;

	/* Under a limit, only those that share it are in the way. */
	if (finders & FIND_IO_LIMIT)
		of_disk.cgroup = search_add_io_limit(search, state->limits,
						     state->watch, disk->stack,
						     device->ways);
	if ((finders & FIND_JOURNAL_USERS) &&
	    search_add_journal_users(search, &of_journal))
		return;
	if ((finders & FIND_DIRTIERS) && search_add_dirtiers(search, &of_disk))
		return;
	if (finders & FIND_DISK_USERS) {
		search_add_disk_users(search, &of_disk);
		search_add_freezer(search, &of_disk);
	}
}

static void conclude(struct search *search, struct storage_search *state)
{
	const struct question *question = search->question;

	if (!question_names_file(question))
		state->device = wait_device_infer(question, state->watch);
	add_device(search, &state->device);
	find_journal(state, question);
	if (state->journal)
		search_add_journal(search, state->journal);
	if (state->device.disk)
		add_culprits(search, state);
}

static bool needs_watch(const struct question *question,
			const struct storage_search *state)
{
	return !question_names_file(question) ||
	       (state->device.disk &&
		(question->finders & STORAGE_FINDERS & ~FIND_DEVICE));
}

static u64 latest_look_ns(const struct storage_search *state)
{
	const GPtrArray *looks = state->watch->looks;

	return ((const struct io_look *)looks->pdata[looks->len - 1])->time_ns;
}

static void look(struct search *search, struct storage_search *state)
{
	u32 number = state->nr_looks++;

	io_watch_look(state->watch, search,
		      number == THOROUGH_LOOK &&
			      ((search->question->finders &
				(FIND_DIRTIERS | FIND_JOURNAL_USERS)) ||
			       io_watch_has_slow_disk(state->watch)));
	if (state->journal)
		journal_look(state->journal);
	if (number < G_N_ELEMENTS(gaps_ms))
		state->next_look_ns =
			latest_look_ns(state) + gaps_ms[number] * NSEC_PER_MSEC;
	else if (number < G_N_ELEMENTS(gaps_ms) + MAX_EXTRA_LOOKS &&
		 state->journal && io_watch_has_unplaced_writer(state->watch))
		state->next_look_ns =
			latest_look_ns(state) + EXTRA_GAP_MS * NSEC_PER_MSEC;
	else
		state->next_look_ns = 0;
}

/* Timed from the shared look, so that searches that began together stay together. */
static u64 next_pass_ns(const struct question *question,
			const struct storage_search *state)
{
	u64 glance_ns =
		MAX(latest_look_ns(state) + GLANCE_NS, now_ns() + GLANCE_NS / 2);

	if ((question->finders & FIND_JOURNAL_USERS) && state->watch->busiest->len)
		return MIN(glance_ns, state->next_look_ns);
	return state->next_look_ns;
}

void find_storage(struct search *search)
{
	const struct question *question = search->question;
	struct storage_search *state = search->state;
	bool ended = search->pass && process_has_ended(question->tgid);

	if (!state) {
		search->state = state = storage_search_create(question);
		search->destroy_state = storage_search_destroy;
	}
	if (!needs_watch(question, state)) {
		add_device(search, &state->device);
		return;
	}
	if (now_ns() < state->next_look_ns && !search->hurried)
		io_watch_glance(state->watch, search);
	else if (!ended)
		look(search, state);
	if (!state->next_look_ns || ended || search->hurried) {
		search->cut_short = state->next_look_ns;
		conclude(search, state);
	} else {
		search_again(search,
			     rise(now_ns(), next_pass_ns(question, state)));
	}
}
