// Buffers cut from the caller's scratch memory. An arena with no memory only measures them.
#pragma once
#include "kernel.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)(start))
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)(start))
#endif

enum { CACHE_LINE = 64 };

typedef struct {
    char *memory;
    Size used;
} Arena;

// A gap follows each buffer, so that the address sanitiser sees an overrun into the next one.
static inline void *take(Arena *arena, Size count, Size item_size) {
    Size size = count * item_size, start = arena->used;
    arena->used += size + 2 * CACHE_LINE;
    if (!arena->memory) return 0;
    char *buffer = arena->memory + start;
    buffer += -(uintptr_t)buffer % CACHE_LINE;
    ASAN_POISON_MEMORY_REGION(buffer + size, CACHE_LINE);
    return buffer;
}

static inline void give_back(Arena arena) { ASAN_UNPOISON_MEMORY_REGION(arena.memory, arena.used); }
