/* What a family gives a GPU plugin. */
#ifndef DEVICE_OPERATION_H
#define DEVICE_OPERATION_H

#include "card_set.h"

/* It takes tasks to the cards and back. Families that name the same one share its state. */
typedef struct scheduler {
    /* NULL if memory has run out. */
    void *(*start)(card_set *set);
    void (*stop)(void *state);
    /* The set's lock is held for these two. An accepted task ends with card_set_complete(). */
    alnplug_status (*accept)(void *state, task *t, alnplug_message *message);
    /* Does a short piece of work, if there is any, and releases the lock meanwhile. */
    step_result (*step)(void *state);
} scheduler;

typedef struct device_operation {
    operation_table base; /* the state that its load_index gets is the card_set */
    const kernel_module *kernels;
    const scheduler *scheduler;         /* the coalescer, unless the family has its own */
    const struct launch_steps *steps;   /* for the coalescer */
    bool (*is_brief)(const request *r); /* NULL, or whether it takes PACE_BRIEF */
} device_operation;

static inline const device_operation *device_operation_of(const task *t) {
    return (const device_operation *)t->operation;
}

/* Defines plugin_operations from a list of X(name). Each family's folder in ops/ defines
 * name_device. Its kernels become name_code, from the file that the build has made of gpu/name/,
 * which ends in the plugin's KERNEL_SUFFIX. */
#define DEVICE_OPERATIONS(families)                                                                \
    families(DEVICE_FAMILY)                                                                        \
        const operation_table *const plugin_operations[] = {families(DEVICE_ENTRY) NULL}
#define DEVICE_ENTRY(name) &name##_device.base,
/* clang-format off */
#define DEVICE_FAMILY(name) \
    extern const device_operation name##_device; \
    __asm__(".pushsection .rodata\n" \
            ".balign 64\n" \
            ".globl " #name "_code\n" \
            ".hidden " #name "_code\n" \
            #name "_code:\n" \
            ".incbin \"" #name KERNEL_SUFFIX "\"\n" \
            ".byte 0\n" \
            ".popsection");
/* clang-format on */

#endif
