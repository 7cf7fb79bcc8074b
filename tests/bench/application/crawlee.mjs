// crawlee.mjs BROWSER URL: crawls as Crawlee does by default, and prints each page's heading.
import {PlaywrightCrawler, log} from '@crawlee/playwright';

const [executablePath, url] = process.argv.slice(2);
log.setLevel(log.LEVELS.OFF);
const crawler = new PlaywrightCrawler({
	launchContext: {launchOptions: {executablePath}},
	async requestHandler({page, enqueueLinks}) {
		console.log(await page.textContent('h1'));
		await enqueueLinks();
	},
});
await crawler.run([url]);
