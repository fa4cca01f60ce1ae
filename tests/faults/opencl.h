/* What tests can see and set in the relay for libOpenCL.so.1. They find it with dlsym. */
#ifndef FAULTS_OPENCL_H
#define FAULTS_OPENCL_H

#define RELAY_SYMBOL "relay"

typedef struct relay_controls {
    void *loader;      /* the real one, from dlopen */
    long failing_call; /* counted from 1 */
    int failure;
    _Atomic long calls, held;
} relay_controls;

#endif
