// The quotations again, as an application: #/N shows page N of the JSON API.
const element = (name, properties, ...children) => {
	const made = Object.assign(document.createElement(name), properties);
	made.append(...children);
	return made;
};

// Adds a page's quotations to the list, and a button that adds those of the next page.
async function load(list, url) {
	const {results, next} = await (await fetch(url)).json();
	list.querySelector('button')?.remove();
	list.append(
		...results.map(({text}) =>
			element('div', {className: 'quote'}, element('span', {className: 'text'}, text))),
		next ? element('button', {className: 'more', onclick: () => load(list, next)}, 'Load more') : '');
	return next;
}

async function show() {
	const number = Number(location.hash.slice(2)) || 1, list = element('div');
	const next = await load(list, `/api/quotes?page=${number}`);
	document.querySelector('main').replaceChildren(
		element('h1', {}, `Quotations, screen ${number}`),
		list,
		next ? element('a', {href: `#/${number + 1}`}, 'Next') : '');
}

addEventListener('hashchange', show);
show();
