/* The least that lanes need: a stack each, and a switch that makes no system call. */
#ifndef EMULATOR_FIBER_H
#define EMULATOR_FIBER_H

#include <stddef.h>

#if !defined(__x86_64__)
#include <ucontext.h>
#endif

/* One that is all zero stands for the calling thread. */
typedef struct fiber {
#if defined(__x86_64__)
    void *saved;
#else
    ucontext_t saved;
#endif
    char *stack;
    size_t stack_bytes;
    void *fake_stack; /* for ASan */
} fiber;

/* Makes the fiber start again in `entry`, which calls fiber_arrive() first and never returns. */
void fiber_reset(fiber *f, void (*entry)(void));
void fiber_arrive(void);
void fiber_switch(fiber *from, fiber *to);

#endif
