// SPDX-License-Identifier: GPL-2.0
/* Gathers the facts from /proc, /sys, the module and its file. */
#include "doctor/machine.h"

#include <dlfcn.h>
#include <gnu/libc-version.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "netlink/session.h"
#include "symbols/kernel/kallsyms.h"
#include "symbols/kernel/kernel_resolver.h"
#include "symbols/kernel/vmlinux.h"

#define MODULE STACKSAMPLER_FAMILY_NAME
#define MODINFO "/sbin/modinfo"
/* PROC_USER_INIT_INO in the kernel. */
#define INITIAL_USER_NAMESPACE "user:[4026531837]"

/* The first group of @pattern in @text. Like every text here, it is interned. */
static const char *find(const char *text, const char *pattern)
{
	g_autoptr(GRegex) regex =
		g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;
	g_autofree char *found = NULL;

	if (text && g_regex_match(regex, text, 0, &match))
		found = g_match_info_fetch(match, 1);
	return g_intern_string(found);
}

static const char *find_in(const char *path, const char *pattern)
{
	g_autofree char *text = NULL;

	g_file_get_contents(path, &text, NULL, NULL);
	return find(text, pattern);
}

static void examine_kernel(struct machine *m)
{
	g_autofree char *headers = NULL;
	struct utsname system = {};

	uname(&system);
	m->release = g_intern_string(system.release);
	m->arch = g_intern_string(system.machine);
	headers = g_strdup_printf("/lib/modules/%s/build/Makefile", m->release);
	m->has_headers = !access(headers, F_OK);
	m->has_perf_events =
		!access("/proc/sys/kernel/perf_event_paranoid", F_OK);
	m->lockdown = find_in("/sys/kernel/security/lockdown", "\\[(\\w+)\\]");
	m->enforces_signatures =
		find_in("/sys/module/module/parameters/sig_enforce", "^(Y)");
	m->modules_disabled =
		find_in("/proc/sys/kernel/modules_disabled", "^(1)");
}

static void examine_process(struct machine *m)
{
	g_autofree char *namespace = g_file_read_link("/proc/self/ns/user", NULL);
	const char *mask = find_in("/proc/self/status", "^CapEff:\\s*(\\w+)");

	m->capabilities = g_ascii_strtoull(mask ?: "0", NULL, 16);
	m->in_user_namespace = namespace &&
			       !g_str_equal(namespace, INITIAL_USER_NAMESPACE);
}

static void examine_module(struct machine *m)
{
	g_autoptr(GError) err = NULL;
	struct transport *transport __destroy(transport) = transport_create(&err);
	g_autoptr(GArray) sessions = transport ? session_list(transport, &err) :
						 NULL;

	if (sessions)
		m->nr_sessions = sessions->len;
	else
		m->refusal = g_intern_string(err->message);
	m->loaded_version = find_in("/sys/module/" MODULE "/version", "^(.+)");
}

static bool read_module_file(struct module_file *file, const char *name)
{
	g_autofree char *info = NULL;

	g_spawn_sync(NULL, (char *[]){ MODINFO, (char *)name, NULL }, NULL,
		     G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &info, NULL, NULL,
		     NULL);
	file->release = find(info, "^vermagic: +(\\S+)");
	file->version = find(info, "^version: +(.+)");
	file->signer = find(info, "^signer: +(.+)");
	file->path = file->release ? find(info, "^filename: +(.+)") : NULL;
	return file->path;
}

/* The installed module, or else one that was built here or beside sampctl. */
static void examine_module_file(struct module_file *file)
{
	g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
	g_autofree char *built =
		g_canonicalize_filename("../../" MODULE ".ko", self);

	file->installed = read_module_file(file, MODULE);
	if (!file->installed && !read_module_file(file, MODULE ".ko"))
		read_module_file(file, built);
}

static bool libc_has_lines(const struct search_path *search_path)
{
	struct elf_file *debug __destroy(elf_file) = NULL;
	struct elf_file *libc __destroy(elf_file) = NULL;
	struct stat st;
	Dl_info info;

	if (!dladdr(gnu_get_libc_version(), &info))
		return false;
	libc = elf_file_create(open_regular(info.dli_fname, &st));
	if (!libc || has_dwarf(libc))
		return libc;
	debug = search_path_find_debug_file(search_path,
					    &(struct lookup_context){}, libc,
					    info.dli_fname);
	return debug && has_dwarf(debug);
}

static void examine_symbols(struct machine *m)
{
	struct search_path *search_path = search_path_create(NULL, false, NULL);
	g_autofree char *build_id = kernel_build_id("/");
	struct elf_file *vmlinux __destroy(elf_file) = NULL;
	g_autoptr(GError) err = NULL;
	struct kallsyms *kallsyms = kallsyms_create("/proc/kallsyms", &err);

	if (kallsyms)
		kallsyms_destroy(kallsyms);
	else
		m->kallsyms_trouble = g_intern_string(err->message);
	if (!search_path)
		return;
	vmlinux = vmlinux_search(search_path, m->release, build_id);
	m->has_kernel_lines = vmlinux;
	m->has_libc_lines = libc_has_lines(search_path);
	search_path_destroy(search_path);
}

void machine_examine(struct machine *m)
{
	*m = (struct machine){};
	examine_kernel(m);
	examine_process(m);
	examine_module(m);
	examine_module_file(&m->file);
	examine_symbols(m);
}
