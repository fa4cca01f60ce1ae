/* The compiled kernels, as the aligned array cuda_kernels. */
    .section .rodata
    .balign 64
    .globl cuda_kernels
    .hidden cuda_kernels
cuda_kernels:
    .incbin "kernels.fatbin"
    .section .note.GNU-stack, "", %progbits
