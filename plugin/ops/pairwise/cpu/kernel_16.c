#define BITS 16
#include "kernel.h"
