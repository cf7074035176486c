// SPDX-License-Identifier: GPL-2.0
// The timeline's rows: threads, folded by pool, by process, and by the name of the process.

// Folds open by themselves, the busiest first, while the rows stay within this many.
// Idle ones do so only if there are no more threads than this.
const AUTO_ROWS = 20;

/**
 * @typedef {object} Row
 * @property {string} key
 * @property {string} label
 * @property {Thread[]} threads
 * @property {Row[]} children None for a thread.
 * @property {number} busy
 * @property {boolean} selected Whether any of its threads is.
 *
 * @typedef {{row: Row, depth: number, open: boolean}} ShownRow
 */

/**
 * Selected rows come first, and busy ones before idle ones.
 * @param {Row[]} rows
 */
function sortRows(rows) {
	const share = (/** @type {Row} */ row) => row.children.length ? row.busy : Math.sign(row.busy);
	const folds = rows.some(row => row.children.length);

	return rows.sort((a, b) => Number(b.selected) - Number(a.selected) ||
		(folds ? b.busy - a.busy : share(b) - share(a)) || a.threads[0].tid - b.threads[0].tid);
}

/**
 * The cgroup of a row's threads, if they have only one.
 * @param {Model} model
 * @param {Row} row
 */
function cgroupsOf({ data }, { threads }) {
	const [first, second] = new Set(threads.map(thread => data.processes[thread.process].cgroup));

	return first && second === undefined ? [`cgroup ${first}`] : [];
}

class RowTree {
	/** @param {Model} model */
	constructor(model) {
		/** @type {Map<string, Row>} */
		this.rowsByKey = new Map();
		/** @type {Map<Row, Row>} */
		this.parents = new Map();
		const processOf = (/** @type {Thread} */ thread) => model.data.processes[thread.process];
		const kernel = model.threads.filter(thread => processOf(thread).kernel);
		const user = model.threads.filter(thread => !processOf(thread).kernel);

		this.top = sortRows(!model.severalProcesses ? this.poolRows(model, model.threads) : [
			...this.foldIdle(this.familyRows(model, user)),
			...!kernel.length ? [] : [this.fold("kernel", counted(kernel.length, "kernel thread"),
							    this.familyRows(model, kernel))],
		]);
	}

	/**
	 * A machine has hundreds of programs with nothing to do.
	 * @param {Row[]} families
	 */
	foldIdle(families) {
		const idle = families.filter(row => !row.busy);

		return idle.length < AUTO_ROWS / 2 ? families :
			[...families.filter(row => row.busy), this.fold("idle", `${idle.length} idle programs`, idle)];
	}

	/**
	 * "kworker/3:1" and "php-fpm7" go with the processes whose names begin alike.
	 * @param {Model} model
	 * @param {Thread[]} threads
	 */
	familyRows(model, threads) {
		const nameOf = (/** @type {Thread[]} */ [thread]) => model.data.processes[thread.process].name;
		const families = groupBy(groupBy(threads, thread => thread.process).values(),
					 members => nameOf(members).replace(/(?<=.)[/\d].*/, ""));

		return [...families].map(([stem, processes]) => {
			const name = new Set(processes.map(nameOf)).size > 1 ? `${stem}*` : nameOf(processes[0]);
			const [[first]] = processes;
			const count = model.data.processes[first.process].kernel ? ` x${processes.length}` :
				`, ${counted(processes.length, "process", "processes")}`;

			return this.fold(`family-${first.id}`, name + count,
					 processes.map(members => this.processRow(model, members)));
		});
	}

	/**
	 * @param {Model} model
	 * @param {Thread[]} threads
	 */
	processRow(model, threads) {
		const { tgid, name } = model.data.processes[threads[0].process];
		const pools = this.poolRows(model, threads);
		const onlyPool = pools.length === 1 && pools[0].children.length;

		return this.fold(`process-${threads[0].process}`, `${name} (tgid ${tgid})`,
				 onlyPool ? pools[0].children : pools);
	}

	/**
	 * @param {Model} model
	 * @param {Thread[]} threads Those of one process.
	 */
	poolRows(model, threads) {
		return [...groupBy(threads, thread => thread.pool)].map(([pool, members]) => this.fold(
			`pool-${members[0].id}`, `${model.texts[pool]} x${members.length}`,
			members.map(thread => this.add({
				key: `thread-${thread.id}`, label: thread.label, threads: [thread],
				children: [], busy: thread.busy, selected: thread.selected,
			}))));
	}

	/** @param {Row} row */
	add(row) {
		this.rowsByKey.set(row.key, row);
		row.children.forEach(child => this.parents.set(child, row));
		return row;
	}

	/**
	 * One row needs no fold.
	 * @param {string} key
	 * @param {string} label
	 * @param {Row[]} children
	 */
	fold(key, label, children) {
		return children.length === 1 ? children[0] : this.add({
			key, label,
			children: sortRows(children),
			threads: children.flatMap(child => child.threads),
			busy: sum(children.map(child => child.busy)),
			selected: children.some(child => child.selected),
		});
	}

	/**
	 * The keys of the folds that a thread is in.
	 * @param {Thread} thread
	 */
	foldsAround(thread) {
		const keys = [];

		for (let row = this.rowsByKey.get(`thread-${thread.id}`); row; row = this.parents.get(row))
			keys.push(row.key);
		return keys.slice(1);
	}

	/**
	 * The rows in order, without those that have no wanted thread.
	 * @param {View} view
	 * @param {(thread: Thread) => boolean} wanted
	 */
	unfold(view, wanted) {
		const [opened, closed] = [new Set(splitList(view.opened)), new Set(splitList(view.closed))];
		const kept = (/** @type {Row[]} */ rows) => rows.filter(row => row.threads.some(wanted));
		const queue = kept(this.top);
		const few = sum(queue.map(row => row.threads.filter(wanted).length)) <= AUTO_ROWS;
		/** @type {ShownRow[]} */
		const shown = [];
		/** @type {(rows: Row[], depth: number) => void} */
		const show = (rows, depth) => kept(rows).forEach(row => {
			const open = row.children.length > 0 && opened.has(row.key) && !closed.has(row.key);

			shown.push({ row, depth, open });
			if (open)
				show(row.children, depth + 1);
		});

		for (const row of queue) {
			const children = kept(row.children);
			const fits = queue.length + children.length <= AUTO_ROWS && (row.busy || few);

			if (!fits && children.length > 1)
				continue;
			opened.add(row.key);
			queue.push(...children);
		}
		show(this.top, 0);
		return shown;
	}
}
