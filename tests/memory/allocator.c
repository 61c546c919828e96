#include "tests/memory/allocator.h"

#include "base/arena.h"
#include "base/map.h"

#include <cJSON.h>
#include <dirent.h>
#include <errno.h>
#include <execinfo.h>
#include <libxml/parser.h>
#include <libxml/xmlerror.h>
#include <libxml/xmlmemory.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CALLERS_COMPARED = 6 };

static size_t first_failure, last_failure;
static shortage_record record;
static allocation_listener *listener;

static uint32_t hash_callers(void)
{
    void *callers[CALLERS_COMPARED] = {0};
    backtrace(callers, CALLERS_COMPARED);
    return gni_hash_text((const char *)callers, sizeof callers);
}

static bool fails(void)
{
    record.allocations++;
    if (listener != NULL)
        listener(record.allocations, hash_callers());
    bool failing = record.allocations >= first_failure && record.allocations <= last_failure;
    if (failing)
        errno = ENOMEM;
    return failing;
}

static void *counted(void *block)
{
    record.leaked += block != NULL;
    return block;
}

/* tests/CMakeLists.txt reads the names that are to be wrapped from the lines that start with this. */
#define WRAP(name, type, ...)                                                                                          \
    type real_##name(__VA_ARGS__) __asm__("__real_" #name);                                                            \
    type wrap_##name(__VA_ARGS__) __asm__("__wrap_" #name);                                                            \
    type wrap_##name(__VA_ARGS__)

WRAP(free, void, void *block)
{
    record.leaked -= block != NULL;
    real_free(block);
}

WRAP(malloc, void *, size_t size)
{
    return fails() ? NULL : counted(real_malloc(size));
}

WRAP(calloc, void *, size_t count, size_t size)
{
    return fails() ? NULL : counted(real_calloc(count, size));
}

WRAP(aligned_alloc, void *, size_t alignment, size_t size)
{
    return fails() ? NULL : counted(real_aligned_alloc(alignment, size));
}

WRAP(realloc, void *, void *block, size_t size)
{
    return block == NULL ? wrap_malloc(size) : fails() ? NULL : real_realloc(block, size);
}

WRAP(reallocarray, void *, void *block, size_t count, size_t size)
{
    return block == NULL ? wrap_calloc(count, size) : fails() ? NULL : real_reallocarray(block, count, size);
}

WRAP(strdup, char *, const char *text)
{
    return fails() ? NULL : counted(real_strdup(text));
}

WRAP(strndup, char *, const char *text, size_t length)
{
    return fails() ? NULL : counted(real_strndup(text, length));
}

static int print_to_new_text(char **out, const char *format, va_list arguments)
{
    int length = fails() ? -1 : vasprintf(out, format, arguments);
    record.leaked += length >= 0;
    return length;
}

WRAP(asprintf, int, char **out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = print_to_new_text(out, format, arguments);
    va_end(arguments);
    return length;
}

/* What asprintf becomes under _FORTIFY_SOURCE. */
WRAP(__asprintf_chk, int, char **out, int level, const char *format, ...)
{
    (void)level;
    va_list arguments;
    va_start(arguments, format);
    int length = print_to_new_text(out, format, arguments);
    va_end(arguments);
    return length;
}

WRAP(scandir, int, const char *folder, struct dirent ***entries, int (*filter)(const struct dirent *),
     int (*compare)(const struct dirent **, const struct dirent **))
{
    int count = fails() ? -1 : real_scandir(folder, entries, filter, compare);
    record.leaked += count > 0 ? count + 1 : 0;
    return count;
}

WRAP(fopen, FILE *, const char *path, const char *mode)
{
    return fails() ? NULL : counted(real_fopen(path, mode));
}

WRAP(fdopen, FILE *, int descriptor, const char *mode)
{
    return fails() ? NULL : counted(real_fdopen(descriptor, mode));
}

WRAP(tmpfile, FILE *, void)
{
    return fails() ? NULL : counted(real_tmpfile());
}

WRAP(fclose, int, FILE *file)
{
    record.leaked--;
    return real_fclose(file);
}

/* Few of an arena's callers would ever be the one for which it needs a new block, so each is failed here. */
static bool arena_fails(gni_arena *arena)
{
    bool failing = fails();
    arena->failed |= failing;
    return failing;
}

WRAP(gni_arena_alloc, void *, gni_arena *arena, size_t count, size_t size)
{
    return arena_fails(arena) ? NULL : real_gni_arena_alloc(arena, count, size);
}

WRAP(gni_arena_copy, void *, gni_arena *arena, const void *items, size_t count, size_t size)
{
    return arena_fails(arena) ? NULL : real_gni_arena_copy(arena, items, count, size);
}

WRAP(gni_arena_string, char *, gni_arena *arena, const char *text)
{
    return text == NULL || arena_fails(arena) ? NULL : real_gni_arena_string(arena, text);
}

WRAP(gni_arena_substring, char *, gni_arena *arena, const char *text, size_t length)
{
    return arena_fails(arena) ? NULL : real_gni_arena_substring(arena, text, length);
}

#if LIBXML_VERSION < 21300
static void ignore_message(void *user, const char *format, ...)
{
    (void)user, (void)format;
}
#endif

void begin_shortage(size_t first, size_t last, allocation_listener *listen)
{
    /* These two are shared libraries, which the linker cannot reach into. */
    cJSON_InitHooks(&(cJSON_Hooks){wrap_malloc, wrap_free});
    xmlMemSetup(wrap_free, wrap_malloc, wrap_realloc, wrap_strdup);
    xmlInitParser();
#if LIBXML_VERSION < 21300
    xmlSetGenericErrorFunc(NULL, ignore_message);
#endif
    first_failure = first;
    last_failure = last;
    listener = listen;
    record = (shortage_record){0};
}

shortage_record end_shortage(void)
{
    xmlResetLastError(); /* libxml2 keeps its text until the next one. */
    first_failure = last_failure = 0;
    listener = NULL;
    return record;
}
