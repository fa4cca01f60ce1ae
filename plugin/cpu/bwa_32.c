#define BITS 32
#include "bwa_kernel.h"
