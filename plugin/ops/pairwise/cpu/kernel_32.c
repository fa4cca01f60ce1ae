#define BITS 32
#include "kernel.h"
