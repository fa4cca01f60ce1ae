/* A minimal host: aligns two sequences with whichever plugin it is given.
 *
 *     cc host.c $(pkg-config --cflags --libs alnplug) -o host
 *     ./host auto GATTACAGATTACA CCGATTACAAGATTACACC
 */
#include <alnplug/host.h>
#include <stdio.h>
#include <string.h>

static alnplug_pool ascii_pool(const char *text) {
    alnplug_pool pool;
    memset(&pool, 0, sizeof pool);
    pool.size = sizeof pool;
    pool.encoding = ALNPLUG_ASCII;
    pool.data = text;
    pool.length = strlen(text);
    return pool;
}

static int align(alnplug_session *session, const char *query, const char *target,
                 alnplug_message *message) {
    const alnplug_pool queries = ascii_pool(query), targets = ascii_pool(target);
    const alnplug_scoring scoring = alnplug_default_scoring();

    alnplug_params params;
    memset(&params, 0, sizeof params);
    params.size = sizeof params;
    params.mode = ALNPLUG_SEMIGLOBAL;
    params.flags = ALNPLUG_CIGAR;
    params.scoring = &scoring;

    /* A real host puts thousands of sequences in each pool, and has a job for each pair. */
    alnplug_align_job job;
    memset(&job, 0, sizeof job);
    job.query.length = (uint32_t)queries.length;
    job.target.length = (uint32_t)targets.length;

    alnplug_hit hit;
    alnplug_blocks cigars = {NULL};
    alnplug_batch batch;
    memset(&batch, 0, sizeof batch);
    batch.size = sizeof batch;
    batch.operation = ALNPLUG_ALIGN;
    batch.params = &params;
    batch.queries = &queries;
    batch.targets = &targets;
    batch.jobs = &job;
    batch.hits = &hit;
    batch.job_count = 1;
    batch.job_stride = sizeof job;
    batch.hit_stride = sizeof hit;
    batch.context = &cigars;

    /* This is alnplug_submit() and alnplug_poll(). Between the two, a host can do other work. */
    const int has_hit =
        alnplug_run(session, &batch, NULL, message) == ALNPLUG_OK && hit.status == ALNPLUG_OK;
    if (has_hit) {
        printf("score %d, target %u-%u, ", hit.score, hit.target_begin, hit.target_end);
        for (uint32_t i = 0; i < hit.cigar_count; i++)
            printf("%u%c", hit.cigar[i] >> 4, "MID"[hit.cigar[i] & 15]);
        printf("\n");
    }
    alnplug_blocks_free(&cigars);
    return has_hit;
}

int main(int argc, char **argv) {
    if (argc != 4) {
        (void)fprintf(stderr, "usage: host PLUGIN QUERY TARGET\n");
        return 2;
    }
    alnplug_session_config config;
    memset(&config, 0, sizeof config);
    config.size = sizeof config;
    config.plugin = argv[1];

    alnplug_session *session = NULL;
    alnplug_message message;
    const int is_done = alnplug_open(&config, &session, &message) == ALNPLUG_OK &&
                        align(session, argv[2], argv[3], &message);
    if (!is_done)
        (void)fprintf(stderr, "host: %s\n", message.text);
    alnplug_close(session);
    return is_done ? 0 : 1;
}
