/* Lists the seeds of some reads in a BWA index, as `bwa fastmap` does.
 *
 *     cc seeds.c $(pkg-config --cflags --libs alnplug) -o seeds
 *     ./seeds auto genome.fa GATTACAGATTACA...
 *
 * Each line has a read's number, a seed's begin, end and count, and up to 20 of its positions: in
 * the contigs laid end to end, from 1, with the strand. */
#include <alnplug/bwa_seed.h>
#include <alnplug/host.h>
#include <stdio.h>
#include <stdlib.h>

#define MOST_POSITIONS 20

static void need(int holds, const char *cause) {
    if (holds)
        return;
    (void)fprintf(stderr, "seeds: %s\n", cause);
    exit(1);
}

/* Returns the file's words, and sets the number of bytes that follow the first `head` of them. */
static uint64_t *read_file(const char *prefix, const char *ending, long head, uint64_t *bytes) {
    char path[4096];
    (void)snprintf(path, sizeof path, "%s.%s", prefix, ending);
    FILE *file = fopen(path, "rb");
    need(file != NULL && fseek(file, 0, SEEK_END) == 0, "cannot open the index");
    const long size = ftell(file);
    need(size >= 8 * head && fseek(file, 0, SEEK_SET) == 0, "the index is cut short");
    uint64_t *words = (uint64_t *)malloc((size_t)size);
    need(words != NULL && fread(words, (size_t)size, 1, file) == 1, "cannot read the index");
    (void)fclose(file);
    *bytes = (uint64_t)(size - 8 * head);
    return words;
}

static void print_seeds(int read, const alnplug_bwa_seed_hit *hit, uint64_t text_length) {
    const uint64_t *position = hit->positions;
    for (uint32_t i = 0; i < hit->seed_count; i++) {
        const alnplug_seed seed = hit->seeds[i];
        printf("%d\t%u\t%u\t%llu", read, seed.begin, seed.end, (unsigned long long)seed.count);
        for (uint64_t k = 0; k < seed.count && k < MOST_POSITIONS; k++, position++) {
            const int is_forward = *position < text_length / 2;
            const uint64_t first =
                is_forward ? *position : text_length - *position - (seed.end - seed.begin);
            printf("\t%c%llu", is_forward ? '+' : '-', (unsigned long long)first + 1);
        }
        putchar('\n');
    }
}

int main(int argc, char **argv) {
    need(argc > 3, "usage: seeds PLUGIN INDEX READ...");
    uint64_t bwt_bytes, sample_bytes;
    uint64_t *bwt = read_file(argv[2], "bwt", 5, &bwt_bytes),
             *sa = read_file(argv[2], "sa", 7, &sample_bytes);
    const alnplug_bwa_index index = {.size = sizeof index,
                                     .primary = bwt[0],
                                     .totals = {bwt[1], bwt[2], bwt[3], bwt[4]},
                                     .bwt = (const uint32_t *)(bwt + 5),
                                     .bwt_words = bwt_bytes / 4,
                                     .samples = sa + 7,
                                     .sample_count = sample_bytes / 8,
                                     .sample_interval = (uint32_t)sa[5]};
    const alnplug_session_config config = {.size = sizeof config, .plugin = argv[1]};
    alnplug_session *session;
    alnplug_message message;
    need(alnplug_open(&config, &session, &message) == ALNPLUG_OK &&
             alnplug_register_index(session, ALNPLUG_BWA_SEED_NAME, &index, &message) == ALNPLUG_OK,
         message.text);

    /* With split_count and rare_count at 0, there is only the first pass. For speed, a real host
     * puts thousands of reads in a batch. */
    const alnplug_bwa_seed_params params = {
        .size = sizeof params, .bwt = index.bwt, .min_length = 17, .max_positions = MOST_POSITIONS};
    for (int i = 3; i < argc; i++) {
        const alnplug_pool pool = {.size = sizeof pool,
                                   .encoding = ALNPLUG_ASCII,
                                   .data = argv[i],
                                   .length = strlen(argv[i])};
        const alnplug_bwa_seed_job job = {{0, (uint32_t)pool.length, 0}};
        alnplug_bwa_seed_hit hit;
        alnplug_blocks blocks = {NULL};
        const alnplug_batch batch = {
            sizeof batch, ALNPLUG_BWA_SEED, &params, &pool, NULL, &job, &hit, 1,
            sizeof job,   sizeof hit,       &blocks};
        need(alnplug_run(session, &batch, NULL, &message) == ALNPLUG_OK && hit.status == ALNPLUG_OK,
             message.text);
        print_seeds(i - 2, &hit, index.totals[3]);
        alnplug_blocks_free(&blocks);
    }
    alnplug_close(session);
    free(bwt);
    free(sa);
    return 0;
}
