// SPDX-License-Identifier: GPL-2.0
// time_page.js PAGE: prints the wall-clock time that Chromium takes to open and draw a
// page. Each try has a browser of its own, so that nothing is cached or compiled yet.
"use strict";

const path = require("node:path");
const { browse } = require("./common.js");
const { Driver } = require("./driver.js");

const TRIES = 3;

async function timeOpening(file) {
	await browse(undefined, async tab => {
		const start = performance.now();

		await new Driver(tab).open(file);
		console.log(`${((performance.now() - start) / 1000).toFixed(2)} s`);
	});
}

async function main() {
	for (let i = 0; i < TRIES; i++)
		await timeOpening(path.resolve(process.argv[2]));
}

main();
