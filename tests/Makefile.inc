as_test_module = -module -avoid-version -shared -rpath /nowhere
EXTRA_DIST += tests/abi tests/cases.tsv tests/compatibility tests/cross tests/fuzz tests/releases tests/run tests/scripts/common.sh \
	$(TESTS) tests/speed/bwa tests/speed/genomes/pac2index.cu tests/speed/command tests/speed/growth tests/speed/hosts \
	tests/speed/minimap2 tests/speed/python.py tests/speed/reading tests/speed/sweep tests/speed/table tests/speed/versus

check_LTLIBRARIES = tests/plugins/faulty.la tests/plugins/tiny.la
tests_plugins_faulty_la_LDFLAGS = $(as_test_module)
tests_plugins_faulty_la_LIBADD = lib/libalnplug.la
tests_plugins_faulty_la_SOURCES = tests/plugins/faulty.c
tests_plugins_tiny_la_LDFLAGS = $(as_test_module)
tests_plugins_tiny_la_SOURCES = examples/plugin.c

check_LTLIBRARIES += tests/faults/scarcity.la tests/faults/libOpenCL.la
tests_faults_scarcity_la_CPPFLAGS = $(AM_CPPFLAGS) -DSCARCITY_PRELOADED
tests_faults_scarcity_la_LDFLAGS = $(as_test_module)
tests_faults_scarcity_la_SOURCES = tests/faults/scarcity.c
tests_faults_libOpenCL_la_LDFLAGS = -version-info 1:0:0 -shared -rpath /nowhere
tests_faults_libOpenCL_la_SOURCES = tests/faults/opencl.c tests/faults/opencl.h

if HAVE_CUDA
# The stand-in for the driver, which is never installed.
check_LTLIBRARIES += tests/driver/libcuda.la
tests_driver_libcuda_la_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/tests $(CUDA_CPPFLAGS)
tests_driver_libcuda_la_CFLAGS = $(in_plugin) -fno-strict-aliasing
# TSan would take minutes over the lanes, which are fibers of one thread. Automake would drop its
# own rule for a target that is named here, so this is a pattern.
%/libcuda.la: CFLAGS += -fno-sanitize=thread
tests_driver_libcuda_la_LDFLAGS = -version-info 1:0:0 -shared -rpath /nowhere
tests_driver_libcuda_la_SOURCES = $(emulated_sources) \
	host/lib/fiber.c \
	tests/emulator/module.h \
	tests/emulator/stand_in.c \
	tests/emulator/stand_in.h \
	tests/emulator/warp_host.h \
	tests/emulator/warps.c \
	tests/emulator/warps.h \
	tests/family/emulated.c

check_LTLIBRARIES += tests/plugins/occurrences.la
tests_plugins_occurrences_la_CFLAGS = $(in_plugin)
tests_plugins_occurrences_la_LDFLAGS = $(as_test_module)
tests_plugins_occurrences_la_LIBADD = libcudadevice.la
tests_plugins_occurrences_la_SOURCES = tests/family/layout.h tests/family/occurrences.h tests/family/plugin.c
endif

# The slowest come first, but the others that use opencl wait until PoCL has cached its kernels.
TESTS = \
	tests/scripts/conformance_opencl.sh \
	tests/scripts/conformance_cuda.sh \
	tests/scripts/python.sh \
	tests/scripts/soak.sh \
	tests/scripts/fuzz.sh \
	tests/scripts/neon.sh \
	tests/scripts/units.sh \
	tests/scripts/reads.sh \
	tests/scripts/calls.sh \
	tests/scripts/limits.sh \
	tests/scripts/budget.sh \
	tests/scripts/minimap2.sh \
	tests/scripts/conformance_cpu.sh \
	tests/scripts/seeding.sh \
	tests/scripts/chaining.sh \
	tests/scripts/oclgrind.sh \
	tests/scripts/bwa.sh \
	tests/scripts/inputs.sh \
	tests/scripts/reading.sh \
	tests/scripts/pipelines.sh \
	tests/scripts/conformance_card.sh \
	tests/scripts/wrong_plugins.sh \
	tests/scripts/scarcity.sh \
	tests/scripts/abi.sh \
	tests/scripts/threads.sh \
	tests/scripts/outputs.sh \
	tests/scripts/sites.sh \
	tests/scripts/workflow.sh \
	tests/scripts/installed.sh \
	tests/scripts/formats.sh

check_PROGRAMS = tests/mutated-copies tests/reading-rate tests/scattered-repeats tests/simulate tests/soak
tests_mutated_copies_CPPFLAGS = $(HOST_CPPFLAGS)
tests_mutated_copies_LDADD = $(CLI_LIBS)
tests_mutated_copies_SOURCES = tests/speed/genomes/mutated_copies.c $(parallel)
tests_scattered_repeats_CPPFLAGS = $(HOST_CPPFLAGS)
tests_scattered_repeats_LDADD = $(CLI_LIBS)
tests_scattered_repeats_SOURCES = tests/speed/genomes/scattered_repeats.c
tests_reading_rate_CPPFLAGS = $(HOST_CPPFLAGS)
tests_reading_rate_LDADD = libio.la $(CLI_LIBS)
tests_reading_rate_SOURCES = tests/speed/reading.c
tests_soak_CPPFLAGS = $(HOST_CPPFLAGS)
tests_soak_LDADD = libconformance.la lib/libalnplug.la $(CLI_LIBS) -ldl
tests_soak_SOURCES = tests/endurance/soak.c tests/endurance/extensions.c tests/endurance/extensions.h \
	tests/endurance/neighbour.c tests/endurance/neighbour.h
tests_simulate_CPPFLAGS = $(HOST_CPPFLAGS)
tests_simulate_LDADD = $(CLI_LIBS) -lm
tests_simulate_SOURCES = tests/speed/simulate.c

call_driver = tests/calls/driver.c tests/calls/driver.h host/check/hard_pair.c
if HAVE_MINIMAP2
check_PROGRAMS += tests/minimap2-calls tests/minimap2-steps
tests_minimap2_steps_CPPFLAGS = $(minimap2_cppflags)
tests_minimap2_steps_LDFLAGS = $(minimap2_step_wraps)
tests_minimap2_steps_LDADD = libio.la $(minimap2_libraries) $(CLI_LIBS)
tests_minimap2_steps_DEPENDENCIES = libio.la lib/libalnplug.la minimap2/libminimap2.a
tests_minimap2_steps_SOURCES = $(minimap2_steps) $(parallel) tests/calls/minimap2_steps.c
tests_minimap2_calls_CPPFLAGS = $(minimap2_cppflags)
tests_minimap2_calls_LDFLAGS = $(minimap2_wraps)
tests_minimap2_calls_LDADD = $(minimap2_libraries) $(CLI_LIBS)
tests_minimap2_calls_DEPENDENCIES = lib/libalnplug.la minimap2/libminimap2.a
tests_minimap2_calls_SOURCES = $(call_driver) $(minimap2_calls) tests/calls/minimap2.c
endif
if HAVE_BWA
check_PROGRAMS += tests/bwa-calls tests/bwa-steps
tests_bwa_steps_CPPFLAGS = $(bwa_cppflags)
tests_bwa_steps_LDFLAGS = $(bwa_wraps) $(bwa_step_wraps)
tests_bwa_steps_LDADD = libio.la $(bwa_libraries) $(CLI_LIBS)
tests_bwa_steps_DEPENDENCIES = libio.la lib/libalnplug.la $(bwa_archive)
tests_bwa_steps_SOURCES = $(bwa_calls) $(bwa_steps) $(parallel) tests/calls/bwa_steps.c
tests_bwa_calls_CPPFLAGS = $(bwa_cppflags)
tests_bwa_calls_LDFLAGS = $(bwa_wraps)
tests_bwa_calls_LDADD = $(bwa_libraries) $(CLI_LIBS)
tests_bwa_calls_DEPENDENCIES = lib/libalnplug.la $(bwa_archive)
tests_bwa_calls_SOURCES = $(call_driver) $(bwa_calls) tests/calls/bwa.c
endif

if HAVE_TESTS
check_PROGRAMS += tests/units tests/versus-parasail
tests_versus_parasail_CPPFLAGS = $(HOST_CPPFLAGS)
tests_versus_parasail_LDADD = libcli.la libconformance.la lib/libalnplug.la $(CLI_LIBS) -lparasail -lm
tests_versus_parasail_SOURCES = tests/speed/parasail.c

tests_units_CPPFLAGS = $(HOST_CPPFLAGS) -I$(srcdir)/tests $(CHECK_CFLAGS)
tests_units_LDADD = libconformance.la lib/libalnplug.la $(CLI_LIBS) $(CHECK_LIBS) -lparasail -ldl
tests_units_SOURCES = \
	tests/faults/scarcity.c \
	tests/faults/scarcity.h \
	tests/suites/cases.c \
	tests/suites/driver.c \
	tests/suites/extension_work.c \
	tests/suites/extension_work.h \
	tests/suites/faults.c \
	tests/suites/fibers.c \
	tests/suites/indexes.c \
	tests/suites/loader.c \
	tests/suites/main.c \
	tests/suites/operations.c \
	tests/suites/oracles.c \
	tests/suites/session.c \
	tests/suites/suites.h
endif

# The opencl plugin is tested only where OpenCL has a driver.
tested_plugins = $(filter-out $(if $(wildcard /etc/OpenCL/vendors/*.icd),,opencl),$(plugin_LTLIBRARIES:plugins/%.la=%))
AM_TESTS_ENVIRONMENT = export \
	ALNPLUG_SOURCE='$(abs_srcdir)' ALNPLUG_BUILD_DIR='$(abs_builddir)' CFLAGS='$(CFLAGS)' \
	ALNPLUG_TEST_PLUGINS='$(tested_plugins)' \
	ALNPLUG_PATH='$(abs_builddir)/tests/plugins/.libs' \
	PATH="$(abs_builddir)/bin:$(abs_builddir)/tests:$$PATH" \
	LD_LIBRARY_PATH="$(abs_builddir)/tests/driver/.libs:$${LD_LIBRARY_PATH:-/nonexistent}"; \
	unset ALNPLUG_PLUGIN;
