/* A small tool that calls parasail for one pair at a time, and its port to alnplug. All that the
 * port adds is within ALNPLUG. The tool reads lines of a read and its candidate windows, and prints
 * the best window of each read, its score, and where the alignment ends.
 *
 *     cc tool.c -lparasail -o tool
 *     cc -DALNPLUG tool.c -lparasail $(pkg-config --cflags --libs alnplug) -o ported
 *     ./ported --gpu-plugin cuda --gpu-verify <reads.txt
 */
#include <parasail.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct placement {
    int score, read_end, window_end, window;
} placement;

static parasail_matrix_t *matrix;
static char **lines;
static placement *placements;

static placement align(const char *read, size_t read_length, const char *window,
                       size_t window_length) {
    parasail_result_t *r =
        parasail_sw(read, (int)read_length, window, (int)window_length, 7, 1, matrix);
    const placement p = {r->score, r->score > 0 ? r->end_query + 1 : 0,
                         r->score > 0 ? r->end_ref + 1 : 0, 0};
    parasail_result_free(r);
    return p;
}

#ifdef ALNPLUG
#include <alnplug/adapter.h>

static alnplug_adapter *adapter;

static void own_align(void *context, const char *read, uint32_t read_length, const char *window,
                      uint32_t window_length, alnplug_hit *hit) {
    (void)context;
    const placement p = align(read, read_length, window, window_length);
    *hit = (alnplug_hit){
        .score = p.score, .query_end = (uint32_t)p.read_end, .target_end = (uint32_t)p.window_end};
}

static placement plugin_align(const char *read, size_t read_length, const char *window,
                              size_t window_length) {
    alnplug_scoring scoring =
        alnplug_default_scoring(); /* parasail's gap of 7 and 1 is our 6 and 1 */
    scoring.ambiguous = 0;
    const alnplug_params params = {
        .size = sizeof params, .mode = ALNPLUG_LOCAL, .scoring = &scoring};
    alnplug_hit hit;
    alnplug_adapter_align(adapter, &params, read, (uint32_t)read_length, window,
                          (uint32_t)window_length, own_align, NULL, &hit);
    return (placement){hit.score, (int)hit.query_end, (int)hit.target_end, 0};
}
#define align plugin_align
#endif

static void place_read(void *context, uint64_t index, uint32_t slot) {
    (void)context, (void)slot;
    char *rest;
    const char *read = strtok_r(lines[index], " \t\r\n", &rest), *window;
    placements[index] = (placement){0};
    for (int number = 1; read != NULL && (window = strtok_r(NULL, " \t\r\n", &rest)) != NULL;
         number++) {
        placement p = align(read, strlen(read), window, strlen(window));
        p.window = number;
        placements[index] = p.score > placements[index].score ? p : placements[index];
    }
    free(lines[index]);
}

static void *resized(void *block, size_t bytes) {
    if ((block = realloc(block, bytes)) == NULL) {
        perror("tool");
        exit(1);
    }
    return block;
}

int main(int argc, char **argv) {
#ifdef ALNPLUG
    adapter = alnplug_adapter_new(
        &(alnplug_adapter_config){sizeof(alnplug_adapter_config), .program = "tool"}, &argc, argv);
#endif
    if (argc != 1) {
        (void)fprintf(stderr, "usage: %s <reads.txt\n", argv[0]);
        return 2;
    }
    matrix = parasail_matrix_create("ACGT", 1, -4);
    uint64_t count = 0;
    char *line = NULL;
    for (size_t room = 0; getline(&line, &room, stdin) > 0; line = NULL, room = 0) {
        if ((count & (count + 1)) == 0)
            lines = resized((void *)lines, 2 * (count + 1) * sizeof *lines);
        lines[count++] = line;
    }
    free(line);
    placements = resized(NULL, (count + 1) * sizeof *placements);
#ifdef ALNPLUG
    if (alnplug_adapter_is_on(adapter))
        alnplug_adapter_for(
            adapter, &(alnplug_loop){sizeof(alnplug_loop), 2, count, place_read, .context = NULL});
    else
#endif
        for (uint64_t i = 0; i < count; i++)
            place_read(NULL, i, 0);
    for (const placement *p = placements; p < placements + count; p++)
        printf("%d\t%d\t%d\t%d\n", p->window, p->score, p->read_end, p->window_end);
#ifdef ALNPLUG
    alnplug_adapter_finish(adapter);
#endif
    return fflush(stdout) != 0 || ferror(stdin);
}
