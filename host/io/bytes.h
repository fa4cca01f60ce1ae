/* Copying bytes, and faster ways to fill a GString. */
#ifndef IO_BYTES_H
#define IO_BYTES_H

#include "heap.h"

#include <glib.h>
#include <string.h>

/* NULL for no bytes. GLib before 2.68 can do this only up to 4 GiB. */
static inline void *duplicate(const void *block, size_t count) {
    return count > 0 ? memcpy(g_malloc(count), block, count) : NULL;
}

/* As g_string_append_len(), which is slow for a few bytes. */
static inline void append_bytes(GString *to, const void *bytes, size_t count) {
    if (to->len + count >= to->allocated_len) {
        g_string_append_len(to, bytes, (gssize)count);
        return;
    }
    memcpy(to->str + to->len, bytes, count);
    to->str[to->len += count] = '\0';
}

static inline void append_text(GString *to, const char *text) {
    append_bytes(to, text, strlen(text));
}

/* Gives an empty string room that costs nothing until it is used, if that can be had. */
static inline void reserve_bytes(GString *text, size_t bytes) {
    char *room = text->len == 0 && bytes > text->allocated_len ? g_try_malloc(bytes + 1) : NULL;
    if (room == NULL)
        return;
    prefer_huge_pages(room, bytes);
    g_free(text->str);
    *text = (GString){room, 0, bytes + 1};
    *room = '\0';
}

#endif
