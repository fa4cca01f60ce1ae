/* From Python's strings to pools. Only finding each string's bytes needs the GIL. */
#include "core.h"
#include "heap.h"

#include <unistd.h>

#define LONGEST_TEXT INT32_MAX
#define PREFETCH_ITEMS 32
#define CACHE_LINE 64

/* Every Python 3 has it, though its stable ABI lists it only from 3.10 on. */
#if Py_LIMITED_API < 0x030a0000
PyAPI_FUNC(const char *) PyUnicode_AsUTF8AndSize(PyObject *string, Py_ssize_t *size);
#endif

static const char *const side_names[SIDES] = {"queries", "targets", "qualities"};

void *allocate_large(size_t bytes) {
    void *block = malloc(bytes);
    if (block != NULL)
        prefer_huge_pages(block, bytes);
    return block;
}

void part_unload(part *p) {
    for (int side = 0; side < SIDES; side++) {
        free(p->sequences[side]);
        p->sequences[side] = NULL;
    }
}

static void free_part(PyObject *capsule) {
    part *p = UNWRAP(part, capsule);
    const session *keeper = p->keeper != NULL ? UNWRAP(session, p->keeper) : NULL;
    if (keeper != NULL && keeper->process == getpid()) {
        PyThreadState *state = PyEval_SaveThread();
        (void)alnplug_drop_pool(keeper->own, &p->pools[TARGETS], NULL);
        PyEval_RestoreThread(state);
    }
    Py_DecRef(p->keeper);
    part_unload(p);
    for (int side = 0; side < SIDES; side++)
        free(p->texts[side]);
    Py_DecRef(p->kept);
    free(p);
}

/* One side's items, as the caller gave them and as they are kept. */
typedef struct side_lists {
    PyObject *given, *kept;
    const char *name;
    PyObject *convert; /* turns what is neither str nor bytes into bytes */
} side_lists;

/* A list that grew with its items would be moved again and again, into fresh pages. */
static bool make_room(const side_lists *l) {
    if (l->given == Py_None || PyList_Size(l->kept) > 0)
        return true;
    PyObject *same = PyList_Append(l->kept, Py_None) == 0
                         ? PySequence_InPlaceRepeat(l->kept, PyList_Size(l->given))
                         : NULL;
    Py_DecRef(same);
    return same != NULL;
}

/* Returns the kept item, or NULL. */
static PyObject *keep_item(const side_lists *l, Py_ssize_t index) {
    PyObject *item = PyList_GetItem(l->given, index);
    if (item == NULL)
        return NULL;
    if (PyUnicode_CheckExact(item) || PyBytes_CheckExact(item))
        Py_IncRef(item);
    else
        item = PyObject_CallFunction(l->convert, "Osn", item, l->name, index);
    return item != NULL && PyList_SetItem(l->kept, index, item) == 0 ? item : NULL;
}

static bool find_text(const side_lists *l, Py_ssize_t index, text *out) {
    PyObject *item = keep_item(l, index);
    if (item == NULL)
        return false;
    char *bytes = NULL;
    if (PyUnicode_CheckExact(item))
        out->data = PyUnicode_AsUTF8AndSize(item, &out->length);
    else
        out->data = PyBytes_AsStringAndSize(item, &bytes, &out->length) == 0 ? bytes : NULL;
    if (out->data != NULL && out->length <= LONGEST_TEXT)
        return true;
    PyErr_Format(PyExc_ValueError, "%s[%zd] %s", l->name, index,
                 out->data == NULL ? "is not ASCII" : "has 2^31 letters or more");
    return false;
}

/* This is all that runs under the GIL for each item, and it waits mostly for the item's header. */
static bool gather_items(part *p, const side_lists *lists, Py_ssize_t most, double most_cells,
                         double width, double *cells) {
    for (; p->count < most && *cells < most_cells; p->count++) {
        const Py_ssize_t index = p->begin + p->count;
        double own = width;
        for (int side = 0; side < SIDES; side++) {
            if (p->texts[side] == NULL)
                continue;
            if (p->count + PREFETCH_ITEMS < most) {
                const char *ahead =
                    (char *)PyList_GetItem(lists[side].given, index + PREFETCH_ITEMS);
                if (ahead == NULL)
                    return false;
                __builtin_prefetch(ahead);
                __builtin_prefetch(ahead + CACHE_LINE / 2);
            }
            if (!find_text(&lists[side], index, &p->texts[side][p->count]))
                return false;
            own *= side != QUALITIES ? (double)p->texts[side][p->count].length + 1 : 1;
        }
        *cells += own;
    }
    return true;
}

PyObject *gather_part(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *given, *kept, *convert;
    Py_ssize_t begin, most;
    double most_cells, width, cells = 0;
    if (!PyArg_ParseTuple(arguments, "O!O!nnddO", &PyTuple_Type, &given, &PyTuple_Type, &kept,
                          &begin, &most, &most_cells, &width, &convert))
        return NULL;
    part *p = malloc(sizeof *p);
    if (p == NULL)
        return PyErr_NoMemory();
    *p = (part){.kept = kept, .begin = begin};
    Py_IncRef(kept);
    PyObject *capsule = PyCapsule_New(p, "part", free_part);
    side_lists lists[SIDES];
    bool is_ready = capsule != NULL;
    for (int side = 0; is_ready && side < SIDES; side++) {
        lists[side] = (side_lists){PyTuple_GetItem(given, side), PyTuple_GetItem(kept, side),
                                   side_names[side], convert};
        is_ready = lists[side].given != NULL && lists[side].kept != NULL && make_room(&lists[side]);
        if (is_ready && PyList_CheckExact(lists[side].kept))
            PyObject_GC_UnTrack(
                lists[side].kept); /* strings make no cycle, and take long to visit */
        if (is_ready && lists[side].given != Py_None &&
            (p->texts[side] = malloc((size_t)most * sizeof(text) + 1)) == NULL)
            is_ready = PyErr_NoMemory() != NULL;
    }
    if (is_ready && gather_items(p, lists, most, most_cells, width, &cells))
        return Py_BuildValue("Nnd", capsule, p->count, cells);
    Py_DecRef(capsule);
    return NULL;
}

#define FAIL(message, ...)                                                                         \
    ((void)snprintf((message)->text, sizeof(message)->text, __VA_ARGS__),                          \
     (alnplug_status)ALNPLUG_INVALID)

static uint8_t lesser(uint8_t a, uint8_t b) {
    return a < b ? a : b;
}

/* The usual case, in a form that compiles to vectors. Comparisons with letters would become a test
 * of bits, which does not. */
static bool are_plain(int side, const char *letters, size_t count) {
    uint8_t others = 0;
    for (size_t i = 0; side == QUALITIES && i < count; i++)
        others |= (uint8_t)(letters[i] - PHRED_OFFSET) >= PHRED_VALUES;
    for (size_t i = 0; side != QUALITIES && i < count; i++) {
        const uint8_t lower = (uint8_t)letters[i] | 0x20;
        others |= lesser(lesser(lesser(lower ^ 'a', lower ^ 'c'), lesser(lower ^ 'g', lower ^ 't')),
                         lower ^ 'n');
    }
    return others == 0;
}

static alnplug_status check_text(const part *p, int side, Py_ssize_t index, const settings *s,
                                 alnplug_message *message) {
    const text t = p->texts[side][index];
    for (Py_ssize_t at = 0; at < t.length; at++) {
        const uint8_t c = (uint8_t)t.data[at];
        if (side == QUALITIES ? (uint8_t)(c - PHRED_OFFSET) < PHRED_VALUES : s->is_allowed[c])
            continue;
        char shown[32];
        (void)snprintf(shown, sizeof shown,
                       c > '~'   ? "a character that is not ASCII"
                       : c < ' ' ? "'\\x%02x'"
                                 : "'%c'",
                       c);
        return FAIL(message, "%s[%zd] has %s at position %zd, which %s", side_names[side],
                    p->begin + index, shown, at,
                    side == QUALITIES ? "is no Phred + 33 quality"
                    : c == '*' || (c < 128 && (uint8_t)((c | 0x20) - 'a') < 26)
                        ? "only a protein has; give a matrix"
                        : "is no letter");
    }
    return ALNPLUG_OK;
}

static alnplug_status load_side(part *p, int side, const settings *s, alnplug_message *message) {
    const text *texts = p->texts[side], *queries = side == QUALITIES ? p->texts[QUERIES] : NULL;
    size_t length = 0;
    for (Py_ssize_t i = 0; i < p->count; i++) {
        if (queries != NULL && texts[i].length != queries[i].length)
            return FAIL(message, "qualities[%zd] has %zd values, and its query %zd letters",
                        p->begin + i, texts[i].length, queries[i].length);
        length += (size_t)texts[i].length;
    }
    const size_t bytes = (size_t)p->count * sizeof(alnplug_sequence) + length + 1;
    alnplug_sequence *places = p->sequences[side] = allocate_large(bytes);
    if (places == NULL)
        return search_lacks_memory(message);
    char *letters = (char *)(places + p->count);
    p->pools[side] = (alnplug_pool){sizeof(alnplug_pool), ALNPLUG_ASCII, letters, length,
                                    .quality_offset = PHRED_OFFSET};
    for (size_t i = 0, offset = 0; i < (size_t)p->count; offset += places[i++].length) {
        places[i] = (alnplug_sequence){offset, (uint32_t)texts[i].length, 0};
        const text ahead = texts[i + PREFETCH_ITEMS < (size_t)p->count ? i + PREFETCH_ITEMS : i];
        for (Py_ssize_t at = 0; at < ahead.length && at < 4L * CACHE_LINE; at += CACHE_LINE)
            __builtin_prefetch(ahead.data + at);
        memcpy(letters + offset, texts[i].data, places[i].length);
    }
    alnplug_status status = ALNPLUG_OK;
    p->is_plain[side] = are_plain(side, letters, length);
    for (Py_ssize_t i = 0; !p->is_plain[side] && status == ALNPLUG_OK && i < p->count; i++)
        status = check_text(p, side, i, s, message);
    return status;
}

alnplug_status part_load(part *p, const settings *s, alnplug_message *message) {
    alnplug_status status = ALNPLUG_OK;
    part_unload(p);
    for (int side = 0; status == ALNPLUG_OK && side < SIDES; side++)
        status = p->texts[side] != NULL ? load_side(p, side, s, message) : ALNPLUG_OK;
    p->pools[QUERIES].qualities = p->pools[QUALITIES].data;
    return status;
}

/* A copy on the device only saves time, so a failure to make one is none. */
PyObject *load_targets(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *capsules[3];
    if (!PyArg_ParseTuple(arguments, "OOO", &capsules[0], &capsules[1], &capsules[2]))
        return NULL;
    const session *own = UNWRAP(session, capsules[0]);
    const settings *s = own != NULL ? UNWRAP(settings, capsules[1]) : NULL;
    part *p = s != NULL ? UNWRAP(part, capsules[2]) : NULL;
    if (p == NULL)
        return NULL;
    alnplug_message message;
    PyThreadState *state = PyEval_SaveThread();
    const alnplug_status status = part_load(p, s, &message);
    const bool is_kept =
        status == ALNPLUG_OK && alnplug_register_pool(own->own, &p->pools[TARGETS],
                                                      s->scoring.alphabet, NULL) == ALNPLUG_OK;
    PyEval_RestoreThread(state);
    Py_IncRef(p->keeper = is_kept ? capsules[0] : NULL);
    return status == ALNPLUG_OK ? Py_BuildValue("") : raise_status(status, &message);
}
