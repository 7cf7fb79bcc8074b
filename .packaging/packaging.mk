# Installing and packaging. The Makefile includes this file.
ROOT = $(DESTDIR)$(PREFIX)
NAMES = $(notdir $(PROGRAMS))
PAGES = $(notdir $(wildcard man/*.[157]))
BASH_COMPLETIONS = share/bash-completion/completions
ZSH_COMPLETIONS ?= share/zsh/site-functions
EXAMPLES = Makefile handlers resume-test serve site $(notdir $(wildcard man/examples/*.py man/examples/stream.*))
SOURCES = .ci .packaging .clang-format .clang-tidy .flake8 .gitignore LICENSE Makefile README.md cmd lib man tests
DEB = $(BUILD)/deb
PORTABLE = swim-$(VERSION)-linux-$(shell uname -m)

TOOLS_deb = dpkg-shlibdeps:dpkg-dev
TOOLS_portable = strip:binutils
TOOLS_test-portable = $(TOOLS_portable) $(TOOLS_demo) -:busybox-static debootstrap:debootstrap \
	openssl:openssl ip:iproute2

.PHONY: install uninstall dist deb portable test-portable

install: all
	install -D -m 755 -t "$(ROOT)/bin" $(PROGRAMS)
	for page in $(PAGES); do \
		install -D -m 644 -t "$(ROOT)/share/man/man$${page##*.}" man/$$page || exit; \
	done
	install -D -m 644 -t "$(ROOT)/share/doc/swim" README.md LICENSE
	install -d "$(ROOT)/share/doc/swim/examples"
	cp -R $(addprefix man/examples/,$(sort $(EXAMPLES))) "$(ROOT)/share/doc/swim/examples"
	chmod -R a+rX "$(ROOT)/share/doc/swim"
	install -D -m 644 .packaging/completion.bash "$(ROOT)/$(BASH_COMPLETIONS)/swim"
	for name in $(filter-out swim,$(NAMES)); do \
		ln -sf swim "$(ROOT)/$(BASH_COMPLETIONS)/$$name" || exit; \
	done
	install -d "$(ROOT)/$(ZSH_COMPLETIONS)"
	sed '1s/$$/ $(filter-out swim,$(NAMES))/' .packaging/completion.zsh >$(BUILD)/_swim
	install -m 644 $(BUILD)/_swim "$(ROOT)/$(ZSH_COMPLETIONS)"

uninstall:
	for name in $(NAMES); do rm -f "$(ROOT)/bin/$$name" "$(ROOT)/$(BASH_COMPLETIONS)/$$name"; done
	for page in $(PAGES); do rm -f "$(ROOT)/share/man/man$${page##*.}/$$page"; done
	rm -rf "$(ROOT)/share/doc/swim" "$(ROOT)/$(ZSH_COMPLETIONS)/_swim"

dist:
	@mkdir -p $(BUILD)
	tar -czf $(BUILD)/swim-$(VERSION).tar.gz --sort=name --owner=0 --group=0 --numeric-owner \
		--exclude=__pycache__ --exclude='*.db*' --exclude='*.csv' \
		--transform='s,^,swim-$(VERSION)/,S' $(SOURCES)

# dpkg-shlibdeps reads the dependencies from the programs' symbols, which do not show the options
# that they pass. Build-Depends raises those versions; PCRE2's package ignores it, so control names it.
deb: all
	rm -rf $(DEB)
	$(MAKE) install DESTDIR=$(DEB)/root PREFIX=/usr ZSH_COMPLETIONS=share/zsh/vendor-completions
	strip $(patsubst cmd/%.c,$(DEB)/root/usr/bin/%,$(wildcard cmd/*.c))
	gzip -9n $(DEB)/root/usr/share/man/*/*
	mv $(DEB)/root/usr/share/doc/swim/LICENSE $(DEB)/root/usr/share/doc/swim/copyright
	sed "s/@VERSION@/$(VERSION)/; s/@DATE@/$$(date -uR -r Makefile)/" .packaging/changelog | \
		gzip -9n >$(DEB)/root/usr/share/doc/swim/changelog.gz
	install -d $(DEB)/debian $(DEB)/root/DEBIAN
	printf 'Source: swim\nBuild-Depends: libcurl4-openssl-dev (>= 7.80), libxml2-dev (>= 2.9.10)\n' \
		>$(DEB)/debian/control
	cd $(DEB) && depends=$$(dpkg-shlibdeps -O -xlibpcre2-8-0 \
			$(patsubst cmd/%.c,root/usr/bin/%,$(wildcard cmd/*.c))) && \
		sed "s/@VERSION@/$(VERSION)/; s/@ARCHITECTURE@/$$(dpkg --print-architecture)/; \
			s/@SIZE@/$$(du -sk root | cut -f1)/; s/@DEPENDS@/$${depends#*=}/" \
			"$(CURDIR)/.packaging/control" >root/DEBIAN/control
	cd $(DEB)/root && find usr -type f -exec md5sum {} + >DEBIAN/md5sums
	dpkg-deb --root-owner-group --build $(DEB)/root $(BUILD)

portable: all
	rm -rf $(BUILD)/$(PORTABLE)
	$(MAKE) install DESTDIR=$(BUILD)/$(PORTABLE) PREFIX=
	$(CC) -D_GNU_SOURCE $(WARNINGS) $(CFLAGS) -shared -fPIC -s -o $(BUILD)/start.so .packaging/portable-start.c
	.packaging/bundle $(BUILD)/$(PORTABLE) $(BUILD)/start.so
	tar -C $(BUILD) -czf $(BUILD)/$(PORTABLE).tar.gz --sort=name --owner=0 --group=0 --numeric-owner $(PORTABLE)

test-portable: portable
	@tests/tools/try-portable $(BUILD)/$(PORTABLE).tar.gz $(BUILD)/roots
