// The words of the lexicon that cover each character of a text.
#pragma once
#include "arithmetic.h"
#include "latin.h"

enum { SETS = 3 };  // Words that begin, go on and end at a character.
enum { WAITING_MATCHES = 64 };

typedef struct {
    int32_t start, last, word;
} Match;

// The node that `point` leads to from `node`, or -1.
static inline int32_t child_of(const Lexicon *lexicon, int32_t node, int32_t point) {
    int32_t low = lexicon->children[node], count = lexicon->children[node + 1] - low;
    if (!count) return -1;
    for (; count > 1; count -= count / 2)
        low += lexicon->points[low + count / 2] <= point ? count / 2 : 0;
    return lexicon->points[low] == point ? low : -1;
}

static inline void add_matches(const Lexicon *lexicon, const Match *matches, Size count,
                               Size stride, float *restrict sums, float *restrict counts) {
    Size width = lexicon->width;
    for (const Match *match = matches; match < matches + count; match++) {
        const int8_t *row = lexicon->rows + match->word * width;
        const float *learned = lexicon->learned + lexicon->learned_ids[match->word] * width;
        float scale = lexicon->scales[match->word];
        for (Size place = match->start; place <= match->last; place++) {
            Size set = place == match->start ? 0 : place < match->last ? 1 : 2;
            float *sum = sums + place * stride + set * width;
            for (Size i = 0; i < width; i++) sum[i] += (float)row[i] * scale + learned[i];
            counts[place * SETS + set]++;
        }
    }
}

// means[length][stride] begins with the mean row of each set. `counts` is [length][SETS].
// With `whole_latin`, no word starts or ends between two Latin letters.
static inline void word_sets(const Lexicon *lexicon, const int32_t *folded, Size length,
                             bool whole_latin, Size stride, float *restrict means,
                             float *restrict counts) {
    Size width = lexicon->width, waiting = 0;
    for (Size i = 0; i < length * stride; i++) means[i] = 0;
    for (Size i = 0; i < length * SETS; i++) counts[i] = 0;

    // The table is far larger than any cache, so matches wait while their rows are fetched.
    Match matches[WAITING_MATCHES];
    for (int32_t start = 0; start < length; start++) {
        if (whole_latin && continues_a_word(folded, length, start)) continue;
        int32_t node = lexicon->roots[folded[start]];
        for (int32_t last = start + 1; node >= 0 && last < length; last++) {
            node = child_of(lexicon, node, folded[last]);
            int32_t word = node < 0 ? -1 : lexicon->words[node];
            if (word < 0 || (whole_latin && continues_a_word(folded, length, last + 1))) continue;
            if (waiting == WAITING_MATCHES) {
                add_matches(lexicon, matches, waiting, stride, means, counts);
                waiting = 0;
            }
            matches[waiting++] = (Match){start, last, word};
            for (Size i = 0; i < width; i += 32)
                __builtin_prefetch(lexicon->rows + word * width + i);
            __builtin_prefetch(lexicon->scales + word);
            __builtin_prefetch(lexicon->learned_ids + word);
        }
    }
    add_matches(lexicon, matches, waiting, stride, means, counts);

    for (Size slot = 0; slot < length * SETS; slot++) {
        if (counts[slot] < 2) continue;
        float *mean = means + slot / SETS * stride + slot % SETS * width, share = 1 / counts[slot];
        for (Size i = 0; i < width; i++) mean[i] *= share;
    }
}
