// SPDX-License-Identifier: GPL-2.0
/* Writes an export to a temporary file, and renames that into place. */
#include "export/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool cannot_write(const struct output *output, GError **err)
{
	return fail(err, "cannot write %s: %s", output->path, strerror(errno));
}

/* Creates it beside the file that @path leads to, so a link stays a link. */
static FILE *open_temp_file(struct output *output, const char *path, int mode)
{
	g_autofree char *temp_path = NULL;
	int fd;

	output->target = realpath(path, NULL) ?: g_strdup(path);
	temp_path = g_strconcat(output->target, ".XXXXXX", NULL);
	fd = g_mkstemp_full(temp_path, O_WRONLY | O_CLOEXEC, mode);
	if (fd < 0)
		return NULL;
	output->temp_path = g_steal_pointer(&temp_path);
	return fdopen(fd, "w");
}

bool output_open(struct output *output, const char *path, GError **err)
{
	struct stat old;

	output->path = path;
	if (!strcmp(path, "-") || !strcmp(path, "/dev/stdout")) {
		output->path = "standard output";
		output->file = stdout;
	} else if (stat(path, &old)) {
		output->file = open_temp_file(output, path, DEFFILEMODE);
	} else if (!S_ISREG(old.st_mode)) {
		output->file = fopen(path, "we");
	} else if (!access(path, W_OK)) {
		output->file = open_temp_file(output, path,
					      (int)old.st_mode & DEFFILEMODE);
	}
	return output->file || cannot_write(output, err);
}

bool output_commit(struct output *output, GError **err)
{
	if (fflush(output->file) || ferror(output->file))
		return cannot_write(output, err);
	if (output->temp_path && (fclose(g_steal_pointer(&output->file)) ||
				  rename(output->temp_path, output->target)))
		return cannot_write(output, err);
	g_clear_pointer(&output->temp_path, g_free);
	return true;
}

void output_deinit(struct output *output)
{
	if (output->file && output->file != stdout)
		fclose(output->file);
	if (output->temp_path)
		unlink(output->temp_path);
	g_free(output->temp_path);
	g_free(output->target);
}
