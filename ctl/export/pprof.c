// SPDX-License-Identifier: GPL-2.0
/*
 * pprof's gzipped profile.proto. Its repeated fields may come in any order, so
 * each string, function and location is written when it is first needed.
 */
#include <string.h>

#include "export/gzip.h"
#include "export/protobuf.h"
#include "export/stacks.h"
#include "profile/names.h"
#include "profile/timeline.h"
#include "util/intern.h"

/* The field numbers of each message. */
enum {
	PROFILE_SAMPLE_TYPE = 1,
	PROFILE_SAMPLE,
	PROFILE_MAPPING,
	PROFILE_LOCATION,
	PROFILE_FUNCTION,
	PROFILE_STRING,
	PROFILE_TIME = 9,
	PROFILE_DURATION,
	PROFILE_PERIOD_TYPE,
	PROFILE_PERIOD,

	VALUE_TYPE = 1,
	VALUE_UNIT,

	SAMPLE_LOCATIONS = 1,
	SAMPLE_VALUES,
	SAMPLE_LABEL,

	LABEL_KEY = 1,
	LABEL_TEXT,

	MAPPING_ID = 1,
	MAPPING_LIMIT = 3,
	MAPPING_FILE = 5,
	MAPPING_BUILD_ID,
	MAPPING_HAS_FUNCTIONS,

	LOCATION_ID = 1,
	LOCATION_MAPPING,
	LOCATION_ADDRESS,
	LOCATION_LINE,

	LINE_FUNCTION = 1,
	LINE_NUMBER,

	FUNCTION_ID = 1,
	FUNCTION_NAME,
	FUNCTION_FILE = 4,
};

struct pprof {
	const struct profile *profile;
	GString *msg;
	GHashTable *strings; /* From a string to its index. */
	GHashTable *locations; /* From a struct frame to its id. */
	struct intern *functions;
	struct intern *samples;
};

/* Its key holds indexes of pprof's strings. */
struct pprof_sample {
	struct sample_key {
		u32 tgid;
		u32 tid;
		u32 name;
		u32 state;
		u32 wait;
		struct joined_stack joined;
	} key;
	u64 count;
};

static u32 string_index(struct pprof *pprof, const char *text)
{
	u32 next = g_hash_table_size(pprof->strings);
	void *index;

	if (g_hash_table_lookup_extended(pprof->strings, text, NULL, &index))
		return GPOINTER_TO_UINT(index);
	g_hash_table_insert(pprof->strings, g_strdup(text),
			    GUINT_TO_POINTER(next));
	pb_bytes(pprof->msg, PROFILE_STRING, text, strlen(text));
	return next;
}

static u32 function_id(struct pprof *pprof, const struct frame *frame)
{
	u32 name = string_index(pprof, frame->name);
	u32 key[] = { name, string_index(pprof, frame->file) };
	u32 id = intern_find(pprof->functions, key);
	g_autoptr(GString) function = NULL;

	if (id)
		return id;
	id = intern_add(pprof->functions, key);
	function = g_string_new(NULL);
	pb_number(function, FUNCTION_ID, id);
	pb_number(function, FUNCTION_NAME, key[0]);
	pb_number(function, FUNCTION_FILE, key[1]);
	pb_nest(pprof->msg, PROFILE_FUNCTION, function);
	return id;
}

static u32 location_id(struct pprof *pprof, const struct frame *frame)
{
	u32 id = GPOINTER_TO_UINT(g_hash_table_lookup(pprof->locations, frame));
	g_autoptr(GString) location = NULL;
	g_autoptr(GString) line = NULL;

	if (id)
		return id;
	id = g_hash_table_size(pprof->locations) + 1;
	g_hash_table_insert(pprof->locations, (void *)frame,
			    GUINT_TO_POINTER(id));

	line = g_string_new(NULL);
	pb_number(line, LINE_FUNCTION, function_id(pprof, frame));
	pb_number(line, LINE_NUMBER, frame->line);
	location = g_string_new(NULL);
	pb_number(location, LOCATION_ID, id);
	pb_number(location, LOCATION_MAPPING, frame->object);
	pb_number(location, LOCATION_ADDRESS, frame->offset);
	pb_nest(location, LOCATION_LINE, line);
	pb_nest(pprof->msg, PROFILE_LOCATION, location);
	return id;
}

static void put_mapping(struct pprof *pprof, u32 id)
{
	const struct object *object = profile_object(pprof->profile, id);
	g_autoptr(GString) mapping = g_string_new(NULL);

	pb_number(mapping, MAPPING_ID, id);
	pb_number(mapping, MAPPING_LIMIT, UINT64_MAX);
	pb_number(mapping, MAPPING_FILE, string_index(pprof, object->path));
	pb_number(mapping, MAPPING_BUILD_ID,
		  string_index(pprof, object->build_id));
	/* Otherwise pprof renames frames from whatever file is at that path. */
	pb_number(mapping, MAPPING_HAS_FUNCTIONS, true);
	pb_nest(pprof->msg, PROFILE_MAPPING, mapping);
}

/* pprof takes the first mapping for the program. */
static void put_mappings(struct pprof *pprof)
{
	const struct profile *profile = pprof->profile;

	for (int later = 0; later <= 1; later++) {
		for (u32 id = 1; id < profile->objects->len; id++) {
			const struct object *obj = profile_object(profile, id);
			bool program = obj->kind == OBJECT_USER &&
				       !strstr(obj->name, ".so");

			if (program != later)
				put_mapping(pprof, id);
		}
	}
}

static void put_value_type(struct pprof *pprof, u32 field, const char *type,
			   const char *unit)
{
	g_autoptr(GString) value = g_string_new(NULL);

	pb_number(value, VALUE_TYPE, string_index(pprof, type));
	pb_number(value, VALUE_UNIT, string_index(pprof, unit));
	pb_nest(pprof->msg, field, value);
}

static u64 samples_ns(const struct profile *profile, u64 samples)
{
	return samples * (NSEC_PER_SEC / profile->session.hz);
}

static void put_header(struct pprof *pprof, const struct selection *sel)
{
	const struct profile *profile = sel->profile;
	u64 from = tick_time_ns(profile, sel->first_tick);

	string_index(pprof, "");
	put_value_type(pprof, PROFILE_SAMPLE_TYPE, "samples", "count");
	put_value_type(pprof, PROFILE_SAMPLE_TYPE, "wall", "nanoseconds");
	put_value_type(pprof, PROFILE_PERIOD_TYPE, "wall", "nanoseconds");
	pb_number(pprof->msg, PROFILE_PERIOD, samples_ns(profile, 1));
	pb_number(pprof->msg, PROFILE_TIME,
		  profile->session.start_realtime_ns + from);
	pb_number(pprof->msg, PROFILE_DURATION,
		  tick_time_ns(profile, sel->end_tick) - from);
}

static void add_label(struct pprof *pprof, GString *sample, const char *key,
		      u32 text)
{
	g_autoptr(GString) label = g_string_new(NULL);

	pb_number(label, LABEL_KEY, string_index(pprof, key));
	pb_number(label, LABEL_TEXT, text);
	pb_nest(sample, SAMPLE_LABEL, label);
}

static void put_sample(struct pprof *pprof, const struct pprof_sample *sample)
{
	const struct sample_key *key = &sample->key;
	g_autofree char *tgid = g_strdup_printf("%u", key->tgid);
	g_autofree char *tid = g_strdup_printf("%u", key->tid);
	g_autoptr(GPtrArray) frames = g_ptr_array_new();
	g_autoptr(GString) packed = g_string_new(NULL);
	g_autoptr(GString) msg = g_string_new(NULL);

	joined_stack_frames(pprof->profile, &key->joined, frames);
	for (u32 i = frames->len; i--;)
		pb_varint(packed, location_id(pprof, frames->pdata[i]));
	pb_nest(msg, SAMPLE_LOCATIONS, packed);
	pb_varint(packed, sample->count);
	pb_varint(packed, samples_ns(pprof->profile, sample->count));
	pb_nest(msg, SAMPLE_VALUES, packed);

	add_label(pprof, msg, "thread", key->name);
	add_label(pprof, msg, "state", key->state);
	add_label(pprof, msg, "tgid", string_index(pprof, tgid));
	add_label(pprof, msg, "tid", string_index(pprof, tid));
	if (key->wait)
		add_label(pprof, msg, "wait", key->wait);
	pb_nest(pprof->msg, PROFILE_SAMPLE, msg);
}

static void count_sample(void *data, const struct run *run,
			 const struct joined_stack *joined)
{
	struct pprof *pprof = data;
	const struct profile *profile = pprof->profile;
	const struct thread *thread = profile_thread(profile, run->thread);
	g_autofree char *wait = run_wait(profile, run);
	struct sample_key key = { .tgid = thread->tgid,
				  .tid = thread->tid,
				  .joined = *joined };
	struct pprof_sample *sample;

	key.name = string_index(pprof, thread_label(profile, run->name));
	key.state = string_index(pprof, state_names[run->state]);
	key.wait = string_index(pprof, wait);
	sample = intern_entry(pprof->samples, &key);
	sample->count += run->count;
}

bool export_pprof(const struct export_job *job, GError **err)
{
	g_autoptr(GString) msg = g_string_new(NULL);
	g_autoptr(GHashTable) strings =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GHashTable) locations = g_hash_table_new(NULL, NULL);
	struct intern *functions __destroy(intern) =
		intern_create(sizeof(u32[2]), 0);
	struct intern *samples __destroy(intern) =
		intern_create_for(struct pprof_sample);
	struct pprof pprof = { job->sel->profile, msg,	     strings,
			       locations,	  functions, samples };
	g_autoptr(GString) packed = NULL;

	put_header(&pprof, job->sel);
	put_mappings(&pprof);
	export_visit(job, count_sample, &pprof);
	for (u32 id = 1; id <= intern_count(samples); id++)
		put_sample(&pprof, intern_at(samples, id));
	if (msg->len > INT32_MAX)
		return fail(err,
			    "a pprof profile holds 2 GiB at most: narrow it with filters");
	packed = gzip_of(msg->str, msg->len);
	fwrite(packed->str, 1, packed->len, job->out);
	return true;
}
