// The quotations again, as an application: #/N shows page N of the JSON API.
const element = (name, properties, ...children) => {
	const made = Object.assign(document.createElement(name), properties);
	made.append(...children);
	return made;
};

async function show() {
	const number = Number(location.hash.slice(2)) || 1;
	const {results, next} = await (await fetch(`/api/quotes?page=${number}`)).json();
	document.querySelector('main').replaceChildren(
		element('h1', {}, `Quotations, screen ${number}`),
		...results.map(({text}) =>
			element('div', {className: 'quote'}, element('span', {className: 'text'}, text))),
		next ? element('a', {href: `#/${number + 1}`}, 'Next') : '');
}

addEventListener('hashchange', show);
show();
