/* A minimal plugin: local scores and ends, computed inside submit. It declines everything else,
 * which libalnplug then runs on its fall-back.
 *
 *     cc -shared -fPIC -pthread plugin.c $(pkg-config --cflags alnplug) -o tiny.so
 *     alnplug check ./tiny.so
 */
#include <alnplug/plugin.h>
#include <pthread.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TICKETS 16
#define LONGEST 4096 /* keeps every score far inside 32 bits */
#define MAX(a, b) ((a) > (b) ? (a) : (b))

struct alnplug_instance {
    pthread_mutex_t lock;
    alnplug_ticket last;
    alnplug_completion open[TICKETS]; /* free where the ticket is 0 */
};

static alnplug_status fail(alnplug_message *message, alnplug_status status, const char *text) {
    if (message != NULL)
        (void)snprintf(message->text, sizeof message->text, "%s", text);
    return status;
}

/* The rule for growth: what a struct lacks is zero. */
static void copy_sized(void *to, size_t to_size, const void *from, size_t from_size) {
    memcpy(memset(to, 0, to_size), from, from_size < to_size ? from_size : to_size);
}

/* Reads the part of a struct that this plugin understands. All the rest must be zero. */
static alnplug_status read_part(void *to, size_t part, const void *from, size_t size) {
    if (size < part || size % 8 != 0)
        return ALNPLUG_INVALID;
    memcpy(to, from, part);
    for (size_t i = part; i < size; i++)
        if (((const char *)from)[i] != 0)
            return ALNPLUG_UNSUPPORTED;
    return ALNPLUG_OK;
}

#define READ(to, type, first_unused, from)                                                         \
    ((from) == NULL                                                                                \
         ? ALNPLUG_INVALID                                                                         \
         : read_part(to, offsetof(type, first_unused), from, *(const uint32_t *)(from)))

typedef struct request {
    alnplug_batch batch;
    alnplug_params params;
    alnplug_scoring scoring;
    alnplug_pool queries, targets;
} request;

static int is_gap(alnplug_gap gap) {
    return (uint32_t)gap.open <= 32767 && (uint32_t)gap.extend <= 32767;
}
static int is_score(int32_t score) {
    return score >= -127 && score <= 127;
}

static alnplug_status read_request(request *r, const alnplug_batch *batch) {
    if (batch == NULL || batch->size < offsetof(alnplug_batch, context))
        return ALNPLUG_INVALID;
    memset(r, 0, sizeof *r);
    alnplug_status status = read_part(
        &r->batch, batch->size < sizeof *batch ? batch->size : sizeof *batch, batch, batch->size);
    if (status != ALNPLUG_OK || r->batch.operation != ALNPLUG_ALIGN)
        return status != ALNPLUG_OK ? status : ALNPLUG_UNSUPPORTED;
    status = READ(&r->params, alnplug_params, flags, r->batch.params);
    status = status ? status : READ(&r->scoring, alnplug_scoring, flags, r->params.scoring);
    status = status ? status : READ(&r->queries, alnplug_pool, letters, r->batch.queries);
    status = status ? status : READ(&r->targets, alnplug_pool, letters, r->batch.targets);
    if (status != ALNPLUG_OK || r->params.mode != ALNPLUG_LOCAL ||
        r->queries.encoding != ALNPLUG_ASCII || r->targets.encoding != ALNPLUG_ASCII)
        return status != ALNPLUG_OK ? status : ALNPLUG_UNSUPPORTED;
    const alnplug_scoring *s = &r->scoring;
    const int is_valid = is_score(s->match) && is_score(s->mismatch) && is_score(s->ambiguous) &&
                         is_gap(s->deletion) && is_gap(s->insertion) &&
                         r->batch.hit_stride >= offsetof(alnplug_hit, target);
    return is_valid ? ALNPLUG_OK : ALNPLUG_INVALID;
}

static int base_at(const alnplug_pool *pool, uint64_t index) {
    const int letter = ((const unsigned char *)pool->data)[index] & ~0x20;
    return letter == 'U'                                                      ? 'T'
           : letter == 'A' || letter == 'C' || letter == 'G' || letter == 'T' ? letter
                                                                              : 0;
}

/* The target is the outer loop, so the first best cell is the one that the ABI asks for. */
static void align(const request *r, alnplug_sequence query, alnplug_sequence target,
                  alnplug_hit *hit) {
    const alnplug_scoring *s = &r->scoring;
    int32_t h[LONGEST + 1] = {0}, deletion[LONGEST + 1] = {0};
    for (uint32_t j = 1; j <= target.length; j++) {
        const int b = base_at(&r->targets, target.offset + j - 1);
        int32_t diagonal = 0, insertion = 0;
        for (uint32_t i = 1; i <= query.length; i++) {
            const int a = base_at(&r->queries, query.offset + i - 1);
            const int32_t step = diagonal + (a == 0 || b == 0 ? s->ambiguous
                                             : a == b         ? s->match
                                                              : s->mismatch);
            deletion[i] = MAX(deletion[i], h[i] - s->deletion.open) - s->deletion.extend;
            insertion = MAX(insertion, h[i - 1] - s->insertion.open) - s->insertion.extend;
            diagonal = h[i];
            h[i] = MAX(MAX(step, 0), MAX(deletion[i], insertion));
            if (h[i] > hit->score) {
                hit->score = h[i];
                hit->query_end = i;
                hit->target_end = j;
            }
        }
    }
}

static alnplug_status check_sequence(const alnplug_pool *pool, alnplug_sequence s) {
    if (s.flags != 0)
        return ALNPLUG_UNSUPPORTED;
    if (s.offset > pool->length || s.length > pool->length - s.offset)
        return ALNPLUG_INVALID;
    return s.length > LONGEST ? ALNPLUG_TOO_LARGE : ALNPLUG_OK;
}

static void run_batch(const request *r, alnplug_completion *done) {
    const alnplug_batch *b = &r->batch;
    for (uint64_t k = 0; k < b->job_count; k++) {
        alnplug_align_job job;
        alnplug_hit hit;
        memset(&hit, 0, sizeof hit);
        hit.status = read_part(&job, offsetof(alnplug_align_job, flags),
                               (const char *)b->jobs + k * b->job_stride, b->job_stride);
        hit.status = hit.status ? hit.status : check_sequence(&r->queries, job.query);
        hit.status = hit.status ? hit.status : check_sequence(&r->targets, job.target);
        if (hit.status == ALNPLUG_OK)
            align(r, job.query, job.target, &hit);
        else if (done->refused_count++ == 0)
            done->first_refused = k;
        copy_sized((char *)b->hits + k * b->hit_stride, b->hit_stride, &hit, sizeof hit);
    }
}

static alnplug_status tiny_submit(alnplug_instance *self, const alnplug_batch *batch,
                                  alnplug_ticket *ticket, alnplug_message *message) {
    request r;
    const alnplug_status status = read_request(&r, batch);
    if (status != ALNPLUG_OK)
        return fail(message, status, "this plugin takes valid batches of local scores, on ASCII");
    pthread_mutex_lock(&self->lock);
    alnplug_completion *done = self->open;
    while (done < self->open + TICKETS && done->ticket != 0)
        done++;
    if (done < self->open + TICKETS) {
        *ticket = done->ticket = ++self->last;
        done->context = r.batch.context;
        run_batch(&r, done);
    }
    pthread_mutex_unlock(&self->lock);
    return done < self->open + TICKETS ? ALNPLUG_OK : fail(message, ALNPLUG_BUSY, "poll first");
}

static alnplug_status tiny_poll(alnplug_instance *self, alnplug_ticket ticket, int64_t microseconds,
                                alnplug_completion *completion, alnplug_message *message) {
    (void)microseconds; /* every open ticket is done */
    alnplug_completion done = {0, 0, 0, NULL, 0, 0};
    pthread_mutex_lock(&self->lock);
    for (int i = 0; i < TICKETS && done.ticket == 0; i++)
        if (ticket == ALNPLUG_ANY_TICKET || ticket == self->open[i].ticket) {
            done = self->open[i];
            memset(&self->open[i], 0, sizeof done);
        }
    pthread_mutex_unlock(&self->lock);
    done.size = completion->size;
    copy_sized(completion, done.size, &done, sizeof done);
    if (done.ticket == 0)
        return fail(message, ticket == ALNPLUG_ANY_TICKET ? ALNPLUG_IDLE : ALNPLUG_INVALID,
                    "no such ticket");
    return fail(message, ALNPLUG_OK,
                done.refused_count > 0 ? "the job is invalid, too long or not plain" : "");
}

static alnplug_status tiny_init(const alnplug_config *config, alnplug_instance **instance,
                                alnplug_message *message) {
    /* The options that every plugin takes make no difference to this one. */
    for (const char *at = config->options; at != NULL && *at != '\0'; at += *at == ',') {
        const int is_threads = strncmp(at, "threads=", 8) == 0 && at[8] >= '0' && at[8] <= '9';
        if (!is_threads && strncmp(at, "memory=", 7) != 0 && strncmp(at, "device=", 7) != 0)
            return fail(message, ALNPLUG_INVALID, "the options are threads=N, memory= and device=");
        at += strcspn(at, ",");
    }
    *instance = (alnplug_instance *)calloc(1, sizeof **instance);
    if (*instance == NULL)
        return fail(message, ALNPLUG_OUT_OF_MEMORY, "out of memory");
    pthread_mutex_init(&(*instance)->lock, NULL);
    return ALNPLUG_OK;
}

static void tiny_fini(alnplug_instance *self) {
    pthread_mutex_destroy(&self->lock);
    free(self);
}

static alnplug_status tiny_describe(alnplug_instance *self, alnplug_description *description,
                                    alnplug_message *message) {
    (void)self;
    const alnplug_description d = {description->size,
                                   ALNPLUG_DEVICE_CPU,
                                   "CPU",
                                   ALNPLUG_HAS_LOCAL,
                                   LONGEST,
                                   LONGEST,
                                   UINT64_MAX,
                                   0,
                                   0,
                                   TICKETS};
    copy_sized(description, d.size, &d, sizeof d);
    return fail(message, ALNPLUG_OK, "");
}

const alnplug_plugin *alnplug_entry(uint32_t host_abi_version) {
    /* The size stops before the optional calls. */
    static const alnplug_plugin table = {offsetof(alnplug_plugin, extension),
                                         ALNPLUG_ABI_VERSION,
                                         "tiny",
                                         "1",
                                         tiny_init,
                                         tiny_submit,
                                         tiny_poll,
                                         tiny_fini,
                                         tiny_describe,
                                         NULL,
                                         NULL,
                                         NULL};
    (void)host_abi_version;
    return &table;
}
