#include "gunzip.h"

#include <isa-l/igzip_lib.h>

#define INPUT_BYTES (256 << 10)
#define MAGIC 0x1f /* a member's first byte */

struct gunzip {
    input *in;
    enum { BETWEEN_MEMBERS, IN_HEADER, IN_DATA } place;
    bool is_bgzf, has_data; /* of the last member */
    struct isal_gzip_header header;
    struct inflate_state state;
    uint8_t extra[G_MAXUINT16];
    uint8_t bytes[INPUT_BYTES];
};

gunzip *gunzip_new(input *in) {
    gunzip *g = g_new0(gunzip, 1);
    g->in = in;
    isal_inflate_init(&g->state);
    return g;
}

static bool damaged(GError **error) {
    return FAILED(error,
                  "the compressed data is cut short or damaged, here or a little further on");
}

static bool find_member(gunzip *g, GError **error) {
    struct inflate_state *s = &g->state;
    for (; s->avail_in > 0 && *s->next_in == 0; s->avail_in--)
        s->next_in++;
    if (s->avail_in == 0)
        return true;
    if (*s->next_in != MAGIC)
        return FAILED(error, "the compressed data is followed by something else");
    isal_inflate_reset(s);
    s->crc_flag = ISAL_GZIP_NO_HDR_VER;
    isal_gzip_header_init(&g->header);
    g->header.extra = g->extra;
    g->header.extra_buf_len = sizeof g->extra;
    g->place = IN_HEADER;
    return true;
}

static bool read_header(gunzip *g, GError **error) {
    const int result = isal_read_gzip_header(&g->state, &g->header);
    if (result == ISAL_DECOMP_OK) {
        g->is_bgzf = g->header.extra_len >= 2 && memcmp(g->extra, "BC", 2) == 0;
        g->place = IN_DATA;
    }
    return result == ISAL_DECOMP_OK || result == ISAL_END_INPUT || damaged(error);
}

static bool read_data(gunzip *g, GError **error) {
    if (isal_inflate(&g->state) != ISAL_DECOMP_OK)
        return damaged(error);
    g->has_data = g->state.total_out > 0;
    if (g->state.block_state == ISAL_BLOCK_FINISH)
        g->place = BETWEEN_MEMBERS;
    return true;
}

ssize_t gunzip_read(gunzip *g, void *to, size_t most, GError **error) {
    struct inflate_state *s = &g->state;
    s->next_out = to;
    s->avail_out = (uint32_t)most;
    for (;;) {
        /* With no input left, the data may still have output to give. */
        const bool is_sound = g->place == IN_DATA     ? read_data(g, error)
                              : s->avail_in == 0      ? true
                              : g->place == IN_HEADER ? read_header(g, error)
                                                      : find_member(g, error);
        if (!is_sound)
            return -1;
        if (s->avail_out < most)
            return (ssize_t)(most - s->avail_out);
        if (s->avail_in > 0)
            continue;
        const ssize_t count = input_read(g->in, g->bytes, sizeof g->bytes, error);
        if (count <= 0)
            return count < 0 || (g->place != BETWEEN_MEMBERS && !damaged(error)) ? -1 : 0;
        s->next_in = g->bytes;
        s->avail_in = (uint32_t)count;
    }
}

bool gunzip_lacks_end_marker(const gunzip *g) {
    return g->is_bgzf && g->has_data;
}
