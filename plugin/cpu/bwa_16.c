#define BITS 16
#include "bwa_kernel.h"
