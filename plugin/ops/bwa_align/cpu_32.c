#define BITS 32
#include "cpu_kernel.h"
