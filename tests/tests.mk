# Targets that check swim rather than build it. The Makefile includes this file.

# What `make deps GOAL` installs beside the libraries, each as a command and its Debian package.
TOOLS_demo = python3:python3
TOOLS_test = $(TOOLS_demo) bats:bats cmark-gfm:cmark-gfm sqlite3:sqlite3 nginx:nginx-light openssl:openssl mawk:mawk \
	gawk:gawk perl:perl jq:jq zstd:zstd brotli:brotli mandoc:mandoc pgrep:procps dot:graphviz \
	parallel:parallel sshd:openssh-server ssh:openssh-client strace:strace wget:wget patch:patch
TOOLS_test += chromium-headless-shell:chromium-headless-shell? tcsh:tcsh -:python3-html5lib -:python3-yaml
TOOLS_test += pdftotext:poppler-utils faketime:faketime
TOOLS_sanitize = $(TOOLS_test)
TOOLS_sanitize-threads = $(TOOLS_test)
TOOLS_lint = clang-format:clang-format clang-tidy:clang-tidy shellcheck:shellcheck mandoc:mandoc \
	flake8:flake8 mypy:mypy -:python3-numpy
TOOLS_fuzzers = clang:clang -:libclang-rt-dev
TOOLS_fuzz = $(TOOLS_fuzzers)
TOOLS_bench = $(TOOLS_demo) nginx:nginx-light -:libnginx-mod-http-echo wget2:wget2 curl:curl openssl:openssl \
	-:python3-doc -:postgresql-doc-15 -:sqlite3-doc -:python-django-doc -:debian-handbook
TOOLS_bench += sqlite3:sqlite3 chromium-headless-shell:chromium-headless-shell npm:npm jq:jq ip:iproute2
TOOLS_bench += scrapy:python3-scrapy cmark-gfm:cmark-gfm $(call manual-packages,learn|aside)
TOOLS_test-install = $(TOOLS_demo) $(TOOLS_deb) clang:clang git:git man:man-db
tools-for = $(sort $(foreach goal,$(1),$(TOOLS_$(goal))))

UNITS = $(patsubst tests/unit/%.c,$(BUILD)/unit/%,$(wildcard tests/unit/*.c))
PROBES = $(patsubst tests/probe/%.c,$(BUILD)/probe/%,$(wildcard tests/probe/*.c))
FUZZERS = $(patsubst tests/fuzz/%.c,$(BUILD)/fuzz/%,$(wildcard tests/fuzz/*.c))
TESTS ?= $(UNITS) $(filter-out tests/cluster/% $(UNTESTED),$(wildcard tests/*/*.bats))
SANITIZERS = -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all
FUZZ_SECONDS ?= 120
# How far the analyser follows a function's paths. Its own default, 225000, takes eight times as long.
TIDY_NODES ?= 12000

C_FILES = $(wildcard cmd/*.c cmd/*/*.[ch] cmd/*/*/*.[ch] lib/*/*.[ch] lib/*/*/*.[ch] tests/*/*.[ch] \
	.packaging/*.c)
scripts-in = $(shell find .ci .packaging cmd lib man tests -type f -exec \
	awk 'FNR == 1 && /^.!.*[\/ ]($(1))$$/ { print FILENAME }' {} +)
SHELL_FILES = $(call scripts-in,sh|bash|bats) $(wildcard tests/*.bash tests/*/*.bash .packaging/*.bash)
PYTHON_FILES = $(sort $(call scripts-in,python3) $(wildcard tests/*/*.py))

.PHONY: test test-install bench testers sanitize sanitize-threads lint tidy format fuzzers fuzz

testers: all $(UNITS) $(PROBES)

test: testers
	@SWIM_BUILD=$(abspath $(BUILD)) tests/tools/run $(TESTS)

# These test scripts and examples, or spend their time in code that the others reach.
UNSANITIZED ?= tests/manual/% $(addprefix tests/crawl/,fleet.bats neighbours.bats nights.bats outage.bats \
	resume.bats stale.bats) $(addprefix tests/render/,copies.bats operate.bats render.bats)

sanitize: libraries
	@$(MAKE) BUILD=$(BUILD)/sanitize CFLAGS='$(SANITIZERS)' HARDENING=-fPIE UNTESTED='$(UNSANITIZED) $(UNTESTED)' test

# Whatever starts a thread: the workers, swim-mark's reader and the writer of large files.
THREADED = $(BUILD)/threads/unit/workers tests/export/threads.bats tests/fetch/large.bats

sanitize-threads: libraries
	@$(MAKE) BUILD=$(BUILD)/threads CFLAGS='-O1 -g -fsanitize=thread' HARDENING=-fPIE TESTS='$(THREADED)' test

test-install: libraries
	@tests/tools/try-install

bench: all $(BUILD)/bench/site
	@PATH="$(abspath $(BUILD))/bin:$(abspath $(BUILD))/bench:$$PATH:/usr/sbin" \
		BENCH_FOLDER="$(abspath $(BUILD))/bench" tests/bench/bench.py $(BENCH)

$(UNITS) $(PROBES) $(BUILD)/bench/site: $(BUILD)/%: $(BUILD)/obj/tests/%.o $(ARCHIVES)
	@mkdir -p $(@D)
	$(LINK)

$(FUZZERS): $(BUILD)/%: $(BUILD)/obj/tests/%.o $(ARCHIVES)
	@mkdir -p $(@D)
	$(LINK) -fsanitize=fuzzer

fuzzers: libraries
	@$(MAKE) BUILD=$(BUILD)/clang CC=clang CFLAGS='$(SANITIZERS) -Werror -fsanitize=fuzzer-no-link' \
		HARDENING=-fPIE $(FUZZERS:$(BUILD)/%=$(BUILD)/clang/%)

fuzz: fuzzers
	for name in $(or $(FUZZ),$(notdir $(FUZZERS))); do \
		mkdir -p $(BUILD)/corpus/$$name && \
		$(BUILD)/clang/fuzz/$$name -max_total_time=$(FUZZ_SECONDS) -timeout=5 \
			-artifact_prefix=$(BUILD)/ $(BUILD)/corpus/$$name || exit; \
	done

lint: tidy
	clang-format --dry-run -Werror $(C_FILES)
	$(CC) $(LANGUAGE) -Werror -fsyntax-only $(filter %.c,$(C_FILES))
	tests/tools/check-includes
	@# swim only starts programs: it opens the database with STATE_PEEK, and runs no SQL.
	! grep -nE 'STATE_(READ|WRITE|CREATE)|tidy_|db_(run|insert|script)|"frontier/|"state/[^s]' cmd/swim.c cmd/swim/*
	shellcheck -x $(SHELL_FILES)
	mandoc -T lint -W warning man/*.[157]
	flake8 $(PYTHON_FILES)
	for file in $(filter-out tests/%,$(PYTHON_FILES)); do \
		mypy --strict --cache-dir $(BUILD)/mypy $$file || exit; \
	done
	for file in $(call scripts-in,perl); do perl -wc $$file || exit; done
	for file in $(call scripts-in,awk -f); do gawk --lint=fatal --posix -f $$file </dev/null || exit; done

tidy: $(patsubst %.c,$(BUILD)/tidy/%.ok,$(filter %.c,$(C_FILES)))

$(BUILD)/tidy/%.ok: %.c $(filter %.h,$(C_FILES)) .clang-tidy $(GENERATED) | libraries
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(LANGUAGE) -Xclang -analyzer-config -Xclang max-nodes=$(TIDY_NODES) \
		>$@.log 2>&1 || { cat $@.log; exit 1; }
	@touch $@

format:
	clang-format -i $(C_FILES)

include $(wildcard tests/*/*.mk tests/*/*/*.mk)
