// SPDX-License-Identifier: GPL-2.0
// All that the reader has chosen. It lives in the page's address, and each change is a
// step of the browser's history, so that reloading, a copied address and Back all work.

/** @param {Model} model */
function defaultView({ ticks, data, threads }) {
	// Nearly all of a machine's samples are idle.
	const hidden = data.machine && threads.some(thread => thread.busy) ? "idle" : "";

	return {
		from: 0, // The selected positions.
		to: ticks,
		left: 0, // Those that the timeline shows.
		right: ticks,
		scope: "", // "wait-ID", "arc-ID", "node-ID", or the key of a timeline's row.
		hidden, // Ids of reasons. Like the other lists, it is joined by dots.
		state: "",
		hideStill: false,
		search: "",
		regexp: false,
		pick: "", // The moment whose details are shown: a thread's id and a position.
		opened: "", // Keys of rows.
		closed: "",
		zoom: "", // Labels of boxes, from the root down.
		reverse: false,
		byThread: true,
		critical: data.critical,
	};
}

/** @typedef {ReturnType<typeof defaultView>} View */

// What Escape clears, in turn, when there is no history: as in a copied address.
/** @type {(keyof View)[][]} */
const ESCAPE_ORDER = [["pick"], ["zoom"], ["search"], ["left", "right"], ["from", "to"], ["scope"]];

/** @param {string} list */
function splitList(list) {
	return list ? list.split(".") : [];
}

/**
 * @param {string} list
 * @param {string[]} items
 * @param {boolean} wanted Whether to add them, or to take them out.
 */
function changeList(list, items, wanted) {
	return [...splitList(list).filter(item => !items.includes(item)), ...wanted ? items : []]
		.join(".");
}

class Address {
	/**
	 * @param {Model} model
	 * @param {() => void} onChange
	 */
	constructor(model, onChange) {
		this.model = model;
		this.onChange = onChange;
		this.defaults = defaultView(model);
		this.view = this.read();
		addEventListener("popstate", () => {
			this.view = this.read();
			onChange();
		});
	}

	/** An address can be edited, or be that of another page: what is amiss is left out. */
	read() {
		const words = new URLSearchParams(location.hash.slice(1));
		const view = { ...this.defaults };

		for (const [key, usual] of Object.entries(view)) {
			const word = words.get(key);

			if (word === null || (typeof usual === "number" && !/^\d+$/.test(word)))
				continue;
			Object.assign(view, {
				[key]: typeof usual === "string" ? word :
					typeof usual === "number" ? Number(word) : word === "true",
			});
		}
		if (view.from >= view.to || view.to > this.model.ticks)
			Object.assign(view, this.defaultsOf(["from", "to"]));
		if (view.left >= view.right || view.right > this.model.ticks)
			Object.assign(view, this.defaultsOf(["left", "right"]));
		return view;
	}

	/** @param {View} view */
	hashOf(view) {
		const keys = /** @type {(keyof View)[]} */ (Object.keys(view));

		return `#${new URLSearchParams(keys.filter(key => view[key] !== this.defaults[key])
			.map(key => [key, String(view[key])]))}`;
	}

	/**
	 * @param {Partial<View>} changes
	 * @param {string} gesture Changes in a row with the same one, such as typing, are one step.
	 */
	change(changes, gesture = "") {
		const view = { ...this.view, ...changes };
		const hash = this.hashOf(view);

		if (hash === this.hashOf(this.view))
			return;
		this.view = view;
		this.onChange();
		// Last, since some browsers throw when the history changes too often.
		if (gesture && gesture === history.state?.gesture)
			history.replaceState({ gesture }, "", hash);
		else
			history.pushState({ gesture }, "", hash);
	}

	/**
	 * @param {(keyof View)[]} keys
	 * @returns {Partial<View>}
	 */
	defaultsOf(keys) {
		return Object.fromEntries(keys.map(key => [key, this.defaults[key]]));
	}

	/** @param {(keyof View)[]} keys */
	isChanged(keys) {
		return keys.some(key => this.view[key] !== this.defaults[key]);
	}

	stepBack() {
		const keys = ESCAPE_ORDER.find(some => this.isChanged(some));

		// Only the steps that change() made have a state, so this never leaves the page.
		if (history.state) {
			history.back();
		} else if (keys) {
			this.view = { ...this.view, ...this.defaultsOf(keys) };
			history.replaceState(null, "", this.hashOf(this.view));
			this.onChange();
		}
	}

	/** @param {string} scope */
	toggleScope(scope) {
		this.change({ scope: scope === this.view.scope ? "" : scope });
	}

	/** @returns {Moment | undefined} */
	get picked() {
		const [id, position] = splitList(this.view.pick).map(Number);
		const thread = this.model.threadsById.get(id);

		return thread && position >= 0 ? { thread, position } : undefined;
	}
}

/** @param {Moment} moment */
function pickOf({ thread, position }) {
	return `${thread.id}.${position}`;
}
