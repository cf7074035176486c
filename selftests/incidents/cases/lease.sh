# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A program opens a file for writing, on which "indexer" keeps a lease. "archiver"
# has a lease on another file.

stage()
{
	start_party archiver lease mail.db
	start_party indexer lease books.db
	blame indexer
	start_as nightly tee -a books.db
	await_in break_lease 1 nightly
	record
}

expect()
{
	verdict waiting
	require nightly lease "$culprit"
	forbid "$DISK" mutex archiver
}
