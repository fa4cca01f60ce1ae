# A rule that spells out an object's name would replace Automake's own.
lo = lo

plugindir = $(libdir)/alnplug
as_plugin = -module -avoid-version -shared -Wl,--version-script=$(srcdir)/plugin/exports.map
EXTRA_DIST += plugin/exports.map
# A product and a sum that are fused would round differently, and change chains.
in_plugin = $(AM_CFLAGS) -fvisibility=hidden -ffp-contract=off

# Each family's Makefile.inc adds its files to these lists. Vector kernels are compiled once for each
# instruction set. Every GPU plugin links the device list.
spec_sources = plugin/ops/cigar.h plugin/ops/dna_pair.c plugin/ops/dna_pair.h plugin/ops/gap.h
ref_sources = plugin/ops/dna_pair_ref.c plugin/ops/dna_pair_ref.h
cpu_sources =
vector_sources =
device_sources = plugin/ops/dna_pair_device.c plugin/ops/dna_pair_device.h
emulated_sources =
fatbins =
opencl_programs =

# An OpenCL program is one text: these, with the family's context between them, and then its bodies.
opencl_base = gpu/warp/types_opencl.h gpu/warp/size.h gpu/warp/base.h
opencl_warp = gpu/warp/warp_opencl.h gpu/warp/bytes.h gpu/warp/warp.h
cuda_warp = gpu/warp/size.h gpu/warp/resident.h gpu/warp/base.h gpu/warp/warp_cuda.h gpu/warp/bytes.h gpu/warp/warp.h
dna_pair_kernels = gpu/dna_pair/layout.h gpu/dna_pair/context.h gpu/dna_pair/jobs.h gpu/dna_pair/walk.h
opencl_dna_pair = $(opencl_base) abi.opencl $(wordlist 1,2,$(dna_pair_kernels)) $(opencl_warp) \
	$(wordlist 3,4,$(dna_pair_kernels))
EXTRA_DIST += $(opencl_base) $(opencl_warp) $(cuda_warp) $(dna_pair_kernels) gpu/dna_pair/kernels.cl

include plugin/ops/pairwise/Makefile.inc
include plugin/ops/ksw2/Makefile.inc
include plugin/ops/bwa_align/Makefile.inc
include plugin/ops/bwa_seed/Makefile.inc
include plugin/ops/minimap2_chain/Makefile.inc

noinst_LTLIBRARIES += libruntime.la
libruntime_la_CFLAGS = $(in_plugin)
libruntime_la_SOURCES = \
	plugin/runtime/alphabet.c \
	plugin/runtime/alphabet.h \
	plugin/runtime/instance.c \
	plugin/runtime/instance.h \
	plugin/runtime/job_queue.c \
	plugin/runtime/job_queue.h \
	plugin/runtime/message.c \
	plugin/runtime/message.h \
	plugin/runtime/operation.h \
	plugin/runtime/options.c \
	plugin/runtime/options.h \
	plugin/runtime/pool.c \
	plugin/runtime/pool.h \
	plugin/runtime/registry.c \
	plugin/runtime/registry.h \
	plugin/runtime/request.c \
	plugin/runtime/request.h \
	plugin/runtime/sized.c \
	plugin/runtime/sized.h \
	plugin/runtime/task.c \
	plugin/runtime/task.h \
	plugin/runtime/team.c \
	plugin/runtime/team.h \
	plugin/runtime/util.h \
	plugin/runtime/workers.c \
	plugin/runtime/workers.h

noinst_LTLIBRARIES += libspecs.la
libspecs_la_CFLAGS = $(in_plugin)
libspecs_la_SOURCES = $(spec_sources)

noinst_LTLIBRARIES += libdevice.la
libdevice_la_CFLAGS = $(in_plugin)
libdevice_la_SOURCES = \
	plugin/device/backend.c \
	plugin/device/budget.c \
	plugin/device/budget.h \
	plugin/device/card.c \
	plugin/device/card.h \
	plugin/device/card_set.c \
	plugin/device/card_set.h \
	plugin/device/coalescer.c \
	plugin/device/coalescer.h \
	plugin/device/device.h \
	plugin/device/launch.c \
	plugin/device/launch.h \
	plugin/device/operation.h \
	plugin/device/pack.c \
	plugin/device/pack.h \
	plugin/device/pack_simd.c \
	plugin/device/resident.c \
	plugin/device/resident.h \
	plugin/device/timeline.c \
	plugin/device/timeline.h \
	plugin/device/uncached.h

noinst_LTLIBRARIES += libdeviceops.la
libdeviceops_la_CFLAGS = $(in_plugin)
libdeviceops_la_SOURCES = $(device_sources)

plugin_LTLIBRARIES = plugins/ref.la
plugins_ref_la_CFLAGS = $(in_plugin)
plugins_ref_la_LDFLAGS = $(as_plugin)
plugins_ref_la_LIBADD = libspecs.la libruntime.la
plugins_ref_la_SOURCES = $(ref_sources) plugin/ref/operation.h plugin/ref/plugin.c

if HAVE_CPU
plugin_LTLIBRARIES += plugins/cpu.la
plugins_cpu_la_CFLAGS = $(in_plugin)
plugins_cpu_la_LDFLAGS = $(as_plugin)
plugins_cpu_la_LIBADD = libspecs.la libruntime.la
plugins_cpu_la_SOURCES = $(cpu_sources) \
	plugin/cpu/isa.h \
	plugin/cpu/operation.h \
	plugin/cpu/plugin.c \
	plugin/cpu/vector.h \
	plugin/cpu/workspace.c \
	plugin/cpu/workspace.h
if IS_X86
noinst_LTLIBRARIES += libsse41.la
plugins_cpu_la_LIBADD += libsse41.la
libsse41_la_CFLAGS = $(in_plugin) -DISA=sse41 -msse4.1
libsse41_la_SOURCES = $(vector_sources)
noinst_LTLIBRARIES += libavx2.la
plugins_cpu_la_LIBADD += libavx2.la
libavx2_la_CFLAGS = $(in_plugin) -DISA=avx2 -mavx2
libavx2_la_SOURCES = $(vector_sources)
noinst_LTLIBRARIES += libavx512.la
plugins_cpu_la_LIBADD += libavx512.la
libavx512_la_CFLAGS = $(in_plugin) -DISA=avx512 -mavx512bw
libavx512_la_SOURCES = $(vector_sources)
endif
if IS_ARM
noinst_LTLIBRARIES += libneon.la
plugins_cpu_la_LIBADD += libneon.la
libneon_la_CFLAGS = $(in_plugin) -DISA=neon
libneon_la_SOURCES = $(vector_sources)
endif
endif

if HAVE_OPENCL
plugin_LTLIBRARIES += plugins/opencl.la
plugins_opencl_la_CFLAGS = $(in_plugin)
plugins_opencl_la_LDFLAGS = $(as_plugin)
plugins_opencl_la_LIBADD = libdeviceops.la libdevice.la libspecs.la libruntime.la -ldl
plugins_opencl_la_SOURCES = \
	plugin/opencl/device.c \
	plugin/opencl/loader.c \
	plugin/opencl/loader.h \
	plugin/opencl/plugin.c

plugin/opencl/plugins_opencl_la-plugin.$(lo): $(opencl_programs)
join_opencl = $(AM_V_GEN)grep -hv '^\#include' $^ >$@

# The constants, gaps and hits of the public headers, which OpenCL C cannot read whole.
abi.opencl: include/alnplug/plugin.h include/alnplug/ksw2.h include/alnplug/bwa.h
	$(AM_V_GEN)sed -n -e 's/const uint32_t \*cigar/uint64_t cigar/' -e '/^enum {.*};/{s/;.*/;/p;d;}' \
		-e '/^enum {/,/^};/p; /^typedef int32_t /p; /^\#define ALNPLUG_.*NEVER/p' \
		-e '/^typedef struct alnplug_\(gap\|.*_hit\) {/,/^}/p' $^ >$@
CLEANFILES += $(opencl_programs) abi.opencl
endif

if HAVE_CUDA
noinst_LTLIBRARIES += libcudadevice.la
libcudadevice_la_CPPFLAGS = $(AM_CPPFLAGS) $(CUDA_CPPFLAGS)
libcudadevice_la_CFLAGS = $(in_plugin)
libcudadevice_la_LIBADD = libdevice.la libruntime.la -ldl
libcudadevice_la_SOURCES = plugin/cuda/device.c plugin/cuda/driver.c plugin/cuda/driver.h

plugin_LTLIBRARIES += plugins/cuda.la
plugins_cuda_la_CFLAGS = $(in_plugin)
plugins_cuda_la_LDFLAGS = $(as_plugin)
plugins_cuda_la_LIBADD = libdeviceops.la libspecs.la libcudadevice.la
plugins_cuda_la_SOURCES = plugin/cuda/plugin.c

# libtool cannot drive nvcc, so the kernels become files that plugin.c embeds.
plugin/cuda/plugins_cuda_la-plugin.$(lo): $(fatbins)
%.fatbin: $(cuda_warp) nvcc.command
	$(AM_V_GEN)$(NVCC_COMMAND) -I$(srcdir) -I$(srcdir)/include -o $@ $(filter %.cu,$^)

# It changes only when the command does, so that configuring again costs no compile.
NVCC_COMMAND = $(NVCC) -fatbin --fmad=false --threads 0 -Xfatbin -compress-all $(NVCC_TARGETS) $(NVCC_WARNINGS) $(NVCCFLAGS)
.PHONY: always
nvcc.command: always
	$(AM_V_at)echo '$(NVCC_COMMAND)' | cmp -s - $@ || echo '$(NVCC_COMMAND)' >$@
CLEANFILES += $(fatbins) nvcc.command
endif
