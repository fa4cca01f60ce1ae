/* SAM text. */
#include "record.h"

#include "heap.h"

#include <htslib/sam.h>

#include <stdatomic.h>

#define LONGEST_QUERY_NAME 254
#define PREFETCH_NAMES 16
#define OTHER_FORMATS "; --format paf or tsv can hold it"

static bool is_printable(const char *name) {
    while (g_ascii_isgraph(*name))
        name++;
    return *name == '\0';
}

static guint64 hash_of(const char *name) {
    guint64 hash = 0;
    while (*name != '\0')
        hash = (hash ^ (guint8)*name++) * 0x9e3779b97f4a7c15U;
    return hash;
}

/* Among the targets that are not empty, or SIZE_MAX. With --paired there are millions, and a cache
 * miss for each would take longer than aligning it, so this table is one whose slots can be
 * prefetched. A slot has 32 bits of the hash over the target's number, from 1. */
static size_t first_repeated_name(const reads *targets) {
    const size_t count = reads_count(targets),
                 bits = g_bit_storage(count + count / 2) + (count == 0),
                 mask = ((size_t)1 << bits) - 1;
    g_autofree guint64 *slots = g_new0(guint64, mask + 1);
    prefer_huge_pages(slots, (mask + 1) * sizeof *slots);
    guint64 hashes[PREFETCH_NAMES] = {0};
    for (size_t next = 0; next < count + PREFETCH_NAMES; next++) {
        const guint64 hash = hashes[next % PREFETCH_NAMES];
        if (next < count) {
            hashes[next % PREFETCH_NAMES] = hash_of(reads_name(targets, next));
            __builtin_prefetch(&slots[hashes[next % PREFETCH_NAMES] >> (64 - bits)], 1);
        }
        const size_t i = next - PREFETCH_NAMES;
        if (next < PREFETCH_NAMES || reads_at(targets, i)->length == 0)
            continue;
        size_t slot = hash >> (64 - bits);
        for (; slots[slot] != 0; slot = (slot + 1) & mask)
            if (slots[slot] >> 32 == hash >> 32 &&
                strcmp(reads_name(targets, (guint32)slots[slot] - 1), reads_name(targets, i)) == 0)
                return i;
        slots[slot] = hash >> 32 << 32 | (i + 1);
    }
    return SIZE_MAX;
}

static gpointer find_repeated_name(gpointer targets) {
    return GSIZE_TO_POINTER(first_repeated_name(targets)); // NOLINT(performance-no-int-to-ptr)
}

/* Returns the first target whose name SAM does not allow, or SIZE_MAX. An empty target can have no
 * mapped record, and is not allowed in the header. */
static size_t append_targets(const reads *targets, GString *out) {
    for (size_t i = 0; i < reads_count(targets); i++) {
        const char *name = reads_name(targets, i);
        if (reads_at(targets, i)->length == 0)
            continue;
        if (*name == '*' || *name == '=' || !is_printable(name))
            return i;
        append_text(out, "@SQ\tSN:");
        append_text(out, name);
        append_text(out, "\tLN:");
        append_number(out, reads_at(targets, i)->length);
        g_string_append_c(out, '\n');
    }
    return SIZE_MAX;
}

/* Of names that SAM's rules forbid, but that samtools reads. */
static void warn_once_of(const char *name, const char *forbidden, const char *side) {
    static atomic_flag has_warned = ATOMIC_FLAG_INIT;
    const char *found = strpbrk(name, forbidden);
    if (found != NULL && !atomic_flag_test_and_set(&has_warned))
        program_say("warning: the %s name %.80s has '%c', which SAM does not allow; such names are "
                    "written as they are, and strict tools may refuse them",
                    side, name, *found);
}

bool sam_header(const settings *s, const reads *targets, GString *out, GError **error) {
    GThread *search = g_thread_try_new("names", find_repeated_name, (gpointer)targets, NULL);
    reserve_bytes(out, targets->names->len + 22 * reads_count(targets) + 4096);
    g_string_append(out, "@HD\tVN:1.6\tSO:unsorted\tGO:query\n");
    const size_t unfit = append_targets(targets, out),
                 repeated = search != NULL ? GPOINTER_TO_SIZE(g_thread_join(search))
                                           : first_repeated_name(targets),
                 first = MIN(unfit, repeated);
    if (first != SIZE_MAX)
        return FAILED(error, "%s, record %zu (%.80s): %s" OTHER_FORMATS, s->target_path, first + 1,
                      reads_name(targets, first),
                      first == unfit
                          ? "in SAM a target needs an ASCII name that begins with neither * nor ="
                          : "an earlier target has this name, and a SAM header cannot repeat it");
    for (size_t i = 0; i < reads_count(targets); i++)
        warn_once_of(reads_name(targets, i), "\\,\"`'()[]{}<>", "target");
    if (s->read_group != NULL)
        g_string_append_printf(out, "%s\n", s->read_group);
    g_string_append(out, "@PG\tID:alnplug\tPN:alnplug\tVN:" PACKAGE_VERSION "\tCL:alnplug ");
    for (const char *c = s->command_line; *c != '\0'; c++)
        g_string_append_c(out, g_ascii_isprint(*c) ? *c : '?');
    g_string_append_c(out, '\n');
    return true;
}

bool sam_check_name(const char *name, GError **error) {
    if (strlen(name) > LONGEST_QUERY_NAME)
        return FAILED(error, "SAM allows a name of at most %d characters" OTHER_FORMATS,
                      LONGEST_QUERY_NAME);
    if (*name == '@' || !is_printable(name))
        return FAILED(
            error, "in SAM a query needs an ASCII name that does not begin with @" OTHER_FORMATS);
    warn_once_of(name, "@", "query");
    return true;
}

static void append_clip(GString *out, size_t length) {
    if (length == 0)
        return;
    append_number(out, (gint64)length);
    g_string_append_c(out, 'S');
}

static void append_sequence(const record *r, GString *out) {
    const size_t length = r->strand->len, begin = out->len + 1;
    append_field(out, length > 0 ? r->strand->str : "*");
    for (size_t i = begin; r->settings->scoring.matrix != NULL && i < begin + length; i++)
        if (out->str[i] == '*') /* a stop, which SAM cannot hold */
            out->str[i] = 'X';
    if (length == 0 || reads_qualities(r->queries, r->query) == NULL) {
        append_field(out, "*");
        return;
    }
    const char *qualities = reads_qualities(r->queries, r->query);
    g_string_append_c(out, '\t');
    append_bytes(out, qualities, length);
    char *written = out->str + out->len - length;
    if (record_is_reverse(r))
        for (size_t i = 0; i < length; i++)
            written[i] = qualities[length - 1 - i];
}

static void end_line(const record *r, GString *out) {
    if (r->settings->read_group != NULL) {
        append_field(out, "RG:Z:");
        append_text(out, r->settings->read_group_id);
    }
    g_string_append_c(out, '\n');
}

void sam_append(const record *r, GString *out) {
    append_text(out, reads_name(r->queries, r->query));
    if (r->hit == NULL) {
        append_number_field(out, BAM_FUNMAP);
        g_string_append(out, "\t*\t0\t0\t*\t*\t0\t0");
        append_sequence(r, out);
        end_line(r, out);
        return;
    }
    append_number_field(out, (record_is_reverse(r) ? BAM_FREVERSE : 0) |
                                 (r->is_secondary ? BAM_FSECONDARY : 0));
    append_field(out, reads_name(r->targets, r->hit->target));
    append_number_field(out, r->hit->target_begin + 1);
    append_text(out, "\t255\t");
    append_clip(out, r->hit->query_begin);
    const tally t = record_append_cigar(r, out);
    append_clip(out, r->strand->len - r->hit->query_end);
    append_text(out, "\t*\t0\t0");
    append_sequence(r, out);
    record_append_tags(r, t, out);
    end_line(r, out);
}
