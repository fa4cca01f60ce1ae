lib_LTLIBRARIES = lib/libalnplug.la
lib_libalnplug_la_CPPFLAGS = $(BASE_CPPFLAGS)
lib_libalnplug_la_LDFLAGS = -version-info 2:0:1 -Wl,--version-script=$(srcdir)/host/lib/exports.map
lib_libalnplug_la_LIBADD = -ldl
lib_libalnplug_la_SOURCES = \
	host/lib/adapter.c \
	host/lib/adapter.h \
	host/lib/adapter_align.c \
	host/lib/adapter_failure.c \
	host/lib/adapter_flags.c \
	host/lib/adapter_seeds.c \
	host/lib/adapter_verify.c \
	host/lib/call_batch.c \
	host/lib/call_batch.h \
	host/lib/copy.c \
	host/lib/copy.h \
	host/lib/plugin_instance.c \
	host/lib/fallback.c \
	host/lib/fiber.c \
	host/lib/fiber.h \
	host/lib/helpers.c \
	host/lib/helpers.h \
	host/lib/indexes.c \
	host/lib/load.c \
	host/lib/loop.c \
	host/lib/loop.h \
	host/lib/stacks.c \
	host/lib/stacks.h \
	host/lib/submission.c \
	host/lib/lopsided.c \
	host/lib/round.c \
	host/lib/round.h \
	host/lib/session.c \
	host/lib/session.h
EXTRA_DIST += host/lib/exports.map

if IS_X86
# A fiber's switch does not keep a shadow stack, so the library must not be marked as safe for one.
%-fiber.$(lo): override CFLAGS += -fcf-protection=branch
endif
