// Runs the kernel on 64-bit Arm Linux with no C library. It reads a picture of memory from standard
// input, runs the calls that the picture describes, and writes the picture back.
#include "kernel.h"

typedef struct {
    Network *network;
    Crf *crf;
    uint32_t *points;
    Size *bounds, texts, longest;
    float *scores;
    Decoding *decoding;
    Size pointer_count, pointers[];  // the words that hold an offset in place of an address
} Picture;

enum { READ = 63, WRITE = 64, EXIT = 93 };

static Size memory[1 << 21];
static char scratch[1 << 24];

static Size call(Size number, Size file, char *bytes, Size count) {
    register Size x8 __asm__("x8") = number, x0 __asm__("x0") = file, x2 __asm__("x2") = count;
    register char *x1 __asm__("x1") = bytes;
    __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2) : "memory");
    return x0;
}

static Size transfer(Size number, Size file, Size limit) {
    Size done = 0, step;
    while ((step = call(number, file, (char *)memory + done, limit - done)) > 0) done += step;
    return done;
}

void _start(void) {
    Size size = transfer(READ, 0, sizeof memory);
    Picture *p = (Picture *)memory;
    for (Size i = 0; i < p->pointer_count; i++) memory[p->pointers[i]] += (Size)memory;
    hanner_network(p->network, p->points, p->bounds, p->texts, p->longest, p->scores, scratch);
    hanner_decode(p->crf, p->scores, p->bounds, p->texts, p->longest, 1, p->decoding, scratch);
    transfer(WRITE, 1, size);
    call(EXIT, 0, 0, 0);
}
