#include "indexed.h"

bool conformance_lacks(conformance *e, const char *extension) {
    return conformance_skips(e, extension_of(e->table, extension) == NULL,
                             "the plugin lacks the extension");
}

bool conformance_registers(conformance *e, const char *extension, const void *index,
                           alnplug_status wanted, const char *what) {
    const alnplug_index_table *table = extension_of(e->table, extension);
    REQUIRE(e, table->head.size >= sizeof *table && table->head.version >= 1,
            "the table lacks its size or version");
    alnplug_message message = {""};
    return conformance_expect(e, table->register_index(e->instance, index, &message), wanted, what,
                              &message);
}

bool conformance_drops(conformance *e, const char *extension, const void *index) {
    const alnplug_index_table *table = extension_of(e->table, extension);
    REQUIRE(e, table->drop_index(e->instance, index, NULL) == ALNPLUG_OK,
            "a registered index cannot be dropped");
    return true;
}

bool conformance_submits(conformance *e, const alnplug_batch *batch, alnplug_ticket *ticket,
                         alnplug_status wanted, const char *what) {
    alnplug_message message = {""};
    return conformance_expect(e, e->table->submit(e->instance, batch, ticket, &message), wanted,
                              what, &message);
}

bool conformance_start_indexed(conformance *e, const char *extension, const void *index,
                               alnplug_batch *batch, void *hits, alnplug_ticket *ticket) {
    const alnplug_index_table *ref = extension_of(e->ref_table, extension);
    alnplug_completion done = {.size = sizeof done};
    alnplug_message message = {""};
    REQUIRE(e,
            ref->register_index(e->ref, index, &message) == ALNPLUG_OK &&
                e->ref_table->submit(e->ref, batch, ticket, &message) == ALNPLUG_OK &&
                e->ref_table->poll(e->ref, *ticket, ALNPLUG_FOREVER, &done, &message) ==
                    ALNPLUG_OK &&
                ref->drop_index(e->ref, index, &message) == ALNPLUG_OK,
            "the ref plugin failed: %s", message.text);
    batch->hits = hits;
    PASSES(conformance_registers(e, extension, index, ALNPLUG_OK, "registering an index"));
    PASSES(conformance_submits(e, batch, ticket, ALNPLUG_OK, "submit"));
    return conformance_drops(e, extension, index);
}

bool is_same_array(const void *got, const void *wanted, size_t bytes) {
    return bytes == 0 ? got == NULL : (uintptr_t)got % 8 == 0 && memcmp(got, wanted, bytes) == 0;
}
