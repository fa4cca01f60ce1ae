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
cuda_sources += plugin/ops/bwa_seed/device.c

bwa_seed_kernels = \
	gpu/bwa_seed/kernels.cu \
	gpu/bwa_seed/layout.h \
	gpu/bwa_seed/rank.h \
	gpu/bwa_seed/reads.h \
	gpu/bwa_seed/search.h
EXTRA_DIST += $(bwa_seed_kernels)
emulated_sources += gpu/bwa_seed/emulated.c
fatbins += bwa_seed.fatbin
bwa_seed.fatbin: $(bwa_seed_kernels)
