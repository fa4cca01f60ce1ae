# A rule that spells out an object's name would replace Automake's own.
lo = lo

plugindir = $(libdir)/alnplug
plugin_LTLIBRARIES = plugins/ref.la
as_plugin = -module -avoid-version -shared -Wl,--version-script=$(srcdir)/plugin/exports.map
EXTRA_DIST += plugin/exports.map
in_plugin = $(AM_CFLAGS) -fvisibility=hidden

noinst_LTLIBRARIES += libcommon.la libdevice.la
libcommon_la_CFLAGS = $(in_plugin)
libcommon_la_SOURCES = \
	plugin/common/bwa_rules.c \
	plugin/common/bwa_rules.h \
	plugin/common/cigar.h \
	plugin/common/crew.c \
	plugin/common/crew.h \
	plugin/common/instance.c \
	plugin/common/instance.h \
	plugin/common/job.c \
	plugin/common/job.h \
	plugin/common/message.c \
	plugin/common/message.h \
	plugin/common/mimic.c \
	plugin/common/mimic.h \
	plugin/common/options.c \
	plugin/common/options.h \
	plugin/common/pool.c \
	plugin/common/pool.h \
	plugin/common/request.c \
	plugin/common/request.h \
	plugin/common/scheme.c \
	plugin/common/scheme.h \
	plugin/common/shares.c \
	plugin/common/shares.h \
	plugin/common/sized.c \
	plugin/common/sized.h \
	plugin/common/task.c \
	plugin/common/task.h \
	plugin/common/util.h

libdevice_la_CFLAGS = $(in_plugin)
libdevice_la_SOURCES = \
	plugin/device/backend.c \
	plugin/device/backend.h \
	plugin/device/batch.c \
	plugin/device/batch.h \
	plugin/device/card.c \
	plugin/device/card.h \
	plugin/device/chunk.c \
	plugin/device/chunk.h \
	plugin/device/cut.c \
	plugin/device/cut.h \
	plugin/device/deliver.c \
	plugin/device/device.h \
	plugin/device/errand.c \
	plugin/device/errand.h \
	plugin/device/ferry.c \
	plugin/device/ferry.h \
	plugin/device/fill.c \
	plugin/device/launch.c \
	plugin/device/measure.c \
	plugin/device/pack.c \
	plugin/device/pack.h \
	plugin/device/pack_simd.c \
	plugin/device/pipeline.c \
	plugin/device/pipeline.h \
	plugin/device/plan.c \
	plugin/device/resident.c \
	plugin/device/resident.h \
	plugin/device/shape.c \
	plugin/device/shape.h \
	plugin/device/shuttle.c \
	plugin/device/shuttle.h \
	plugin/device/slice.h \
	plugin/device/spares.c \
	plugin/device/spares.h \
	plugin/device/timeline.c \
	plugin/device/timeline.h \
	plugin/device/twins.c \
	plugin/device/uncached.h \
	plugin/device/volume.c \
	plugin/device/volume.h

plugins_ref_la_CFLAGS = $(in_plugin)
plugins_ref_la_LDFLAGS = $(as_plugin)
plugins_ref_la_LIBADD = libcommon.la
plugins_ref_la_SOURCES = \
	plugin/ref/bwa.c \
	plugin/ref/end.c \
	plugin/ref/ksw2.c \
	plugin/ref/matrix.c \
	plugin/ref/matrix.h \
	plugin/ref/mimics.c \
	plugin/ref/mimics.h \
	plugin/ref/pairwise.h \
	plugin/ref/plugin.c \
	plugin/ref/run.c \
	plugin/ref/run.h \
	plugin/ref/trace.c

if HAVE_CPU
plugin_LTLIBRARIES += plugins/cpu.la
plugins_cpu_la_CFLAGS = $(in_plugin)
plugins_cpu_la_LDFLAGS = $(as_plugin)
plugins_cpu_la_LIBADD = libcommon.la
plugins_cpu_la_SOURCES = \
	plugin/cpu/bwa.c \
	plugin/cpu/bwa.h \
	plugin/cpu/bwa_group.h \
	plugin/cpu/bwa_kernel.h \
	plugin/cpu/forward.c \
	plugin/cpu/forward.h \
	plugin/cpu/front.h \
	plugin/cpu/kernel.h \
	plugin/cpu/pair.h \
	plugin/cpu/plugin.c \
	plugin/cpu/row.h \
	plugin/cpu/run.c \
	plugin/cpu/run.h \
	plugin/cpu/sweep.h \
	plugin/cpu/trace.c \
	plugin/cpu/trace.h \
	plugin/cpu/vector.h \
	plugin/cpu/workspace.c \
	plugin/cpu/workspace.h

# One source, compiled for each instruction set.
vector_kernel = plugin/cpu/kernel_8.c plugin/cpu/kernel_16.c plugin/cpu/kernel_32.c \
	plugin/cpu/bwa_16.c plugin/cpu/bwa_32.c
if IS_X86
noinst_LTLIBRARIES += libsse41.la
plugins_cpu_la_LIBADD += libsse41.la
libsse41_la_CFLAGS = $(in_plugin) -DISA=sse41 -msse4.1
libsse41_la_SOURCES = $(vector_kernel)
noinst_LTLIBRARIES += libavx2.la
plugins_cpu_la_LIBADD += libavx2.la
libavx2_la_CFLAGS = $(in_plugin) -DISA=avx2 -mavx2
libavx2_la_SOURCES = $(vector_kernel)
noinst_LTLIBRARIES += libavx512.la
plugins_cpu_la_LIBADD += libavx512.la
libavx512_la_CFLAGS = $(in_plugin) -DISA=avx512 -mavx512bw
libavx512_la_SOURCES = $(vector_kernel)
endif
if IS_ARM
noinst_LTLIBRARIES += libneon.la
plugins_cpu_la_LIBADD += libneon.la
libneon_la_CFLAGS = $(in_plugin) -DISA=neon
libneon_la_SOURCES = $(vector_kernel)
endif
endif

# Each comes after those that it includes.
kernel_bodies = \
	gpu/warp.h \
	gpu/scores.h \
	gpu/pair.h \
	gpu/profile.h \
	gpu/row.h \
	gpu/ends.h \
	gpu/chain.h \
	gpu/bounds.h \
	gpu/window.h \
	gpu/sweep.h \
	gpu/lean_row.h \
	gpu/lean.h \
	gpu/stripe.h \
	gpu/score.h \
	gpu/rank.h \
	gpu/filter.h \
	gpu/path.h \
	gpu/band.h \
	gpu/trace_plan.h \
	gpu/trace.h \
	gpu/kernels.h
kernel_types = gpu/layout.h gpu/context.h
mimic_parts = \
	gpu/mimics/bwa.h \
	gpu/mimics/bwa_row.h \
	gpu/mimics/errand.h \
	gpu/mimics/kernels.cu \
	gpu/mimics/kernels.h \
	gpu/mimics/ksw2.h \
	gpu/mimics/ksw2_block.h \
	gpu/mimics/ksw2_sweep.h \
	gpu/mimics/layout.h
EXTRA_DIST += $(opencl_parts) $(mimic_parts) gpu/kernels.cu gpu/warp_cuda.h

opencl_parts = gpu/types_opencl.h $(kernel_types) gpu/warp_opencl.h $(kernel_bodies) gpu/kernels.cl
if HAVE_OPENCL
plugin_LTLIBRARIES += plugins/opencl.la
plugins_opencl_la_CFLAGS = $(in_plugin)
plugins_opencl_la_LDFLAGS = $(as_plugin)
plugins_opencl_la_LIBADD = libdevice.la libcommon.la -ldl
plugins_opencl_la_SOURCES = \
	plugin/opencl/device.c \
	plugin/opencl/loader.c \
	plugin/opencl/loader.h \
	plugin/opencl/plugin.c \
	plugin/opencl/source.S

# The driver compiles one text, which source.S includes.
plugin/opencl/source.$(lo): kernels.opencl
kernels.opencl: $(opencl_parts)
	$(AM_V_GEN)(cd $(srcdir) && grep -hv '^#include' $(opencl_parts)) >$@
CLEANFILES += kernels.opencl
endif

if HAVE_CUDA
plugin_LTLIBRARIES += plugins/cuda.la
plugins_cuda_la_CPPFLAGS = $(AM_CPPFLAGS) $(CUDA_CPPFLAGS)
plugins_cuda_la_CFLAGS = $(in_plugin)
plugins_cuda_la_LDFLAGS = $(as_plugin)
plugins_cuda_la_LIBADD = libdevice.la libcommon.la -ldl
plugins_cuda_la_SOURCES = \
	plugin/cuda/device.c \
	plugin/cuda/driver.c \
	plugin/cuda/driver.h \
	plugin/cuda/fatbin.S \
	plugin/cuda/plugin.c

# libtool cannot drive nvcc, so the kernels become files that fatbin.S includes.
plugin/cuda/plugins_cuda_la-fatbin.$(lo): kernels.fatbin mimics.fatbin
kernels.fatbin: gpu/kernels.cu gpu/warp_cuda.h $(kernel_types) $(kernel_bodies) nvcc.command
	$(AM_V_GEN)$(NVCC_COMMAND) -o $@ $(srcdir)/gpu/kernels.cu
mimics.fatbin: $(mimic_parts) gpu/warp_cuda.h gpu/warp.h $(kernel_types) nvcc.command
	$(AM_V_GEN)$(NVCC_COMMAND) -I$(srcdir)/include -o $@ $(srcdir)/gpu/mimics/kernels.cu

# It changes only when the command does, so that configuring again costs no compile.
NVCC_COMMAND = $(NVCC) -fatbin --threads 0 -Xfatbin -compress-all $(NVCC_TARGETS) $(NVCC_WARNINGS) $(NVCCFLAGS)
.PHONY: always
nvcc.command: always
	$(AM_V_at)echo '$(NVCC_COMMAND)' | cmp -s - $@ || echo '$(NVCC_COMMAND)' >$@
CLEANFILES += kernels.fatbin mimics.fatbin nvcc.command
endif
