/* A host of ABI 1.0, built from the headers beside it. It calls every function of libalnplug and
 * passes every struct, and must work with every later build. Neither it nor they may change.
 * usage: host PLUGIN */
#include <alnplug/adapter.h>
#include <alnplug/bwa.h>
#include <alnplug/ksw2.h>
#include <stdio.h>
#include <stdlib.h>

#define QUERY "GATTACAGATTACA"
#define TARGET "CCGATTACAAGATTACACC"

static alnplug_message message;

static void expect(int holds, int line) {
    if (holds)
        return;
    (void)fprintf(stderr, "host.c:%d does not hold. %s\n", line, message.text);
    exit(1);
}
#define EXPECT(condition) expect(condition, __LINE__)
#define DO(call) EXPECT((call) == ALNPLUG_OK)

static const alnplug_pool queries = {.size = sizeof queries, .data = QUERY, .length = 14},
                          targets = {.size = sizeof targets, .data = TARGET, .length = 19};
static const alnplug_align_job pair = {.query = {0, 14, 0}, .target = {0, 19, 0}};

static int is_path(const uint32_t *cigar, uint32_t count) {
    return count == 3 && cigar[0] == 6 << 4 && cigar[1] == (1 << 4 | ALNPLUG_CIGAR_D) &&
           cigar[2] == 8 << 4;
}

static void count_times(void *calls, const alnplug_times *times) {
    *(_Atomic int *)calls +=
        times->size >= sizeof *times && times->stage_seconds[ALNPLUG_STAGE_SCORE] > 0;
}

static void check_stage(void *calls, const alnplug_stage_end *end) {
    (void)calls;
    EXPECT(end->size >= sizeof *end && end->ticket != 0 && end->status == ALNPLUG_OK);
}

static void note_ref(void *found, const char *name, const char *path) {
    *(int *)found |= strcmp(name, "ref") == 0 && strstr(path, "ref.so") != NULL;
}

static void use_table(const char *plugin, const alnplug_batch *batch) {
    const alnplug_plugin *table;
    alnplug_config config = {.size = sizeof config, .allocate = alnplug_blocks_allocate};
    alnplug_instance *instance;
    DO(alnplug_load(plugin, &table, &config.options, &message));
    DO(table->init(&config, &instance, &message));
    alnplug_description description = {.size = sizeof description};
    DO(table->describe(instance, &description, &message));
    EXPECT(description.features & ALNPLUG_HAS_CIGAR && description.max_tickets > 0);
    const alnplug_timing *timing = table->extension(ALNPLUG_TIMING_NAME, ALNPLUG_TIMING_VERSION);
    DO(timing->set_hooks(instance,
                         &(alnplug_hooks){.size = sizeof(alnplug_hooks), .on_stage = check_stage},
                         &message));
    DO(table->register_pool == NULL ? ALNPLUG_OK
                                    : table->register_pool(instance, &targets, NULL, &message));
    alnplug_ticket ticket;
    alnplug_completion done = {.size = sizeof done};
    DO(table->submit(instance, batch, &ticket, &message));
    DO(timing->barrier(instance, &message));
    DO(table->poll(instance, ticket, 0, &done, &message));
    EXPECT(done.ticket == ticket && done.context == batch->context && done.refused_count == 0);
    table->fini(instance);
}

static void use_session(const char *plugin, const alnplug_batch *batch) {
    const alnplug_session_config config = {
        .size = sizeof config, .flags = ALNPLUG_NO_FALLBACK, .plugin = "ref"};
    alnplug_session *session;
    DO(alnplug_open(&config, &session, &message));
    _Atomic int calls = 0;
    DO(alnplug_set_hooks(
        session, &(alnplug_hooks){sizeof(alnplug_hooks), 0, &calls, count_times, check_stage},
        &message));
    DO(alnplug_register_pool(session, &targets, NULL, &message));
    DO(alnplug_swap(session, plugin, &message));
    EXPECT(strcmp(alnplug_current(session)->name, plugin) == 0);
    DO(alnplug_describe(session, &(alnplug_description){.size = sizeof(alnplug_description)},
                        &message));
    alnplug_ticket ticket;
    alnplug_completion done = {.size = sizeof done};
    DO(alnplug_submit(session, batch, &ticket, &message));
    DO(alnplug_barrier(session, &message));
    DO(alnplug_poll(session, ALNPLUG_ANY_TICKET, ALNPLUG_FOREVER, &done, &message));
    DO(alnplug_drop_pool(session, &targets, &message));
    DO(alnplug_run(session, batch, NULL, &message));
    EXPECT(done.ticket == ticket && calls == 2);
    alnplug_close(session);
}

static void align_and_search(const char *plugin, void (*use)(const char *, const alnplug_batch *)) {
    const alnplug_scoring scoring = alnplug_default_scoring();
    const alnplug_search_job search = {
        .query = pair.query, .target_count = 1, .strands = ALNPLUG_FORWARD | ALNPLUG_REVERSE};
    for (uint32_t top = 0; top <= 1; top++) {
        const alnplug_params params = {.size = sizeof params,
                                       .mode = ALNPLUG_SEMIGLOBAL,
                                       .scoring = &scoring,
                                       .flags = ALNPLUG_CIGAR,
                                       .top = top,
                                       .targets = top ? &pair.target : NULL,
                                       .target_count = top};
        alnplug_hit hit = {.status = ALNPLUG_INVALID};
        alnplug_blocks cigars = {NULL};
        use(plugin,
            &(alnplug_batch){sizeof(alnplug_batch), top ? ALNPLUG_SEARCH : ALNPLUG_ALIGN, &params,
                             &queries, &targets, top ? (const void *)&search : &pair, &hit, 1,
                             top ? sizeof search : sizeof pair, sizeof hit, &cigars});
        EXPECT(hit.status == ALNPLUG_OK && hit.score == 7 && hit.target_begin == 2 &&
               hit.target_end == 17 && is_path(hit.cigar, hit.cigar_count));
        alnplug_blocks_free(&cigars);
    }
}

static void fill_matrix(int8_t *matrix) {
    for (int i = 0; i < 25; i++)
        matrix[i] = (int8_t)(i / 5 == 4 || i % 5 == 4 ? -1 : i % 6 == 0 ? 1 : -4);
}

static void call_ksw2(void *context, uint64_t index, uint32_t slot) {
    (void)context, (void)index, (void)slot;
    alnplug_ksw2_params params = {.size = sizeof params, .gap = {6, 1}};
    fill_matrix(params.matrix);
    const alnplug_ksw2_job job = {
        .query = pair.query, .target = {2, 15, 0}, .band = -1, .zdrop = -1};
    alnplug_ksw2_hit hit;
    DO(alnplug_await(&(alnplug_call){sizeof(alnplug_call), ALNPLUG_KSW2_EXTZ2, &params, QUERY,
                                     TARGET, NULL, &job, &hit, sizeof job, sizeof hit, 0},
                     &message));
    EXPECT(hit.score == 7 && is_path(hit.cigar, hit.cigar_count));
}

static void use_loop(const char *plugin) {
    const alnplug_session_config config = {
        .size = sizeof config, .plugin = plugin, .fallback = "ref"};
    alnplug_session *session;
    alnplug_tally tally = {.size = sizeof tally};
    DO(alnplug_open(&config, &session, &message));
    DO(alnplug_for(session,
                   &(alnplug_loop){.size = sizeof(alnplug_loop), .count = 5, .body = call_ksw2},
                   &tally, &message));
    EXPECT(tally.served_calls == 5);
    alnplug_close(session);
}

static void call_bwa(void *adapter, uint64_t index, uint32_t slot) {
    (void)index;
    EXPECT(slot < alnplug_adapter_fibers(adapter));
    alnplug_bwa_params params = {.size = sizeof params, .deletion = {6, 1}, .insertion = {6, 1}};
    fill_matrix(params.matrix);
    const alnplug_bwa_job job = {
        .query = pair.query, .target = {2, 15, 0}, .flags = ALNPLUG_BWA_CIGAR, .band = 5};
    alnplug_bwa_hit hit;
    const alnplug_call call = {
        sizeof call, ALNPLUG_BWA_GLOBAL2, &params,    QUERY, TARGET, NULL, &job,
        &hit,        sizeof job,          sizeof hit, 0};
    EXPECT(alnplug_adapter_call(adapter, &call) == ALNPLUG_USE_BOTH);
    const uint32_t cigar[] = {6 << 4, 1 << 4 | ALNPLUG_CIGAR_D, 8 << 4};
    alnplug_adapter_compare(adapter, &call, "ksw_global2",
                            &(alnplug_bwa_hit){.cigar_count = 3, .cigar = cigar, .score = 7});
}

static void use_adapter(char *plugin) {
    char *words[] = {"host",         "--gpu-plugin",     plugin,          "own", "--gpu-always",
                     "--gpu-verify", "--gpu-fibers=4,2", "--no-fallback", NULL};
    int count = 8;
    const alnplug_adapter_config config = {sizeof config, ALNPLUG_BWA_VERSION, ALNPLUG_BWA_NAME,
                                           "host", NULL};
    alnplug_adapter *adapter = alnplug_adapter_new(&config, &count, words);
    EXPECT(count == 2 && strstr(alnplug_adapter_help(), "--gpu-plugin") != NULL);
    alnplug_adapter_start(adapter, NULL);
    EXPECT(alnplug_adapter_is_on(adapter));
    alnplug_adapter_for(adapter, &(alnplug_loop){.size = sizeof(alnplug_loop),
                                                 .count = 5,
                                                 .body = call_bwa,
                                                 .context = adapter});
    alnplug_adapter_finish(adapter);
}

int main(int argc, char **argv) {
    int has_ref = 0;
    alnplug_list(note_ref, &has_ref);
    EXPECT(argc == 2 && has_ref &&
           strcmp(alnplug_status_name(ALNPLUG_OUT_OF_MEMORY), "out of memory") == 0);
    align_and_search(argv[1], use_table);
    align_and_search(argv[1], use_session);
    use_loop(argv[1]);
    if (strcmp(argv[1], "opencl") != 0)
        use_adapter(argv[1]);
    return 0;
}
