# ALNPLUG_MINIMAP2
# Checks the source tree that --with-minimap2 names. Sets have_minimap2 to a line for people, the
# conditional HAVE_MINIMAP2 and the variable MINIMAP2_SOURCE. The adapter depends on the arguments of
# minimap2's inner functions, which change without notice, so only tested releases will do.
AC_DEFUN([ALNPLUG_MINIMAP2], [
AC_ARG_WITH([minimap2],
  [AS_HELP_STRING([--with-minimap2=DIR], [build alnplug-minimap2 from this source of minimap2])])
minimap2_tested="2.24-r1122 2.31-r1302"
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
  have_minimap2="yes, with minimap2 $minimap2_version"
])
AM_CONDITIONAL([HAVE_MINIMAP2], [test -n "$MINIMAP2_SOURCE"])
AC_SUBST([MINIMAP2_SOURCE])
])

# ALNPLUG_BWA
# Looks for libbwa. Sets have_bwa and the conditional HAVE_BWA. Its headers state no version, so
# 0.7.17 is told by a flag that it added and by one that the next release did.
AC_DEFUN([ALNPLUG_BWA], [
AC_ARG_WITH([bwa], [AS_HELP_STRING([--without-bwa], [do not build alnplug-bwa])])
have_bwa="no (--without-bwa)"
AS_IF([test "$with_bwa" != no], [
  have_bwa="no (libbwa is missing)"
  AC_CHECK_HEADER([bwa/bwamem.h], [AC_CHECK_LIB([bwa], [mem_opt_init], [have_bwa=yes], [], [-lz -lm -lpthread])])
  AS_IF([test "$have_bwa" = yes], [AC_COMPILE_IFELSE([AC_LANG_SOURCE([[
#include <bwa/bwamem.h>
#if !defined MEM_F_KEEP_SUPP_MAPQ || defined MEM_F_XB
#error
#endif
  ]])], [], [have_bwa="no (this libbwa is not 0.7.17, the only one that has been tested)"])])
  AS_IF([test "$with_bwa" = yes && test "$have_bwa" != yes],
    [AC_MSG_ERROR([cannot build alnplug-bwa: $have_bwa])])
])
AM_CONDITIONAL([HAVE_BWA], [test "$have_bwa" = yes])
])
