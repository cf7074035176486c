# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# ALTER TABLE awaits a client that is idle in its transaction.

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
	start mariadb --no-defaults -e 'alter table shop.seats add price int'
	await sh -c 'mariadb --no-defaults -e "show processlist" | grep -q "metadata lock"'
	pid=$server record
}

expect()
{
	verdict waiting
	require "$LOCK" 'metadata|table'
}
