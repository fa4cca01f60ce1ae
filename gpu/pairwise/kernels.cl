/* The OpenCL entry point. The host builds a program for each kernel when it first needs it, and
 * defines BODY, ENDS, PIECES and COLUMN_SET from its row of GPU_KERNELS. A driver aligns `profile`
 * only as its type demands. */
__kernel __attribute__((reqd_work_group_size(GPU_WARP, 1, 1))) void
run(const gpu_params params, GLOBAL uint8_t *chunk, GLOBAL const uint32_t *queries,
    GLOBAL const uint32_t *targets, GLOBAL const gpu_segment *segments, GLOBAL uint8_t *scratch,
    GLOBAL uint32_t *cigars, LOCAL word_pair *profile) {
    LOCAL uint32_t exchange[GPU_WARP];
    const context c = {&params,  chunk,   queries, targets,
                       segments, scratch, cigars,  (LOCAL uint32_t *)profile,
                       exchange};
    BODY(&c, variant_of(GPU_WIDE, ENDS, PIECES, COLUMN_SET));
}
