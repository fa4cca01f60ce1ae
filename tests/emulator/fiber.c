#include "fiber.h"

#include <stdlib.h>
#include <sys/mman.h>

#define STACK_BYTES ((size_t)128 << 10)

#if defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>

static fiber *leaving;

static void depart(fiber *from, const fiber *to) {
    leaving = from;
    __sanitizer_start_switch_fiber(&from->fake_stack, to->stack, to->stack_bytes);
}

static void arrive(void *fake_stack) {
    __sanitizer_finish_switch_fiber(fake_stack, (const void **)&leaving->stack,
                                    &leaving->stack_bytes);
}
#else
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)0)
#define depart(from, to) ((void)0)
#define arrive(fake_stack) ((void)0)
#endif

#if defined(__x86_64__)
__attribute__((visibility("hidden"))) void fiber_jump(void **from, void *to);
__asm__(".text\n.hidden fiber_jump\n.globl fiber_jump\nfiber_jump:\n"
        "push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
        "mov %rsp, (%rdi); mov %rsi, %rsp\n"
        "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
        "ret\n");
#endif

void fiber_reset(fiber *f, void (*entry)(void)) {
    if (f->stack == NULL) {
        f->stack =
            mmap(NULL, STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        f->stack_bytes = STACK_BYTES;
        if (f->stack == MAP_FAILED || mprotect(f->stack, 4096, PROT_NONE) != 0)
            abort();
    }
    ASAN_UNPOISON_MEMORY_REGION(f->stack, STACK_BYTES);
    /* Tops are staggered, or all lanes would share a few cache sets. */
    const size_t usable = STACK_BYTES - (size_t)f % 61 * 64;
#if defined(__x86_64__)
    void (**top)(void) = (void (**)(void))(f->stack + usable);
    top[-1] = NULL;
    top[-2] = entry;
    f->saved = top - 8;
#else
    getcontext(&f->saved);
    f->saved.uc_stack = (stack_t){.ss_sp = f->stack, .ss_size = usable};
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
