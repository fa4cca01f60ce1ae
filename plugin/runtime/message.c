#include "message.h"

#include <stdarg.h>
#include <stdio.h>

void message_set(alnplug_message *message, const char *format, ...) {
    if (message == NULL)
        return;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message->text, sizeof message->text, format, arguments);
    va_end(arguments);
    for (char *c = message->text; *c != '\0'; c++)
        if ((unsigned char)*c < ' ')
            *c = '?';
}
