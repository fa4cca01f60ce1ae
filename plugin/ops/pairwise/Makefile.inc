spec_sources += \
	plugin/ops/pairwise/job.c \
	plugin/ops/pairwise/job.h \
	plugin/ops/pairwise/replay.h \
	plugin/ops/pairwise/scheme.c \
	plugin/ops/pairwise/scheme.h \
	plugin/ops/pairwise/spec.c \
	plugin/ops/pairwise/spec.h
ref_sources += \
	plugin/ops/pairwise/ref/end.c \
	plugin/ops/pairwise/ref/matrix.c \
	plugin/ops/pairwise/ref/matrix.h \
	plugin/ops/pairwise/ref/pair.h \
	plugin/ops/pairwise/ref/run.c \
	plugin/ops/pairwise/ref/trace.c
cpu_sources += \
	plugin/ops/pairwise/cpu/forward.c \
	plugin/ops/pairwise/cpu/forward.h \
	plugin/ops/pairwise/cpu/front.h \
	plugin/ops/pairwise/cpu/kernel.h \
	plugin/ops/pairwise/cpu/lookup.h \
	plugin/ops/pairwise/cpu/operation.c \
	plugin/ops/pairwise/cpu/pair.h \
	plugin/ops/pairwise/cpu/row.h \
	plugin/ops/pairwise/cpu/run.c \
	plugin/ops/pairwise/cpu/run.h \
	plugin/ops/pairwise/cpu/screen.c \
	plugin/ops/pairwise/cpu/screen.h \
	plugin/ops/pairwise/cpu/segments.c \
	plugin/ops/pairwise/cpu/segments.h \
	plugin/ops/pairwise/cpu/sweep.h \
	plugin/ops/pairwise/cpu/tiers.c \
	plugin/ops/pairwise/cpu/tiers.h \
	plugin/ops/pairwise/cpu/trace.c \
	plugin/ops/pairwise/cpu/trace.h \
	plugin/ops/pairwise/cpu/work.h
vector_sources += \
	plugin/ops/pairwise/cpu/kernel_16.c \
	plugin/ops/pairwise/cpu/screen_kernel.c \
	plugin/ops/pairwise/cpu/kernel_32.c \
	plugin/ops/pairwise/cpu/kernel_8.c
device_sources += \
	plugin/ops/pairwise/device/batch.c \
	plugin/ops/pairwise/device/batch.h \
	plugin/ops/pairwise/device/chunk.c \
	plugin/ops/pairwise/device/chunk.h \
	plugin/ops/pairwise/device/deliver.c \
	plugin/ops/pairwise/device/enqueue.c \
	plugin/ops/pairwise/device/fill.c \
	plugin/ops/pairwise/device/free_list.c \
	plugin/ops/pairwise/device/free_list.h \
	plugin/ops/pairwise/device/measure.c \
	plugin/ops/pairwise/device/operation.c \
	plugin/ops/pairwise/device/pipeline.c \
	plugin/ops/pairwise/device/pipeline.h \
	plugin/ops/pairwise/device/plan.c \
	plugin/ops/pairwise/device/range.c \
	plugin/ops/pairwise/device/range.h \
	plugin/ops/pairwise/device/resident_pool.c \
	plugin/ops/pairwise/device/resident_pool.h \
	plugin/ops/pairwise/device/shape.c \
	plugin/ops/pairwise/device/shape.h \
	plugin/ops/pairwise/device/share.h \
	plugin/ops/pairwise/device/slice.h \
	plugin/ops/pairwise/device/split.c \
	plugin/ops/pairwise/device/split.h \
	plugin/ops/pairwise/device/uniform.c \
	plugin/ops/pairwise/device/volume.c \
	plugin/ops/pairwise/device/volume.h

pairwise_context = gpu/pairwise/layout.h gpu/pairwise/context.h
# Each comes after those that it includes.
pairwise_bodies = \
	gpu/pairwise/arithmetic.h \
	gpu/pairwise/pair.h \
	gpu/pairwise/profile.h \
	gpu/pairwise/row.h \
	gpu/pairwise/ends.h \
	gpu/pairwise/multi_warp.h \
	gpu/pairwise/bounds.h \
	gpu/pairwise/trace/window_shape.h \
	gpu/pairwise/sweep.h \
	gpu/pairwise/multi_warp_sweep.h \
	gpu/pairwise/score/sweep16_row.h \
	gpu/pairwise/score/sweep16.h \
	gpu/pairwise/stripe.h \
	gpu/pairwise/score/score.h \
	gpu/pairwise/score/rank_key.h \
	gpu/pairwise/score/rank_many.h \
	gpu/pairwise/score/rank.h \
	gpu/pairwise/trace/trace_triage.h \
	gpu/pairwise/trace/path.h \
	gpu/pairwise/trace/trace_window.h \
	gpu/pairwise/trace/slab.h \
	gpu/pairwise/trace/trace_plan.h \
	gpu/pairwise/trace/trace_stripe.h \
	gpu/pairwise/trace/guess.h \
	gpu/pairwise/trace/trace.h \
	gpu/pairwise/kernels.h
EXTRA_DIST += $(pairwise_context) $(pairwise_bodies) gpu/pairwise/kernels.cl gpu/pairwise/kernels.cu
emulated_sources += gpu/pairwise/emulated.c
fatbins += pairwise.fatbin
pairwise.fatbin: gpu/pairwise/kernels.cu $(pairwise_context) $(pairwise_bodies)
opencl_programs += pairwise.opencl
pairwise.opencl: $(opencl_base) $(pairwise_context) $(opencl_warp) $(pairwise_bodies) gpu/pairwise/kernels.cl
	$(join_opencl)
