# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A connection wants a row that a client has updated, and left idle in its
# transaction.

stage()
{
	local server

	start_mariadb
	server=$pid
	sql 'create database shop; create table shop.seats as select 1 as taken'
	mkfifo commands
	start mariadb --no-defaults <>commands
	echo 'begin; update shop.seats set taken = 2;' >commands
	await has_transaction 'trx_rows_modified = 1'
	start mariadb --no-defaults -e 'update shop.seats set taken = 3'
	await has_transaction "trx_state = 'LOCK WAIT'"
	pid=$server
	record
}

expect()
{
	verdict waiting
	require "$LOCK" 'row|InnoDB|lock_wait'
	forbid 'page_cleaner|io_getevents|timer_handler' deadlock
}
