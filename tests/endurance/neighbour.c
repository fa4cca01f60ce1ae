#include "neighbour.h"

#include <dlfcn.h>
#include <stdint.h>
#include <string.h>

#define TEXT "the host's own data"

static void *driver;
static void *contexts[2];
static uint64_t buffers[2];

/* Every argument is a word. Returns whether the call succeeded. */
static bool call(const char *name, uintptr_t first, uintptr_t second, uintptr_t third) {
    int (*function)(uintptr_t, uintptr_t, uintptr_t);
    *(void **)&function = driver != NULL ? dlsym(driver, name) : NULL;
    return function != NULL && function(first, second, third) == 0;
}
#define CALL(name, a, b, c) call(#name, (uintptr_t)(a), (uintptr_t)(b), (uintptr_t)(c))

bool neighbour_start(void) {
    driver = dlopen("libcuda.so.1", RTLD_NOW);
    bool has_card = CALL(cuInit, 0, 0, 0) && CALL(cuDevicePrimaryCtxRetain, &contexts[0], 0, 0) &&
                    CALL(cuCtxCreate_v2, &contexts[1], 0, 0);
    for (int i = 0; has_card && i < 2; i++)
        has_card = CALL(cuCtxSetCurrent, contexts[i], 0, 0) &&
                   CALL(cuMemAlloc_v2, &buffers[i], sizeof TEXT, 0) &&
                   CALL(cuMemcpyHtoD_v2, buffers[i], TEXT, sizeof TEXT);
    driver = has_card ? driver : NULL;
    return has_card;
}

void neighbour_enter(int which) {
    CALL(cuCtxSetCurrent, contexts[which], 0, 0);
}

bool neighbour_is_well(int which) {
    void *current = NULL;
    char text[sizeof TEXT] = "";
    return driver == NULL ||
           (CALL(cuCtxGetCurrent, &current, 0, 0) && current == contexts[which] &&
            CALL(cuMemcpyDtoH_v2, text, buffers[which], sizeof text) && strcmp(text, TEXT) == 0);
}

size_t neighbour_used_bytes(void) {
    size_t free_bytes = 0, all = 0;
    CALL(cuMemGetInfo_v2, &free_bytes, &all, 0);
    return all - free_bytes;
}
