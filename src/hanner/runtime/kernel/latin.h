// The capitals and the spelling of Latin words, as features/latin.py defines them.
#pragma once
#include "kernel.h"

enum { SYMBOLS = 27 };

// 1 to 26 for a to z, and 0 for any other character or for a place outside the text.
static inline int32_t letter_at(const int32_t *folded, Size length, Size place) {
    if (place < 0 || place >= length) return 0;
    return folded[place] >= 'a' && folded[place] <= 'z' ? folded[place] - 'a' + 1 : 0;
}

static inline bool continues_a_word(const int32_t *folded, Size length, Size place) {
    return letter_at(folded, length, place) && letter_at(folded, length, place - 1);
}

static inline bool is_capital(uint32_t point) { return point - 'A' < 26 || point - 0xFF21 < 26; }

// Add the rows of the character at `place` to its `width` fused numbers.
static inline void add_letter(const Latin *latin, uint32_t point, const int32_t *folded,
                              Size length, Size place, Size width, float *restrict fused) {
    if (is_capital(point))
        for (Size i = 0; i < width; i++) fused[i] += latin->rows[i];
    if (!letter_at(folded, length, place)) return;
    int32_t trigram = 0;
    for (Size i = place - 1; i <= place + 1; i++)
        trigram = trigram * SYMBOLS + letter_at(folded, length, i);
    const float *row = latin->rows + (1 + trigram % latin->trigrams) * width;
    for (Size i = 0; i < width; i++) fused[i] += row[i];
}
