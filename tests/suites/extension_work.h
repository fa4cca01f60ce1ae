/* One small batch of each of ksw2, seeding and chaining, with ref's answers. */
#ifndef SUITES_EXTENSION_WORK_H
#define SUITES_EXTENSION_WORK_H

#include "suites.h"

typedef struct extension_work extension_work;

extension_work *extension_work_new(void);
void extension_work_free(extension_work *work);

/* Registers the indexes and runs the batches, all at once. `succeeds` sees each status. A batch
 * that succeeds must have ref's hit. */
void extension_work_run(const extension_work *work, alnplug_session *session,
                        bool (*succeeds)(void *context, alnplug_status status), void *context);

#endif
