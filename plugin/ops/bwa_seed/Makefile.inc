spec_sources += \
	plugin/ops/bwa_seed/index.c \
	plugin/ops/bwa_seed/index.h \
	plugin/ops/bwa_seed/spec.c \
	plugin/ops/bwa_seed/spec.h
ref_sources += plugin/ops/bwa_seed/ref.c
cpu_sources += \
	plugin/ops/bwa_seed/cpu.c \
	plugin/ops/bwa_seed/cpu_kernel.h \
	plugin/ops/bwa_seed/cpu_rank.h
vector_sources += plugin/ops/bwa_seed/cpu_locate.c plugin/ops/bwa_seed/cpu_search.c
device_sources += plugin/ops/bwa_seed/device.c

bwa_seed_context = gpu/bwa_seed/layout.h gpu/bwa_seed/context.h
# In the order of their includes.
bwa_seed_kernels = \
	gpu/bwa_seed/search.h \
	gpu/bwa_seed/rank.h \
	gpu/bwa_seed/reads.h
EXTRA_DIST += $(bwa_seed_context) $(bwa_seed_kernels) gpu/bwa_seed/kernels.cu gpu/bwa_seed/kernels.cl
emulated_sources += gpu/bwa_seed/emulated.c
fatbins += bwa_seed.fatbin
bwa_seed.fatbin: gpu/bwa_seed/kernels.cu $(bwa_seed_context) $(bwa_seed_kernels)
opencl_programs += bwa_seed.opencl
bwa_seed.opencl: $(opencl_base) gpu/warp/resident.h $(bwa_seed_context) $(opencl_warp) \
	$(bwa_seed_kernels) gpu/bwa_seed/kernels.cl
	$(join_opencl)
