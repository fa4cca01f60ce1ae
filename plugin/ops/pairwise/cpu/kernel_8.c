#define BITS 8
#include "kernel.h"
