/* How a family of operations joins a plugin. Its spec holds the rules that all plugins share. Each
 * kind of plugin extends operation_table with the functions that do the work: see ref/operation.h,
 * cpu/operation.h and device/operation.h. */
#ifndef RUNTIME_OPERATION_H
#define RUNTIME_OPERATION_H

#include "request.h"

/* Data that a host registers once, and that batches then name by its address. */
typedef struct index_spec {
    const char *name;      /* for messages, such as "pool" */
    size_t resident_bytes; /* of the family's struct, which begins with a `resident` */
    /* Copies the host's description, and reads none of the data. */
    alnplug_status (*read)(const void *description, resident *out, alnplug_message *message);
    /* NULL, or checks the data, so that no damage can lead a read outside it. */
    alnplug_status (*check)(const resident *index, alnplug_message *message);
    resident_test *is_same; /* its key is another resident, from `read` */
} index_spec;

struct operation_spec {
    uint32_t first_operation, last_operation;
    const char *extension; /* NULL for the core operations, as is the next */
    const alnplug_extension *table;

    size_t request_bytes; /* of the family's struct, which begins with a `request` */
    /* Checks and copies the params and the pools, and checks the two strides. */
    alnplug_status (*read)(const alnplug_batch *batch, registry *indexes, request *out,
                           alnplug_message *message);
    /* Says why a job was refused. Its hit has the status. */
    void (*explain)(const request *r, uint64_t job, alnplug_message *message);
    /* NULL if a refused job has one hit, all zero after its status. */
    void (*write_refusal)(const request *r, uint64_t job, alnplug_status status);
    /* The work of a job, in cells or their like. The job is unchecked, and may be bad. Only a
     * family that uses the coalescer needs it. */
    int64_t (*job_cost)(const request *r, uint64_t job);
    /* NULL, or states the features and limits that a description has fields for. */
    void (*describe)(alnplug_description *out);

    const index_spec *index; /* or NULL */
};

/* One plugin's form of a family. */
typedef struct operation_table {
    const operation_spec *spec;
    /* NULL, or declines a valid batch that this plugin cannot run. */
    alnplug_status (*admit)(const request *r, alnplug_message *message);
    /* Both or neither. They make and free the plugin's own form of an index, in index->copy. The
     * second also follows a failure of the first. `state` is the backend's. */
    alnplug_status (*load_index)(void *state, resident *index, alnplug_message *message);
    void (*unload_index)(resident *index);
} operation_table;

/* Each plugin defines it, and ends it with NULL. */
extern const operation_table *const plugin_operations[];

#endif
