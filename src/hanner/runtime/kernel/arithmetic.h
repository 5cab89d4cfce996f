// Elementary functions that a compiler can vectorise. They use only the four basic operations, in
// a fixed order, so every processor gives the same bits.
#pragma once
#include "kernel.h"

typedef union {
    float value;
    int32_t bits;
} Float;

static inline Size fewer(Size a, Size b) { return a < b ? a : b; }
static inline Size more(Size a, Size b) { return a > b ? a : b; }
static inline float smaller(float a, float b) { return a < b ? a : b; }
static inline float larger(float a, float b) { return a > b ? a : b; }
static inline float magnitude(float x) { return __builtin_fabsf(x); }
static inline float clamped(float x, float limit) { return smaller(larger(x, -limit), limit); }

// tanh, as a ratio of polynomials that was fitted to be within 0.00006 of it, and below 1.
static inline float squashed(float x) {
    x = clamped(x, 5.2f);
    float square = x * x;
    return x * (1572.3759f + square * (158.9303f + square)) /
           (1572.7435f + square * (682.1374f + square * 19.5685f));
}

static inline float sigmoid(float x) { return 0.5f + 0.5f * squashed(0.5f * x); }

static const float LOG_TWO = 0.69314718f;

// A power of two, times Taylor's series for the rest. Arguments count as at most 80 in size.
static inline float exponential(float x) {
    x = clamped(x, 80);
    int32_t exponent = (int32_t)(x * (1 / LOG_TWO) + 127.5f);
    x -= (float)(exponent - 127) * LOG_TWO;
    float series = 1 + x * (1 + x * (1 / 2.f + x * (1 / 6.f + x * (1 / 24.f + x * (1 / 120.f)))));
    return series * (Float){.bits = exponent << 23}.value;
}

// For x > 0: a power of two, plus the series of 2 atanh for the rest, which is from √½ to √2.
static inline float logarithm(float x) {
    int32_t bits = (Float){.value = x}.bits;
    int32_t exponent = (bits - (Float){.value = 0.70710678f}.bits) >> 23;
    float rest = (Float){.bits = bits - exponent * (1 << 23)}.value;
    float ratio = (rest - 1) / (rest + 1), square = ratio * ratio;
    float series = ratio * (2 + square * (2 / 3.f + square * (2 / 5.f + square * (2 / 7.f))));
    return (float)exponent * LOG_TWO + series;
}
