/* The inside of a session. */
#ifndef LIB_SESSION_H
#define LIB_SESSION_H

#include "copy.h"
#include "helpers.h"

#include <pthread.h>

typedef void *allocator(void *batch_context, uint64_t bytes);

/* An instance of a plugin. It ends when its last user lets go. */
typedef struct plugin_instance {
    const alnplug_plugin *table;
    alnplug_instance *instance;
    int users; /* the session, each submission that runs on it, and each call under way */
} plugin_instance;

typedef struct kept_pool {
    arena memory;
    const alnplug_pool *pool;
    const char *alphabet;
    struct kept_pool *next;
} kept_pool;

typedef struct kept_index {
    arena memory;
    const char *extension;
    const void *index;
    struct kept_index *next;
} kept_index;

typedef enum submission_state {
    SUBMISSION_HELD,    /* a thread is submitting or settling it */
    SUBMISSION_RUNNING, /* on `plugin` */
    SUBMISSION_WAITING, /* for the fall-back to take it */
    SUBMISSION_DONE
} submission_state;

/* A batch between submit and poll. Plugins get the submission as the batch's context. */
typedef struct submission {
    struct submission *next;
    alnplug_session *session;
    alnplug_ticket ticket;
    void *context;
    allocator *allocate;
    alnplug_hooks hooks;
    submission_state state;
    plugin_instance *plugin;
    alnplug_ticket plugin_ticket;
    bool has_fallen_back;
    const char *decliner, *excuse; /* the plugin that left work to the fall-back, and why */
    _Atomic bool lacks_blocks;     /* there were CIGARs, and no context to hold them */
    bool is_private; /* the library waits for it, so a poll for any ticket passes it by */

    arena memory;
    alnplug_batch *batch; /* as it is sent */
    /* Set if `batch` has been cut down to the refused jobs: where each came from, and goes. */
    const uint64_t *origins;
    uint8_t *all_hits;

    alnplug_status status;
    alnplug_completion completion;
    alnplug_message message;
} submission;

struct alnplug_session {
    alnplug_session_config config;
    arena memory;

    /* Held, before `lock`, to start a plugin instance or to change the pools, indexes or hooks. */
    pthread_mutex_t changing;
    kept_pool *pools;
    kept_index *indexes;
    bool has_noted; /* that the plugin declines work */

    pthread_mutex_t lock; /* guards the rest, and each submission's state */
    pthread_cond_t news;
    plugin_instance *current, *fallback;
    alnplug_hooks hooks;
    submission *submissions; /* oldest first */
    alnplug_ticket last_ticket;
    unsigned turn; /* between two instances that both have work */
    bool has_warned;
    struct stacks *spare_stacks;
};

/* plugin_instance.c. Hold `changing`, but not `lock`. `plugin` may be auto, or NULL for the default
 * fall-back. The new instance has one user, and the session's pools, indexes and hooks. */
alnplug_status instance_start(alnplug_session *s, const char *plugin, plugin_instance **out,
                              alnplug_message *message);
/* For any instance but the fall-back, which must take what the others decline. */
void instance_enforce_budget(const alnplug_session *s, const plugin_instance *instance);
alnplug_status instance_add_pool(const alnplug_session *s, const plugin_instance *e,
                                 const kept_pool *p, alnplug_message *message);
void instance_drop_pool(const plugin_instance *e, const alnplug_pool *pool);
/* For one that is no longer current. It may live on for its batches, but gives its copies back. */
void instance_retire(const alnplug_session *s, const plugin_instance *e);
alnplug_status instance_set_hooks(const plugin_instance *e, const alnplug_hooks *hooks,
                                  alnplug_message *message);

/* indexes.c. Hold `changing`. An instance that cannot take an index declines its batches. */
alnplug_status instance_add_indexes(const alnplug_session *s, const plugin_instance *e,
                                    alnplug_message *message);
void instance_drop_indexes(const alnplug_session *s, const plugin_instance *e);
void session_free_indexes(alnplug_session *s);

/* fallback.c. Hold `changing`. Afterwards there is a fall-back, unless this fails. */
alnplug_status session_start_fallback(alnplug_session *s, alnplug_message *message);

/* Neither lock may be held. Both accept NULL in `*which` or `e`. */
plugin_instance *instance_take(alnplug_session *s, plugin_instance *const *which);
void instance_release(alnplug_session *s, plugin_instance *e);

void session_log(const alnplug_session *s, int level, const char *text);

/* lopsided.c. Whether the batch should go straight to the fall-back. Hold neither lock. */
bool suits_processor(alnplug_session *s, const alnplug_batch *b);

/* submission.c. As alnplug_submit(), with any allocator. */
alnplug_status session_submit(alnplug_session *session, const alnplug_batch *batch,
                              allocator *allocate, bool is_private, alnplug_ticket *ticket,
                              alnplug_message *message);

/* fallback.c. The caller holds the submission, and neither lock. */

/* Sends the submission to a plugin instance, on which it then counts as a user. */
alnplug_status submission_send(submission *o, plugin_instance *e);

/* Takes the result of a submit or a poll on the submission's instance, and returns the submission's
 * next state: waiting or done. */
submission_state submission_settle(submission *o, plugin_instance *e, alnplug_status status);

/* Offers a waiting submission to the fall-back, and returns its next state. */
submission_state submission_fall_back(submission *o);

/* Warns once that the plugin failed, and after a lost device makes the fall-back current. */
void session_give_up(alnplug_session *s, plugin_instance *e, alnplug_status status,
                     const alnplug_message *cause);

#endif
