# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A debugger stops dd at each system call, and naps before it lets it go on.

stage()
{
	local target

	start dd if=/dev/zero of=/dev/null bs=1
	target=$pid
	await grep -qx dd "/proc/$pid/comm"
	start_as tracer "$python" -c "import ctypes, os, sys, time
attach, go_on, target = 16, 24, int(sys.argv[1])
ptrace = ctypes.CDLL(None).ptrace
ptrace(attach, target, 0, 0)
while os.waitpid(target, 0):
	time.sleep(0.005)
	ptrace(go_on, target, 0, 0)" "$target"
	blame tracer
	await_in ptrace_stop 1 dd
	pid=$target record
}

expect()
{
	verdict stopped
	require debugger "$culprit"
}
