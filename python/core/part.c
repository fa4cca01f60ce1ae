/* From Python's strings to pools. Only finding each string's bytes needs the GIL. */
#include "core.h"

#define LONGEST_TEXT INT32_MAX
#define PREFETCH_ITEMS 8
#define PHRED_OFFSET 33

/* Every Python 3 has it, though its stable ABI lists it only from 3.10 on. */
#if Py_LIMITED_API < 0x030a0000
PyAPI_FUNC(const char *) PyUnicode_AsUTF8AndSize(PyObject *string, Py_ssize_t *size);
#endif

static const char *const side_names[SIDES] = {"queries", "targets", "qualities"};

void part_unload(part *p) {
    for (int side = 0; side < SIDES; side++) {
        free(p->sequences[side]);
        p->sequences[side] = NULL;
    }
}

static void free_part(PyObject *capsule) {
    part *p = UNWRAP(part, capsule);
    part_unload(p);
    for (int side = 0; side < SIDES; side++)
        free(p->texts[side]);
    Py_DecRef(p->lists);
    free(p);
}

/* `convert` turns any other item into bytes, which take its place in the list. */
static bool find_text(PyObject *list, Py_ssize_t index, const char *name, PyObject *convert,
                      text *out) {
    PyObject *item = PyList_GetItem(list, index);
    if (item != NULL && !PyUnicode_CheckExact(item) && !PyBytes_CheckExact(item)) {
        item = PyObject_CallFunction(convert, "Osn", item, name, index);
        if (item != NULL && PyList_SetItem(list, index, item) != 0)
            return false;
    }
    if (item == NULL)
        return false;
    char *bytes = NULL;
    if (PyUnicode_CheckExact(item))
        out->data = PyUnicode_AsUTF8AndSize(item, &out->length);
    else
        out->data = PyBytes_AsStringAndSize(item, &bytes, &out->length) == 0 ? bytes : NULL;
    if (out->data != NULL && out->length <= LONGEST_TEXT)
        return true;
    PyErr_Format(PyExc_ValueError, "%s[%zd] %s", name, index,
                 out->data == NULL ? "is not ASCII" : "has 2^31 letters or more");
    return false;
}

static bool gather_items(part *p, Py_ssize_t most, double most_cells, double width,
                         PyObject *convert, double *cells) {
    PyObject *lists[SIDES];
    Py_ssize_t end = 0;
    for (int side = 0; side < SIDES; side++)
        if ((lists[side] = PyTuple_GetItem(p->lists, side)) == NULL ||
            (lists[side] != Py_None && (end = PyList_Size(lists[side])) < 0))
            return false;
    most = most < end - p->begin ? most : end - p->begin;
    for (int side = 0; side < SIDES; side++)
        if (lists[side] != Py_None &&
            (p->texts[side] = malloc((size_t)most * sizeof(text) + 1)) == NULL)
            return PyErr_NoMemory() != NULL;
    for (; p->count < most && *cells < most_cells; p->count++) {
        double own = width;
        for (int side = 0; side < SIDES; side++) {
            if (p->texts[side] == NULL)
                continue;
            if (p->count + PREFETCH_ITEMS < most)
                __builtin_prefetch(
                    PyList_GetItem(lists[side], p->begin + p->count + PREFETCH_ITEMS));
            if (!find_text(lists[side], p->begin + p->count, side_names[side], convert,
                           &p->texts[side][p->count]))
                return false;
            own *= side != QUALITIES ? (double)p->texts[side][p->count].length + 1 : 1;
        }
        *cells += own;
    }
    return true;
}

PyObject *gather_part(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *lists, *convert;
    Py_ssize_t begin, most;
    double most_cells, width, cells = 0;
    if (!PyArg_ParseTuple(arguments, "O!nnddO", &PyTuple_Type, &lists, &begin, &most, &most_cells,
                          &width, &convert))
        return NULL;
    part *p = malloc(sizeof *p);
    if (p == NULL)
        return PyErr_NoMemory();
    *p = (part){.lists = lists, .begin = begin};
    Py_IncRef(lists);
    PyObject *capsule = PyCapsule_New(p, "part", free_part);
    if (capsule != NULL && gather_items(p, most, most_cells, width, convert, &cells))
        return Py_BuildValue("Nnd", capsule, p->count, cells);
    Py_DecRef(capsule);
    return NULL;
}

#define FAIL(message, ...)                                                                         \
    ((void)snprintf((message)->text, sizeof(message)->text, __VA_ARGS__),                          \
     (alnplug_status)ALNPLUG_INVALID)

/* The usual case, in a form that compiles to vectors. */
static bool are_plain(int side, const char *letters, size_t count) {
    uint8_t others = 0;
    for (size_t i = 0; side == QUALITIES && i < count; i++)
        others |= (uint8_t)(letters[i] - PHRED_OFFSET) >= PHRED_VALUES;
    for (size_t i = 0; side != QUALITIES && i < count; i++) {
        const uint8_t lower = (uint8_t)letters[i] | 0x20;
        others |=
            (lower != 'a') & (lower != 'c') & (lower != 'g') & (lower != 't') & (lower != 'n');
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
    const text *texts = p->texts[side];
    size_t length = 0;
    for (Py_ssize_t i = 0; i < p->count; i++) {
        if (side == QUALITIES && texts[i].length != p->texts[QUERIES][i].length)
            return FAIL(message, "qualities[%zd] has %zd values, and its query %zd letters",
                        p->begin + i, texts[i].length, p->texts[QUERIES][i].length);
        length += (size_t)texts[i].length;
    }
    alnplug_sequence *places = p->sequences[side] =
        malloc((size_t)p->count * sizeof *places + length + 1);
    if (places == NULL)
        return search_lacks_memory(message);
    char *letters = (char *)(places + p->count);
    p->pools[side] = (alnplug_pool){sizeof(alnplug_pool), ALNPLUG_ASCII, letters, length,
                                    .quality_offset = PHRED_OFFSET};
    for (size_t i = 0, offset = 0; i < (size_t)p->count; offset += places[i++].length) {
        places[i] = (alnplug_sequence){offset, (uint32_t)texts[i].length, 0};
        memcpy(letters + offset, texts[i].data, places[i].length);
    }
    alnplug_status status = ALNPLUG_OK;
    for (Py_ssize_t i = are_plain(side, letters, length) ? p->count : 0;
         status == ALNPLUG_OK && i < p->count; i++)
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

PyObject *load_targets(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *capsules[2];
    if (!PyArg_ParseTuple(arguments, "OO", &capsules[0], &capsules[1]))
        return NULL;
    const settings *s = UNWRAP(settings, capsules[0]);
    part *p = s != NULL ? UNWRAP(part, capsules[1]) : NULL;
    if (p == NULL)
        return NULL;
    alnplug_message message;
    PyThreadState *state = PyEval_SaveThread();
    const alnplug_status status = part_load(p, s, &message);
    PyEval_RestoreThread(state);
    return status == ALNPLUG_OK ? Py_BuildValue("") : raise_status(status, &message);
}

/* A copy on the device only saves time, so a failure to make one is none. */
PyObject *keep_targets(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *capsules[3];
    int keeps;
    if (!PyArg_ParseTuple(arguments, "OOOp", &capsules[0], &capsules[1], &capsules[2], &keeps))
        return NULL;
    const session *own = UNWRAP(session, capsules[0]);
    const settings *s = own != NULL ? UNWRAP(settings, capsules[1]) : NULL;
    const part *p = s != NULL ? UNWRAP(part, capsules[2]) : NULL;
    if (p == NULL)
        return NULL;
    PyThreadState *state = PyEval_SaveThread();
    (void)(keeps ? alnplug_register_pool(own->own, &p->pools[TARGETS], s->scoring.alphabet, NULL)
                 : alnplug_drop_pool(own->own, &p->pools[TARGETS], NULL));
    PyEval_RestoreThread(state);
    return Py_BuildValue("");
}
