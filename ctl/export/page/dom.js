// SPDX-License-Identifier: GPL-2.0
// Finds and makes elements, and puts numbers into words. Text is never parsed as markup.

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 */
function element(selector, type) {
	const found = document.querySelector(selector);

	if (!(found instanceof type))
		throw new Error(`no ${selector}`);
	return found;
}

/**
 * @param {string} tag With any classes, as in "td.number".
 * @param {(Node | string)[]} children
 */
function make(tag, ...children) {
	const [name, ...classes] = tag.split(".");
	const made = document.createElement(name);

	made.classList.add(...classes);
	made.append(...children);
	return made;
}

/**
 * @param {string} name
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function makeSvg(name, attributes, ...children) {
	const made = document.createElementNS("http://www.w3.org/2000/svg", name);

	for (const [key, value] of Object.entries(attributes))
		made.setAttribute(key, String(value));
	made.append(...children);
	return made;
}

/**
 * @param {string} tag As for make().
 * @param {string} text
 * @param {() => void} action
 */
function makeButton(tag, text, action) {
	const button = make(tag, text);

	button.onclick = event => {
		event.stopPropagation();
		action();
	};
	return button;
}

/** @param {number} reason */
function makeSwatch(reason) {
	const swatch = make("span.swatch");

	swatch.style.background = `var(--${REASONS[reason].id})`;
	return swatch;
}

/**
 * @param {number} part
 * @param {number} whole
 */
function percent(part, whole) {
	return `${(whole ? 100 * part / whole : 0).toFixed(1)}%`;
}

/**
 * "1 thread", "3,000 threads".
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun, plural = `${noun}s`) {
	return `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;
}

/**
 * In the units of word_duration().
 * @param {number} seconds
 */
function durationText(seconds) {
	const units = [
		{ below: 999.5, seconds: 1e-6, name: "us" },
		{ below: 999.5, seconds: 1e-3, name: "ms" },
		{ below: 180, seconds: 1, name: "s" },
		{ below: 180, seconds: 60, name: "min" },
		{ below: 72, seconds: 3600, name: "h" },
	];
	const unit = units.find(u => seconds / u.seconds < u.below) ??
		{ seconds: 86400, name: "days" };
	const value = seconds / unit.seconds;

	return `${value.toFixed(unit !== units[0] && value < 9.95 ? 1 : 0)} ${unit.name}`;
}

/**
 * @param {string} text
 * @param {number} room In characters.
 */
function shorten(text, room) {
	return text.length > room ? `${text.slice(0, room - 1)}…` : text;
}
