/* Linked into a test, or preloaded into a command. There, SCARCE_BLOCK=N or SCARCE_THREAD=N fails
 * that request of main(), whoever makes it, and SCARCE_MARK names a file that is made if it does.
 */
#include "scarcity.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* LeakSanitizer excuses the dynamic linker's blocks only if it sees who called: by tail calls. */
#ifndef __clang__
#pragma GCC optimize("O2")
#endif

#define MOST_BLOCKS 1024

/* The sanitizers allocate before they are ready. */
#define EARLY __attribute__((no_sanitize("address", "thread", "undefined")))
#define CALLER __builtin_return_address(0)
#define NEXT(name)                                                                                 \
    static __typeof__(name) *next;                                                                 \
    if (next == NULL)                                                                              \
    *(void **)&next = dlsym(RTLD_NEXT, #name)

enum { BLOCK, THREAD };

static _Atomic long failing, requests;
static _Atomic bool lasts, has_failed;
static int only_kind = -1; /* set in a command */
static _Atomic(void *) blocks[MOST_BLOCKS];

/* Plugins lie in a folder named alnplug. */
EARLY static bool is_ours(void *code) {
    static const char folder[] = "/alnplug/";
    Dl_info where;
    const char *name = dladdr(code, &where) != 0 ? strrchr(where.dli_fname, '/') : NULL;
    const ptrdiff_t back = (ptrdiff_t)strlen(folder) - 1;
    return name != NULL &&
           (strstr(name, "/libalnplug.so") != NULL ||
            (name - where.dli_fname >= back && strstr(name - back, folder) != NULL));
}

EARLY static bool counts(void *caller, int kind) {
    return failing > 0 && (only_kind < 0 ? is_ours(caller) : kind == only_kind);
}

static bool fails(void) {
    const long number = ++requests;
    if (number < failing || (number > failing && !lasts))
        return false;
    has_failed = true;
    const char *mark = getenv("SCARCE_MARK");
    if (mark != NULL)
        close(creat(mark, 0600));
    errno = ENOMEM;
    return true;
}

EARLY static void *replace(void *old, void *block) {
    for (int i = 0; only_kind < 0 && old != block && i < MOST_BLOCKS; i++) {
        void *expected = old;
        if (blocks[i] == old && atomic_compare_exchange_strong(&blocks[i], &expected, block))
            break;
    }
    return block;
}

#define ALLOCATE(call) (!counts(CALLER, BLOCK) ? (call) : fails() ? NULL : replace(NULL, call))

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
EARLY void *malloc(size_t bytes) {
    NEXT(malloc);
    return ALLOCATE(next(bytes));
}

EARLY void *calloc(size_t count, size_t bytes) {
    NEXT(calloc);
    return ALLOCATE(next(count, bytes));
}

EARLY void *aligned_alloc(size_t alignment, size_t bytes) {
    NEXT(aligned_alloc);
    return ALLOCATE(next(alignment, bytes));
}

EARLY void *realloc(void *block, size_t bytes) {
    NEXT(realloc);
    if (!counts(CALLER, BLOCK))
        return next(block, bytes);
    if (fails())
        return NULL;
    replace(block, NULL);
    return replace(NULL, next(block, bytes));
}

EARLY void free(void *block) {
    static void (*next)(void *);
    static volatile bool has_looked; /* dlsym() may free, and that block is left alone */
    if (!has_looked) {
        has_looked = true;
        *(void **)&next = dlsym(RTLD_NEXT, "free");
    }
    if (failing > 0)
        replace(block, NULL);
    if (next != NULL)
        next(block);
}

EARLY void *mmap(void *address, size_t bytes, int protection, int flags, int file, off_t offset) {
    NEXT(mmap);
    return counts(CALLER, BLOCK) && fails() ? MAP_FAILED
                                            : next(address, bytes, protection, flags, file, offset);
}

int asprintf(char **text, const char *format, ...) {
    if (counts(CALLER, BLOCK) && fails())
        return -1;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(text, format, arguments);
    va_end(arguments);
    return length;
}

EARLY int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*body)(void *),
                         void *argument) {
    NEXT(pthread_create);
    return counts(CALLER, THREAD) && fails() ? EAGAIN : next(thread, attributes, body, argument);
}

#ifdef SCARCITY_PRELOADED
typedef int main_function(int, char **, char **);
static main_function *real_main;

static int scarce_main(int argc, char **argv, char **environment) {
    const char *thread = getenv("SCARCE_THREAD"), *block = getenv("SCARCE_BLOCK");
    only_kind = thread != NULL ? THREAD : BLOCK;
    scarcity_begin(strtol(thread != NULL  ? thread
                          : block != NULL ? block
                                          : "0",
                          NULL, 10),
                   thread != NULL);
    return real_main(argc, argv, environment);
}

int __libc_start_main(main_function *main, int argc, char **argv, void *init, void *fini,
                      void *loader_fini, void *stack_end);
int __libc_start_main(main_function *main, int argc, char **argv, void *init, void *fini,
                      void *loader_fini, void *stack_end) {
    NEXT(__libc_start_main);
    real_main = main;
    return next(scarce_main, argc, argv, init, fini, loader_fini, stack_end);
}
#endif
// NOLINTEND(readability-inconsistent-declaration-parameter-name,bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

void scarcity_begin(long number, bool is_lasting) {
    requests = 0;
    has_failed = false;
    lasts = is_lasting;
    failing = number;
}

bool scarcity_end(long *leaked) {
    failing = 0;
    *leaked = 0;
    for (int i = 0; i < MOST_BLOCKS; i++)
        *leaked += atomic_exchange(&blocks[i], NULL) != NULL;
    return has_failed;
}
