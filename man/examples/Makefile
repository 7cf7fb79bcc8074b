# A sample project: scrape a site of quotations to CSV. Copy this folder, then run `make crawl`.
# ./serve serves the site on loopback for as long as one command runs, with its address in $SITE.

# In swim's source tree, use the programs that were built there.
export PATH := $(PATH):$(abspath ../../build/bin)

# Listing pages need no code. Each author's page goes to the program handlers/author.
RULES = --visit a.next --visit a.author --to author \
	--item quote=div.quote --field text=span.text --field author=a.author --field tags=a.tag

.NOTPARALLEL:
.PHONY: crawl render status resume-test clean

crawl: clean
	./serve sh -c 'swim "$$@" "$$SITE/"' - $(RULES)
	swim-export items --name quote --format csv >quotes.csv
	swim-export items --name author --format csv >authors.csv
	@head -n 4 quotes.csv authors.csv

# The same quotations from a JavaScript application. It needs the package chromium-headless-shell.
# As root: make render RENDER=--no-sandbox
render:
	rm -f app.db*
	./serve sh -c 'swim "$$@" "$$SITE/app.html"' - -d app.db --render $(RENDER) --links \
		--item quote=div.quote --field text=span.text
	swim-export -d app.db items --format csv >app.csv
	@head -n 4 app.csv

status:
	swim-status

report.html: swim.db
	swim-report >$@

resume-test:
	./serve --delay 1 ./resume-test

clean:
	rm -f swim.db* resume.db* app.db* app.csv quotes.csv authors.csv report.html
