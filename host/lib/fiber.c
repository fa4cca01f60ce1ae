#include "fiber.h"

#include <stdint.h>

#if defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>

static _Thread_local fiber *leaving __attribute__((tls_model("initial-exec")));

static void depart(fiber *from, const fiber *to) {
    leaving = from;
    __sanitizer_start_switch_fiber(&from->fake_stack, to->stack, to->stack_bytes);
}

static void arrive(void *fake_stack) {
    __sanitizer_finish_switch_fiber(fake_stack, (const void **)&leaving->stack,
                                    &leaving->stack_bytes);
}

void fiber_discard(fiber *f) {
    ASAN_UNPOISON_MEMORY_REGION(f->stack, f->stack_bytes);
}

#elif defined(__SANITIZE_THREAD__)
#include <sanitizer/tsan_interface.h>

/* A macro, so that TSan sees no return between its switch and ours. */
#define depart(from, to)                                                                           \
    ((from)->race_state = __tsan_get_current_fiber(),                                              \
     (to)->race_state = (to)->race_state != NULL ? (to)->race_state : __tsan_create_fiber(0),      \
     __tsan_switch_to_fiber((to)->race_state, 0))
#define arrive(fake_stack) ((void)0)

void fiber_discard(fiber *f) {
    if (f->race_state != NULL)
        __tsan_destroy_fiber(f->race_state);
    f->race_state = NULL;
}

#else
#define depart(from, to) ((void)0)
#define arrive(fake_stack) ((void)0)

void fiber_discard(fiber *f) {
    (void)f;
}
#endif

#if defined(__x86_64__)
#define SAVED_REGISTERS 6
__attribute__((visibility("hidden"))) void fiber_jump(void **from, void *to);
__asm__(".text\n.hidden fiber_jump\n.globl fiber_jump\nfiber_jump:\n"
        "push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
        "mov %rsp, (%rdi); mov %rsi, %rsp\n"
        "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
        "ret\n");
#endif

void fiber_reset(fiber *f, char *stack, size_t bytes, void (*entry)(void)) {
    fiber_discard(f);
    f->stack = stack;
    f->stack_bytes = bytes;
    /* Tops are staggered, or all fibers would share a few cache sets. */
    const size_t usable = bytes - (uintptr_t)f % 61 * 64;
#if defined(__x86_64__)
    void (**top)(void) = (void (**)(void))(stack + usable);
    top[-1] = NULL;
    top[-2] = entry;
    f->saved = top - 2 - SAVED_REGISTERS;
#else
    getcontext(&f->saved);
    f->saved.uc_stack = (stack_t){.ss_sp = stack, .ss_size = usable};
    makecontext(&f->saved, entry, 0);
#endif
}

void fiber_arrive(void) {
    arrive(NULL);
}

void fiber_switch(fiber *from, fiber *to) {
    depart(from, to);
#if defined(__x86_64__)
    fiber_jump(&from->saved, to->saved);
#else
    swapcontext(&from->saved, &to->saved);
#endif
    arrive(from->fake_stack);
}
