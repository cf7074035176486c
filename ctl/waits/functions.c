// SPDX-License-Identifier: GPL-2.0
/* Tables of the functions that waits pass through. */
#include "waits/functions.h"

#include <glib.h>
#include <string.h>

static const char *const runtime_objects[] = {
	"libc.so",  "libc-2.",	 "libpthread", "libm.so",
	"librt.so", "ld-linux",	 "ld-musl",    "libstdc++.",
	"libc++.",  "libgcc_s.", "libc.musl",  NULL,
};

/* For code that is inlined or statically linked. */
static const char *const runtime_files[] = {
	"/usr/include/", "/usr/lib/gcc/", "/rustc/",
	"library/std/",	 "library/core/", "../sysdeps/",
	"./sysdeps/",	 "./nptl/",	  NULL,
};

static const char *const runtime_functions[] = {
	"runtime.", "runtime/", "syscall.",   "internal/",   "sync.",
	"std::",    "core::",	"__libc_",    "__GI_",	     "__futex",
	"__lll_",   "pthread_", "__pthread_", "___pthread_", "_start",
	"<std::",   "<core::",	"alloc::",    "<alloc::",    NULL,
};

#define SCHEDULER \
	"schedule schedule_timeout* schedule_preempt_disabled schedule_hrtimeout* schedule_loop schedule_rtlock context_switch switch_to* finish_task_switch traceiter_* trace_sched_switch "

/* Frames that every wait, or every system call, has. */
static const char kernel_plumbing[] = SCHEDULER
	"entry_SYS* entry_INT80* do_syscall_* x64_sys_call ia32_sys_call do_fast_syscall_32 do_int80_* int80_emulation asm_int80_* "
	"el0* do_el0_svc invoke_syscall ret_from_fork* asm_exc_* asm_fred_* fred_entry_* "
	"kthread worker_thread process_one_work process_scheduled_works "
	"try_to_wake_up wake_up* *_wake_function";

/* An unlock that lets interrupts in gets the ticks of its caller's critical section. */
static const char waiting[] = SCHEDULER
	"raw_spin_unlock_irq* raw_read_unlock_irq* raw_write_unlock_irq* "
	"io_schedule* rt_mutex_* rwbase_* rwsem_* down_read* down_write* percpu_down_* percpu_rwsem_* mutex_lock* ww_mutex_lock* "
	"wait_for_completion* wait_for_common* do_wait_for_common wait_woken wait_on_bit* out_of_line_wait_on_bit* bit_wait* folio_wait_bit* folio_lock* "
	"*_lock_slowpath raw_spin_lock* raw_read_lock* raw_write_lock* osq_lock *_spin_on_owner kvm_wait *_safe_halt "
	"PyThread_acquire_lock* acquire_timed lock_PyThread_acquire_lock cfunction_call PyMutex_* PyParkingLot_* PySemaphore_*";

static const char *const suffixes[] = {
	".isra",       ".constprop", ".part", ".cold", ".llvm", ".lto_priv",
	".localalias", ".__uniq",    " [",    "@",     NULL,
};

struct bare_name function_bare_name(const char *name)
{
	const char *at;

	name += strspn(name, "_");
	if (g_str_has_prefix(name, "GI_"))
		name += strspn(name + 2, "_") + 2;
	for (at = name; *(at += strcspn(at, ".( @")); at++) {
		const char *const *suffix = suffixes;

		/* Not the brackets of Go's "(*T)" or of "(anonymous namespace)". */
		if (*at == '(' && at > name && at[-1] != '.' && at[-1] != ':')
			break;
		while (*suffix && !g_str_has_prefix(at, *suffix))
			suffix++;
		if (*suffix)
			break;
	}
	return (struct bare_name){ name, at - name };
}

bool bare_name_matches(struct bare_name name, const char *pattern, size_t length)
{
	bool any_start = *pattern == '*', any_end = pattern[length - 1] == '*';

	pattern += any_start;
	length -= any_start + any_end;
	if (length > name.length)
		return false;
	if (any_start && any_end)
		return memmem(name.text, name.length, pattern, length);
	if (any_start)
		return !memcmp(name.text + name.length - length, pattern, length);
	return (any_end || length == name.length) &&
	       !memcmp(name.text, pattern, length);
}

bool bare_name_is_among(struct bare_name name, const char *names)
{
	while (*names) {
		const char *end = strchrnul(names, ' ');

		if ((*names == '*' || *names == *name.text) &&
		    bare_name_matches(name, names, end - names))
			return true;
		names = end + !!*end;
	}
	return false;
}

/* g_str_has_prefix() measures both strings, so the first letters are compared first. */
static bool has_any_prefix(const char *text, const char *const *prefixes)
{
	while (*prefixes &&
	       (**prefixes != *text || !g_str_has_prefix(text, *prefixes)))
		prefixes++;
	return *prefixes;
}

bool function_is_runtime(const char *name, const char *file, const char *object)
{
	return has_any_prefix(object, runtime_objects) ||
	       has_any_prefix(file, runtime_files) ||
	       has_any_prefix(name, runtime_functions);
}

bool function_is_interpreter(const char *name, const char *object)
{
	return function_is_among(name,
				 "Py* Perl_* rb_* lua* zend_* v8::* Builtins_*") ||
	       function_is_among(object,
				 "python* libpython* libjvm.so libruby* libperl* perl");
}

bool function_is_kernel_plumbing(const char *name)
{
	return function_is_among(name, kernel_plumbing);
}

bool function_only_waits(const char *name)
{
	return function_is_among(name, waiting);
}
