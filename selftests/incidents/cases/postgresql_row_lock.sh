# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A backend wants a row that a client has updated, and left idle in its
# transaction.

stage()
{
	local server

	start_postgresql
	server=$pid
	psql -qc 'create table seats as select 1 as taken'
	mkfifo commands
	start psql -q <>commands
	echo 'begin; update seats set taken = 2;' >commands
	await quietly pgrep -f 'postgres:.*idle in transaction'
	start psql -qc 'update seats set taken = 3'
	await quietly pgrep -f 'postgres:.*UPDATE waiting'
	pid=$server
	record --children
}

expect()
{
	verdict waiting
	require postgres "$LOCK" 'row|transaction|XactLockTableWait|ProcSleep|WaitOnLock|LockAcquire'
	forbid 'checkpointer|WalWriterMain|AutoVac' deadlock
}
