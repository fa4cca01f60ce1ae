/* A stack, and a switch between stacks that on x86-64 makes no system call. */
#ifndef LIB_FIBER_H
#define LIB_FIBER_H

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
    void *fake_stack, *race_state; /* for ASan and TSan */
} fiber;

/* Makes the fiber start, or start again, in `entry`, which calls fiber_arrive() first and never
 * returns. The stack stays the caller's. */
void fiber_reset(fiber *f, char *stack, size_t bytes, void (*entry)(void));
void fiber_arrive(void);
void fiber_switch(fiber *from, fiber *to);

/* Before the stack is freed. */
void fiber_discard(fiber *f);

#endif
