// The kernel takes code points to tag scores, and tag scores to entities.
//
// It calls no library, allocates nothing and keeps no state, so threads may share a model. It
// trusts its arguments: network.py and decoder.py check every size and index as a model loads.
// Every field is one machine word, and those files list the fields in the order given here.
#pragma once
#include <stdbool.h>
#include <stdint.h>

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT __attribute__((visibility("default")))
#endif

typedef intptr_t Size;

enum { BLOCK = 64 };  // The outputs of a linear layer that are computed together.

typedef struct {
    Size inputs, outputs;   // multiples of 16 and of BLOCK
    const int8_t *weights;  // [outputs / BLOCK][inputs / 4][BLOCK][4]
    const int32_t *totals;  // [outputs] the sum of each output's weights
    const float *scales;    // [outputs]
    const float *bias;      // [outputs]
} Linear;

// One direction of an LSTM. Both products give torch's gates: input, forget, new and output.
typedef struct {
    Linear input, state;
} Cell;

// A trie whose nodes are numbered so that each one's children are adjacent and sorted.
typedef struct {
    const int32_t *roots;     // [code point] the node of a word's first character, or -1
    const int32_t *children;  // [nodes + 1] the first child
    const int32_t *points;    // [nodes] the code point that leads here
    const int32_t *words;     // [nodes] the word that ends here, or -1
    Size width;
    const int8_t *rows;          // [words][width]
    const float *scales;         // [words]
    const int32_t *learned_ids;  // [words] a row of `learned`, where row 0 is zero
    const float *learned;        // [][width] what fine-tuning added to a word's row
} Lexicon;

typedef struct {
    Size trigrams;      // 0 for a network that reads Latin letters like other characters
    const float *rows;  // [1 + trigrams][fusion.outputs] a capital's first; through the fusion too
} Latin;

typedef struct {
    const int32_t *folding;        // [code point] its usual form; digits then become 0
    const int32_t *character_ids;  // [folded code point]
    const float *character_rows;   // [ids][fusion.outputs] already through the fusion
    Latin latin;
    Lexicon lexicon;
    Linear fusion;  // from the means of the words that begin, go on and end at a character
    Linear head;    // each tag's score, and then what rounding the weights took from each
    Size tags;
    Size layers;
    Cell cells[];  // [layers][rightward, leftward]
} Network;

// A CRF as it is met in one direction. Tags are in the order: a first tag for each label, O, an S
// for each, a last tag for each, an I for each. Rightward, B is first and E last; leftward, the
// reverse. So the 2 × labels + 1 tags that open are adjacent, as are those that close.
typedef struct {
    const int32_t *columns;  // [tags] each tag's place among a character's scores
    const float *start;      // [opening]
    const float *moves;      // [closing][opening]
    const float *weights;    // exp(moves)
    const float *gains;      // [closing][closing] the most that the second can gain on the first
    const float *within;     // [first, I][last, I][labels] the moves inside an entity
} Direction;

typedef struct {
    Size labels;
    Size stride;  // scores for each character, which a nested model's CRFs share
    Direction rightward, leftward;
} Crf;

// A constraint's label is an index, or one of these.
enum { OUTSIDE = -1, FORBIDDEN = -2 };

typedef struct {
    Size text, start, end, label;
} Constraint;

typedef struct {
    int32_t text, start, end, label;
    double score;  // the probability of exactly this span, to four places
} Span;

// What the decoder is asked for, and what it gives.
typedef struct {
    Size constraint_count;
    const Constraint *constraints;  // in order of text
    double *doubts;                 // [texts] or null: minus the log of the best path's probability
    Span *best;                     // [characters]
    Span *rivals;  // [characters / floor] or null: other spans whose score reaches the floor
    Size best_count, rival_count;
} Decoding;

// Texts lie end to end: text i is at bounds[i] up to bounds[i + 1], and none is empty.

EXPORT Size hanner_network_scratch(const Network *network, Size longest, Size texts);
EXPORT void hanner_network(const Network *network, const uint32_t *points, const Size *bounds,
                           Size texts, Size longest, float *scores, char *scratch);

EXPORT Size hanner_decoder_scratch(const Crf *crf, Size longest);
// Constraints are written into `scores`.
EXPORT void hanner_decode(const Crf *crf, float *scores, const Size *bounds, Size texts,
                          Size longest, double floor, Decoding *decoding, char *scratch);
