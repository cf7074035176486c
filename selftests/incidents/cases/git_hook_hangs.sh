# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# git runs a hook, a shell script, whose "linter" wants a file that "backup" has locked.

stage()
{
	git init -q .
	ln -s /usr/bin/flock linter
	printf '#!/bin/sh\n./linter cache true\nexit\n' >.git/hooks/pre-commit
	chmod +x .git/hooks/pre-commit
	start_as backup flock -F cache sleep 1000
	await_in nanosleep 1 sleep
	blame sleep
	start git -c user.name=a -c user.email=a@example.org commit --allow-empty -m a
	await_in 'lock_inode' 1 linter
	record
}

expect()
{
	verdict waiting
	require git "$culprit"
}
