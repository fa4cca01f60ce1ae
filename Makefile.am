ACLOCAL_AMFLAGS = -I m4
AM_CFLAGS = -std=c11 -pthread $(WARNINGS)
BASE_CPPFLAGS = -D_GNU_SOURCE -include config.h -I$(srcdir)/include
AM_CPPFLAGS = $(BASE_CPPFLAGS) -I$(srcdir) -I$(srcdir)/plugin
AM_DISTCHECK_CONFIGURE_FLAGS = --with-cuda-arch=one

pkginclude_HEADERS = \
	include/alnplug/adapter.h \
	include/alnplug/budget.h \
	include/alnplug/bwa.h \
	include/alnplug/bwa_seed.h \
	include/alnplug/fibers.h \
	include/alnplug/minimap2_chain.h \
	include/alnplug/host.h \
	include/alnplug/ksw2.h \
	include/alnplug/plugin.h \
	include/alnplug/timing.h
dist_man_MANS = man/alnplug.1 man/alnplug-bwa.1 man/alnplug-minimap2.1
nobase_dist_doc_DATA = \
	LICENSE \
	README.md \
	docs/adding-the-flag.md \
	docs/aligners.svg \
	docs/answers.md \
	docs/architecture.md \
	docs/building.md \
	docs/command.md \
	docs/hosts.md \
	docs/lengths.svg \
	docs/performance.md \
	docs/plugins.md \
	docs/python.md \
	docs/workflow.md \
	docs/writing-a-plugin.md \
	examples/barcodes.py \
	examples/data/README.md \
	examples/data/reads.fq \
	examples/data/viruses.fa \
	examples/host.c \
	examples/plugin.c \
	examples/seeds.c \
	examples/tool.c \
	examples/workflow/Snakefile
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = alnplug.pc

noinst_LTLIBRARIES =
CLEANFILES =
TEST_EXTENSIONS = .sh
# A folder that also exists in the build tree would bring its objects along, so name its files.
EXTRA_DIST = bootstrap get-source examples/data examples/demo examples/workflow \
	MANIFEST.in debian packaging pyproject.toml python setup.py

include plugin/Makefile.inc
include host/lib/Makefile.inc
if HAVE_PROGRAMS
include host/Makefile.inc
include tests/Makefile.inc
endif

# libalnplug looks for plugins in a folder beside itself, so the build tree gets one too.
all-local:
	$(AM_V_at)$(MKDIR_P) lib/.libs
	$(AM_V_at)test -L lib/.libs/alnplug || $(LN_S) ../../plugins/.libs lib/.libs/alnplug

# Nothing links a plugin, so libtool's notes on them are of no use. The docs link to the headers.
install-data-hook:
	rm -f $(DESTDIR)$(plugindir)/*.la
	$(MKDIR_P) $(DESTDIR)$(docdir)/include
	ln -sfnr $(DESTDIR)$(pkgincludedir) $(DESTDIR)$(docdir)/include/alnplug

uninstall-local:
	rm -f $(DESTDIR)$(docdir)/include/alnplug
	rm -f $(stand_ins:%=$(DESTDIR)$(standindir)/%)
	rm -f $(patsubst plugins/%.la,$(DESTDIR)$(plugindir)/%.so,$(plugin_LTLIBRARIES))
