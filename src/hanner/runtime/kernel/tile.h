// The hot loop, and the only code that differs between processors. All versions give equal sums.
//
//   sums[row][output] = Σ weights[input / 4][output][input % 4] × bytes[row][input]
//
// for BLOCK outputs and up to TILE_ROWS rows. A byte is a number from -127 to 127, plus ZERO.
#pragma once
#include "kernel.h"

// Four bytes that are read as one number.
typedef int32_t __attribute__((may_alias, aligned(1))) Quad;

#if defined(__AVX512VNNI__)
#include <immintrin.h>
enum { TILE_ROWS = 6, ZERO = 128 };

// `rows` is a constant wherever this is inlined, so that all the sums stay in registers.
static inline __attribute__((always_inline)) void tile_of(
    const int8_t *weights, const uint8_t *bytes, Size inputs, int rows, int32_t sums[][BLOCK]) {
    __m512i total[TILE_ROWS][4];
    for (int row = 0; row < rows; row++)
        for (int part = 0; part < 4; part++) total[row][part] = _mm512_setzero_si512();
    for (Size input = 0; input < inputs; input += 4, weights += 4 * BLOCK)
        for (int row = 0; row < rows; row++) {
            __m512i quad = _mm512_set1_epi32(*(const Quad *)(bytes + row * inputs + input));
            for (int part = 0; part < 4; part++)
                total[row][part] = _mm512_dpbusd_epi32(total[row][part], quad,
                                                       _mm512_loadu_si512(weights + 64 * part));
        }
    for (int row = 0; row < rows; row++)
        for (int part = 0; part < 4; part++)
            _mm512_storeu_si512(sums[row] + 16 * part, total[row][part]);
}

static inline void tile(const int8_t *weights, const uint8_t *bytes, Size inputs, Size rows,
                        int32_t sums[][BLOCK]) {
    switch (rows) {
        case 1: tile_of(weights, bytes, inputs, 1, sums); break;
        case 2: tile_of(weights, bytes, inputs, 2, sums); break;
        case 3: tile_of(weights, bytes, inputs, 3, sums); break;
        case 4: tile_of(weights, bytes, inputs, 4, sums); break;
        case 5: tile_of(weights, bytes, inputs, 5, sums); break;
        default: tile_of(weights, bytes, inputs, TILE_ROWS, sums);
    }
}

#elif defined(__AVX2__)
#include <immintrin.h>
enum { TILE_ROWS = 1, ZERO = 128 };

// Eight products are summed in 16 bits before they are widened, which saves three multiplications
// in eight. That cannot overflow: linear.py keeps the eight weights' sum within 128 for each sign.
static inline void tile(const int8_t *weights, const uint8_t *bytes, Size inputs, Size rows,
                        int32_t sums[][BLOCK]) {
    (void)rows;
    __m256i total[8], quads[4];
    for (int part = 0; part < 8; part++) total[part] = _mm256_setzero_si256();
    for (Size input = 0; input < inputs; input += 16, weights += 16 * BLOCK) {
        for (int i = 0; i < 4; i++)
            quads[i] = _mm256_set1_epi32(((const Quad *)(bytes + input))[i]);
        for (int part = 0; part < 8; part++) {
            __m256i narrow = _mm256_setzero_si256();
            for (int i = 0; i < 4; i++) {
                __m256i some = _mm256_loadu_si256((const __m256i *)weights + 8 * i + part);
                narrow = _mm256_add_epi16(narrow, _mm256_maddubs_epi16(quads[i], some));
            }
            __m256i wide = _mm256_madd_epi16(narrow, _mm256_set1_epi16(1));
            total[part] = _mm256_add_epi32(total[part], wide);
        }
    }
    for (int part = 0; part < 8; part++)
        _mm256_storeu_si256((__m256i *)sums[0] + part, total[part]);
}

#elif defined(__ARM_FEATURE_DOTPROD)
#include <arm_neon.h>
enum { TILE_ROWS = 1, ZERO = 0 };

static inline void tile(const int8_t *weights, const uint8_t *bytes, Size inputs, Size rows,
                        int32_t sums[][BLOCK]) {
    (void)rows;
    int32x4_t total[16];
    for (int part = 0; part < 16; part++) total[part] = vdupq_n_s32(0);
    for (Size input = 0; input < inputs; input += 4, weights += 4 * BLOCK) {
        int8x16_t quad = vreinterpretq_s8_s32(vdupq_n_s32(*(const Quad *)(bytes + input)));
        for (int part = 0; part < 16; part++)
            total[part] = vdotq_s32(total[part], vld1q_s8(weights + 16 * part), quad);
    }
    for (int part = 0; part < 16; part++) vst1q_s32(sums[0] + 4 * part, total[part]);
}

#else
enum { TILE_ROWS = 1, ZERO = 0 };

// GCC and Clang map these onto whatever vectors a processor has.
typedef int16_t __attribute__((vector_size(16), may_alias, aligned(1))) Shorts;
typedef int32_t __attribute__((vector_size(16), may_alias, aligned(1))) Longs;
typedef uint16_t __attribute__((vector_size(16))) ShortBits;
typedef uint32_t __attribute__((vector_size(16))) LongBits;

// The signed low half of each lane. A shift to the right gives the high half.
static inline Shorts low_bytes(Shorts lanes) { return (Shorts)((ShortBits)lanes << 8) >> 8; }
static inline Longs low_shorts(Longs lanes) { return (Longs)((LongBits)lanes << 16) >> 16; }

// As on AVX2, eight products are summed in 16 bits.
static inline void tile(const int8_t *weights, const uint8_t *bytes, Size inputs, Size rows,
                        int32_t sums[][BLOCK]) {
    (void)rows;
    Longs *total = (Longs *)sums[0];
    for (int part = 0; part < 16; part++) total[part] = (Longs){0};
    for (Size input = 0; input < inputs; input += 16, weights += 16 * BLOCK) {
        Shorts low[4], high[4];
        for (int i = 0; i < 4; i++) {
            Shorts quad = (Shorts)((Longs){0} + ((const Quad *)(bytes + input))[i]);
            low[i] = low_bytes(quad), high[i] = quad >> 8;
        }
        for (int part = 0; part < 16; part++) {
            Shorts narrow = {0};
            for (int i = 0; i < 4; i++) {
                Shorts some = ((const Shorts *)weights)[16 * i + part];
                narrow += low_bytes(some) * low[i] + (some >> 8) * high[i];
            }
            total[part] += low_shorts((Longs)narrow) + ((Longs)narrow >> 16);
        }
    }
}
#endif
