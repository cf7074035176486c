// SPDX-License-Identifier: GPL-2.0
/* Reads and writes the guest kernel's files in /proc and /sys. */
#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "kmod/faults/kernel.h"
#include "lib/sampled.h"

bool write_setting(const char *path, const char *value)
{
	int fd = open(path, O_WRONLY);
	bool written = write(fd, value, strlen(value)) > 0;

	close(fd);
	return written;
}

bool set_cpu_online(u32 cpu, bool online)
{
	g_autofree char *path =
		g_strdup_printf("/sys/devices/system/cpu/cpu%u/online", cpu);

	return write_setting(path, online ? "1" : "0");
}

bool on_preempt_rt(void)
{
	struct utsname system;

	return !uname(&system) && strstr(system.version, "PREEMPT_RT");
}

static bool load(const char *path)
{
	int fd = open(path, O_RDONLY);
	bool loaded = !syscall(SYS_finit_module, fd, "", 0);

	close(fd);
	return loaded;
}

bool load_module(void)
{
	return load(getenv("STACKSAMPLER_KO"));
}

bool load_warehouse(void)
{
	g_autofree char *dir = g_path_get_dirname(getenv("STACKSAMPLER_KO"));
	g_autofree char *path = g_build_filename(dir, "warehouse.ko", NULL);

	return !access("/dev/warehouse", F_OK) || load(path);
}

bool unload_module(void)
{
	for (int tries = 0; tries < 6000; tries++) {
		if (!syscall(SYS_delete_module, "stacksampler", O_NONBLOCK))
			return true;
		if (errno != EWOULDBLOCK)
			break;
		g_usleep(10 * G_TIME_SPAN_MILLISECOND);
	}
	return false;
}

/* This starts no program: with PREEMPT_RT, that alone can make dozens of calls. */
long calls_to_second_cpu(void)
{
	g_autofree char *text = NULL;
	long calls;
	char *row;

	g_file_get_contents("/proc/interrupts", &text, NULL, NULL);
	row = g_strrstr_len(text, strstr(text, "Function call") - text, ":");
	return sscanf(row, ": %*d %ld", &calls) == 1 ? calls : -1;
}

long memory_kib(const char *field)
{
	g_autofree char *text = NULL;

	g_file_get_contents("/proc/meminfo", &text, NULL, NULL);
	return atol(strstr(text, field) + strlen(field));
}
