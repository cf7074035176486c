// SPDX-License-Identifier: GPL-2.0
// What the tests of the exports share: a recording, and a browser.
"use strict";

const { execFileSync } = require("node:child_process");
const path = require("node:path");
const puppeteer = require("puppeteer-core");

const run = (program, ...args) => execFileSync(program, args.map(String),
	{ encoding: "utf8", maxBuffer: 1 << 30, stdio: ["ignore", "pipe", "pipe"] });

// Records a made-up process. Its rows are the truth that exports are held to.
function recordWorld(file, { threads = 14, sleepers = 2, depth = 3, ticks = 300 } = {}) {
	const truth = JSON.parse(run(`${process.env.BUILD_DIR}/recording/record_world`,
				     file, threads, sleepers, depth, ticks));
	const rows = Object.entries(truth.samples).map(([key, count]) => {
		const [tid, name, state, ...marked] = key.split("\t");
		const frames = marked.map(frame => frame.replace(/_\[[kj]\]$/, ""));

		return { tid, name, state, marked, frames, count };
	});

	return { file, rows, wakers: truth.wakers };
}

function exportAs(world, format, ...filters) {
	const file = path.resolve(`${world.file}.${format}`);

	run("sampctl", "export", world.file, "--format", format, "-o", file, ...filters);
	return file;
}

const foldedTotal = (world, ...options) => run("sampctl", "export", world.file, ...options)
	.match(/\d+$/gm).reduce((sum, count) => sum + Number(count), 0);

const total = rows => rows.reduce((sum, row) => sum + row.count, 0);

function totalsBy(rows, keyOf) {
	const totals = new Map();

	for (const row of rows)
		totals.set(keyOf(row), (totals.get(keyOf(row)) ?? 0) + row.count);
	return totals;
}

// Calls `use` with a tab, on a local file if one is given. Any script error fails the test.
async function browse(file, use) {
	const browser = await puppeteer.launch({
		executablePath: process.env.CHROMIUM ?? run("sh", "-c", "command -v chromium").trim(),
		pipe: true,
		timeout: 0,
		defaultViewport: { width: 1280, height: 1400 },
		args: ["--disable-gpu", "--disable-quic", "--disable-component-update",
		       ...process.getuid() ? [] : ["--no-sandbox"]],
	});
	const errors = [];

	try {
		const tab = await browser.newPage();

		tab.setDefaultTimeout(120000);
		tab.on("pageerror", error => errors.push(error));
		tab.on("dialog", dialog => {
			errors.push(new Error("a name was run as a script"));
			dialog.dismiss();
		});
		tab.on("request", request => {
			if (!/^(file|data|blob):/.test(request.url()))
				errors.push(new Error(`fetched ${request.url()}`));
		});
		if (file)
			await tab.goto(`file://${file}`);
		await use(tab);
	} finally {
		await browser.close();
	}
	if (errors.length)
		throw errors[0];
}

module.exports = { browse, exportAs, foldedTotal, recordWorld, run, total, totalsBy };
