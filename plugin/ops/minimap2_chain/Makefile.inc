spec_sources += \
	plugin/ops/minimap2_chain/index.c \
	plugin/ops/minimap2_chain/index.h \
	plugin/ops/minimap2_chain/spec.c \
	plugin/ops/minimap2_chain/spec.h
ref_sources += \
	plugin/ops/minimap2_chain/ref.c \
	plugin/ops/minimap2_chain/ref.h \
	plugin/ops/minimap2_chain/ref_anchors.c \
	plugin/ops/minimap2_chain/ref_passes.c
cpu_sources += \
	gpu/warp/plain_c.h \
	gpu/warp/warp_single.h \
	plugin/ops/minimap2_chain/cpu.c \
	plugin/ops/minimap2_chain/cpu_kernel.h \
	plugin/ops/minimap2_chain/cpu_visit.h
vector_sources += plugin/ops/minimap2_chain/cpu_read.c
device_sources += plugin/ops/minimap2_chain/device.c plugin/ops/minimap2_chain/device_index.c \
	plugin/ops/minimap2_chain/device_index.h

minimap2_chain_context = gpu/minimap2_chain/layout.h gpu/minimap2_chain/context.h
# In the order of their includes.
minimap2_chain_kernels = \
	gpu/minimap2_chain/work.h \
	gpu/minimap2_chain/deal.h \
	gpu/minimap2_chain/sort.h \
	gpu/minimap2_chain/sketch.h \
	gpu/minimap2_chain/anchors.h \
	gpu/minimap2_chain/link.h \
	gpu/minimap2_chain/scan.h \
	gpu/minimap2_chain/ranking.h \
	gpu/minimap2_chain/range.h \
	gpu/minimap2_chain/chains.h \
	gpu/minimap2_chain/reads.h
EXTRA_DIST += $(minimap2_chain_context) $(minimap2_chain_kernels) gpu/minimap2_chain/kernels.cu gpu/minimap2_chain/kernels.cl
emulated_sources += gpu/minimap2_chain/emulated.c
fatbins += minimap2_chain.fatbin
minimap2_chain.fatbin: gpu/minimap2_chain/kernels.cu $(minimap2_chain_context) $(minimap2_chain_kernels)
opencl_programs += minimap2_chain.opencl
minimap2_chain.opencl: $(opencl_base) gpu/warp/resident.h $(minimap2_chain_context) $(opencl_warp) \
	$(minimap2_chain_kernels) gpu/minimap2_chain/kernels.cl
	$(join_opencl)
