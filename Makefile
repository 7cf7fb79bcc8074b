VERSION = 0.2.0
PREFIX ?= /usr/local
BUILD ?= build
CFLAGS ?= -O2 -g
MAKEFLAGS += --no-print-directory

# Each library as its pkg-config name, or a header if it has none, and its Debian package.
LIBRARIES = sqlite3:libsqlite3-dev libcurl:libcurl4-openssl-dev libpcre2-8:libpcre2-dev \
	libzstd:libzstd-dev libxml-2.0:libxml2-dev libpsl:libpsl-dev zlib:zlib1g-dev \
	libidn2:libidn2-dev libxxhash:libxxhash-dev nettle:nettle-dev uuid:uuid-dev \
	libbrotlidec:libbrotli-dev libdeflate:libdeflate-dev yajl:libyajl-dev \
	libcmark-gfm:libcmark-gfm-dev cmark-gfm-core-extensions.h:libcmark-gfm-extensions-dev \
	libarchive:libarchive-dev unicase.h:libunistring-dev
MODULES = $(filter-out %.h,$(foreach library,$(LIBRARIES),$(firstword $(subst :, ,$(library)))))

# pkg-config is asked once, and only when a recipe needs it: `make deps all` installs it first.
LIB_CFLAGS = $(eval LIB_CFLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(MODULES))))$(LIB_CFLAGS)
LIB_LDLIBS = $(eval LIB_LDLIBS := $(shell pkg-config --libs $(MODULES)))$(LIB_LDLIBS)

WARNINGS = -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla
HARDENING ?= -fPIE -fstack-protector-strong \
	$(if $(findstring _FORTIFY_SOURCE,$(CPPFLAGS) $(CFLAGS)),,-U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2)
LANGUAGE = -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DSWIM_VERSION='"$(VERSION)"' \
	-Ilib -Icmd -I$(BUILD)/gen $(LIB_CFLAGS) $(WARNINGS)
# Each program is left with only the functions and the libraries that it calls.
SECTIONS = -ffunction-sections -fdata-sections
LINK = $(CC) $(CFLAGS) -pthread -pie -Wl,-z,relro,-z,now,--as-needed,--gc-sections $(LDFLAGS) \
	-o $@ -Wl,--start-group $^ -Wl,--end-group $(LIB_LDLIBS) -lunistring -lm $(LDLIBS)

PROGRAMS = $(patsubst cmd/%,$(BUILD)/bin/%,$(basename $(wildcard cmd/*.c cmd/*.sh)))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
STATE_SOURCES = $(wildcard lib/state/*.c)
OTHER_SOURCES = $(filter-out $(STATE_SOURCES),$(wildcard lib/*/*.c lib/*/*/*.c cmd/*/*.c cmd/*/*/*.c))
ARCHIVES = $(BUILD)/libswim.a $(BUILD)/libstate.a

.PHONY: all libraries deps demo clean
.SECONDARY:
.DELETE_ON_ERROR:

all: $(PROGRAMS)

$(BUILD)/bin/%: $(BUILD)/obj/cmd/%.o $(ARCHIVES)
	@mkdir -p $(@D)
	$(LINK)

$(BUILD)/bin/%: cmd/%.sh Makefile
	@mkdir -p $(@D)
	sed 's/@VERSION@/$(VERSION)/' $< >$@ && chmod +x $@

$(BUILD)/libstate.a: $(call objects,$(STATE_SOURCES))
$(BUILD)/libswim.a: $(call objects,$(OTHER_SOURCES))
$(ARCHIVES):
	@rm -f $@
	$(AR) rcs $@ $^

$(BUILD)/obj/%.o: %.c Makefile | libraries
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(SECTIONS) $(HARDENING) $(CPPFLAGS) $(CFLAGS) -pthread -MMD -MP -c -o $@ $<

libraries: $(filter deps,$(MAKECMDGOALS))
	@tests/tools/deps check '$(CC)' $(LIBRARIES)

deps:
	@set -f; tests/tools/deps install $(LIBRARIES) $(call tools-for,$(MAKECMDGOALS))

demo: all
	@rm -rf $(BUILD)/demo && cp -R man/examples $(BUILD)/demo
	@PATH="$(abspath $(BUILD))/bin:$$PATH" $(MAKE) -C $(BUILD)/demo crawl status report.html
	@echo "That was the sample project in man/examples. Its results are in $(BUILD)/demo."
	@echo "For a report on the sample site, open $(BUILD)/demo/report.html."

clean:
	rm -rf $(BUILD)

include $(wildcard lib/*/*.mk lib/*/*/*.mk cmd/*/*.mk) .packaging/packaging.mk tests/tests.mk
-include $(wildcard $(addprefix $(BUILD)/obj/,*/*.d */*/*.d */*/*/*.d))
