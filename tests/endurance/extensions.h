/* The extensions' conformance cases, on a session that may swap its plugin meanwhile. */
#ifndef ENDURANCE_EXTENSIONS_H
#define ENDURANCE_EXTENSIONS_H

#include "check/conformance.h"

/* The number picks the extension, and seeds its cases. */
bool run_extension(conformance *e, alnplug_session *session, long number);

#endif
