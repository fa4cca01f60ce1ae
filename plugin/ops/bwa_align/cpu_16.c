#define BITS 16
#include "cpu_kernel.h"
