# ALNPLUG_MINIMAP2
# Checks the source tree that --with-minimap2 names. Sets have_minimap2 to a line for people, the
# conditional HAVE_MINIMAP2 and the variable MINIMAP2_SOURCE. The adapter depends on the arguments of
# minimap2's inner functions, which change without notice, so only tested releases will do.
AC_DEFUN([ALNPLUG_MINIMAP2], [
AC_ARG_WITH([minimap2],
  [AS_HELP_STRING([--with-minimap2=DIR], [build alnplug-minimap2 from this source of minimap2])])
minimap2_tested="2.24-r1122 2.25-r1173 2.26-r1175 2.27-r1193 2.28-r1209 2.29-r1283 2.30-r1287 2.31-r1302"
have_minimap2="no (it needs --with-minimap2=DIR)"
AS_IF([test -n "$with_minimap2" && test "$with_minimap2" != no], [
  AS_IF([test ! -f "$with_minimap2/main.c" || test ! -f "$with_minimap2/minimap.h"],
    [AC_MSG_ERROR([--with-minimap2: $with_minimap2 has no main.c and minimap.h])])
  MINIMAP2_SOURCE=`cd "$with_minimap2" && pwd`
  minimap2_version=`cat "$MINIMAP2_SOURCE/main.c" "$MINIMAP2_SOURCE/minimap.h" |
    sed -n 's/^.define MM_VERSION "\(.*\)".*/\1/p' | head -n 1`
  AS_CASE([" $minimap2_tested "], [*" $minimap2_version "*], [],
    [AC_MSG_ERROR([minimap2 ${minimap2_version:-of no known version} has not been tested with alnplug; these have: $minimap2_tested])])
  AC_CHECK_HEADER([zlib.h], [], [AC_MSG_ERROR([minimap2 needs zlib.h])])
  AC_CHECK_LIB([mimalloc], [mi_malloc], [have_minimap2="yes, with minimap2 $minimap2_version"],
    [AC_MSG_ERROR([alnplug-minimap2 needs mimalloc (libmimalloc-dev)])])
])
AM_CONDITIONAL([HAVE_MINIMAP2], [test -n "$MINIMAP2_SOURCE"])
AC_SUBST([MINIMAP2_SOURCE])
AC_SUBST([MINIMAP2_MINOR], [`echo "$minimap2_version" | sed 's/^2\.//; s/-.*//'`])
])

# ALNPLUG_BWA
# Checks the source tree that --with-bwa names, or else looks for libbwa. Sets have_bwa, the
# conditionals HAVE_BWA and HAVE_BWA_SOURCE and the variables BWA_SOURCE and BWA_CPPFLAGS. The library's headers state no
# version, so 0.7.17 is told by a flag that it added and by one that the next release did.
AC_DEFUN([ALNPLUG_BWA], [
AC_ARG_WITH([bwa],
  [AS_HELP_STRING([--with-bwa=DIR], [build alnplug-bwa from this source of BWA, and not from libbwa])])
AC_ARG_VAR([STOCK_BWA], [the bwa program that goes with libbwa])
bwa_tested="0.7.17 0.7.18 0.7.19"
bwa_version=
AS_CASE([$with_bwa],
  [no], [have_bwa="no (--without-bwa)"],
  [yes | ""], [
    have_bwa="no (libbwa is missing)"
    AC_CHECK_HEADER([bwa/bwamem.h], [AC_CHECK_LIB([bwa], [mem_opt_init], [AC_COMPILE_IFELSE([AC_LANG_SOURCE([[
#include <bwa/bwamem.h>
#if !defined MEM_F_KEEP_SUPP_MAPQ || defined MEM_F_XB
#error
#endif
    ]])], [bwa_version=0.7.17-r1188], [have_bwa="no (this libbwa is not 0.7.17; use --with-bwa=DIR)"])],
      [], [-lz -lm -lpthread])])
    AS_IF([test "$with_bwa" = yes && test -z "$bwa_version"], [AC_MSG_ERROR([cannot build alnplug-bwa: $have_bwa])])
    BWA_CPPFLAGS="-DSTOCK_BWA='\"${STOCK_BWA:-/usr/bin/bwa}\"'"],
  [
    AS_IF([test ! -f "$with_bwa/main.c" || test ! -f "$with_bwa/bwamem.h"],
      [AC_MSG_ERROR([--with-bwa: $with_bwa has no main.c and bwamem.h])])
    BWA_SOURCE=`cd "$with_bwa" && pwd`
    bwa_version=`sed -n 's/^.define PACKAGE_VERSION "\(.*\)".*/\1/p' "$BWA_SOURCE/main.c"`
    AS_CASE([" $bwa_tested "], [*" ${bwa_version%%-*} "*], [],
      [AC_MSG_ERROR([BWA ${bwa_version:-of no known version} has not been tested with alnplug; these have: $bwa_tested])])
    AC_CHECK_HEADER([zlib.h], [], [AC_MSG_ERROR([BWA needs zlib.h])])
    BWA_CPPFLAGS="-DHAVE_BWA_SOURCE -isystem '$BWA_SOURCE'"])
AS_IF([test -n "$bwa_version"], [AC_CHECK_LIB([mimalloc], [mi_malloc], [have_bwa="yes, with BWA $bwa_version"],
  [AC_MSG_ERROR([alnplug-bwa needs mimalloc (libmimalloc-dev); install it, or give --without-bwa])])])
AC_SUBST([BWA_CPPFLAGS], ["$BWA_CPPFLAGS -DBWA_VERSION='\"$bwa_version\"' -DBWA_RELEASE='\"${bwa_version%%-*}\"'"])
AM_CONDITIONAL([HAVE_BWA], [test -n "$bwa_version"])
AM_CONDITIONAL([HAVE_BWA_SOURCE], [test -n "$BWA_SOURCE"])
AC_SUBST([BWA_SOURCE])
])
