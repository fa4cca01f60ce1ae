# The C parts of the Python package: the module, with libalnplug inside it, and the plugins beside it.
# setup.py runs this in a folder with the links `source`, `package` and `headers`.
VPATH = source
srcdir = source
CFLAGS ?= -O3
NVCC ?= $(shell PATH="$$PATH:/usr/local/cuda/bin:/opt/cuda/bin" command -v nvcc)
ALNPLUG_CUDA_ARCH ?= 75 80 90 100 101 110 120

.DEFAULT_GOAL = all
.DELETE_ON_ERROR:
include plugin/families.inc

in_folder = $(patsubst source/%,%,$(wildcard source/$(1)/*.c))
objects = $(patsubst %.c,%$(2).o,$(filter %.c,$(1)))
flags = -std=c11 -pthread -fPIC -fvisibility=hidden -ffp-contract=off -D_GNU_SOURCE -MMD \
	'-DPACKAGE_VERSION="$(VERSION)"' $(addprefix -Isource/,. include plugin host) $(CPPFLAGS) $(CFLAGS)
compile = @mkdir -p $(@D) && echo CC $@ && $(CC) $(flags) $(1) -c -o $@ $<
link = @mkdir -p $(@D) && $(CC) -shared -pthread -s $(LDFLAGS) -o $@ $(filter %.o,$^) -ldl

%.o: %.c ; $(call compile)
%.sse41.o: %.c ; $(call compile,-DISA=sse41 -msse4.1)
%.avx2.o: %.c ; $(call compile,-DISA=avx2 -mavx2)
%.avx512.o: %.c ; $(call compile,-DISA=avx512 -mavx512bw)
%.neon.o: %.c ; $(call compile,-DISA=neon)
-include $(shell find . -name '*.d')

machine := $(firstword $(subst -, ,$(shell $(CC) -dumpmachine)))
isas_x86_64 = sse41 avx2 avx512
isas_aarch64 = neon
plugins = ref $(if $(isas_$(machine)),cpu)
shared = $(call objects,$(call in_folder,plugin/runtime) $(spec_sources))
on_device = $(shared) $(call objects,$(call in_folder,plugin/device) $(device_sources))

package/alnplug/%.so: ; $(link)
package/alnplug/ref.so: $(shared) $(call objects,$(call in_folder,plugin/ref) $(ref_sources))
package/alnplug/cpu.so: $(shared) $(call objects,$(call in_folder,plugin/cpu) $(cpu_sources)) \
	$(foreach isa,$(isas_$(machine)),$(call objects,$(vector_sources),.$(isa)))

ifeq ($(shell $(CC) $(CPPFLAGS) -include CL/cl.h -E -xc /dev/null >/dev/null 2>&1 && echo found),found)
plugins += opencl
package/alnplug/opencl.so: $(on_device) $(call objects,$(call in_folder,plugin/opencl))
plugin/opencl/plugin.o: $(opencl_programs)
endif

# nvcc must be of CUDA 12 or later, and able to compile here.
archs := $(if $(NVCC),$(filter $(shell $(NVCC) --list-gpu-code | sed s/sm_//),$(ALNPLUG_CUDA_ARCH)))
cuda_header := $(if $(archs),$(shell echo '__global__ void k() {}' >probe.cu && \
	$(NVCC) -fatbin -include cuda.h -MD -MF probe.list probe.cu && \
	tr ' ' '\n' <probe.list | grep '/cuda\.h$$' | xargs grep -l cuGetProcAddress_v2 | head -n 1))
ifneq ($(cuda_header),)
plugins += cuda
NVCC_TARGETS = $(foreach arch,$(archs),-gencode=arch=compute_$(arch),code=sm_$(arch)) \
	-gencode=arch=compute_$(lastword $(archs)),code=compute_$(lastword $(archs))
package/alnplug/cuda.so: $(on_device) $(call objects,$(call in_folder,plugin/cuda))
plugin/cuda/%.o: flags += -idirafter $(dir $(cuda_header))
# ALNPLUG_KERNELS may name a build that has them already.
plugin/cuda/plugin.o: $(if $(ALNPLUG_KERNELS),,$(fatbins))
plugin/cuda/plugin.o: flags += $(ALNPLUG_KERNELS:%=-Wa,-I%)
endif

python/core/%.o: flags += -isystem headers
ifeq ($(machine),x86_64)
host/lib/fiber.o: flags += -fcf-protection=branch
endif
package/_core.abi3.so: $(call objects,$(foreach folder,python/core host/lib host/search,$(call in_folder,$(folder))))
	$(link)

all: package/_core.abi3.so $(plugins:%=package/alnplug/%.so)
