#include "thread_pool.h"

#include <stdbool.h>

struct thread_pool {
    GFunc work;
    gpointer context;
    pthread_mutex_t lock;
    pthread_cond_t given;
    GQueue items;
    bool is_finishing;
    int count;
    pthread_t threads[];
};

static gpointer next_item(thread_pool *t) {
    pthread_mutex_lock(&t->lock);
    while (t->items.length == 0 && !t->is_finishing)
        pthread_cond_wait(&t->given, &t->lock);
    gpointer item = g_queue_pop_head(&t->items);
    pthread_mutex_unlock(&t->lock);
    return item;
}

static void *take_items(void *argument) {
    thread_pool *t = argument;
    for (gpointer item; (item = next_item(t)) != NULL;)
        t->work(item, t->context);
    return NULL;
}

thread_pool *thread_pool_start(GFunc work, gpointer context, int threads) {
    thread_pool *t = g_malloc(sizeof *t + (size_t)threads * sizeof *t->threads);
    *t = (thread_pool){.work = work, .context = context};
    pthread_mutex_init(&t->lock, NULL);
    pthread_cond_init(&t->given, NULL);
    while (t->count < threads && pthread_create(&t->threads[t->count], NULL, take_items, t) == 0)
        t->count++;
    if (t->count > 0)
        return t;
    thread_pool_finish(t);
    return NULL;
}

void thread_pool_push(thread_pool *t, gpointer item) {
    pthread_mutex_lock(&t->lock);
    g_queue_push_tail(&t->items, item);
    pthread_cond_broadcast(&t->given); /* glibc before 2.41 can lose a signal */
    pthread_mutex_unlock(&t->lock);
}

void thread_pool_finish(thread_pool *t) {
    if (t == NULL)
        return;
    pthread_mutex_lock(&t->lock);
    t->is_finishing = true;
    pthread_cond_broadcast(&t->given);
    pthread_mutex_unlock(&t->lock);
    for (int i = 0; i < t->count; i++)
        pthread_join(t->threads[i], NULL);
    pthread_cond_destroy(&t->given);
    pthread_mutex_destroy(&t->lock);
    g_free(t);
}
