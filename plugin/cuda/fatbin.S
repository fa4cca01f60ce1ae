/* The compiled kernels, as aligned arrays. */
    .macro embed name, file
    .balign 64
    .globl \name
    .hidden \name
\name:
    .incbin "\file"
    .endm

    .section .rodata
    embed cuda_kernels, kernels.fatbin
    embed cuda_mimics, mimics.fatbin
    .section .note.GNU-stack, "", %progbits
