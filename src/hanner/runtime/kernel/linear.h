// Linear layers in int8. Each row of inputs has its own scale, so no row affects another.
#pragma once
#include "arithmetic.h"
#include "tile.h"

// `value` is from -127 to 127. The shift makes it positive, where a cast rounds down.
static inline uint8_t byte_of(float value) {
    return (uint8_t)((int32_t)(value + 128.5f) - 128 + ZERO);
}

// Returns the scale that takes the bytes back to the values.
static inline float quantise(const float *restrict values, Size count, uint8_t *restrict bytes) {
    float peak = 1e-6f;
    for (Size i = 0; i < count; i++) peak = larger(peak, magnitude(values[i]));
    float factor = 127 / peak;
    for (Size i = 0; i < count; i++) bytes[i] = byte_of(values[i] * factor);
    return peak / 127;
}

// out[rows][outputs] = (bytes[rows][inputs] × row_scales[rows]) · weights + bias
static inline void linear(const Linear *layer, const uint8_t *bytes, const float *row_scales,
                          Size rows, float *restrict out) {
    Size inputs = layer->inputs, outputs = layer->outputs;
    // A block of weights stays in the nearest cache while all the rows pass it.
    for (Size block = 0; block < outputs; block += BLOCK) {
        const int32_t *totals = layer->totals + block;
        const float *scales = layer->scales + block, *bias = layer->bias + block;
        for (Size first = 0; first < rows; first += TILE_ROWS) {
            int32_t sums[TILE_ROWS][BLOCK];
            Size count = fewer(rows - first, TILE_ROWS);
            tile(layer->weights + block * inputs, bytes + first * inputs, inputs, count, sums);
            for (Size row = 0; row < count; row++) {
                float *result = out + (first + row) * outputs + block;
                float row_scale = row_scales[first + row];
                for (int i = 0; i < BLOCK; i++)
                    result[i] =
                        (float)(sums[row][i] - ZERO * totals[i]) * scales[i] * row_scale + bias[i];
            }
        }
    }
}
