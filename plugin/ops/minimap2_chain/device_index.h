/* A minimap2 index on the cards, as gpu/minimap2_chain/layout.h has it. */
#ifndef MINIMAP2_CHAIN_DEVICE_INDEX_H
#define MINIMAP2_CHAIN_DEVICE_INDEX_H

#include "index.h"

alnplug_status minimizers_upload(void *set, resident *base, alnplug_message *message);

#endif
