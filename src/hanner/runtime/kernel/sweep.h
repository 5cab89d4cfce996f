// One pass of a CRF along a text, in logs. Viterbi, forward and backward are all this pass.
//
// Only legal BIOES moves are made: from any closing tag to any opening one, or within a label.
#pragma once
#include "arithmetic.h"

static const float NEVER = -1e9f;
static const float SCORE_LIMIT = 1e4f;
// A tag is left out of a sum if it can add at most e^-12 of what the leading tag adds.
static const float NEGLIGIBLE = -12;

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

// With many labels this is the costly part, but few closing tags are ever near the leader.
static inline void move_between(const Direction *way, Paths paths, Size count,
                                const float *restrict closing, float *restrict opening) {
    Size leader = place_of_largest(closing, count);
    const float *gains = way->gains + leader * count;
    float lead = closing[leader], least = lead + (paths == ALL_PATHS ? NEGLIGIBLE : 0);
    for (Size to = 0; to < count; to++) opening[to] = paths == ALL_PATHS ? 0 : NEVER;
    for (Size from = 0; from < count; from++) {
        if (closing[from] + gains[from] < least) continue;
        if (paths == ALL_PATHS) {
            const float *weights = way->weights + from * count;
            float share = exponential(closing[from] - lead);
            for (Size to = 0; to < count; to++) opening[to] += share * weights[to];
        } else {
            const float *moves = way->moves + from * count;
            for (Size to = 0; to < count; to++)
                opening[to] = larger(opening[to], closing[from] + moves[to]);
        }
    }
    if (paths == ALL_PATHS)
        for (Size to = 0; to < count; to++) opening[to] = logarithm(opening[to]) + lead;
}

// `later` is [last, I][labels]. `spare` is as large.
static inline void move_within(const Direction *way, Paths paths, Size labels,
                               const float *restrict here, float *restrict later,
                               float *restrict spare) {
    const float *first = here, *inside = here + 3 * labels + 1;
    for (Size half = 0; half < 2 * labels; half += labels)
        for (Size label = 0; label < labels; label++) {
            later[half + label] = first[label] + way->within[half + label];
            spare[half + label] = inside[label] + way->within[2 * labels + half + label];
        }
    if (paths == ALL_PATHS)
        for (Size i = 0; i < 2 * labels; i++) later[i] = log_of_sum(later[i], spare[i]);
    else
        for (Size i = 0; i < 2 * labels; i++) later[i] = larger(later[i], spare[i]);
}

// `spare` is [2][tags].
static inline void sweep(Chain chain, bool is_leftward, Paths paths, Sweep out, float *spare) {
    const Direction *way = is_leftward ? &chain.crf->leftward : &chain.crf->rightward;
    Size labels = chain.crf->labels, opening = 2 * labels + 1, tags = 4 * labels + 1;
    Size place = is_leftward ? chain.length - 1 : 0, step = is_leftward ? -1 : 1;
    float *here = spare, *arrivals = out.arrivals + place * tags;
    for (Size tag = 0; tag < tags; tag++) arrivals[tag] = tag < opening ? way->start[tag] : NEVER;
    out.shifts[place] = 0;

    for (Size left = chain.length - 1; left; left--, place += step) {
        for (Size tag = 0; tag < tags; tag++)
            here[tag] = arrivals[tag] + score_at(chain, place, way->columns[tag]);
        float top = largest(here, tags);
        for (Size tag = 0; tag < tags; tag++) here[tag] -= top;
        out.shifts[place + step] = out.shifts[place] + top;
        arrivals += step * tags;
        move_between(way, paths, opening, here + labels, arrivals);
        move_within(way, paths, labels, here, arrivals + opening, spare + tags);
    }
}
