HOST_CPPFLAGS = $(BASE_CPPFLAGS) -I$(srcdir)/host $(patsubst -I%,-isystem %,$(CLI_CFLAGS))

lib_LTLIBRARIES = lib/libalnplug.la
lib_libalnplug_la_CPPFLAGS = $(BASE_CPPFLAGS)
lib_libalnplug_la_LDFLAGS = -version-info 1:0:0 -Wl,--version-script=$(srcdir)/host/lib/exports.map
lib_libalnplug_la_LIBADD = -ldl
lib_libalnplug_la_SOURCES = \
	host/lib/copy.c \
	host/lib/copy.h \
	host/lib/engine.c \
	host/lib/fail.h \
	host/lib/fallback.c \
	host/lib/fiber.c \
	host/lib/fiber.h \
	host/lib/helpers.c \
	host/lib/load.c \
	host/lib/loop.c \
	host/lib/orders.c \
	host/lib/round.c \
	host/lib/round.h \
	host/lib/session.c \
	host/lib/session.h
EXTRA_DIST += host/lib/exports.map

noinst_LTLIBRARIES += libexam.la
libexam_la_CPPFLAGS = $(HOST_CPPFLAGS)
libexam_la_SOURCES = \
	host/check/answers.c \
	host/check/exam.c \
	host/check/exam.h \
	host/check/hits.c \
	host/check/hits.h \
	host/check/random.h \
	host/check/resources.c \
	host/check/structs.c \
	host/check/tickets.c \
	host/check/trial.c \
	host/check/trial.h \
	host/check/trial_pool.c \
	host/check/trial_scoring.c

bin_PROGRAMS = bin/alnplug
bin_alnplug_CPPFLAGS = $(HOST_CPPFLAGS)
bin_alnplug_LDADD = libcli.la libexam.la lib/libalnplug.la $(CLI_LIBS) -lm
bin_alnplug_SOURCES = host/cli/main.c

noinst_LTLIBRARIES += libcli.la
libcli_la_CPPFLAGS = $(HOST_CPPFLAGS)
libcli_la_SOURCES = \
	host/cli/check.c \
	host/cli/cli.c \
	host/cli/cli.h \
	host/cli/plugins.c \
	host/cli/align/command.c \
	host/cli/align/record.c \
	host/cli/align/record.h \
	host/cli/align/report.c \
	host/cli/align/report.h \
	host/cli/align/sam.c \
	host/cli/align/scoring.c \
	host/cli/align/settings.c \
	host/cli/align/settings.h \
	host/cli/align/tables.c \
	host/cli/align/view.c \
	host/cli/align/work.c \
	host/cli/align/work.h \
	host/cli/align/writers.c \
	host/cli/align/writers.h \
	host/cli/bench/command.c \
	host/cli/bench/workload.c \
	host/cli/bench/workload.h \
	host/cli/io/blosum62.h \
	host/cli/io/candidates.c \
	host/cli/io/candidates.h \
	host/cli/io/lines.c \
	host/cli/io/lines.h \
	host/cli/io/matrix.c \
	host/cli/io/matrix.h \
	host/cli/io/output.c \
	host/cli/io/output.h \
	host/cli/io/reads.c \
	host/cli/io/reads.h
