# ALNPLUG_CUDA
# Finds nvcc and cuda.h. Sets have_cuda to a line for people, the conditional HAVE_CUDA, and the
# variables NVCC, NVCC_TARGETS and CUDA_CPPFLAGS.
AC_DEFUN([ALNPLUG_CUDA], [
AC_ARG_VAR([NVCC], [the CUDA compiler])
AC_ARG_WITH([cuda], [AS_HELP_STRING([--without-cuda], [do not build the cuda plugin])])
AC_ARG_WITH([cuda-arch],
  [AS_HELP_STRING([--with-cuda-arch=LIST],
    [compute capabilities, as in 80,90; all (the default); or one, that of this machine's card])],
  [], [with_cuda_arch=all])

have_cuda="no (--without-cuda)"
AS_IF([test "$with_cuda" != no], [
  AC_PATH_PROG([NVCC], [nvcc], [], [$PATH:/usr/local/cuda/bin:/opt/cuda/bin])
  have_cuda="no (nvcc was not found; everything else is built)"
  AS_IF([test -n "$NVCC"], [
    AC_MSG_CHECKING([for the cuda.h that nvcc uses])
    echo '#include <cuda.h>' >conftest.cu
    cuda_header=`$NVCC -M conftest.cu 2>&AS_MESSAGE_LOG_FD | tr ' ' '\n' | grep '/cuda\.h$' | head -n 1`
    rm -f conftest.cu
    AC_MSG_RESULT([${cuda_header:-none}])
    AS_IF([test -z "$cuda_header"],
      [have_cuda="no ($NVCC does not work; see config.log)"],
      [grep cuGetProcAddress_v2 "$cuda_header" >/dev/null], [have_cuda=yes],
      [have_cuda="no ($NVCC is older than CUDA 12)"])
  ])
])

AS_IF([test "$have_cuda" = yes], [
  cuda_include=`dirname "$cuda_header"`
  test "$cuda_include" = /usr/include || CUDA_CPPFLAGS="-isystem $cuda_include"
  known=`$NVCC --list-gpu-code | sed 's/^sm_//'`
  AS_CASE([$with_cuda_arch],
    dnl Code for 80 also runs on 86 and 89. CUDA 12 knows 110 as 101.
    [all], [wanted=`for arch in 75 80 90 100 101 110 120; do echo "$known" | grep -x $arch; done`],
    [one], [wanted=`nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | head -n 1 | tr -d .`
            echo "$known" | grep -x "$wanted" >/dev/null && test "$wanted" -ge 75 || wanted=90],
    [wanted=`echo "$with_cuda_arch" | tr , '\n' | sed 's/^sm_//' | sort -n`])
  for arch in $wanted; do
    echo "$known" | grep -x "$arch" >/dev/null || AC_MSG_ERROR([$NVCC cannot compile for sm_$arch])
    test "${arch%%[[a-z]]}" -ge 75 || AC_MSG_ERROR([the kernels need sm_75 or later, not sm_$arch])
    NVCC_TARGETS="$NVCC_TARGETS -gencode=arch=compute_$arch,code=sm_$arch"
    cuda_list="$cuda_list sm_$arch"
  done
  test -n "$cuda_list" || AC_MSG_ERROR([--with-cuda-arch names no compute capability])
  dnl The last as PTX too, for cards that are newer than all of them.
  NVCC_TARGETS="$NVCC_TARGETS -gencode=arch=compute_$arch,code=compute_$arch"
  dnl A toolkit may be too old for this system's compiler or C library.
  AC_MSG_CHECKING([whether nvcc compiles a kernel])
  echo '__global__ void kernel(int *out) { *out = __popc(threadIdx.x); }' >conftest.cu
  AS_IF([$NVCC -fatbin -arch=sm_$arch $NVCCFLAGS -o conftest.fatbin conftest.cu >&AS_MESSAGE_LOG_FD 2>&1],
    [have_cuda="yes, for$cuda_list"],
    [have_cuda="no ($NVCC cannot compile a kernel here; see config.log)"])
  rm -f conftest.cu conftest.fatbin
  AC_MSG_RESULT([$have_cuda])
])
AS_IF([test "$with_cuda" = yes && test "${have_cuda%%,*}" != yes],
  [AC_MSG_ERROR([cannot build the cuda plugin: $have_cuda])])
AM_CONDITIONAL([HAVE_CUDA], [test "${have_cuda%%,*}" = yes])
AC_SUBST([NVCC_TARGETS])
AC_SUBST([CUDA_CPPFLAGS])
])
