// SPDX-License-Identifier: GPL-2.0
// Waits under two functions that have been compiled.
const word = new Int32Array(new SharedArrayBuffer(4));

function jitInner(milliseconds) {
	return Atomics.wait(word, 0, 0, milliseconds).length;
}

function jitOuter(milliseconds) {
	return jitInner(milliseconds) + 1;
}

jitOuter(0);
require('fs').writeSync(1, 'ready\n');
jitOuter(1e7);
