/* With the linker's --wrap=f, calls of f from an aligner's other files go to our_f, which we
 * define. stock_f is the aligner's own. */
#ifndef HOST_WRAPPED_H
#define HOST_WRAPPED_H

#define WRAPPED(function)                                                                          \
    extern __typeof__(function) stock_##function __asm__("__real_" #function),                     \
        our_##function __asm__("__wrap_" #function)

#endif
