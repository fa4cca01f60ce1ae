/* What tests can see and set in the stand-in for libcuda.so.1. They find it with dlsym. */
#ifndef EMULATOR_STAND_IN_H
#define EMULATOR_STAND_IN_H

#define STAND_IN_SYMBOL "stand_in"

typedef struct stand_in_controls {
    /* Set by tests. The variable STAND_IN_FAIL=[NAME:]N[,ERROR] sets the first three at cuInit. */
    const char *_Atomic counted; /* the name of the calls that count, without "cu"; NULL for all */
    _Atomic long failing_call;   /* counted from 1, or 0 for none */
    _Atomic int failure;         /* a CUresult; 0 means an illegal address, which lasts */
    _Atomic int device_count;
    _Atomic int is_stalled; /* no query finds a stream ready */

    /* Counts. */
    _Atomic long calls; /* that may fail, and count */
    _Atomic long events, waits, launches[2], uploaded_bytes, pinnings;
    _Atomic long busy_streams; /* that have queued work now */
    _Atomic long held; /* allocations, streams, events, modules and contexts not given back */
    _Atomic int is_lost;
} stand_in_controls;

/* Fails the nth call of this name from now on. */
static inline void stand_in_plan(stand_in_controls *driver, const char *name, long nth,
                                 int failure) {
    driver->counted = name;
    driver->failure = failure;
    driver->failing_call = driver->calls + nth;
}

#endif
