// Snapshots of the body, to compare from one step to the next. A snapshot is a tree that never
// changes, and shares with the one before it all that the page has left alone. Each has:
//	node, copy   the live node, and a copy of it without its children
//	children     their snapshots
//	own          the text, href and src of the node itself
//	hash         of the names and the `own` of all in it; 0 if it has no content
//	top, height  where it was in its box, whatever the scrolling; only with --scroll
//	parked       it is a row that a list has put far above its box, to use again

// Text that changes this often between two steps is a clock, and no part of the content.
const CLOCK_TICKS = 4;
const FAR_ABOVE = -1000;

const snapshots = new WeakMap(), clocks = new WeakSet(), textChanges = new Map();
const shownParent = node => node.assignedSlot ?? node.parentNode ?? node.host;

const forget = node => {
	for (; node; node = shownParent(node))
		snapshots.delete(node);
};

// A node may have been changed while it was out of the document.
const forgetTree = node => {
	if (snapshots.delete(node) || node.firstChild)
		shownChildren(node).forEach(forgetTree);
};

const noteChanges = records => {
	for (const {type, target, addedNodes} of records) {
		forget(target);
		addedNodes.forEach(forgetTree);
		if (type === 'childList')
			target.shadowRoot?.querySelectorAll('slot').forEach(forget);
		const element = type === 'characterData' ? target.parentNode : target;
		if (type !== 'attributes' && element && !element.firstElementChild &&
			![...addedNodes].some(node => node instanceof Element))
			textChanges.set(element, (textChanges.get(element) ?? 0) + 1);
	}
};

const observer = new MutationObserver(noteChanges);
const observe = root => observer.observe(root, {subtree: true, childList: true, characterData: true, attributes: true});
observe(document);

// 53 bits, from two sums of 32.
const hashOf = text => {
	let low = 1, high = 2;
	for (let i = 0; i < text.length; i++) {
		low = Math.imul(low ^ text.charCodeAt(i), 0x01000193);
		high = Math.imul(high + low, 0x2C1B3C6D) ^ high >>> 15;
	}
	return (high >>> 11) * 2 ** 32 + (low >>> 0);
};

const snapshotOf = (node, scrolled) => {
	let snapshot = snapshots.get(node);
	if (snapshot)
		return snapshot;
	snapshot = {node, children: [], own: [], hash: 0};
	if (node instanceof Element && !/^(script|style|noscript|template)$/.test(node.localName)) {
		if (node.shadowRoot)
			observe(node.shadowRoot);
		snapshot.copy = (inert ??= document.cloneNode(false)).importNode(node);
		snapshot.own = [node.getAttribute('href'), node.getAttribute('src')].filter(Boolean);
		if (scrolled !== null) {
			const {top, height} = node.getBoundingClientRect();
			const parked = top + scrolled < FAR_ABOVE && getComputedStyle(node).position === 'absolute';
			Object.assign(snapshot, {top: top + scrolled, height, parked});
			scrolled += node === document.scrollingElement ? 0 : node.scrollTop;
		}
		snapshot.children = shownChildren(node).map(child => snapshotOf(child, scrolled));
	} else {
		snapshot.copy = flatten(node);
		if (node instanceof Text && node.data.trim() && !clocks.has(node.parentNode))
			snapshot.own = [node.data.trim()];
	}
	const content = [...snapshot.own, ...snapshot.children.map(child => child.hash).filter(Boolean)];
	if (content.length)
		snapshot.hash = hashOf(`${node.nodeName} ${content.join('\n')}`);
	snapshots.set(node, snapshot);
	return snapshot;
};

const takeSnapshot = withPlaces => {
	noteChanges(observer.takeRecords());
	for (const [element, count] of textChanges) {
		if (count >= CLOCK_TICKS)
			clocks.add(element);
	}
	textChanges.clear();
	return snapshotOf(document.body ?? document.documentElement, withPlaces ? scrollY : null);
};

// Each piece of text, href and src in it.
const contentOf = snapshot => snapshot.content ??= [...snapshot.own, ...snapshot.children.flatMap(contentOf)];
