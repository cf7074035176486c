// SPDX-License-Identifier: GPL-2.0
// Regular expressions in linear time. The browser's own backtrack, and can take years
// over "(\w+_?)+lock". Here they test single characters only, and an automaton does the rest.

const MAX_PATTERN_STATES = 1000;
const PATTERN_TOKENS =
	/\(\?:|\[(?:\\.|[^\]\\])*\]|\\(?:x[\da-f]{2}|u[\da-f]{4}|.)|(?:[*+?]|\{\d+(?:,\d*)?\})\??|./gis;

/**
 * @typedef {object} PatternState It takes a character, asserts something, or only branches.
 * @property {PatternState[]} next
 * @property {RegExp} [character]
 * @property {RegExp} [assertion]
 * @property {number} seen
 *
 * @typedef {(next: PatternState) => PatternState} Fragment Builds states that lead to `next`.
 */

class Pattern {
	/**
	 * Throws an Error that says what is wrong with `source`.
	 * @param {string} source
	 */
	constructor(source) {
		// The browser checks the syntax.
		RegExp(source);
		this.tokens = [...source.match(PATTERN_TOKENS) ?? []];
		this.size = 0;
		this.clock = 0;
		this.accept = this.state({ next: [] });
		this.start = this.parseChoice()(this.accept);
	}

	/**
	 * @param {Omit<PatternState, "seen">} state
	 * @returns {PatternState}
	 */
	state(state) {
		if (++this.size > MAX_PATTERN_STATES)
			throw new Error("This pattern is too large");
		return { character: undefined, assertion: undefined, ...state, seen: 0 };
	}

	/** @returns {Fragment} */
	parseChoice() {
		/** @type {Fragment[][]} */
		const branches = [[]];

		for (let token; (token = this.tokens.shift()) && token !== ")";) {
			if (token === "|")
				branches.push([]);
			else
				branches.at(-1)?.push(this.parseRepeat(this.parseAtom(token)));
		}
		return next => this.state({
			next: branches.map(parts => parts.reduceRight((after, part) => part(after), next)),
		});
	}

	/**
	 * @param {string} token
	 * @returns {Fragment}
	 */
	parseAtom(token) {
		if (/^\\[1-9k]/.test(token) || (token === "(" && this.tokens[0][0] === "?"))
			throw new Error("Back references, lookaround and named groups are not supported");
		if (token[0] === "(")
			return this.parseChoice();
		if (/^(\^|\$|\\b|\\B)$/.test(token))
			return next => this.state({ next: [next], assertion: RegExp(token, "y") });
		const character = RegExp(token, "iy");

		return next => this.state({ next: [next], character });
	}

	/**
	 * @param {Fragment} atom
	 * @returns {Fragment}
	 */
	parseRepeat(atom) {
		const token = this.tokens[0] ?? "";
		const bounds = ({ "*": "{0,}", "+": "{1,}", "?": "{0,1}" }[token[0]] ?? token)
			.match(/^\{(\d+)(,?)(\d*)\}/);

		if (!bounds)
			return atom;
		const least = Number(bounds[1]);
		const most = bounds[2] ? Number(bounds[3] || Infinity) : least;

		this.tokens.shift();
		return next => {
			let first = this.state({ next: [next] });

			if (most === Infinity)
				first.next.push(atom(first));
			for (let count = least; count < most && most < Infinity; count++)
				first = this.state({ next: [atom(first), next] });
			for (let count = 0; count < least; count++)
				first = atom(first);
			return first;
		};
	}

	/**
	 * Whether it matches anywhere in `text`, in either letter case.
	 * @param {string} text
	 */
	test(text) {
		/** @type {PatternState[]} */
		let states = [];

		for (let at = 0; at <= text.length; at++) {
			/** @type {PatternState[]} */
			const later = [];

			this.clock++;
			for (let /** @type {PatternState | undefined} */ state = this.start; state;
			     state = states.pop()) {
				const check = state.character ?? state.assertion;

				if (state === this.accept)
					return true;
				if (state.seen === this.clock)
					continue;
				state.seen = this.clock;
				if (check)
					check.lastIndex = at;
				if (!check || check.test(text))
					(state.character ? later : states).push(...state.next);
			}
			states = later;
		}
		return false;
	}
}
