# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Starts Debian's servers for a case, each as $pid, and returns once it answers.
# The script "stage" has put them on the PATH.

start_redis()
{
	start redis-server --bind 127.0.0.1 --save '' --logfile /dev/null "$@"
	await quietly redis-cli ping
}

# start_nginx ROOT: serves that directory on port 8080, with two workers.
start_nginx()
{
	cat >nginx.conf <<-END
	daemon off;
	user root;
	worker_processes 2;
	pid nginx.pid;
	events {}
	http {
		access_log off;
		client_body_temp_path temp;
		fastcgi_temp_path temp;
		proxy_temp_path temp;
		scgi_temp_path temp;
		uwsgi_temp_path temp;
		server {
			listen 127.0.0.1:8080;
			root $1;
			location = /health { return 200; }
			location = /backend { proxy_pass http://127.0.0.1:8081; }
		}
	}
	END
	start nginx -p "$PWD" -e stderr -c nginx.conf
	await quietly curl -f --noproxy '*' 127.0.0.1:8080/health
}

start_postgresql()
{
	export PGHOST=127.0.0.1 PGUSER=postgres PGSSLMODE=disable PGGSSENCMODE=disable
	tar -xf /run/servers/cluster.tar
	chown -R nobody cluster
	start setpriv --reuid nobody --regid nogroup --clear-groups postgres -D cluster \
		-h 127.0.0.1 -k '' -c shared_buffers=16MB -c log_min_messages=panic
	await quietly pg_isready
}

start_mariadb()
{
	export MYSQL_UNIX_PORT=$PWD/socket
	mkdir tables
	start mariadbd --no-defaults --user root --datadir "$PWD/tables" \
		--socket "$MYSQL_UNIX_PORT" --skip-networking --skip-grant-tables \
		--innodb-log-file-size 8M --innodb-buffer-pool-size 32M \
		--innodb-lock-wait-timeout 1000 2>server.log
	await quietly sql 'select 1'
}

# sql STATEMENTS: asks MariaDB.
sql()
{
	mariadb --no-defaults -e "$1"
}

# has_transaction CONDITION: InnoDB has such a one. Its table of transactions is
# refreshed only if nobody has read it for 100 ms.
has_transaction()
{
	sleep 0.1
	[ -n "$(sql "select 1 from information_schema.innodb_trx where $1")" ]
}

# start_java SCENE: programs/Bank.java
start_java()
{
	# shellcheck disable=SC2154 # From staging.sh.
	start_ready /usr/bin/java -Xmx64m -cp "$built" Bank "$1"
}

# start_bindfs: /mnt shows the directory "exported", through FUSE.
start_bindfs()
{
	mkdir exported
	modprobe fuse
	start bindfs -f -o nonempty exported /mnt
	await mountpoint -q /mnt
	defer unmount /mnt
}

# start_fio OPTION...: one job of random direct reads from /dev/nullb0.
start_fio()
{
	start fio --name reader --thread --filename /dev/nullb0 --direct 1 \
		--rw randread --time_based --runtime 1000 --output /dev/null "$@"
}
