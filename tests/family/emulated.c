/* The kernels, which run only on the emulator. A warp does a job. */
#include "emulator/module.h"
#include "emulator/warp_host.h"

#include "gpu/warp/warp.h"
#include "layout.h"

/* Returns how many there are. */
DEVICE uint32_t find(const kernel_call *call, uint32_t job, uint32_t *positions) {
    const uint32_t length = ((const occurrences_params *)call->params)->text_length;
    const uint8_t *wanted = call->buffers[BUFFER_INPUT], *text = call->buffers[BUFFER_TEXT];
    uint32_t count = 0;
    for (uint32_t first = 0; first < length; first += GPU_WARP) {
        const uint32_t at = first + (uint32_t)warp_lane();
        const bool is_there = at < length && text[at] == wanted[job];
        const uint32_t votes = warp_ballot(NULL, is_there);
        if (is_there && positions != NULL)
            positions[count + (uint32_t)count_bits(votes & ((1U << warp_lane()) - 1))] = at;
        count += (uint32_t)count_bits(votes);
    }
    return count;
}

static void run_lane(const kernel_call *call, uint32_t *shared_memory) {
    (void)shared_memory;
    const occurrences_params *p = (const occurrences_params *)call->params;
    uint32_t *output = call->buffers[BUFFER_OUTPUT];
    for (uint32_t job = warp_index(); job < p->job_count; job += warp_count()) {
        uint32_t *place = &output[1 + 2 * job];
        if (call->kernel == 0) {
            place[1] = find(call, job, NULL);
            place[0] = warp_take(NULL, output, place[1]);
        } else if (output[0] <= p->output_words) {
            find(call, job, output + place[0]);
        }
    }
}

EMULATE(OCCURRENCES_KERNELS, occurrences_params, BUFFERS, run_lane)
