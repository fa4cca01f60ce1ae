/* The instruction sets that vector kernels are compiled for. */
#ifndef CPU_ISA_H
#define CPU_ISA_H

/* X(name, bytes of a vector, whether this processor has it), the best first. */
#if defined(__x86_64__)
#define ISAS(X)                                                                                    \
    X(avx512, 64, __builtin_cpu_supports("avx512bw"))                                              \
    X(avx2, 32, __builtin_cpu_supports("avx2")) X(sse41, 16, __builtin_cpu_supports("sse4.1"))
#else
#define ISAS(X) X(neon, 16, 1)
#endif

/* A kernel's name, in the build for one instruction set. */
#define FOR_ISA(name) JOINED(name, ISA)
#define JOINED(name, isa) JOINED_NOW(name, isa)
#define JOINED_NOW(name, isa) name##_##isa

typedef struct isa {
    int number; /* its place in ISAS, by which a family finds its kernels */
    const char *name;
    int vector_bytes;
} isa;

#endif
