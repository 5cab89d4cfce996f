// One pass of a CRF along a text, in logs. Viterbi, forward and backward are all this pass.
//
// Only legal BIOES moves are made: from any closing tag to any opening one, or within a label.
#pragma once
#include "arithmetic.h"

static const float NEVER = -1e9f;
static const float SCORE_LIMIT = 1e4f;
// A tag is left out of a sum if it can add at most e^-12 of what the leading tag adds.
static const float NEGLIGIBLE = -12;

enum { LANES = 16 };

typedef enum { BEST_PATH, ALL_PATHS } Paths;

// arrivals[place][tag] + shifts[place] scores the paths up to that tag, without its own score.
// The shifts keep the floats small, and so exact.
typedef struct {
    float *arrivals;
    double *shifts;
} Sweep;

// The scores of one text's characters.
typedef struct {
    const Crf *crf;
    float *scores;
    Size length;
} Chain;

static inline float score_at(Chain chain, Size place, int32_t column) {
    return clamped(chain.scores[place * chain.crf->stride + column], SCORE_LIMIT);
}

static inline float largest(const float *values, Size count) {
    float top = values[0];
    for (Size i = 0; i < count; i++) top = larger(top, values[i]);
    return top;
}

static inline Size place_of_largest(const float *values, Size count) {
    float top = largest(values, count);
    Size place = 0;
    while (place < count - 1 && values[place] < top) place++;
    return place;
}

// A row of tags has room for whole vectors, so that the costly loops leave no remainder.
static inline Size row_size(const Crf *crf) { return (4 * crf->labels + LANES) / LANES * LANES; }

// Each last and I tag has two ways in, from its label's first tag and from its I.
static inline void ways_within(const Direction *way, Size labels, const float *restrict here,
                               float *restrict better, float *restrict shortfall) {
    const float *first = here, *inside = here + 3 * labels + 1;
    for (Size half = 0; half < 2 * labels; half += labels)
        for (Size label = 0; label < labels; label++) {
            float one = first[label] + way->within[half + label];
            float other = inside[label] + way->within[2 * labels + half + label];
            better[half + label] = larger(one, other);
            shortfall[half + label] = -magnitude(one - other);
        }
}

// The moves between entities grow with the square of the labels. But few closing tags are ever
// near the leading one, and `gains` tells which of them can matter.
static inline void best_step(const Direction *way, Size labels, const float *restrict here,
                             float *restrict next, float *restrict spare) {
    const float *closing = here + labels;
    Size count = 2 * labels + 1, leader = place_of_largest(closing, count);
    ways_within(way, labels, here, next + count, spare);
    for (Size to = 0; to < count; to++) next[to] = NEVER;
    for (Size from = 0; from < count; from++)
        if (closing[from] + way->gains[leader * count + from] >= closing[leader])
            for (Size to = 0; to < count; to++)
                next[to] = larger(next[to], closing[from] + way->moves[from * count + to]);
}

// Each sum is taken relative to its leading term, which `next` holds until the log is added.
static inline void sum_step(const Direction *way, Size labels, Size row, const float *restrict here,
                            float *restrict next, float *restrict shares, float *restrict sums) {
    const float *closing = here + labels;
    Size count = 2 * labels + 1, leader = place_of_largest(closing, count);
    float lead = closing[leader];
    for (Size tag = 0; tag < row; tag++) next[tag] = lead, shares[tag] = 0;
    for (Size from = 0; from < count; from++) shares[from] = closing[from] - lead;
    ways_within(way, labels, here, next + count, shares + count);
    for (float *share = shares; share < shares + row; share += LANES)
        for (int i = 0; i < LANES; i++) share[i] = exponential(share[i]);

    for (Size tag = 0; tag < row; tag++) sums[tag] = tag < count ? 0 : 1 + shares[tag];
    for (Size from = 0; from < count; from++)
        if (closing[from] + way->gains[leader * count + from] >= lead + NEGLIGIBLE)
            for (Size to = 0; to < count; to++)
                sums[to] += shares[from] * way->weights[from * count + to];
    for (Size first = 0; first < row; first += LANES)
        for (int i = 0; i < LANES; i++) next[first + i] += logarithm(sums[first + i]);
}

// `spare` is three rows.
static inline void sweep(Chain chain, bool is_leftward, Paths paths, Sweep out, float *spare) {
    const Direction *way = is_leftward ? &chain.crf->leftward : &chain.crf->rightward;
    Size labels = chain.crf->labels, tags = 4 * labels + 1, row = row_size(chain.crf);
    Size place = is_leftward ? chain.length - 1 : 0, step = is_leftward ? -1 : 1;
    float *here = spare, *arrivals = out.arrivals + place * row;
    for (Size tag = 0; tag < tags; tag++)
        arrivals[tag] = tag <= 2 * labels ? way->start[tag] : NEVER;
    out.shifts[place] = 0;

    for (Size left = chain.length - 1; left; left--, place += step) {
        for (Size tag = 0; tag < tags; tag++)
            here[tag] = arrivals[tag] + score_at(chain, place, way->columns[tag]);
        float top = largest(here, tags);
        for (Size tag = 0; tag < tags; tag++) here[tag] -= top;
        out.shifts[place + step] = out.shifts[place] + top;
        arrivals += step * row;
        if (paths == BEST_PATH)
            best_step(way, labels, here, arrivals, spare + row);
        else
            sum_step(way, labels, row, here, arrivals, spare + row, spare + 2 * row);
    }
}
