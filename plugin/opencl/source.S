/* The kernels' source, as the string opencl_kernels. */
    .section .rodata
    .globl opencl_kernels
    .hidden opencl_kernels
opencl_kernels:
    .incbin "kernels.opencl"
    .byte 0
    .section .note.GNU-stack, "", %progbits
