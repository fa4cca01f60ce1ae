as_test_module = -module -avoid-version -shared -rpath /nowhere
check_LTLIBRARIES =

if HAVE_CUDA
# The stand-in for the driver, which is never installed.
check_LTLIBRARIES += tests/driver/libcuda.la
tests_driver_libcuda_la_CPPFLAGS = $(AM_CPPFLAGS) $(CUDA_CPPFLAGS)
tests_driver_libcuda_la_CFLAGS = $(in_plugin)
tests_driver_libcuda_la_LDFLAGS = -version-info 1:0:0 -shared -rpath /nowhere
tests_driver_libcuda_la_SOURCES = \
	tests/emulator/fiber.c \
	tests/emulator/fiber.h \
	tests/emulator/kernels.c \
	tests/emulator/kernels.h \
	tests/emulator/stand_in.c \
	tests/emulator/stand_in.h \
	tests/emulator/warp_host.h \
	tests/emulator/warps.c \
	tests/emulator/warps.h
endif
