// SPDX-License-Identifier: GPL-2.0
/* A recording reads back as it was written, and each kind of damage is named. */
#include <signal.h>
#include <sys/stat.h>

#include "lib/builder.h"
#include "lib/harness.h"
#include "profile/timeline.h"
#include "recording/chunk.h"
#include "recording/codec.h"

#define PATH scratch_path("test.data")
#define SECONDS 5

/* One thread that runs, with a chunk for each second. Returns where they end. */
static GArray *write_seconds(const char *path)
{
	GArray *ends = g_array_new(FALSE, FALSE, sizeof(u64));
	struct builder *b = builder_open(path);
	u32 thread = builder_thread(b, 100, "app");

	for (u64 second = 0; second <= SECONDS; second++) {
		u64 size;

		if (second) {
			builder_run(b, thread, STATE_RUNNING, .count = BUILDER_HZ,
				    .user_stack =
					    builder_stack(b, "main:1 work:2"));
			builder_put(b, RECORD_CLOCK,
				    .clock = { second * BUILDER_HZ,
					       second * NSEC_PER_SEC });
		}
		size = writer_size(b->writer);
		g_array_append_val(ends, size);
	}
	builder_close(b);
	return ends;
}

static GByteArray *contents_of(const char *path)
{
	char *data;
	gsize size;

	g_assert_true(g_file_get_contents(path, &data, &size, NULL));
	return g_byte_array_new_take((u8 *)data, size);
}

static struct profile *load(const GByteArray *bytes, size_t size, GError **err)
{
	return profile_load(scratch_file("load.data", bytes->data, size), err);
}

static int chunks_within(const GArray *ends, u64 size)
{
	int count = 0;

	while (count < (int)ends->len && g_array_index(ends, u64, count) <= size)
		count++;
	return count;
}

static void hush_warnings(void)
{
	static FILE *original;

	/* The harness and the sanitizers go on writing to descriptor 2. */
	original = stderr;
	stderr = fopen("/dev/null", "w") ?: original;
}

TEST(cut_at_any_byte_opens_up_to_the_last_whole_chunk)
{
	g_autoptr(GArray) ends = write_seconds(PATH);
	g_autoptr(GByteArray) bytes = contents_of(PATH);

	hush_warnings();
	for (u32 size = 1; size <= bytes->len; size++) {
		g_autoptr(GError) err = NULL;
		struct profile *p __destroy(profile) = load(bytes, size, &err);
		int chunks = chunks_within(ends, size);

		if (!chunks) {
			ASSERT_EQ(NULL, p);
			ASSERT_NE(NULL, strstr(err->message, "cut short"));
			continue;
		}
		ASSERT_NE(NULL, p);
		ASSERT_EQ((u64)(chunks - 1) * BUILDER_HZ, p->end_tick);
		ASSERT_EQ(size == bytes->len ? ENDING_WHOLE : ENDING_CUT,
			  (int)p->ending);
	}
}

TEST(damage_at_any_byte_is_found)
{
	g_autoptr(GArray) ends = write_seconds(PATH);
	g_autoptr(GByteArray) bytes = contents_of(PATH);
	g_autoptr(GRand) random = seeded_random();

	hush_warnings();
	for (u32 at = 0; at < bytes->len; at++) {
		u8 flip = 1 << g_rand_int_range(random, 0, 8);
		struct profile *p __destroy(profile) = NULL;
		int chunks = chunks_within(ends, at);

		bytes->data[at] ^= flip;
		p = load(bytes, bytes->len, NULL);
		bytes->data[at] ^= flip;
		ASSERT_EQ(chunks > 0, p != NULL);
		if (p) {
			ASSERT_EQ(ENDING_DAMAGED, (int)p->ending);
			ASSERT_EQ((u64)(chunks - 1) * BUILDER_HZ, p->end_tick);
		}
	}
}

static GByteArray *file_of(u32 version)
{
	GByteArray *file = g_byte_array_new();
	struct file_header header;

	file_header_init(&header, version);
	return g_byte_array_append(file, (const u8 *)&header, sizeof(header));
}

static bool says(const GByteArray *bytes, int status, const char *words)
{
	g_autoptr(outcome_t) outcome =
		run("sampctl report %s",
		    scratch_file("bad.data", bytes->data, bytes->len));

	return outcome->status == status && strstr(outcome->err, words) &&
	       !strchr(outcome->err, '\n')[1];
}

TEST(each_fault_is_named_in_one_line)
{
	g_autoptr(GArray) ends = write_seconds(PATH);
	g_autoptr(GByteArray) bytes = contents_of(PATH);
	g_autoptr(GByteArray) newer = file_of(RECORDING_VERSION + 1);
	g_autoptr(GByteArray) other = contents_of("/proc/self/status");

	EXPECT_TRUE(says(newer, 1, "version 2, newer"));
	EXPECT_TRUE(says(other, 1, "is not a recording"));
	EXPECT_TRUE(says(g_byte_array_set_size(other, 0), 1, "empty"));
	EXPECT_TRUE(says(g_byte_array_set_size(bytes, bytes->len - 1), 0,
			 "cut short"));
	bytes->data[g_array_index(ends, u64, 2) + 20] ^= 1;
	EXPECT_TRUE(says(bytes, 0, "damaged chunk"));
}

/* Spelled out byte by byte, as docs/recording.md would have another tool do. */
TEST(unknown_records_fields_and_kinds_are_skipped)
{
	static const u8 records[] = {
		1,  1, 100, /* A session at 100 Hz. */
		99, 3, 1,   2,	 3, /* A record of a later release. */
		3,  4, 'h', 'i', 0, 7, /* A string, with a later field. */
		10, 2, 120, 1, /* A resource of a later kind. */
		7,  3, 42,  42,	 1, /* A thread. */
		11, 4, 1,   0,	 5, 2, /* It sleeps for five ticks. */
		18, 0,
	};
	g_autoptr(GByteArray) raw = g_byte_array_new();
	g_autoptr(GByteArray) file = file_of(RECORDING_VERSION);
	struct profile *p __destroy(profile) = NULL;
	struct run run;

	chunk_pack(file, g_byte_array_append(raw, records, sizeof(records)), 7);
	p = load(file, file->len, NULL);
	ASSERT_NE(NULL, p);
	EXPECT_EQ(ENDING_WHOLE, (int)p->ending);
	EXPECT_EQ(RESOURCE_OTHER, (int)profile_resource(p, 1)->kind);
	ASSERT_TRUE(thread_run_at(p, thread_by_tid(p, 42, 4), 4, &run));
	EXPECT_STREQ("hi", profile_string(p, run.name));
	EXPECT_EQ(STATE_SLEEPING, run.state);
}

TEST(a_reference_to_nothing_is_damage)
{
	g_autoptr(GByteArray) raw = g_byte_array_new();
	g_autoptr(GByteArray) file = file_of(RECORDING_VERSION);

	record_encode(raw, &(struct record){ RECORD_SESSION, .session.hz = 100 });
	record_encode(raw, &(struct record){ RECORD_STACK, .stack = { 1, 1 } });
	chunk_pack(file, raw, 2);
	EXPECT_TRUE(says(file, 0, "damaged chunk"));
}

TEST(a_chunk_with_more_records_than_bytes_is_refused)
{
	g_autoptr(GByteArray) raw = g_byte_array_new();
	g_autoptr(GByteArray) file = file_of(RECORDING_VERSION);

	record_encode(raw, &(struct record){ RECORD_SESSION, .session.hz = 100 });
	while (raw->len < CHUNK_MAX_RAW - 2)
		record_encode(raw, &(struct record){ .type = RECORD_THREAD });
	chunk_pack(file, raw, 1);
	EXPECT_TRUE(says(file, 1, "would expand past the limit"));
}

TEST(a_chunk_that_expands_too_far_is_refused_unread)
{
	g_autoptr(GByteArray)
		raw = g_byte_array_new_take(g_malloc0(1 << 24), 1 << 24);
	g_autoptr(GByteArray) file = file_of(RECORDING_VERSION);

	chunk_pack(file, raw, 1);
	g_byte_array_set_size(file, sizeof(struct file_header) +
					    sizeof(struct chunk_header));
	EXPECT_TRUE(says(file, 1, "would expand past the limit"));
}

TEST(the_most_repetitive_recording_still_opens)
{
	struct builder *b = builder_open(PATH);
	struct profile *p __destroy(profile) = NULL;

	for (int i = 0; i < 200000; i++)
		builder_put(b, RECORD_GAP, .gap = { 1, 1 });
	builder_close(b);
	p = profile_load(PATH, NULL);
	ASSERT_NE(NULL, p);
	EXPECT_EQ(200000U, p->gaps->len);
}

static u64 random_bits(GRand *random, int most)
{
	u64 bits = (u64)g_rand_int(random) << 32 | g_rand_int(random);
	int count = g_rand_int_range(random, 0, most + 1);

	return count ? bits >> (64 - count) : 0;
}

TEST(random_runs_come_back_as_they_were)
{
	g_autoptr(GByteArray) raw = g_byte_array_new();
	g_autoptr(GRand) r = seeded_random();

	for (int i = 0; i < 5000; i++) {
		struct decoder decoder = {};
		struct record in, out;

		memset(&in, 0, sizeof(in));
		memset(&out, 0, sizeof(out));
		memset(decoder.counts, 0x7f, sizeof(u32) * RECORD_END);
		in.type = RECORD_RUN;
		in.run.thread = 1 + random_bits(r, 30);
		in.run.state = g_rand_int_range(r, 0, NR_STATES);
		in.run.tick = random_bits(r, 40);
		in.run.count = random_bits(r, 40);
		in.run.flags = random_bits(r, 32);
		in.run.cpu = random_bits(r, 32);
		in.run.kernel_stack = random_bits(r, 30);
		in.run.user_stack = random_bits(r, 30);
		in.run.nr_args = g_rand_int_range(r, 0, SYSCALL_ARGS + 1);
		for (u32 arg = 0; arg < in.run.nr_args; arg++)
			in.run.args[arg] = random_bits(r, 64);
		in.run.resource = random_bits(r, 30);
		in.run.since_ns =
			(s64)random_bits(r, 60) - (s64)random_bits(r, 60);
		in.run.wake.time_ns = random_bits(r, 61);
		in.run.wake.waker.name = random_bits(r, 2);

		record_encode(g_byte_array_set_size(raw, 0), &in);
		decoder.at = raw->data;
		decoder.end = raw->data + raw->len;
		ASSERT_EQ(DECODED_RECORD, (int)record_decode(&decoder, &out));
		ASSERT_EQ(0, memcmp(&in.run, &out.run, sizeof(in.run)));
		ASSERT_EQ(decoder.end, decoder.at);
	}
}

TEST(details_outlast_the_runs_that_are_forgotten)
{
	struct builder *b = builder_open_with_values(PATH);
	u32 thread = builder_thread(b, 100, "app");
	u32 stack = builder_stack(b, "main:1");
	struct argument_record argc = { .name = builder_string(b, "argc") };
	struct values_record frame = {
		.stack = stack, .arguments = dictionary_argument(b->dict, &argc)
	};
	u32 values = dictionary_values(b->dict, &frame);
	struct profile *p __destroy(profile) = NULL;
	struct run run;

	for (u32 tick = 0; tick < 50; tick++) {
		struct wake wake = { .time_ns = tick % 2 ? tick : 0 };

		builder_run(b, thread, STATE_SLEEPING, .count = 1,
			    .flags = tick % 5 ? 0 : RUN_OPEN,
			    .nr_args = tick % 3, .args = { tick, tick },
			    .wake = wake, .user_stack = stack,
			    .values = tick % 4 ? values : 0);
		builder_put(b, RECORD_CLOSE, .close = { thread, 1, wake });
	}
	builder_close(b);
	p = profile_load(PATH, NULL);
	for (u32 tick = 0; tick < 50; tick++) {
		profile_forget(p, tick - tick % 7);
		ASSERT_TRUE(thread_run_at(p, thread, tick, &run));
		EXPECT_EQ(tick % 4 ? values : 0, run.values);
		ASSERT_EQ(tick % 3, run.nr_args);
		for (u32 arg = 0; arg < run.nr_args; arg++)
			EXPECT_EQ(tick, run.args[arg]);
		EXPECT_EQ(tick % 2 ? tick : 0, run.wake ? run.wake->time_ns : 0);
	}
	EXPECT_EQ(1U, profile_thread(p, thread)->runs->len);
}

TEST(an_old_recording_is_kept_and_a_new_one_is_private)
{
	g_autoptr(GByteArray) old = NULL;
	struct stat st;

	scratch_file("test.data", "precious", -1);
	umask(0);
	builder_close(builder_open(PATH));
	old = contents_of(scratch_path("test.data.old"));
	EXPECT_STREQ("precious", (char *)old->data);
	ASSERT_EQ(0, stat(PATH, &st));
	EXPECT_EQ(0600U, st.st_mode & 0777);
}

TEST(a_session_that_never_starts_touches_nothing)
{
	g_autoptr(outcome_t) left = NULL;

	scratch_file("test.data", "precious", -1);
	writer_destroy(writer_create(PATH, NULL));
	left = run("cat %s*", PATH);
	EXPECT_STREQ("precious", left->out);
	outcome_free(left);
	left = run("ls %s* | wc -l", PATH);
	EXPECT_STREQ("1\n", left->out);
}

static void put_session(struct writer *writer)
{
	sink_put(writer_sink(writer),
		 &(struct record){ RECORD_SESSION, .session.hz = 100 });
}

TEST(what_went_down_a_pipe_can_be_read_back_after_it_closes)
{
	struct writer *writer __destroy(writer) = NULL;
	struct profile *p __destroy(profile) = NULL;
	g_autoptr(GError) err = NULL;
	char path[32];
	int ends[2];

	ASSERT_EQ(0, pipe(ends));
	signal(SIGPIPE, SIG_IGN);
	snprintf(path, sizeof(path), "/dev/fd/%d", ends[1]);
	writer = writer_create(path, NULL);
	put_session(writer);
	EXPECT_TRUE(writer_check(writer, NULL));

	close(ends[0]);
	sink_put(writer_sink(writer), &(struct record){ .type = RECORD_END });
	ASSERT_FALSE(writer_flush(writer, &err));
	EXPECT_NE(NULL, strstr(err->message, "Broken pipe"));
	hush_warnings();
	p = profile_load_fd(writer_rewind(writer, NULL), "copy", NULL);
	ASSERT_NE(NULL, p);
	EXPECT_EQ(100U, p->session.hz);
}

TEST(a_full_disk_is_an_error_that_stays)
{
	struct writer *writer __destroy(writer) =
		writer_create("/dev/full", NULL);
	g_autoptr(GError) err = NULL;

	put_session(writer);
	EXPECT_FALSE(writer_check(writer, NULL));
	ASSERT_FALSE(writer_flush(writer, &err));
	EXPECT_NE(NULL, strstr(err->message, "No space left"));
}

TEST_HARNESS_MAIN
