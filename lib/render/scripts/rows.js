// Keeps the rows that a list removes or overwrites. A row is an element that is built like its
// neighbours. The snapshot of a list that has lost some gains:
//	rows   the snapshots of all its rows so far, in order
//	holds  true; and so do the snapshots of the elements around it

const NEIGHBOURS = 3;

const labelOf = ({copy}) => `${copy.nodeName}.${copy.classList?.[0] ?? ''}`;
const partsOf = snapshot => snapshot.children.filter(child => child.hash && !child.parked && child.copy instanceof Element);
const shapeOf = snapshot => snapshot.shape ??=
	new Set([labelOf(snapshot), ...partsOf(snapshot).flatMap(part => [...shapeOf(part)])]);

// From 0 to 1: the share of their kinds of element that two snapshots have in common.
const likeness = (a, b) => {
	const shared = [...shapeOf(a)].filter(label => shapeOf(b).has(label)).length;
	return a.copy.nodeName === b.copy.nodeName ? shared / (shapeOf(a).size + shapeOf(b).size - shared) : 0;
};

const isRow = (list, index) => list[index].copy.matches('li, tr, article, [role=row], [role=listitem]') ||
	list.slice(Math.max(index - NEIGHBOURS, 0), index + NEIGHBOURS + 1)
		.some(other => other !== list[index] && likeness(list[index], other) >= 0.5);

const isAtSamePlace = (a, b) => Math.abs(a.top - b.top) <= a.height / 2;

const groupBy = (list, keysOf) => {
	const groups = new Map();
	for (const member of list) {
		for (const key of new Set(keysOf(member)))
			groups.get(key)?.push(member) ?? groups.set(key, [member]);
	}
	return groups;
};

// Pairs each old part with the new part that it has become, if there is one.
class Pairing {
	constructor(after, scrolling) {
		Object.assign(this, {heirs: new Map(), free: new Set(after), scrolling});
	}

	pair(old, now) {
		if (now && this.free.delete(now))
			this.heirs.set(old, now);
	}

	unpaired(parts) {
		return parts.filter(part => !this.heirs.has(part));
	}

	// While a list scrolls, only their places tell rows of equal content apart.
	pairEqual(parts, needsPlace) {
		parts.forEach(part => this.pair(part, part));
		const olds = groupBy(parts, part => [part.hash]), news = groupBy(this.free, part => [part.hash]);
		for (const part of this.unpaired(parts)) {
			const equals = news.get(part.hash) ?? [];
			const byPlace = this.scrolling && (needsPlace || equals.length > 1 || olds.get(part.hash).length > 1);
			this.pair(part, equals.find(now => this.free.has(now) && (!byPlace || isAtSamePlace(part, now))));
		}
	}

	// For what is no row, such as the list itself: the same node, or else the one most like it.
	pairAlike(part) {
		const score = now => now.node === part.node ? 2 : labelOf(now) === labelOf(part) ? likeness(part, now) : 0;
		let best;
		for (const now of this.free)
			best = score(now) > (best ? score(best) : 0) ? now : best;
		this.pair(part, best);
	}

	// A row has only been edited if most of what set it apart from the others is in one new row.
	// While scrolling, a placeholder is the row that has taken its place. So is a row that keeps its
	// place and its node or any of its marks, as when its image loads.
	pairEdited(rows, before) {
		const olds = groupBy(before, contentOf), news = groupBy(this.free, contentOf);
		const heirOf = row => {
			const marks = [...new Set(contentOf(row))].filter(piece => olds.get(piece).length === 1);
			const votes = groupBy(marks, piece => news.get(piece) ?? []);
			const [heir] = [...votes].find(([now, shared]) => shared.length > marks.length / 2 ||
				(shared.length > NEIGHBOURS && now.node === row.node)) ?? [];
			if (!this.scrolling || (heir && (heir.node === row.node || isAtSamePlace(row, heir))))
				return heir;
			return [...this.free].find(now => isAtSamePlace(row, now) &&
				(!marks.length || now.node === row.node || votes.has(now) || likeness(row, now) < 0.5));
		};
		const heirs = rows.map(heirOf);
		// When most rows have gone the page has turned, and a likeness is chance.
		if (this.scrolling || heirs.filter(heir => !heir).length <= before.length / 2)
			rows.forEach((row, i) => this.pair(row, heirs[i]));
	}
}

// Gives the snapshot `now` the rows that `old` had kept, and those that have gone since.
// `cause` is 'click', 'scroll', or '' if what has gone is to stay gone. `acted` has the snapshots
// of the element that was clicked or scrolled, and of those around it.
const keepRows = (old, now, cause, acted) => {
	if (old === now)
		return;
	const scrolling = cause === 'scroll', before = partsOf(old), after = partsOf(now);
	const pairing = new Pairing(after, scrolling), {heirs} = pairing;
	pairing.pairEqual(before, false);
	const rows = [], others = [];
	before.forEach((part, i) => heirs.has(part) ||
		(cause && !acted.has(part) && !part.holds && isRow(before, i) ? rows : others).push(part));
	others.forEach(part => pairing.pairAlike(part));
	if (rows.length && pairing.free.size)
		pairing.pairEdited(rows, before);
	for (const [part, heir] of heirs) {
		keepRows(part, heir, cause, acted);
		now.holds ||= heir.holds;
	}

	const live = new Set(before), earlier = old.rows?.filter(row => !live.has(row)) ?? [];
	const gone = new Set([...earlier, ...pairing.unpaired([...rows, ...others.filter(part => cause && part.holds)])]);
	if (!gone.size && !old.rows)
		return;
	// A row that comes back takes its old place.
	pairing.pairEqual(earlier, true);
	const inOrder = parts => scrolling ? parts.toSorted((a, b) => a.top - b.top) : parts;
	const all = (old.rows ?? inOrder(before)).filter(row => gone.has(row) || heirs.has(row));
	const settled = all.slice(0, all.findLastIndex(row => gone.has(row)) + 1).map(row => heirs.get(row) ?? row);
	now.rows = [...new Set([...settled, ...inOrder(after)])];
	now.holds = true;
};

// Builds the elements of a snapshot, with the rows that were kept.
const copyOf = snapshot => {
	const copy = snapshot.copy.cloneNode(true);
	const live = new Set(snapshot.rows ? partsOf(snapshot) : []), rows = snapshot.rows ?? [];
	let next = 0, placesLeft = live.size;
	const addRows = toTheEnd => {
		while (next < rows.length) {
			copy.appendChild(copyOf(rows[next]));
			if (live.has(rows[next++]) && !toTheEnd)
				break;
		}
	};
	for (const child of snapshot.children) {
		if (live.has(child))
			addRows(--placesLeft === 0);
		else if (!(snapshot.rows && child.parked))
			copy.appendChild(copyOf(child));
	}
	addRows(true);
	return copy;
};
