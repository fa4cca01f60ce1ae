#include "source.h"

#include <pthread.h>

#define BLOCK_BYTES (120 << 10) /* below the size at which malloc maps pages */
#define AHEAD_BYTES (8 << 20)

typedef struct block {
    size_t length, taken;
    char text[];
} block;

struct source {
    decoder decoder; /* the thread's, while there is one */
    guint64 plain_size;
    bool has_thread;
    pthread_t thread;

    pthread_mutex_t lock; /* guards the rest, if there is a thread */
    pthread_cond_t news;
    bool has_begun, has_ended, is_closing, takes_all;
    GError *error; /* follows the last block */
    GQueue blocks;
    size_t bytes; /* in them */
};

static bool is_bam(const source *s) {
    return s->error == NULL && s->decoder.input.format.format == bam;
}

/* The lock is held, and is released meanwhile. */
static void begin(source *s) {
    pthread_mutex_unlock(&s->lock);
    GError *error = NULL;
    decoder_begin(&s->decoder, &error);
    pthread_mutex_lock(&s->lock);
    s->has_begun = true;
    s->error = error;
    s->has_ended = error != NULL || is_bam(s);
    pthread_cond_broadcast(&s->news);
}

/* Likewise. */
static void add_block(source *s) {
    pthread_mutex_unlock(&s->lock);
    GError *error = NULL;
    block *b = g_malloc(sizeof *b + BLOCK_BYTES);
    const ssize_t count = decoder_read(&s->decoder, b->text, BLOCK_BYTES, &error);
    *b = (block){.length = (size_t)MAX(count, 0)};
    b = g_realloc(b, sizeof *b + b->length);
    pthread_mutex_lock(&s->lock);
    g_queue_push_tail(&s->blocks, b);
    s->bytes += b->length;
    s->has_ended = count <= 0;
    s->error = error;
    pthread_cond_broadcast(&s->news);
}

static void *read_ahead(void *argument) {
    source *s = argument;
    pthread_mutex_lock(&s->lock);
    if (!s->has_begun)
        begin(s);
    while (!s->has_ended && !s->is_closing)
        if (s->bytes < AHEAD_BYTES || s->takes_all)
            add_block(s);
        else
            pthread_cond_wait(&s->news, &s->lock);
    pthread_mutex_unlock(&s->lock);
    return NULL;
}

source *source_open(const char *path, source_options options, GError **error) {
    source *s = g_new0(source, 1);
    pthread_mutex_init(&s->lock, NULL);
    pthread_cond_init(&s->news, NULL);
    s->decoder = (decoder){.threads = options.threads, .forgives_end = options.forgives_end};
    if (!input_open(&s->decoder.input, path, options.as_bwa, error)) {
        source_close(s);
        return NULL;
    }
    pthread_mutex_lock(&s->lock);
    const input *in = &s->decoder.input;
    if (in->size > 0)
        begin(s);
    if (s->error == NULL && in->format.compression == no_compression)
        s->plain_size = in->size;
    if (options.threads > 0 && s->plain_size == 0)
        s->has_thread = pthread_create(&s->thread, NULL, read_ahead, s) == 0;
    pthread_mutex_unlock(&s->lock);
    return s;
}

void source_close(source *s) {
    pthread_mutex_lock(&s->lock);
    s->is_closing = true;
    const bool may_be_stuck = s->has_thread && !s->has_ended && s->decoder.input.size == 0;
    pthread_cond_broadcast(&s->news);
    pthread_mutex_unlock(&s->lock);
    if (may_be_stuck) { /* on a writer. Only a failing run gets here, so it is left to the exit. */
        static GSList *abandoned;
        abandoned = g_slist_prepend(abandoned, s);
        pthread_detach(s->thread);
        return;
    }
    if (s->has_thread)
        pthread_join(s->thread, NULL);
    decoder_close(&s->decoder);
    g_list_free_full(s->blocks.head, g_free);
    g_clear_error(&s->error);
    pthread_cond_destroy(&s->news);
    pthread_mutex_destroy(&s->lock);
    g_free(s);
}

guint64 source_plain_size(const source *s) {
    return s->plain_size;
}

int source_descriptor(const source *s) {
    return s->decoder.input.descriptor;
}

/* The lock is held. */
static void await_progress(source *s) {
    if (s->has_thread)
        pthread_cond_wait(&s->news, &s->lock);
    else if (!s->has_begun)
        begin(s);
    else
        add_block(s);
}

BGZF *source_bam(source *s) {
    pthread_mutex_lock(&s->lock);
    while (!s->has_begun)
        await_progress(s);
    const bool has_blocks = is_bam(s);
    pthread_mutex_unlock(&s->lock);
    return has_blocks ? decoder_blocks(&s->decoder) : NULL;
}

ssize_t source_read(source *s, char *to, size_t most, GError **error) {
    pthread_mutex_lock(&s->lock);
    while (s->bytes == 0 && !s->has_ended)
        await_progress(s);
    block *b = s->bytes > 0 ? g_queue_peek_head(&s->blocks) : NULL;
    ssize_t count = b != NULL ? (ssize_t)MIN(most, b->length - b->taken) : 0;
    if (b == NULL && (s->error != NULL || is_bam(s))) {
        program_set_error(error, EXIT_FAILED, "%s",
                          s->error != NULL ? s->error->message : "this is BAM, and not text");
        count = -1;
    }
    const bool is_used_up = b != NULL && b->taken + (size_t)count == b->length;
    if (is_used_up)
        g_queue_pop_head(&s->blocks);
    s->bytes -= (size_t)MAX(count, 0);
    pthread_cond_broadcast(&s->news);
    pthread_mutex_unlock(&s->lock);
    if (b != NULL) {
        memcpy(to, b->text + b->taken, (size_t)count);
        b->taken += (size_t)count;
    }
    if (is_used_up)
        g_free(b);
    return count;
}

void source_take_all(source *s, bool takes_all) {
    pthread_mutex_lock(&s->lock);
    s->takes_all = takes_all;
    pthread_cond_broadcast(&s->news);
    pthread_mutex_unlock(&s->lock);
}
