/* The OpenCL entry point of ksw2 and of bwa_align. KERNEL is the number of the one that is built.
 */
#define VARIANT_OF(name, variant) variant,

__kernel __attribute__((reqd_work_group_size(GPU_WARP, 1, 1))) void
run(const gpu_dna_params params, GLOBAL const uint8_t *input, GLOBAL uint8_t *output,
    GLOBAL uint8_t *scratch, LOCAL uint32_t *unused) {
    LOCAL uint32_t exchange[GPU_WARP];
    const context c = {&params, input, output, scratch, NULL, exchange};
    const int variants[] = {GPU_DNA_KERNELS(VARIANT_OF)};
    run_jobs(&c, variants[KERNEL]);
}
