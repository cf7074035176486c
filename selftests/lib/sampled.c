// SPDX-License-Identifier: GPL-2.0
/* Runs sampctl, and reads its reports as JSON. */
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "lib/sampled.h"

#define SUMMARY scratch_path("summary")

static char *contents_of(const char *path)
{
	g_autoptr(GError) err = NULL;
	char *text = NULL;

	g_file_get_contents(path, &text, NULL, &err);
	g_assert_no_error(err);
	return text;
}

const char *output_of(const char *fmt, ...)
{
	g_autofree char *line = format_arguments(fmt);
	g_autoptr(outcome_t) outcome = run("%s", line);

	if (outcome->status)
		g_error("%s: status %d: %s", line, outcome->status, outcome->err);
	return g_steal_pointer(&outcome->out);
}

pid_t spawn_sampctl(const char *options)
{
	return spawn("sampctl start -o %s %s >%s", RECORDING, options, SUMMARY);
}

const char *sample(const char *fmt, ...)
{
	g_autofree char *options = format_arguments(fmt);

	return sample_end(spawn_sampctl(options), 0);
}

pid_t sample_begin(const char *fmt, ...)
{
	g_autofree char *options = format_arguments(fmt);
	pid_t sampctl = spawn_sampctl(options);

	while (!strstr(output_of("sampctl status"), " sampling ")) {
		if (waitpid(sampctl, NULL, WNOHANG))
			g_error("sampctl start %s: ended early", options);
		g_usleep(G_USEC_PER_SEC / 20);
	}
	return sampctl;
}

const char *sample_end(pid_t sampctl, int signal)
{
	g_assert_cmpint(finish(sampctl, signal), ==, 0);
	return contents_of(SUMMARY);
}

static json_t *view_json(const char *view)
{
	json_t *json = run_json("sampctl report %s --format json --view %s",
				RECORDING, view);

	g_assert_nonnull(json);
	return json;
}

json_t *summary_json(void)
{
	return view_json("summary");
}

json_t *view_rows(const char *fmt, ...)
{
	g_autofree char *view = format_arguments(fmt);

	return json_object_get(view_json(view), "rows");
}

json_t *top_row(const char *fmt, ...)
{
	g_autofree char *view = format_arguments(fmt);
	json_t *row = json_array_get(view_rows("%s", view), 0);

	if (!row)
		g_error("--view %s is empty:\n%s", view, contents_of(SUMMARY));
	return row;
}

json_t *row_with(json_t *rows, const char *key, const char *text)
{
	json_t *row;
	size_t i;

	json_array_foreach(rows, i, row) {
		if (!strcmp(text_at(row, key), text))
			return row;
	}
	g_error("no row has the %s '%s':\n%s", key, text, contents_of(SUMMARY));
}

static json_t *field(json_t *row, const char *key)
{
	json_t *value = json_object_get(row, key);

	if (!value)
		g_error("no '%s' in %s", key, json_dumps(row, 0));
	return value;
}

double number_at(json_t *row, const char *key)
{
	json_t *value = field(row, key);

	return json_is_true(value) ? 1 : json_number_value(value);
}

double sum_at(json_t *rows, const char *key)
{
	double sum = 0;

	for (size_t i = 0; i < json_array_size(rows); i++)
		sum += number_at(json_array_get(rows, i), key);
	return sum;
}

const char *text_at(json_t *row, const char *key)
{
	return json_string_value(field(row, key)) ?: "";
}

const char *stack_at(json_t *row, const char *key)
{
	json_t *frames = field(row, key);
	GString *text = g_string_new(NULL);

	for (size_t i = json_array_size(frames); i--;) {
		g_string_append(text,
				text_at(json_array_get(frames, i), "function"));
		if (i)
			g_string_append_c(text, ';');
	}
	return g_string_free(text, false);
}

json_t *findings(void)
{
	g_autofree char *text = contents_of(FINDINGS);
	g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);
	json_t *objects = json_array();

	for (char **line = lines; *line; line++) {
		if (json_array_append_new(objects, json_loads(*line, 0, NULL)))
			g_error("the workload said: %s", *line);
	}
	return objects;
}

pid_t tid_named(pid_t tgid, const char *name)
{
	g_autofree char *tasks = g_strdup_printf("/proc/%d/task", tgid);
	g_autoptr(GDir) dir = g_dir_open(tasks, 0, NULL);
	const char *tid;

	while (dir && (tid = g_dir_read_name(dir))) {
		g_autofree char *path =
			g_build_filename(tasks, tid, "comm", NULL);
		g_autofree char *comm = contents_of(path);

		if (!strcmp(g_strchomp(comm), name))
			return (pid_t)strtol(tid, NULL, 10);
	}
	g_error("process %d has no thread '%s'", tgid, name);
}

void confine(pid_t tgid, const char *control, const char *value)
{
	output_of("set -e; cd /sys/fs/cgroup\n"
		  "echo +cpu +io +memory >cgroup.subtree_control\n"
		  "mkdir test%d; cd test%d\n"
		  "echo %d >cgroup.procs; echo '%s' >%s",
		  tgid, tgid, tgid, value, control);
}

const char *mount_ext4(const char *directory)
{
	const char *device =
		output_of("set -e; dir=%s; modprobe -a loop ext4; mkdir $dir\n"
			  "mkfs.ext4 -q $dir.image 32M >&2\n"
			  "mount -t ext4 -o loop $dir.image $dir\n"
			  "mountpoint -d $dir",
			  directory);

	return g_strchomp((char *)device);
}

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>

/* Results are never freed. The sampctl that a test runs checks its own leaks. */
int __lsan_is_turned_off(void)
{
	return 1;
}
#endif
