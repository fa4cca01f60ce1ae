spec_sources += plugin/ops/ksw2/spec.c plugin/ops/ksw2/spec.h
ref_sources += plugin/ops/ksw2/ref.c
cpu_sources += \
	plugin/ops/ksw2/cpu.c \
	plugin/ops/ksw2/cpu_fills.c \
	plugin/ops/ksw2/cpu_kernel.h \
	plugin/ops/ksw2/cpu_sweeps.c
vector_sources += plugin/ops/ksw2/cpu_band.c plugin/ops/ksw2/cpu_diagonals.c
device_sources += plugin/ops/ksw2/device.c

# In the order of their includes.
ksw2_kernels = \
	gpu/ksw2/layout.h \
	gpu/ksw2/block.h \
	gpu/ksw2/sweep.h \
	gpu/ksw2/job.h
EXTRA_DIST += $(ksw2_kernels) gpu/ksw2/kernels.cu
emulated_sources += gpu/ksw2/emulated.c
fatbins += ksw2.fatbin
ksw2.fatbin: gpu/ksw2/kernels.cu $(ksw2_kernels) $(dna_pair_kernels)
opencl_programs += ksw2.opencl
ksw2.opencl: $(opencl_dna_pair) $(ksw2_kernels) gpu/dna_pair/kernels.cl
	$(join_opencl)
