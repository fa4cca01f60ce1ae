/* The inside of a session. */
#ifndef LIB_SESSION_H
#define LIB_SESSION_H

#include "copy.h"
#include "helpers.h"

#include <pthread.h>

typedef void *allocator(void *batch_context, uint64_t bytes);

/* An instance of a plugin. It ends when its last user lets go. */
typedef struct engine {
    const alnplug_plugin *table;
    alnplug_instance *instance;
    int users; /* the session, each order that runs on it, and each call under way */
} engine;

typedef struct kept_pool {
    arena memory;
    const alnplug_pool *pool;
    const char *alphabet;
    struct kept_pool *next;
} kept_pool;

typedef enum order_state {
    ORDER_HELD,    /* a thread is submitting or settling it */
    ORDER_RUNNING, /* on `engine` */
    ORDER_WAITING, /* for the fall-back to take it */
    ORDER_DONE
} order_state;

/* A batch between submit and poll. Plugins get the order as the batch's context. */
typedef struct order {
    struct order *next;
    alnplug_session *session;
    alnplug_ticket ticket;
    void *context;
    allocator *allocate;
    alnplug_hooks hooks;
    order_state state;
    engine *engine;
    alnplug_ticket engine_ticket;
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
} order;

struct alnplug_session {
    alnplug_session_config config;
    arena memory;

    /* Held, before `lock`, to start an engine or to change the pools or the hooks. */
    pthread_mutex_t changing;
    kept_pool *pools;
    bool has_noted; /* that the plugin declines work */

    pthread_mutex_t lock; /* guards the rest, and each order's state */
    pthread_cond_t news;
    engine *current, *fallback;
    alnplug_hooks hooks;
    order *orders; /* oldest first */
    alnplug_ticket last_ticket;
    unsigned turn; /* between two engines that both have work */
    bool has_warned;
};

/* engine.c. Hold `changing`, but not `lock`. `plugin` may be auto, or NULL for the default
 * fall-back. The new engine has one user, and the session's pools and hooks. */
alnplug_status engine_start(alnplug_session *s, const char *plugin, engine **out,
                            alnplug_message *message);
alnplug_status engine_register(const alnplug_session *s, const engine *e, const kept_pool *p,
                               alnplug_message *message);
void engine_drop(const engine *e, const alnplug_pool *pool);
/* For one that is no longer current. It may live on for its batches, but gives the pools back. */
void engine_retire(const alnplug_session *s, const engine *e);
alnplug_status engine_set_hooks(const engine *e, const alnplug_hooks *hooks,
                                alnplug_message *message);

/* Neither lock may be held. Both accept NULL in `*which` or `e`. */
engine *engine_take(alnplug_session *s, engine *const *which);
void engine_release(alnplug_session *s, engine *e);

void session_log(const alnplug_session *s, int level, const char *text);

/* orders.c. As alnplug_submit(), with any allocator. */
alnplug_status session_submit(alnplug_session *session, const alnplug_batch *batch,
                              allocator *allocate, bool is_private, alnplug_ticket *ticket,
                              alnplug_message *message);

/* fallback.c. The caller holds the order, and neither lock. */

/* Sends the order to an engine, on which it then counts as a user. */
alnplug_status order_send(order *o, engine *e);

/* Takes the result of a submit or a poll on the order's engine, and returns the order's next
 * state: waiting or done. */
order_state order_settle(order *o, engine *e, alnplug_status status);

/* Offers a waiting order to the fall-back, and returns its next state. */
order_state order_fall_back(order *o);

/* Warns once that the plugin failed, and after a lost device makes the fall-back current. */
void session_give_up(alnplug_session *s, engine *e, alnplug_status status,
                     const alnplug_message *cause);

#endif
