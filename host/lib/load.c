/* Finding a plugin's file, and loading its table. */
#include "helpers.h"

#include <dirent.h>
#include <dlfcn.h>
#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define SUFFIX ".so"

/* Goes through the folders of the search. */
typedef struct search {
    const char *rest; /* of ALNPLUG_PATH, or NULL once the installed folder has been given */
    char folder[PATH_MAX];
} search;

static void search_begin(search *s) {
    s->rest = secure_getenv("ALNPLUG_PATH");
    if (s->rest == NULL)
        s->rest = "";
}

/* An empty entry is skipped. It does not mean the working directory. */
static bool search_next(search *s) {
    if (s->rest == NULL)
        return false;
    s->rest += strspn(s->rest, ":");
    const int length = (int)strcspn(s->rest, ":");
    if (length > 0) {
        (void)snprintf(s->folder, sizeof s->folder, "%.*s", length, s->rest);
        s->rest += length;
        return true;
    }
    static const char anchor = 0;
    Dl_info self;
    const char *slash = dladdr(&anchor, &self) != 0 ? strrchr(self.dli_fname, '/') : NULL;
    if (slash != NULL)
        (void)snprintf(s->folder, sizeof s->folder, "%.*s/alnplug", (int)(slash - self.dli_fname),
                       self.dli_fname);
    s->rest = NULL;
    return slash != NULL;
}

static alnplug_status find(const char *name, int length, char *path, alnplug_message *message) {
    alnplug_message folders = {""};
    search s;
    for (search_begin(&s); search_next(&s);) {
        if (snprintf(path, PATH_MAX, "%s/%.*s" SUFFIX, s.folder, length, name) < PATH_MAX &&
            access(path, F_OK) == 0)
            return ALNPLUG_OK;
        explain(&folders, "%s%s%s", folders.text, folders.text[0] != '\0' ? ", " : "", s.folder);
    }
    if (memmem(name, (size_t)length, SUFFIX, strlen(SUFFIX)) != NULL)
        return FAILURE(message, ALNPLUG_INVALID,
                       "no plugin is named '%.*s'; for a file here, write ./%.*s", length, name,
                       length, name);
    return FAILURE(message, ALNPLUG_INVALID, "no plugin is named '%.*s' in %s", length, name,
                   folders.text);
}

static alnplug_status check_table(const char *path, const alnplug_plugin *t,
                                  alnplug_message *message) {
    if (t == NULL)
        return FAILURE(message, ALNPLUG_INVALID, "%s gives no table", path);
    const uint32_t major = ALNPLUG_ABI_MAJOR(t->abi_version),
                   ours = ALNPLUG_ABI_MAJOR(ALNPLUG_ABI_VERSION);
    if (major != ours)
        return FAILURE(message, ALNPLUG_UNSUPPORTED,
                       "%s is too %s: it has ABI %u.%u, and this host needs %u.x", path,
                       major > ours ? "new" : "old", major, ALNPLUG_ABI_MINOR(t->abi_version),
                       ours);
    if (t->size < offsetof(alnplug_plugin, extension) || t->name == NULL || t->version == NULL ||
        t->init == NULL || t->submit == NULL || t->poll == NULL || t->fini == NULL ||
        t->describe == NULL)
        return FAILURE(message, ALNPLUG_INVALID, "%s has an incomplete table", path);
    return ALNPLUG_OK;
}

static alnplug_status load_file(const char *path, const alnplug_plugin **table,
                                alnplug_message *message) {
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    if (library == NULL)
        return FAILURE(message, ALNPLUG_INVALID, "cannot load the plugin %s", dlerror());
    void *symbol = dlsym(library, "alnplug_entry");
    dlclose(library);
    if (symbol == NULL)
        return FAILURE(message, ALNPLUG_INVALID,
                       "%s is not an alnplug plugin: it has no alnplug_entry", path);
    const alnplug_plugin *(*entry)(uint32_t);
    memcpy(&entry, &symbol, sizeof entry);
    const alnplug_plugin *found = entry(ALNPLUG_ABI_VERSION);
    const alnplug_status status = check_table(path, found, message);
    *table = status == ALNPLUG_OK ? found : NULL;
    return status;
}

alnplug_status alnplug_load(const char *plugin, const alnplug_plugin **table, const char **options,
                            alnplug_message *message) {
    if (plugin == NULL || table == NULL || options == NULL)
        return FAILURE(message, ALNPLUG_INVALID, "an argument of alnplug_load is NULL");
    *table = NULL;
    const char *end = strchrnul(plugin, ':');
    while (end[strcspn(end, "/=")] == '/') /* the colon is in a folder's name */
        end = strchrnul(end + 1, ':');
    const char *slash = memchr(plugin, '/', (size_t)(end - plugin));
    *options = *end == ':' ? end + 1 : end;
    if (end == plugin || end - plugin >= PATH_MAX)
        return FAILURE(message, ALNPLUG_INVALID,
                       "the plugin's name is empty, or too long for a path");
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%.*s", (int)(end - plugin), plugin);
    const alnplug_status status =
        slash != NULL ? ALNPLUG_OK : find(plugin, (int)(end - plugin), path, message);
    return status != ALNPLUG_OK ? status : load_file(path, table, message);
}

static bool came_earlier(const search *s) {
    search other;
    for (search_begin(&other); search_next(&other) && other.rest != s->rest;)
        if (strcmp(other.folder, s->folder) == 0)
            return true;
    return false;
}

void alnplug_list(void (*found)(void *context, const char *name, const char *path), void *context) {
    search s;
    for (search_begin(&s); search_next(&s);) {
        struct dirent **entries = NULL;
        const int count = came_earlier(&s) ? 0 : scandir(s.folder, &entries, NULL, alphasort);
        for (int i = 0; i < count; i++) {
            char *name = entries[i]->d_name, path[PATH_MAX];
            const int length = (int)strlen(name) - (int)strlen(SUFFIX);
            const size_t folder = strlen(s.folder);
            if (length > 0 && strcmp(name + length, SUFFIX) == 0 &&
                find(name, length, path, NULL) == ALNPLUG_OK &&
                strncmp(path, s.folder, folder) == 0 && strcmp(path + folder + 1, name) == 0) {
                name[length] = '\0';
                found(context, name, path);
            }
            free(entries[i]);
        }
        free(entries);
    }
}
