#include "driver.h"

#include <stdio.h>
#include <stdlib.h>

#define MOST_PER_SCORING 150
#define LEAST_SCORINGS 30

typedef struct plan {
    uint64_t seed;
    int longest;
    call_maker *make_call;
    uint64_t calls_per_scoring;
} plan;

static void body(void *context, uint64_t index, uint32_t slot) {
    (void)slot;
    const plan *p = context;
    hard_pair pair;
    rng mixer = {p->seed << 32 | index}, scoring = {~p->seed << 32 | index / p->calls_per_scoring};
    p->make_call(&(rng){rng_next(&scoring)}, &(rng){rng_next(&mixer)}, p->longest, &pair);
}

int drive_calls(int argc, char **argv, const char *extension, alnplug_adapter **adapter,
                call_maker *make_call) {
    const alnplug_adapter_config config = {sizeof config, 1, extension, "calls", NULL};
    *adapter = alnplug_adapter_new(&config, &argc, argv);
    const long longest = argc == 4 ? strtol(argv[3], NULL, 10) : 0;
    if (longest < 1 || longest > HARD_PAIR_ROOM) {
        (void)fprintf(stderr, "usage: %s ADAPTER-FLAGS SEED CALLS LONGEST\n", argv[0]);
        return 2;
    }
    const uint64_t count = strtoull(argv[2], NULL, 10), share = count / LEAST_SCORINGS + 1;
    plan p = {strtoull(argv[1], NULL, 10), (int)longest, make_call,
              share < MOST_PER_SCORING ? share : MOST_PER_SCORING};
    alnplug_adapter_for(*adapter, &(alnplug_loop){.size = sizeof(alnplug_loop),
                                                  .threads = 2,
                                                  .count = count,
                                                  .body = body,
                                                  .context = &p,
                                                  .stack_bytes = 512 << 10});
    alnplug_adapter_finish(*adapter);
    return 0;
}
