# The families' sources and kernels, in plain GNU Make, since python/Makefile reads this too.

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

join_opencl = $(AM_V_GEN)grep -hv '^\#include' $^ >$@

# The constants, gaps and hits of the public headers, which OpenCL C cannot read whole.
abi.opencl: include/alnplug/plugin.h include/alnplug/ksw2.h include/alnplug/bwa.h
	$(AM_V_GEN)sed -n -e 's/const uint32_t \*cigar/uint64_t cigar/' -e '/^enum {.*};/{s/;.*/;/p;d;}' \
		-e '/^enum {/,/^};/p; /^typedef int32_t /p; /^\#define ALNPLUG_.*NEVER/p' \
		-e '/^typedef struct alnplug_\(gap\|.*_hit\) {/,/^}/p' $^ >$@

%.fatbin: $(cuda_warp) nvcc.command
	$(AM_V_GEN)$(NVCC_COMMAND) -I$(srcdir) -I$(srcdir)/include -o $@ $(filter %.cu,$^)

# It changes only when the command does, so that configuring again costs no compile.
NVCC_COMMAND = $(NVCC) -fatbin --fmad=false --threads 0 -Xfatbin -compress-all $(NVCC_TARGETS) $(NVCC_WARNINGS) $(NVCCFLAGS)
.PHONY: always
nvcc.command: always
	$(AM_V_at)echo '$(NVCC_COMMAND)' | cmp -s - $@ || echo '$(NVCC_COMMAND)' >$@
