/* The C names that the kernels use, in OpenCL C 1.2. */
typedef char int8_t;
typedef uchar uint8_t;
typedef short int16_t;
typedef ushort uint16_t;
typedef int int32_t;
typedef uint uint32_t;
typedef long int64_t;
typedef ulong uint64_t;

#define INT32_MIN INT_MIN
#define UINT32_MAX UINT_MAX
#define UINT64_MAX ULONG_MAX
#ifndef NULL
#define NULL 0
#endif

#pragma OPENCL FP_CONTRACT OFF
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#ifndef DEVICE /* a simulator is better off without inlining */
#define DEVICE static inline __attribute__((always_inline))
#endif
#define NOT_INLINED static
#define EXCHANGE LOCAL uint32_t *exchange;
#define GLOBAL __global
#define LOCAL __local
#define SELDOM(condition) (condition)
#define UNROLL_BY_FOUR
#define NO_UNROLL _Pragma("unroll 1")
#if GPU_WARP == 1 /* a processor, which has too few registers to gain by it */
#define UNROLL
#else
#define UNROLL _Pragma("unroll")
#endif
