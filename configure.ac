AC_PREREQ([2.69])
AC_INIT([alnplug], [1.1.0])
AC_CONFIG_SRCDIR([include/alnplug/plugin.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

: "${CFLAGS=-g -O3}"
AC_PROG_CC
AM_PROG_AR
AC_PROG_LN_S
LT_INIT([disable-static dlopen])

PKG_CHECK_MODULES([CLI], [glib-2.0 >= 2.56 htslib >= 1.13 libisal >= 2.30], [have_programs=yes],
  [have_programs="no (they need GLib 2.56, htslib 1.13 and ISA-L 2.30)" with_minimap2=no with_bwa=no])
AM_CONDITIONAL([HAVE_PROGRAMS], [test "$have_programs" = yes])
AC_DEFINE([GLIB_VERSION_MIN_REQUIRED], [GLIB_VERSION_2_56], [That of RHEL 8.])
AC_DEFINE([GLIB_VERSION_MAX_ALLOWED], [GLIB_VERSION_2_56], [Anything newer gives a warning.])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
WARNINGS="-Wall -Wextra -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes -Wformat=2"
AS_IF([test "$enable_werror" = yes], [WARNINGS="$WARNINGS -Werror" NVCC_WARNINGS="-Werror all-warnings"])
AC_SUBST([WARNINGS])
AC_SUBST([NVCC_WARNINGS])

ALNPLUG_CUDA
ALNPLUG_MINIMAP2
ALNPLUG_BWA

AS_CASE([$host_cpu], [x86_64], [have_cpu="yes, for SSE4.1, AVX2 and AVX-512BW"],
  [aarch64], [have_cpu="yes, for NEON"], [have_cpu="no (it has no vector code for $host_cpu)"])
AM_CONDITIONAL([IS_X86], [test "$host_cpu" = x86_64])
AM_CONDITIONAL([IS_ARM], [test "$host_cpu" = aarch64])
AM_CONDITIONAL([HAVE_CPU], [test "$host_cpu" = x86_64 || test "$host_cpu" = aarch64])

AC_ARG_WITH([opencl], [AS_HELP_STRING([--without-opencl], [do not build the opencl plugin])])
have_opencl="no (--without-opencl)"
AS_IF([test "$with_opencl" != no],
  [AC_CHECK_HEADER([CL/cl.h], [have_opencl=yes], [have_opencl="no (CL/cl.h is missing)"],
    [#define CL_TARGET_OPENCL_VERSION 120])])
AM_CONDITIONAL([HAVE_OPENCL], [test "$have_opencl" = yes])

PKG_CHECK_MODULES([CHECK], [check >= 0.15], [have_tests=yes], [have_tests="no (Check is missing)"])
AC_CHECK_HEADER([parasail.h], [], [have_tests="no (parasail is missing)"])
AM_CONDITIONAL([HAVE_TESTS], [test "$have_tests" = yes])

dnl So that a host finds the library under any other prefix too.
AS_IF([test "$prefix" != /usr], [RUN_PATH='-Wl,-rpath,${libdir}'])
AC_SUBST([RUN_PATH])

AC_CONFIG_FILES([Makefile alnplug.pc])
AC_OUTPUT

dnl Even with --quiet.
echo "cuda plugin:       $have_cuda"
echo "opencl plugin:     $have_opencl"
echo "cpu plugin:        $have_cpu"
echo "programs:          $have_programs"
echo "alnplug-minimap2:  $have_minimap2"
echo "alnplug-bwa:       $have_bwa"
echo "test suites:       $have_tests"

