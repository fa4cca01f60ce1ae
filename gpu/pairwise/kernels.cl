/* The OpenCL entry point. The host builds a program for each kernel when it first needs it, with
 * KERNEL as its number. A driver aligns `profile` only as its type demands. */
#define RUN_IF_CHOSEN(name, body, method, ends, pieces, column_set)                                \
    if (KERNEL == GPU_KERNEL_##name)                                                               \
        body(&c, variant_of(GPU_WIDE, ends, pieces, column_set));

__kernel __attribute__((reqd_work_group_size(GPU_WARP, 1, 1))) void
run(const gpu_params params, GLOBAL uint8_t *chunk, GLOBAL const uint32_t *queries,
    GLOBAL const uint32_t *targets, GLOBAL const gpu_segment *segments, GLOBAL uint8_t *scratch,
    GLOBAL uint32_t *cigars, LOCAL word_pair *profile) {
    LOCAL uint32_t exchange[GPU_WARP];
    const context c = {&params,  chunk,   queries, targets,
                       segments, scratch, cigars,  (LOCAL uint32_t *)profile,
                       exchange};
    GPU_KERNELS(RUN_IF_CHOSEN)
}
