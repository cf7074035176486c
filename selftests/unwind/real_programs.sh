#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Samples Debian's servers under load, and wants 99% of their stacks to reach the
# thread's entry. With PERF=1 it also tells how perf fares.

# shellcheck source=selftests/stacks/common.sh
. "$(dirname "$0")/../stacks/common.sh"

seconds=${DURATION:-5}
entries='(__libc_start_main|start_thread|runtime\.(goexit|mstart|mcall|morestack|rt0_go))'

# How many of the folded stacks on standard input are whole: "PERCENT SAMPLES".
share()
{
	awk -v entry=";$entries" '{ all += $NF } $0 ~ entry { whole += $NF }
		END { printf "%.2f %d\n", all ? 100 * whole / all : 0, all }'
}

# judge WHAT [FILTER...]
judge()
{
	local percent samples

	sampctl export --user "${@:2}" | grep -vF ';[lost] ' >folded
	read -r percent samples < <(share <folded)
	echo "sampctl, $1: $percent% of $samples"
	((samples >= 100)) || fail "too few samples"
	((${percent%.*} >= 99)) || fail "$(grep -vE ";$entries" folded | sed -n 1,20p)"
}

# A lost sample has no stack to judge, so there must be few. The buffer is large
# enough to lose none, which leaves the ticks that a busy host makes the guest skip.
judge_losses()
{
	local samples lost dropped

	read -r samples lost dropped < <(sampctl report --format json |
		gojq -r '"\(.samples) \(.lost) \(.dropped_captures)"')
	echo "sampctl, lost: $lost beside $samples samples; $dropped captures dropped"
	expect_equal 0 "$dropped"
	((100 * lost <= 5 * (samples + lost))) || fail "over 5% of the samples were lost"
}

judge_perf()
{
	local percent samples

	read -r percent samples < <(perf script --no-inline -F comm,ip,sym |
		awk -v RS= '{ gsub(/\n\t *[0-9a-f]+ /, ";"); print $0, 1 }' | share)
	echo "perf, running: $percent% of $samples"
	((samples > 0))
}

# measure TGID...: both tools watch the same seconds.
measure()
{
	local perf=()

	[ -z "${PERF-}" ] ||
		perf=(perf record -q --no-buildid --no-bpf-event -e cpu-clock -F 100
			--call-graph dwarf -p "$(IFS=, && echo "$*")" --)
	"${perf[@]}" sampctl start -F 200 -d "$seconds" --buffer-size 256M \
		"${@/#/--tgid=}" >summary
	# shellcheck disable=SC2046 # One id a word.
	kill -STOP $(jobs -p)
	grep -E '^(User stacks|Lost|The )' summary
	[ -z "${PERF-}" ] || judge_perf
	judge_losses
	judge all
	judge running --state running
}

quietly()
{
	"$@" >/dev/null 2>&1
}

test_redis()
{
	redis-server --port 0 --unixsocket socket --save '' >/dev/null &
	pid=$!
	eventually test -S socket
	redis-benchmark -s socket -q -l -P 16 -n 2000 -r 10000 >/dev/null &
	measure "$pid"
}

has_clients()
{
	[ "$(pgrep -cf 'postgres: nobody postgres .local. (SELECT|UPDATE|INSERT|idle)')" = 2 ]
}

test_postgresql()
{
	local as_nobody=(setpriv --reuid nobody --regid nogroup --clear-groups) bin

	bin=$(echo /usr/lib/postgresql/*/bin)
	[ -x "$bin/postgres" ] || skip "the package postgresql is not installed"
	export PGHOST=$PWD PGUSER=nobody PGDATABASE=postgres
	chown nobody .
	quietly "${as_nobody[@]}" "$bin/initdb" --no-sync --locale C data
	"${as_nobody[@]}" "$bin/postgres" -D data -k "$PWD" -h '' 2>/dev/null &
	pid=$!
	eventually quietly "$bin/pg_isready"
	quietly "$bin/pgbench" -i
	"$bin/pgbench" -n -c 2 -T 10000 >/dev/null &
	eventually has_clients
	# shellcheck disable=SC2046 # One id a word.
	measure "$pid" $(pgrep -P "$pid")
}

test_nginx()
{
	quietly type nginx curl || skip "the packages nginx-light and curl are not installed"
	cp "$SOURCE_DIR/../COPYING" page.html
	cat >nginx.conf <<-END
	daemon off;
	pid nginx.pid;
	events {}
	http {
		access_log /dev/null;
		gzip on;
		server {
			listen unix:$PWD/socket;
			root $PWD;
		}
	}
	END
	nginx -p "$PWD" -e stderr -c nginx.conf &
	pid=$!
	eventually quietly curl -f --unix-socket socket localhost/page.html
	defer kill -KILL "$(pgrep -P "$pid")"
	curl -s -H 'Accept-Encoding: gzip' --unix-socket socket \
		'localhost/page.html?[1-99999999]' >/dev/null &
	measure "$pid" "$(pgrep -P "$pid")"
}

test_python()
{
	start /usr/bin/python3 -u "$SOURCE_DIR/stacks/programs/busy.py"
	measure "$pid"
}

test_cxx()
{
	start "$programs/queue" busy
	measure "$pid"
}

test_go()
{
	start "$programs/gopher" busy
	measure "$pid"
}

run_tests
