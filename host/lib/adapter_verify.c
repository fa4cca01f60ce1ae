/* --gpu-verify: comparing a hit with the aligner's own, and describing a difference. */
#include "adapter.h"

#include <stddef.h>
#include <stdio.h>

#define MOST_SHOWN 100000

typedef struct hit_head {
    alnplug_status status;
    uint32_t cigar_count;
    const uint32_t *cigar;
    int32_t fields[];
} hit_head;

/* A hit of either form. Its other fields lie before and after those of the CIGAR. */
typedef struct hit_parts {
    alnplug_status status;
    uint32_t cigar_count;
    const uint32_t *cigar;
    const void *before, *after;
    size_t bytes_before, bytes_after;
} hit_parts;

static hit_parts parts_of(const alnplug_call *call, const void *hit) {
    const alnplug_hit *core = hit;
    const hit_head *head = hit;
    if (call->operation != ALNPLUG_ALIGN)
        return (hit_parts){head->status,
                           head->cigar_count,
                           head->cigar,
                           hit,
                           head->fields,
                           0,
                           call->hit_size - sizeof *head};
    return (hit_parts){core->status,
                       core->cigar_count,
                       core->cigar,
                       &core->score,
                       &core->flags,
                       offsetof(alnplug_hit, cigar) - offsetof(alnplug_hit, score),
                       call->hit_size - offsetof(alnplug_hit, flags)};
}

static void print_words(const char *label, const void *words, size_t bytes) {
    (void)fputs(label, stderr);
    for (size_t i = 0; i < bytes / sizeof(int32_t); i++) {
        int32_t word;
        memcpy(&word, (const char *)words + i * sizeof word, sizeof word);
        (void)fprintf(stderr, " %d", word);
    }
}

static void print_hit(const char *label, const hit_parts *hit) {
    print_words(label, hit->before, hit->bytes_before);
    print_words("", hit->after, hit->bytes_after);
    (void)fputs(hit->cigar_count > 0 ? " " : " *", stderr);
    for (uint32_t i = 0; i < hit->cigar_count && i < MOST_SHOWN; i++)
        (void)fprintf(stderr, "%u%c", hit->cigar[i] >> 4, "MIDNSHP=XB??????"[hit->cigar[i] & 15]);
    (void)fputc('\n', stderr);
}

static void print_sequence(const char *label, const char *letters, const uint8_t *symbols,
                           alnplug_sequence s) {
    char piece[256];
    (void)fprintf(stderr, "  %s, %u symbols: ", label, s.length);
    for (uint32_t at = 0, count = 0; at < s.length && at < MOST_SHOWN; at += count) {
        for (count = 0; count < sizeof piece && at + count < s.length; count++) {
            const uint8_t code = symbols[s.offset + at + count];
            piece[count] = (char)(letters == NULL          ? code
                                  : code < strlen(letters) ? letters[code]
                                                           : '?');
        }
        (void)fwrite(piece, 1, count, stderr);
    }
    (void)fputc('\n', stderr);
}

void alnplug_adapter_compare(alnplug_adapter *adapter, const alnplug_call *call,
                             const char *function, const void *own_hit) {
    if (call->hit_size <
        (call->operation == ALNPLUG_ALIGN ? offsetof(alnplug_hit, target) : sizeof(hit_head)))
        DIE(adapter, EXIT_FAILED, "--gpu-verify: the hit of %s is too short to compare", function);
    const hit_parts theirs = parts_of(call, call->hit), own = parts_of(call, own_hit);
    if (theirs.status == own.status && theirs.cigar_count == own.cigar_count &&
        memcmp(theirs.before, own.before, own.bytes_before) == 0 &&
        memcmp(theirs.after, own.after, own.bytes_after) == 0 &&
        (own.cigar_count == 0 ||
         memcmp(theirs.cigar, own.cigar, own.cigar_count * sizeof *own.cigar) == 0))
        return;
    const alnplug_sequence *sides = call->job;
    flockfile(stderr);
    adapter_say(adapter,
                "--gpu-verify: the %s plugin and %s differ. Numbers are the 32-bit words of the "
                "structs of %s.",
                alnplug_current(adapter->session)->name, function,
                adapter->config.extension != NULL ? adapter->config.extension : "plugin.h");
    print_sequence("query", call->letters, call->query, sides[0]);
    print_sequence("target", call->letters, call->target, sides[1]);
    print_words("  params:", call->params, *(const uint32_t *)call->params);
    print_words("  \n  job, from its flags on:", sides + 2, call->job_size - 2 * sizeof *sides);
    (void)fputc('\n', stderr);
    print_hit("  the plugin's hit:", &theirs);
    print_hit("  the aligner's:", &own);
    adapter_exit(adapter, EXIT_FAILED);
}
