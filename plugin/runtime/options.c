#include "options.h"

#include "message.h"
#include "util.h"

#include <ctype.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#define MAX_THREADS 1024
#define MOST_DEFAULT_THREADS 16
#define LEAST_MEMORY ((int64_t)1 << 20)
#define MOST_MEMORY ((int64_t)1 << 40)
#define DEFAULT_MEMORY ((int64_t)1 << 30)

typedef struct span {
    const char *at, *end;
} span;

static int length_of(span text) {
    return (int)min64(text.end - text.at, 100);
}

static bool equals(span text, const char *word) {
    return strlen(word) == (size_t)(text.end - text.at) && memcmp(text.at, word, strlen(word)) == 0;
}

/* Returns -1 unless the text starts with a number up to `most`. */
static int64_t take_number(span *text, int64_t most) {
    int64_t value = -1;
    for (; text->at < text->end && isdigit((unsigned char)*text->at); text->at++) {
        value = max64(value, 0) * 10 + (*text->at - '0');
        if (value > most)
            return -1;
    }
    return value;
}

static bool parse_memory(span text, int64_t *bytes) {
    static const char units[] = "KMG";
    *bytes = take_number(&text, MOST_MEMORY);
    const char *unit = text.at < text.end ? strchr(units, toupper((unsigned char)*text.at)) : NULL;
    if (unit != NULL) {
        const int64_t scale = (int64_t)1 << (10 * (unit - units + 1));
        *bytes = *bytes <= MOST_MEMORY / scale ? *bytes * scale : -1;
        text.at++;
    }
    return text.at == text.end && *bytes >= LEAST_MEMORY;
}

static bool parse_devices(span text, options *out) {
    out->device_count = 0;
    if (equals(text, "all"))
        return true;
    while (out->device_count < MAX_DEVICES) {
        const int64_t index = take_number(&text, 1023);
        out->devices[out->device_count++] = (int)index;
        if (index < 0 || text.at == text.end)
            return index >= 0;
        if (*text.at++ != '+')
            break;
    }
    return false;
}

static void append_word(char *list, size_t size, const char *word) {
    const size_t used = strlen(list);
    (void)snprintf(list + used, size - used, "%s%s", used > 0 ? ", " : "", word);
}

static alnplug_status parse_choice(span key, span value, const choice *choices, options *out,
                                   alnplug_message *message) {
    char keys[200] = "threads, memory, device";
    for (int i = 0; choices != NULL && choices[i].key != NULL; i++) {
        append_word(keys, sizeof keys, choices[i].key);
        if (!equals(key, choices[i].key))
            continue;
        char words[200] = "";
        for (int w = 0; choices[i].words[w] != NULL; w++) {
            out->chosen[i] = w;
            if (equals(value, choices[i].words[w]))
                return ALNPLUG_OK;
            append_word(words, sizeof words, choices[i].words[w]);
        }
        return FAIL(message, ALNPLUG_INVALID, "option %s=%.*s: expected one of %s", choices[i].key,
                    length_of(value), value.at, words);
    }
    return FAIL(message, ALNPLUG_INVALID, "unknown option '%.*s'; this plugin has %s",
                length_of(key), key.at, keys);
}

static alnplug_status parse_one(span item, const choice *choices, options *out,
                                alnplug_message *message) {
    const char *sign = memchr(item.at, '=', (size_t)(item.end - item.at));
    if (sign == NULL)
        return FAIL(message, ALNPLUG_INVALID, "option '%.*s' is not key=value", length_of(item),
                    item.at);
    const span key = {item.at, sign};
    span value = {sign + 1, item.end};
    const char *expected = NULL;
    if (equals(key, "threads")) {
        out->threads = (int)take_number(&value, MAX_THREADS);
        if (out->threads < 0 || value.at != value.end)
            expected = "a number from 0 to 1024";
    } else if (equals(key, "memory")) {
        out->has_memory = true;
        if (!parse_memory(value, &out->memory))
            expected = "a size from 1M to 1024G";
    } else if (equals(key, "device")) {
        if (!parse_devices(value, out))
            expected = "an index such as 0, up to 16 joined as in 0+1, or all";
    } else {
        return parse_choice(key, value, choices, out, message);
    }
    if (expected != NULL)
        return FAIL(message, ALNPLUG_INVALID, "option %.*s: expected %s", length_of(item), item.at,
                    expected);
    return ALNPLUG_OK;
}

static int default_threads(void) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return MOST_DEFAULT_THREADS; /* more processors than the set holds */
    return (int)clamp64(CPU_COUNT(&allowed), 1, MOST_DEFAULT_THREADS);
}

alnplug_status options_parse(const char *text, const choice *choices, options *out,
                             alnplug_message *message) {
    *out = (options){.threads = default_threads(), .memory = DEFAULT_MEMORY, .device_count = 1};
    while (text != NULL && *text != '\0') {
        const span item = {text, text + strcspn(text, ",")};
        TRY(parse_one(item, choices, out, message));
        text = *item.end == ',' ? item.end + 1 : item.end;
    }
    return ALNPLUG_OK;
}
