// SPDX-License-Identifier: GPL-2.0
/* The checks of sampctl doctor, each with its message and its remedy. */
#include "doctor/checks.h"

#include <linux/capability.h>
#include <linux/stacksampler.h>
#include <string.h>

#include "util/text.h"

#define OLDEST_KERNEL "6.1"
#define CURE_INDENT 8

enum grade {
	GRADE_OK,
	GRADE_NOTE, /* Sampling works, but tells less. */
	GRADE_FAIL,
};

struct check_result {
	enum grade grade;
	char *text;
	char *cure;
};

G_GNUC_PRINTF(3, 4)
static void find(struct check_result *result, enum grade grade, const char *fmt,
		 ...)
{
	va_list args;

	va_start(args, fmt);
	result->grade = grade;
	result->text = g_strdup_vprintf(fmt, args);
	va_end(args);
}

#define cure(result, ...) ((result)->cure = g_strdup_printf(__VA_ARGS__))

static GString *missing_capabilities(const struct machine *m)
{
	static const char *const needed[] = {
		[CAP_SYS_PTRACE] = "CAP_SYS_PTRACE",
		[CAP_SYS_ADMIN] = "CAP_SYS_ADMIN",
		[CAP_SYSLOG] = "CAP_SYSLOG",
	};
	GString *missing = g_string_new(NULL);

	for (size_t bit = 0; bit < G_N_ELEMENTS(needed); bit++) {
		if (needed[bit] && !(m->capabilities >> bit & 1))
			g_string_append_printf(missing, "%s%s",
					       missing->len ? ", " : "",
					       needed[bit]);
	}
	return missing;
}

static bool is_privileged(const struct machine *m)
{
	g_autoptr(GString) missing = missing_capabilities(m);

	return !missing->len && !m->in_user_namespace;
}

static bool is_confidential(const struct machine *m)
{
	return !g_strcmp0(m->lockdown, "confidentiality");
}

static bool needs_signature(const struct machine *m)
{
	return m->enforces_signatures ||
	       (m->lockdown && !g_str_equal(m->lockdown, "none"));
}

static void check_kernel(const struct machine *m, struct check_result *f)
{
	if (strverscmp(m->release, OLDEST_KERNEL) < 0) {
		find(f, GRADE_FAIL, "Linux %s is too old", m->release);
		cure(f, "Boot Linux " OLDEST_KERNEL " or later.");
	} else if (!g_str_equal(m->arch, "x86_64") &&
		   !g_str_equal(m->arch, "aarch64")) {
		find(f, GRADE_FAIL, "the module is not written for %s", m->arch);
		cure(f,
		     "Sample on x86-64 or arm64. Recordings can be read here.");
	} else if (!m->has_perf_events) {
		find(f, GRADE_NOTE,
		     "Linux %s has no perf events, which tell of changes to mappings",
		     m->release);
		cure(f, "Build it with CONFIG_PERF_EVENTS.");
	} else {
		find(f, GRADE_OK, "Linux %s on %s", m->release, m->arch);
	}
}

static void check_privileges(const struct machine *m, struct check_result *f)
{
	g_autoptr(GString) missing = missing_capabilities(m);

	if (m->in_user_namespace) {
		find(f, GRADE_FAIL,
		     "this is a user namespace, whose capabilities do not count");
		cure(f,
		     "Run sampctl as root on the host. It can sample into containers.");
	} else if (missing->len) {
		find(f, GRADE_FAIL, "this process lacks %s", missing->str);
		cure(f,
		     "Run sampctl as root, or with sudo. A container must be granted these.");
	} else {
		find(f, GRADE_OK, "enough to sample");
	}
}

static void check_lockdown(const struct machine *m, struct check_result *f)
{
	if (is_confidential(m)) {
		find(f, GRADE_FAIL,
		     "confidentiality, which forbids reading stacks");
		cure(f,
		     "Boot with lockdown=integrity. It cannot be lowered while the kernel runs.");
	} else {
		find(f, GRADE_OK, "%s", m->lockdown ?: "none is reported");
	}
}

static void cure_by_building(const struct machine *m, struct check_result *f)
{
	g_autofree char *headers =
		g_strdup_printf("Install linux-headers-%s. Then run", m->release);

	cure(f,
	     "%s 'dkms autoinstall' if stacksampler-dkms is installed, or else 'make clean && make install' in the source.",
	     m->has_headers ? "Run" : headers);
}

static void check_unloaded_module(const struct machine *m, struct check_result *f)
{
	const struct module_file *file = &m->file;

	if (m->modules_disabled) {
		find(f, GRADE_FAIL,
		     "not loaded, and kernel.modules_disabled is set");
		cure(f, "Name stacksampler in /etc/modules-load.d, and reboot.");
	} else if (!file->path) {
		find(f, GRADE_FAIL,
		     "not loaded, and not installed for this kernel");
		cure_by_building(m, f);
	} else if (!g_str_equal(file->release, m->release)) {
		find(f, GRADE_FAIL, "%s was built for another kernel, %s",
		     file->path, file->release);
		cure_by_building(m, f);
	} else if (!file->installed) {
		find(f, GRADE_FAIL, "built, but neither loaded nor installed");
		cure(f,
		     "Run 'insmod %s', or 'make install' to have it load on demand.",
		     file->path);
	} else {
		find(f, GRADE_FAIL, "%s did not load on demand", file->path);
		cure(f,
		     "Run 'modprobe stacksampler', which passes over a blacklist; if that fails, 'dmesg' says why.");
	}
}

static void check_module(const struct machine *m, struct check_result *f)
{
	if (!m->loaded_version) {
		check_unloaded_module(m, f);
	} else if (m->refusal && (!is_privileged(m) || is_confidential(m))) {
		find(f, GRADE_OK, "loaded");
	} else if (m->refusal) {
		find(f, GRADE_FAIL, "loaded, but: %s", m->refusal);
		cure(f,
		     "Look in the audit log for a denial by a security module.");
	} else if (m->nr_sessions >= STACKSAMPLER_MAX_SESSIONS) {
		find(f, GRADE_FAIL, "all its %u sessions are taken",
		     m->nr_sessions);
		cure(f,
		     "Find one with 'sampctl status', and end it with 'sampctl stop ID'.");
	} else {
		find(f, GRADE_OK, "loaded and answering, with %u session%s",
		     m->nr_sessions, plural(m->nr_sessions));
	}
}

static void check_signing(const struct machine *m, struct check_result *f)
{
	const char *signer = m->file.signer;

	if (!needs_signature(m)) {
		find(f, GRADE_OK, "not required");
	} else if (m->loaded_version) {
		find(f, GRADE_OK, "required, and the module is loaded");
	} else if (signer) {
		find(f, GRADE_NOTE,
		     "required; the kernel must trust the module's signer, \"%s\"",
		     signer);
		cure(f,
		     "If loading says \"Key was rejected\", enrol it with 'mokutil --import CERTIFICATE' and reboot. That of DKMS is /var/lib/dkms/mok.pub.");
	} else {
		find(f, GRADE_FAIL,
		     "required, as under Secure Boot, and there is no signed module");
		cure(f,
		     "Install the module through DKMS, which signs it. Then run 'mokutil --import /var/lib/dkms/mok.pub' and reboot.");
	}
}

static void check_versions(const struct machine *m, struct check_result *f)
{
	const char *version = m->loaded_version ?: m->file.version;

	if (!version) {
		find(f, GRADE_OK, "sampctl " STACKSAMPLER_VERSION);
	} else if (g_str_equal(version, STACKSAMPLER_VERSION)) {
		find(f, GRADE_OK, "sampctl and the module are both %s", version);
	} else {
		find(f, GRADE_NOTE,
		     "sampctl is " STACKSAMPLER_VERSION ", but the module is %s",
		     version);
		cure(f, "%s 'rmmod stacksampler', so that the new one is loaded.",
		     g_strcmp0(m->file.version, STACKSAMPLER_VERSION) ?
			     "Install both from one release, and run" :
			     "Run");
	}
}

static void check_kernel_symbols(const struct machine *m, struct check_result *f)
{
	if (m->kallsyms_trouble && !is_privileged(m)) {
		find(f, GRADE_NOTE, "hidden from this process");
		cure(f, "Run 'sampctl doctor' as root to check them.");
	} else if (m->kallsyms_trouble) {
		find(f, GRADE_NOTE, "frames will have no names");
		cure(f, "%s.", m->kallsyms_trouble);
	} else if (!m->has_kernel_lines) {
		find(f, GRADE_NOTE,
		     "frames will have names, but no source lines");
		cure(f, "Install linux-image-%s-dbg, or give --vmlinux FILE.",
		     m->release);
	} else {
		find(f, GRADE_OK, "frames will have names and source lines");
	}
}

static void check_user_symbols(const struct machine *m, struct check_result *f)
{
	if (m->has_libc_lines) {
		find(f, GRADE_OK, "the C library has debug info");
	} else {
		find(f, GRADE_NOTE,
		     "the C library has no debug info, so its inner functions will show as offsets");
		cure(f, "Install libc6-dbg, or give --debuginfod.");
	}
}

static const struct check {
	const char *name;
	void (*run)(const struct machine *m, struct check_result *f);
} checks[] = {
	{ "kernel", check_kernel },
	{ "privileges", check_privileges },
	{ "lockdown", check_lockdown },
	{ "signing", check_signing },
	{ "module", check_module },
	{ "versions", check_versions },
	{ "kernel symbols", check_kernel_symbols },
	{ "user symbols", check_user_symbols },
};

static void print_result(struct screen *screen, const char *name,
			 const struct check_result *result)
{
	static const char *const grades[] = {
		[GRADE_OK] = GREEN "ok  ",
		[GRADE_NOTE] = YELLOW "note",
		[GRADE_FAIL] = RED "FAIL",
	};
	g_autofree char *text = text_printable(result->text);
	g_autofree char *cure = text_printable(result->cure ?: "");

	screen_wrap(screen, 0, "%s" PLAIN "  " BOLD "%s" PLAIN ": %s",
		    grades[result->grade], name, text);
	screen_wrap(screen, CURE_INDENT, "%s", cure);
}

bool checks_print(struct screen *screen, const struct machine *machine)
{
	bool works = true;

	for (size_t i = 0; i < G_N_ELEMENTS(checks); i++) {
		struct check_result result = {};

		checks[i].run(machine, &result);
		print_result(screen, checks[i].name, &result);
		works &= result.grade != GRADE_FAIL;
		g_free(result.cure);
		g_free(result.text);
	}
	screen_gap(screen);
	screen_wrap(screen, 0, BOLD "%s",
		    works ? "Ready to sample." :
			    "Sampling will not work until each FAIL is mended.");
	return works;
}
