// SPDX-License-Identifier: GPL-2.0
// What other people's viewers make of each format.
"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const test = require("node:test");
const zlib = require("node:zlib");
const { browse, exportAs, recordWorld, run, total, totalsBy } = require("./common.js");
const scenes = require("./scenes.js");

const FLAMEGRAPH = "/usr/share/perl5/Devel/NYTProf/flamegraph.pl";
const GO = "/usr/lib/go-1.19/bin/go";
const PERIOD_US = 10000;

const world = recordWorld("formats.data");
const lines = file => fs.readFileSync(file, "utf8").trimEnd().split("\n");

test("folded has each stack once, with its samples", () => {
	const fold = row => [row.name, ...row.marked].map(s => s.replaceAll(";", ":")).join(";");
	const expected = [...totalsBy(world.rows, fold)].map(pair => pair.join(" "));

	assert.deepEqual(lines(exportAs(world, "folded")).sort(), expected.sort());
});

test("flamegraph.pl counts every sample, filtered or not", () => {
	const drawn = (...filters) => Number(
		run("perl", FLAMEGRAPH, exportAs(world, "folded", ...filters))
			.match(/<title>all \(([\d,]+) samples/)[1].replaceAll(",", ""));

	assert.equal(drawn(), total(world.rows));
	assert.equal(drawn("--state", "sleeping", "--exclude", "parked"),
		     total(world.rows.filter(r => r.state === "sleeping" && !r.frames.includes("parked"))));
});

test("Chromium draws the SVG, with a box of the right width for each thread", async () => {
	const byName = totalsBy(world.rows, row => row.name);

	await browse(exportAs(world, "svg"), async tab => {
		const boxes = await tab.$$eval("g", groups => groups.map(group => {
			const { y, width } = group.querySelector("rect").getBBox();

			return { y, width, title: group.firstChild.textContent };
		}));
		const row = index => boxes.filter(box => box.y === boxes[0].y + 17 * index).map(box => {
			const [, name, count] = box.title.match(/^(.*) \(([\d,]+) samples?, [\d.]+%\)$/);

			return { ...box, name, count: Number(count.replaceAll(",", "")) };
		});

		assert.deepEqual(await tab.$$("parsererror, img, b, script"), []);
		assert.deepEqual(row(0).map(box => box.count), [total(world.rows)]);
		assert.deepEqual(totalsBy(row(1), box => box.name), byName);
		for (const { width, count } of row(1))
			assert.ok(Math.abs(width - boxes[0].width * count / total(world.rows)) <= 1.1);
	});
});

test("--critical gives each wait to its root, and marks one that has none", () => {
	const shop = scenes.shop();
	const stuck = shop.thread(106, "stuck");

	shop.run(stuck, 500, scenes.locked("other_lock", "audit:1"));
	shop.record("critical.data");
	const options = ["--critical", "--thread", "cashier", "--thread", "stuck", "--user"];
	const top = run(GO, "tool", "pprof", "-top", "-sample_index=samples", exportAs(shop, "pprof", ...options));

	assert.deepEqual(lines(exportAs(shop, "folded", ...options)), [
		"cashier;serve;Shop::lock() 120",
		"cashier;serve;Shop::lock_all_the_shelves_for_the_long_stocktaking() 240",
		"stuck;[no known root];audit 500",
		"supplier;main;quote_prices 1600",
	]);
	assert.match(top, /^ *1600 .* quote_prices$/m);
	assert.match(lines(exportAs(shop, "svg", ...options)).join(), /<title>quote_prices \(1,600 samples, 65.04%/);
});

test("go tool pprof reads every stack, label and value", () => {
	const file = exportAs(world, "pprof");
	const pprof = (...args) => run(GO, "tool", "pprof", ...args, file);
	const traces = pprof("-traces", "-sample_index=samples").split(/^-+\+-+\n/m).slice(1, -1);
	const seen = traces.map(text => {
		const label = key => text.match(new RegExp(`^ *${key}:  (.*)`, "m"))[1];
		const frames = text.trimEnd().split("\n").filter(line => line[10] !== ":");

		return {
			tid: label("tid"), name: label("thread"), state: label("state"),
			frames: frames.map(line => line.slice(13)).reverse(),
			count: parseInt(frames[0]),
		};
	});
	const key = row => [row.tid, row.name, row.state, ...row.frames].join("\t");

	assert.deepEqual(totalsBy(seen, key), totalsBy(world.rows, key));
	assert.match(pprof("-top", "-unit=ms"), new RegExp(`of ${total(world.rows) * 10}ms total`));
	assert.match(pprof("-tags"), /mutex db_lock/);
	assert.match(pprof("-top", "-lines"), /descend app\.c:2/);
});

// Imports a file, and returns what speedscope saves: its profiles as samples.
async function speedscope(file) {
	let saved;

	await browse(require.resolve("speedscope/dist/release/index.html"), async tab => {
		await (await tab.waitForSelector("input[type=file]")).uploadFile(file);
		await tab.waitForFunction(() => document.title !== "speedscope");
		saved = JSON.parse(await tab.evaluate(() => new Promise(resolve => {
			URL.createObjectURL = blob => (resolve(blob.text()), "#");
			dispatchEvent(new KeyboardEvent("keydown", { key: "s", ctrlKey: true }));
		})));
	});
	return saved.profiles.flatMap(({ name, events, unit }) => {
		const scale = { seconds: 1e6, microseconds: 1 }[unit] / PERIOD_US;
		const tid = name.match(/tid:? (\d+)/)[1];
		const stack = [];

		return events.slice(0, -1).map((event, i) => {
			if (event.type === "O")
				stack.push(saved.shared.frames[event.frame].name);
			else
				stack.pop();
			return { tid, frames: [...stack], count: (events[i + 1].at - event.at) * scale };
		}).filter(row => row.frames.length && row.count > 0.01);
	});
}

test("speedscope reads perf-script", async () => {
	const file = exportAs(world, "perf-script");
	const times = lines(file).flatMap(line => line.match(/ (\d+\.\d{6}): 10000000 /)?.[1] ?? []);
	const seen = await speedscope(file);
	const key = row => [row.tid, ...row.frames].join("\t");

	assert.equal(times.length, total(world.rows));
	assert.deepEqual(times, [...times].sort((a, b) => a - b));
	assert.deepEqual(new Set(seen.map(key)), new Set(world.rows.map(key)));
	// It weighs by the time between samples, of which a thread has one fewer.
	assert.equal(Math.round(total(seen.filter(row => row.tid === "1000"))),
		     total(world.rows.filter(row => row.tid === "1000")) - 1);
});

test("speedscope reads the trace, which is the same under gzip", async () => {
	const file = exportAs(world, "trace-gz");
	const seen = await speedscope(file);

	assert.deepEqual(zlib.gunzipSync(fs.readFileSync(file)), fs.readFileSync(exportAs(world, "trace")));
	assert.deepEqual(
		totalsBy(seen.map(row => ({ ...row, count: Math.round(row.count) })),
			 ({ tid, frames: [state, ...frames] }) =>
				[tid, state.match(/^\w+/)[0], ...frames].join("\t")),
		totalsBy(world.rows, row => [row.tid, row.state, ...row.frames].join("\t")));
});

test("each wake-up by a thread is an arrow between two slices", () => {
	const events = JSON.parse(fs.readFileSync(exportAs(world, "trace"))).traceEvents;
	const starts = events.filter(event => event.ph === "s");
	const enclosed = point => events.some(slice => slice.ph === "X" && slice.tid === point.tid &&
		slice.ts <= point.ts && point.ts < slice.ts + slice.dur);

	assert.equal(starts.length, world.wakers);
	for (const start of starts) {
		const ends = events.filter(event => event.ph === "f" && event.id === start.id);

		assert.equal(ends.length, 1);
		assert.equal(start.tid, ends[0].tid === 1000 ? 77 : 1000);
		assert.ok(enclosed(start) && enclosed(ends[0]));
	}
});
