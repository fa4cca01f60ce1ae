/* The OpenCL entry point. KERNEL is the number of the one that is built. */
__kernel __attribute__((reqd_work_group_size(GPU_WARP, 1, 1))) void
run(const gpu_seed_params params, GLOBAL const uint8_t *first, GLOBAL uint8_t *scratch,
    GLOBAL uint8_t *output, LATER_PARTS, LOCAL uint32_t *unused) {
    LOCAL uint32_t exchange[GPU_WARP];
    const context c = {
        &params, {first, second, third, fourth, params.part_bytes}, scratch, output, exchange};
    if (KERNEL == 0)
        search_reads(&c);
    else
        locate_reads(&c);
}
