// SPDX-License-Identifier: GPL-2.0
/* Writes to books.db, and lets SQLite retry for as long as that is locked. */
#include <sqlite3.h>

#include "workload.h"

static FRAME void save_booking(sqlite3 *books)
{
	must(!sqlite3_exec(books, "insert into seats values (1)", NULL, NULL,
			   NULL));
}

int main(void)
{
	sqlite3 *books;

	must(!sqlite3_open("books.db", &books));
	sqlite3_busy_timeout(books, 1000000);
	save_booking(books);
	return 0;
}
