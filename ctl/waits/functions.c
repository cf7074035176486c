// SPDX-License-Identifier: GPL-2.0
/* Tables of the functions that waits pass through. */
#include "waits/functions.h"

#include <fnmatch.h>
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
	"runtime.",   "runtime/",    "syscall.", "internal/",
	"sync.",      "std::",	     "core::",	 "__libc_",
	"__GI_",      "__futex",     "__lll_",	 "pthread_",
	"__pthread_", "___pthread_", "_start",	 NULL,
};

/* Parts of the names of slow paths in locks that are not the C library's. */
static const char *const lock_functions[] = {
	"::lock_contended", /* Rust */
	"::read_contended",
	"::write_contended",
	"::lock_slow", /* parking_lot */
	"Mutex::LockSlow", /* Abseil */
	"ObjectMonitor::enter", /* Java */
	"take_gil", /* Python */
	"PyEval_RestoreThread",
	"LWLockAcquire", /* PostgreSQL */
	"ProcSleep",
	NULL,
};

/* Frames that every wait, or every system call, has. */
static const char *const kernel_plumbing[] = {
	"__schedule",
	"schedule",
	"schedule_timeout*",
	"schedule_preempt_disabled",
	"schedule_hrtimeout*",
	"context_switch",
	"__schedule_loop",
	"finish_task_switch*",
	"entry_SYS*",
	"entry_INT80*",
	"do_syscall_*",
	"x64_sys_call",
	"ia32_sys_call",
	"do_fast_syscall_32",
	"__do_fast_syscall_32",
	"el0*",
	"do_el0_svc",
	"invoke_syscall",
	"__switch_to*",
	"ret_from_fork*",
	"asm_exc_*",
	"try_to_wake_up",
	"wake_up_*",
	"__wake_up*",
	"*_wake_function",
	NULL,
};

static bool has_any_prefix(const char *text, const char *const *prefixes)
{
	while (*prefixes && !g_str_has_prefix(text, *prefixes))
		prefixes++;
	return *prefixes;
}

bool function_is_runtime(const char *name, const char *file, const char *object)
{
	return has_any_prefix(object, runtime_objects) ||
	       has_any_prefix(file, runtime_files) ||
	       has_any_prefix(name, runtime_functions);
}

bool function_is_kernel_plumbing(const char *name)
{
	const char *const *pattern = kernel_plumbing;

	while (*pattern && fnmatch(*pattern, name, 0))
		pattern++;
	return *pattern;
}

bool function_takes_lock(const char *name)
{
	const char *const *part = lock_functions;

	while (*part && !strstr(name, *part))
		part++;
	return *part;
}
