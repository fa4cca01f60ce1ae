spec_sources += plugin/ops/bwa_align/spec.c plugin/ops/bwa_align/spec.h
ref_sources += plugin/ops/bwa_align/ref.c
cpu_sources += \
	plugin/ops/bwa_align/cpu.c \
	plugin/ops/bwa_align/cpu_group.h \
	plugin/ops/bwa_align/cpu_kernel.h \
	plugin/ops/bwa_align/cpu_rules.c \
	plugin/ops/bwa_align/cpu_rules.h
vector_sources += plugin/ops/bwa_align/cpu_16.c plugin/ops/bwa_align/cpu_32.c
device_sources += plugin/ops/bwa_align/device.c

# In the order of their includes.
bwa_align_kernels = \
	gpu/bwa_align/layout.h \
	gpu/bwa_align/row.h \
	gpu/bwa_align/job.h
EXTRA_DIST += $(bwa_align_kernels) gpu/bwa_align/kernels.cu
emulated_sources += gpu/bwa_align/emulated.c
fatbins += bwa_align.fatbin
bwa_align.fatbin: gpu/bwa_align/kernels.cu $(bwa_align_kernels) $(dna_pair_kernels)
opencl_programs += bwa_align.opencl
bwa_align.opencl: $(opencl_dna_pair) $(bwa_align_kernels) gpu/dna_pair/kernels.cl
	$(join_opencl)
