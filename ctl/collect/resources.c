// SPDX-License-Identifier: GPL-2.0
/* Identifies and names the file, socket or lock of a captured wait. */
#include "collect/resources.h"

#include <sys/stat.h>
#include <sys/wait.h>

#include "util/intern.h"
#include "waits/descriptor.h"
#include "waits/syscall.h"

/* Keeps memory bounded for a target that never stops making sockets. */
#define MAX_RESOURCES 65536

/* Where a resource's name comes from, when it is first seen. */
enum source {
	FROM_NOTHING,
	FROM_DESCRIPTOR,
	FROM_PATH,
	FROM_PID,
	FROM_USER_ADDRESS,
	FROM_KERNEL_ADDRESS,
	FROM_LOCKER,
	FROM_MMAP_LOCK,
	FROM_JOINED_WORD, /* Gives no name. */
};

struct resource_key {
	u16 kind;
	u16 source;
	u32 scope; /* The process or device that @number belongs to. */
	u64 number;
	u64 detail; /* Tells apart what has had the same number. */
};

struct resource_entry {
	struct resource_key key;
	u32 name;
	u32 volume;
};

struct resources {
	struct dictionary *dict;
	struct sink *sink;
	struct resolver *resolver;
	struct classifier *classifier;
	struct holds *holds;
	struct intern *table; /* Numbered as the recording numbers them. */
};

/* The capture of a blocked thread, and what is known of its wait so far. */
struct wait_capture {
	struct resources *resources;
	const struct event *event;
	const struct syscall *syscall;
	struct kernel_wait kernel;
};

struct resources *resources_create(struct dictionary *dict, struct sink *sink,
				   struct resolver *resolver,
				   struct classifier *classifier,
				   struct holds *holds)
{
	struct resources *resources = g_new(struct resources, 1);

	*resources = (struct resources){
		.dict = dict,
		.sink = sink,
		.resolver = resolver,
		.classifier = classifier,
		.holds = holds,
		.table = intern_create_for(struct resource_entry),
	};
	return resources;
}

void resources_destroy(struct resources *resources)
{
	intern_destroy(resources->table);
	g_free(resources);
}

static char *locker_name(const struct wait_capture *wait)
{
	if (!wait->kernel.locker)
		return NULL;
	return g_strconcat("in ",
			   dictionary_text(wait->resources->dict,
					   wait->kernel.locker),
			   NULL);
}

static char *name_of(const struct wait_capture *wait,
		     const struct resource_key *key)
{
	struct resolver *resolver = wait->resources->resolver;
	const struct event *event = wait->event;

	switch (key->source) {
	case FROM_DESCRIPTOR:
		return descriptor_name(event);
	case FROM_PATH:
		return descriptor_path_argument(event);
	case FROM_PID:
		return g_strdup_printf("%" PRIu64, key->number);
	case FROM_USER_ADDRESS:
		return resolver_user_variable(resolver, event->tgid, event->time_ns, key->number) ?:
			       g_strdup_printf("0x%" PRIx64, key->number);
	case FROM_KERNEL_ADDRESS:
		/* The address itself would give the kernel's layout away. */
		return resolver_kernel_variable(resolver, key->number) ?:
			       locker_name(wait);
	case FROM_LOCKER:
		return locker_name(wait);
	case FROM_MMAP_LOCK:
		return g_strdup("mmap_lock");
	default:
		return NULL;
	}
}

/*
 * The capture of a call that takes a path has no device. Such files are taken to
 * share a file system if their paths are relative, or begin with the same two folders.
 */
static u32 path_volume(const char *path)
{
	g_autofree char *folder = g_path_get_dirname(*path == '/' ? path : ".");
	char *second = strchr(folder + 1, '/');

	if (second)
		*strchrnul(second + 1, '/') = '\0';
	return g_str_hash(folder) | VOLUME_GUESSED;
}

static u32 volume_of(const struct wait_capture *wait,
		     const struct resource_key *key, const char *name)
{
	if (key->source == FROM_PATH && name)
		return path_volume(name);
	if (key->source == FROM_DESCRIPTOR &&
	    (S_ISREG(wait->event->file.mode) || S_ISDIR(wait->event->file.mode)))
		return wait->event->file.device;
	return 0;
}

static bool is_full(const struct resources *resources)
{
	return intern_count(resources->table) >= MAX_RESOURCES;
}

static u32 resource(const struct wait_capture *wait, struct resource_key key)
{
	struct resources *resources = wait->resources;
	u32 id = intern_find(resources->table, &key);
	struct record record = { .type = RECORD_RESOURCE };
	g_autofree char *name = NULL;
	struct resource_entry *entry;

	if (id)
		return id;
	if (key.source && is_full(resources)) {
		dictionary_note(resources->dict, 0,
				"only the first %d files, sockets and locks have names and holders",
				MAX_RESOURCES);
		return resources_plain(resources, key.kind);
	}
	name = name_of(wait, &key);
	record.resource = (struct resource_record){
		key.kind, dictionary_string(resources->dict, name),
		volume_of(wait, &key, name)
	};
	sink_put(resources->sink, &record);
	id = intern_add(resources->table, &key);
	entry = intern_at(resources->table, id);
	entry->name = record.resource.name;
	entry->volume = record.resource.volume;
	return id;
}

u32 resources_plain(struct resources *resources, enum resource_kind kind)
{
	return resource(&(struct wait_capture){ .resources = resources },
			(struct resource_key){ .kind = kind });
}

enum resource_kind resources_kind(const struct resources *resources, u32 resource)
{
	const struct resource_entry *entry =
		intern_at(resources->table, resource);

	return entry->key.kind;
}

u32 resources_volume(const struct resources *resources, u32 resource)
{
	const struct resource_entry *entry =
		intern_at(resources->table, resource);

	return entry->volume;
}

u32 resources_file_name(const struct resources *resources, u32 resource,
			const struct event_file *file)
{
	const struct resource_entry *entry =
		intern_at(resources->table, resource);

	if (entry->key.source != FROM_DESCRIPTOR ||
	    entry->key.scope != file->device || entry->key.number != file->inode)
		return 0;
	return entry->name;
}

/* Once the table is full, many locks share one resource, which gets no holder. */
static u32 lock_resource(const struct wait_capture *wait, struct resource_key key,
			 const struct lock_key *lock, enum owner_form form)
{
	u32 id = resource(wait, key);

	if (!is_full(wait->resources))
		holds_bind(wait->resources->holds, lock, id, wait->event, form);
	return id;
}

/* The file that the system call names, if any, as a resource of @kind. */
static struct resource_key file_key(const struct wait_capture *wait,
				    enum resource_kind kind)
{
	const struct event_file *file = &wait->event->file;
	const struct event *event = wait->event;

	if (wait->syscall->subject == SUBJECT_DESCRIPTOR && file->inode)
		return (struct resource_key){ kind, FROM_DESCRIPTOR,
					      file->device, file->inode,
					      g_str_hash(file->name) };
	if (wait->syscall->subject == SUBJECT_PATH && event->nr_arg_bytes) {
		g_autofree char *path = descriptor_path_argument(event);

		return (struct resource_key){ kind, FROM_PATH, 0,
					      g_str_hash(path), strlen(path) };
	}
	return (struct resource_key){ .kind = kind };
}

static enum resource_kind kernel_lock_kind(const struct wait_capture *wait,
					   u32 *flags)
{
	switch (wait->event->lock_kind) {
	case STACKSAMPLER_LOCK_RWSEM_READ:
		*flags = RUN_READER;
		return RESOURCE_RWSEM;
	case STACKSAMPLER_LOCK_RWSEM_WRITE:
		*flags = RUN_WRITER;
		return RESOURCE_RWSEM;
	default:
		/* With PREEMPT_RT, an rwsem too is made of an rt_mutex. */
		return wait->kernel.kind == RESOURCE_RWSEM ?
			       RESOURCE_RWSEM :
			       RESOURCE_KERNEL_MUTEX;
	}
}

static u32 kernel_lock(const struct wait_capture *wait, u32 *flags)
{
	const struct event *event = wait->event;
	struct resource_key key = { kernel_lock_kind(wait, flags),
				    FROM_KERNEL_ADDRESS, .number = event->lock };
	struct lock_key lock = { .address = event->lock };
	u32 known = holds_resource(wait->resources->holds, &lock);

	if (event->flags & STACKSAMPLER_F_MMAP_LOCK) {
		key.source = FROM_MMAP_LOCK;
	} else if (event->flags & STACKSAMPLER_F_FILE_LOCK) {
		key.source = FROM_DESCRIPTOR;
		key.detail = event->file.inode;
	} else if (known) {
		/* An earlier waiter may have shown whose lock this is: keep that name. */
		return known;
	}
	return lock_resource(wait, key, &lock, OWNER_ID);
}

static struct awaited futex_resource(const struct wait_capture *wait,
				     u32 user_stack)
{
	struct futex futex =
		futex_identify(wait->event,
			       classify_futex(wait->resources->classifier,
					      user_stack));
	struct resource_key key = { futex.kind, FROM_USER_ADDRESS,
				    wait->event->tgid, .number = futex.address };
	struct awaited awaited = { .lock = { futex.owner_address,
					     wait->event->tgid },
				   .joined = futex.joined };

	/* A join has no owner word. An unaligned key cannot clash with a real one. */
	if (futex.joined && futex.form == OWNER_IN_DESCRIPTOR) {
		key.source = FROM_JOINED_WORD;
		awaited.lock.address = futex.address | 2;
	} else if (futex.joined) {
		key.source = FROM_PID;
		key.number = futex.joined;
		awaited.lock.address = (u64)futex.joined << 2 | 1;
	}
	awaited.resource =
		awaited.lock.address ?
			lock_resource(wait, key, &awaited.lock, futex.form) :
			resource(wait, key);
	return awaited;
}

static bool awaits_futex(const struct wait_capture *wait, u32 stack)
{
	const struct dictionary *dict = wait->resources->dict;

	if (!futex_may_be_resumed(wait->event))
		return futex_is_call(wait->event);
	for (; stack; stack = dictionary_stack_at(dict, stack)->caller) {
		u32 frame = dictionary_stack_at(dict, stack)->frame;
		u32 function = dictionary_frame_at(dict, frame)->function;

		if (g_str_has_prefix(dictionary_text(dict, function),
				     "futex_wait"))
			return true;
	}
	return false;
}

static struct resource_key child_key(s32 pid)
{
	if (pid <= 0)
		return (struct resource_key){ .kind = RESOURCE_CHILD };
	return (struct resource_key){ RESOURCE_CHILD, FROM_PID, .number = pid };
}

/* With no descriptor it is a sleep or, as pause() is on arm64, awaits a signal. */
static struct resource_key poll_key(u32 descriptors, bool timed)
{
	if (descriptors)
		return (struct resource_key){ .kind = RESOURCE_POLL };
	return (struct resource_key){ .kind = timed ? RESOURCE_TIMER :
						      RESOURCE_SIGNAL };
}

static struct resource_key syscall_key(const struct wait_capture *wait)
{
	const u64 *args = wait->event->args;

	switch (wait->syscall->subject) {
	case SUBJECT_DESCRIPTOR:
	case SUBJECT_PATH:
		return file_key(wait,
				wait->syscall->subject == SUBJECT_PATH ?
					RESOURCE_FILE :
					descriptor_kind(&wait->event->file));
	case SUBJECT_EVENTS:
		return (struct resource_key){ .kind = RESOURCE_POLL };
	case SUBJECT_POLL:
		return poll_key(args[1], (s32)args[2] >= 0);
	case SUBJECT_PPOLL:
		return poll_key(args[1], args[2]);
	case SUBJECT_SELECT:
		return poll_key(args[0], args[4]);
	case SUBJECT_TIMER:
		return (struct resource_key){ .kind = RESOURCE_TIMER };
	case SUBJECT_SIGNAL:
		return (struct resource_key){ .kind = RESOURCE_SIGNAL };
	case SUBJECT_PID:
		return child_key((s32)args[0]);
	case SUBJECT_TYPED_ID:
		return child_key((u32)args[0] == P_PID ? (s32)args[1] : 0);
	case SUBJECT_NEW_CHILD:
		return child_key(0);
	default:
		return (struct resource_key){ .kind = RESOURCE_OTHER };
	}
}

static bool is_polling(enum subject subject)
{
	return subject == SUBJECT_EVENTS || subject == SUBJECT_POLL ||
	       subject == SUBJECT_PPOLL || subject == SUBJECT_SELECT;
}

/* What the kernel is waiting for says more than the system call that led there. */
static struct resource_key kernel_key(const struct wait_capture *wait)
{
	enum resource_kind kind = wait->kernel.kind;

	if (kind == RESOURCE_RWSEM || kind == RESOURCE_KERNEL_MUTEX)
		return (struct resource_key){ kind, FROM_LOCKER,
					      .number = wait->kernel.locker };
	if (kind == RESOURCE_FROZEN_FS)
		return file_key(wait, kind);
	if (kind != RESOURCE_RECLAIM &&
	    wait->event->flags & STACKSAMPLER_F_IOWAIT &&
	    !is_polling(wait->syscall->subject))
		return file_key(wait, RESOURCE_BLOCK_IO);
	return (struct resource_key){ .kind = kind };
}

static struct awaited find_resource(struct resources *resources,
				    const struct event *event,
				    const struct run_record *run)
{
	struct wait_capture wait = { resources, event, syscall_of(event),
				     classify_kernel_wait(resources->classifier,
							  run->kernel_stack) };
	struct awaited awaited = { .flags = wait.kernel.flags };
	struct resource_key key = kernel_key(&wait);

	if (event->lock) {
		awaited.resource = kernel_lock(&wait, &awaited.flags);
		return awaited;
	}
	if (!key.kind && awaits_futex(&wait, run->kernel_stack))
		return futex_resource(&wait, run->user_stack);
	if (!key.kind)
		key = syscall_key(&wait);
	awaited.resource = key.kind ? resource(&wait, key) : 0;
	return awaited;
}

struct awaited resources_of_wait(struct resources *resources,
				 const struct event *event,
				 const struct run_record *run)
{
	struct awaited awaited = find_resource(resources, event, run);
	struct wait_sighting sighting = {
		.syscall = syscall_of(event)->name,
		.kernel_stack = run->kernel_stack,
		.user_stack = run->user_stack,
		.resource_kind = resources_kind(resources, awaited.resource),
		.state = STATE_SLEEPING,
	};

	awaited.kind = classify_wait(resources->classifier, &sighting);
	return awaited;
}
