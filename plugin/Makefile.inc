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
	plugin/ops/bwa_align/cpu_rules.c \
	plugin/ops/bwa_align/cpu_rules.h \
	plugin/ops/cigar.h \
	plugin/runtime/workers.c \
	plugin/runtime/workers.h \
	plugin/runtime/instance.c \
	plugin/runtime/instance.h \
	plugin/ops/pairwise/job.c \
	plugin/ops/pairwise/job.h \
	plugin/runtime/message.c \
	plugin/runtime/message.h \
	plugin/ops/dna_pair.c \
	plugin/ops/dna_pair.h \
	plugin/runtime/options.c \
	plugin/runtime/options.h \
	plugin/runtime/pool.c \
	plugin/runtime/pool.h \
	plugin/ops/pairwise/spec.c \
	plugin/ops/pairwise/spec.h \
	plugin/ops/pairwise/scheme.c \
	plugin/ops/pairwise/scheme.h \
	plugin/runtime/job_queue.c \
	plugin/runtime/job_queue.h \
	plugin/runtime/sized.c \
	plugin/runtime/sized.h \
	plugin/runtime/task.c \
	plugin/runtime/task.h \
	plugin/runtime/util.h

libdevice_la_CFLAGS = $(in_plugin)
libdevice_la_SOURCES = \
	plugin/device/backend.c \
	plugin/device/backend.h \
	plugin/ops/pairwise/device/batch.c \
	plugin/ops/pairwise/device/batch.h \
	plugin/device/card.c \
	plugin/device/card.h \
	plugin/ops/pairwise/device/chunk.c \
	plugin/ops/pairwise/device/chunk.h \
	plugin/ops/pairwise/device/split.c \
	plugin/ops/pairwise/device/split.h \
	plugin/ops/pairwise/device/deliver.c \
	plugin/device/device.h \
	plugin/ops/dna_pair_device.c \
	plugin/ops/dna_pair_device.h \
	plugin/device/coalescer.c \
	plugin/device/coalescer.h \
	plugin/ops/pairwise/device/fill.c \
	plugin/ops/pairwise/device/launch.c \
	plugin/ops/pairwise/device/measure.c \
	plugin/device/pack.c \
	plugin/device/pack.h \
	plugin/device/pack_simd.c \
	plugin/ops/pairwise/device/pipeline.c \
	plugin/ops/pairwise/device/pipeline.h \
	plugin/ops/pairwise/device/plan.c \
	plugin/ops/pairwise/device/resident_pool.c \
	plugin/ops/pairwise/device/resident_pool.h \
	plugin/ops/pairwise/device/shape.c \
	plugin/ops/pairwise/device/shape.h \
	plugin/device/launch.c \
	plugin/device/launch.h \
	plugin/ops/pairwise/device/slice.h \
	plugin/ops/pairwise/device/free_list.c \
	plugin/ops/pairwise/device/free_list.h \
	plugin/device/timeline.c \
	plugin/device/timeline.h \
	plugin/ops/pairwise/device/uniform.c \
	plugin/device/uncached.h \
	plugin/ops/pairwise/device/volume.c \
	plugin/ops/pairwise/device/volume.h

plugins_ref_la_CFLAGS = $(in_plugin)
plugins_ref_la_LDFLAGS = $(as_plugin)
plugins_ref_la_LIBADD = libcommon.la
plugins_ref_la_SOURCES = \
	plugin/ops/bwa_align/ref.c \
	plugin/ops/pairwise/ref/end.c \
	plugin/ops/ksw2/ref.c \
	plugin/ops/pairwise/ref/matrix.c \
	plugin/ops/pairwise/ref/matrix.h \
	plugin/ops/dna_pair_ref.c \
	plugin/ops/dna_pair_ref.h \
	plugin/ops/pairwise/ref/pair.h \
	plugin/ref/plugin.c \
	plugin/ops/pairwise/ref/run.c \
	plugin/ops/pairwise/ref/run.h \
	plugin/ops/pairwise/ref/trace.c

if HAVE_CPU
plugin_LTLIBRARIES += plugins/cpu.la
plugins_cpu_la_CFLAGS = $(in_plugin)
plugins_cpu_la_LDFLAGS = $(as_plugin)
plugins_cpu_la_LIBADD = libcommon.la
plugins_cpu_la_SOURCES = \
	plugin/ops/bwa_align/cpu.c \
	plugin/ops/bwa_align/cpu.h \
	plugin/ops/bwa_align/cpu_group.h \
	plugin/ops/bwa_align/cpu_kernel.h \
	plugin/ops/pairwise/cpu/forward.c \
	plugin/ops/pairwise/cpu/forward.h \
	plugin/ops/pairwise/cpu/front.h \
	plugin/ops/pairwise/cpu/kernel.h \
	plugin/ops/pairwise/cpu/pair.h \
	plugin/cpu/plugin.c \
	plugin/ops/pairwise/cpu/row.h \
	plugin/ops/pairwise/cpu/run.c \
	plugin/ops/pairwise/cpu/run.h \
	plugin/ops/pairwise/cpu/sweep.h \
	plugin/ops/pairwise/cpu/trace.c \
	plugin/ops/pairwise/cpu/trace.h \
	plugin/cpu/vector.h \
	plugin/cpu/workspace.c \
	plugin/cpu/workspace.h

# One source, compiled for each instruction set.
vector_kernel = plugin/ops/pairwise/cpu/kernel_8.c plugin/ops/pairwise/cpu/kernel_16.c plugin/ops/pairwise/cpu/kernel_32.c \
	plugin/ops/bwa_align/cpu_16.c plugin/ops/bwa_align/cpu_32.c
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
	gpu/warp/warp.h \
	gpu/pairwise/arithmetic.h \
	gpu/pairwise/pair.h \
	gpu/pairwise/profile.h \
	gpu/pairwise/row.h \
	gpu/pairwise/ends.h \
	gpu/pairwise/multi_warp.h \
	gpu/pairwise/bounds.h \
	gpu/pairwise/trace/window_shape.h \
	gpu/pairwise/sweep.h \
	gpu/pairwise/score/sweep16_row.h \
	gpu/pairwise/score/sweep16.h \
	gpu/pairwise/stripe.h \
	gpu/pairwise/score/score.h \
	gpu/pairwise/score/rank.h \
	gpu/pairwise/trace/trace_triage.h \
	gpu/pairwise/trace/path.h \
	gpu/pairwise/trace/trace_window.h \
	gpu/pairwise/trace/trace_plan.h \
	gpu/pairwise/trace/trace.h \
	gpu/pairwise/kernels.h
kernel_types = gpu/pairwise/layout.h gpu/pairwise/context.h
mimic_parts = \
	gpu/bwa_align/job.h \
	gpu/bwa_align/row.h \
	gpu/dna_pair/walk.h \
	gpu/dna_pair/kernels.cu \
	gpu/dna_pair/kernels.h \
	gpu/ksw2/job.h \
	gpu/ksw2/block.h \
	gpu/ksw2/sweep.h \
	gpu/dna_pair/layout.h
EXTRA_DIST += $(opencl_parts) $(mimic_parts) gpu/pairwise/kernels.cu gpu/warp/warp_cuda.h

opencl_parts = gpu/warp/types_opencl.h $(kernel_types) gpu/warp/warp_opencl.h $(kernel_bodies) gpu/pairwise/kernels.cl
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
kernels.fatbin: gpu/pairwise/kernels.cu gpu/warp/warp_cuda.h $(kernel_types) $(kernel_bodies) nvcc.command
	$(AM_V_GEN)$(NVCC_COMMAND) -I$(srcdir) -o $@ $(srcdir)/gpu/pairwise/kernels.cu
mimics.fatbin: $(mimic_parts) gpu/warp/warp_cuda.h gpu/warp/warp.h $(kernel_types) nvcc.command
	$(AM_V_GEN)$(NVCC_COMMAND) -I$(srcdir) -I$(srcdir)/include -o $@ $(srcdir)/gpu/dna_pair/kernels.cu

# It changes only when the command does, so that configuring again costs no compile.
NVCC_COMMAND = $(NVCC) -fatbin --threads 0 -Xfatbin -compress-all $(NVCC_TARGETS) $(NVCC_WARNINGS) $(NVCCFLAGS)
.PHONY: always
nvcc.command: always
	$(AM_V_at)echo '$(NVCC_COMMAND)' | cmp -s - $@ || echo '$(NVCC_COMMAND)' >$@
CLEANFILES += kernels.fatbin mimics.fatbin nvcc.command
endif
