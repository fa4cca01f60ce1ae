/* The OpenCL entry point. A driver aligns `own` only as its type demands. */
__kernel __attribute__((reqd_work_group_size(GPU_WARP, 1, 1))) void
run(const gpu_chain_params params, GLOBAL const uint8_t *first, GLOBAL uint8_t *scratch,
    GLOBAL uint8_t *output, LATER_PARTS, LOCAL uint64_t *own) {
    LOCAL uint32_t exchange[GPU_WARP];
    held_block blocks[BLOCKS] = {{0, 0}, {0, 0}};
    const context c = {&params,
                       {first, second, third, fourth, params.part_bytes},
                       scratch,
                       output,
                       (LOCAL uint32_t *)own,
                       blocks,
                       exchange};
    chain_all(&c);
}
