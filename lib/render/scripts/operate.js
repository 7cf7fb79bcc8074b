// Clicks and scrolls. `operate` is called each time that the page is quiet, and answers with:
//	acted    it has clicked, or has scrolled to the end; this counts toward the step's limit
//	moving   it has scrolled, and is not yet at the end
//	again    it has done something else, after which the page must run
//	done     the step is over
//	cut      and there was more to do
//	matched  the selector of a click has a match
//	link     a click has led to another view of the application, which ends all steps
// It answers nothing while the step must wait.

const MOST_SCREENS = 50;

// The body as it was last seen, and what has been done to it since.
let seen, cause = '', acted = new Set(), withPlaces = false;
// The page as it was before a click replaced it.
let left;

const look = () => {
	const now = takeSnapshot(withPlaces);
	if (seen)
		keepRows(seen, now, cause, acted);
	[seen, cause, acted] = [now, '', new Set()];
};

const noteAction = (kind, element) => {
	cause = kind;
	for (; element; element = shownParent(element))
		acted.add(snapshots.get(element));
};

operator = {
	url: () => left?.url,
	copyBody() {
		if (left)
			document.title = left.title;
		else if (seen?.holds || cause)
			look();
		return left || seen?.holds ? copyOf(seen) : null;
	},
};

// Scrolling.

let plan = [];
const isScrolling = () => plan.length > 0;

// A virtual list has elements only near what it shows, and empty room elsewhere.
const isVirtual = box => {
	const origin = box === document.scrollingElement ? 0 : box.getBoundingClientRect().top;
	const tops = [...box.querySelectorAll('*')].map(each => each.getBoundingClientRect().top - origin + box.scrollTop);
	return [...tops, box.scrollHeight].sort((a, b) => a - b)
		.some((top, i, all) => top - all[i - 1] > box.clientHeight);
};

// Notes each box that can scroll further, and where it ends now.
const planScroll = () => selectAll('*')
	.filter(box => box.scrollHeight - box.clientHeight > box.scrollTop + 1 &&
		(box === document.scrollingElement || /auto|scroll/.test(getComputedStyle(box).overflowY)))
	.map(box => {
		const end = box.scrollHeight - box.clientHeight;
		const stride = isVirtual(box) ? box.clientHeight * 0.75 :
			Math.max(box.clientHeight, (end - box.scrollTop) / MOST_SCREENS);
		return {box, end, stride};
	});

// A screen at a time, since what loads when it comes into view has to come into view.
const scroll = async allowed => {
	const underWay = isScrolling(), boxes = underWay ? plan : planScroll();
	// A last row may stick out a little beyond the end that was planned.
	if (!underWay && !allowed)
		return {done: true, cut: boxes.some(({box, end}) => end - box.scrollTop > box.clientHeight / 4)};
	const moved = boxes.filter(({box, end, stride}) => {
		const from = box.scrollTop;
		noteAction('scroll', box);
		box.scrollTo({top: Math.min(from + stride, end), behavior: 'instant'});
		return box.scrollTop > from;
	});
	if (!underWay && !moved.length)
		return {done: true};
	plan = moved.filter(({box, end}) => box.scrollTop < end - 1);
	await nextFrame();
	return {moving: isScrolling(), acted: !isScrolling()};
};

// Clicking.

// Of the present step: the hashes that the body has had, the last click, and the elements that are
// not worth another.
let states = [], lastClick, spent = new Set();

// A framework may replace an element at each click, so it is known by its place.
const placeOf = node => {
	let index = 0;
	for (let sibling = node; (sibling = sibling.previousElementSibling);)
		index++;
	const parent = node.parentNode ?? (node instanceof ShadowRoot && node.host);
	return parent ? `${placeOf(parent)}/${index}` : '';
};

const isClickable = element => element.checkVisibility({visibilityProperty: true}) &&
	!element.closest(':disabled, [aria-disabled=true]') &&
	!element.matches('[aria-expanded=true], details[open] > summary');

// A mouse hits what an element wraps, such as the link in <li class=next>.
const innermost = element => {
	const parts = shownChildren(element).filter(child => child instanceof Element ?
		child.getClientRects().length : child instanceof Text && child.data.trim());
	const isWrapper = parts.length === 1 && parts[0] instanceof Element && getComputedStyle(parts[0]).pointerEvents !== 'none';
	return isWrapper ? innermost(parts[0]) : element;
};

// The events go straight to the element, so a banner that covers it is no obstacle.
const press = match => {
	const element = innermost(match);
	noteAction('click', element);
	const {x, y, width, height} = element.getBoundingClientRect();
	for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click']) {
		element.dispatchEvent(new (type.startsWith('mouse') ? MouseEvent : PointerEvent)(type, {
			bubbles: true, cancelable: true, composed: true, view: window, detail: 1,
			clientX: x + width / 2, clientY: y + height / 2, buttons: +type.endsWith('down'),
			pointerType: 'mouse', isPrimary: true,
		}));
	}
};

// What tells one view of an application from another. A query more often holds the state of one.
const viewOf = href => {
	const {pathname, hash} = new URL(href);
	return pathname + (/^#[/!]/.test(hash) ? hash.split('?')[0] : '');
};

// A list that grows may change the path as it does so.
const hasLeftView = () => {
	if (!lastClick || viewOf(lastClick.url) === viewOf(location.href))
		return false;
	const before = contentOf(seen), now = new Set(contentOf(takeSnapshot(withPlaces)));
	const lost = before.filter(piece => !now.has(piece)).length;
	return lost > Math.max(before.length / 10, 1) || now.size <= new Set(before).size;
};

const click = (selector, allowed) => {
	const matches = selectAll(selector);
	// A click that leaves the page as it has been before ends the clicks on its element. If it has
	// undone the click before, as on a toggle, the element gets one more.
	const repeats = lastClick && states.includes(seen.hash);
	const undone = repeats && seen.hash === states.at(-2) && seen.hash !== states.at(-1) && lastClick.again;
	const toggle = undone && matches.find(each => placeOf(each) === lastClick.place);
	if (repeats)
		spent.add(lastClick.place);
	states.push(seen.hash);
	if (toggle) {
		lastClick = null;
		press(toggle);
		return {again: true};
	}
	const open = each => isClickable(each) && !spent.has(placeOf(each)), element = matches.find(open);
	if (!element || !allowed) {
		[states, lastClick, spent] = [[], null, new Set()];
		return {done: true, cut: !!element, matched: matches.length > 0};
	}
	const place = placeOf(element);
	lastClick = {
		place, again: place === lastClick?.place, url: location.href, title: document.title,
		hasOthers: matches.some(each => each !== element && (!each.href || each.href !== element.href) && open(each)),
	};
	press(element);
	return {acted: true, matched: true};
};

// `step` has a `kind` and a `selector`. It is `allowed` to act until it reaches its limit. If it
// `waits`, the selector of --wait-for must be `found` first. `scrolls` says that some step does.
const operate = ({kind, selector, allowed, waits, scrolls}, found) => {
	withPlaces = scrolls;
	if (kind === 'running')
		return undefined;
	if (hasLeftView()) {
		left = lastClick;
		return {done: true, link: location.href, cut: left.hasOthers};
	}
	// What is missing may yet come, but a click may be what brings the awaited element.
	if (waits && !found && (kind === 'eval' || (kind === 'click' && !selectAll(selector).length)))
		return undefined;
	look();
	return kind === 'eval' ? {acted: true} : kind === 'click' ? click(selector, allowed) : scroll(allowed);
};
