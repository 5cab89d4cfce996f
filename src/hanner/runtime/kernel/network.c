// The backbone's forward pass: word sets and characters, their fusion, BiLSTM layers and the head.
#include "arena.h"
#include "latin.h"
#include "linear.h"
#include "words.h"

enum { GROUP = 12 };  // Texts that step through an LSTM together, and so share its weights.
enum { CHUNK = 24 };  // Rows that a linear layer takes at once. No fewer than GROUP.

// An LSTM's outputs lie between -1 and 1.
static const float STATE_SCALE = 1.0f / 127;

typedef struct {
    Size start, length;  // counted from the first character of its group
} Text;

typedef struct {
    // For one text.
    int32_t *folded;
    float *means, *counts;
    // For each character of a group: a layer's input with its scale, and the layer's output.
    uint8_t *below, *above;
    float *scales;
    // For a chunk of rows: the input of a linear layer, and its output.
    uint8_t *chunk;
    float *chunk_scales, *products;
    // For each text of a group: the state of an LSTM, and its product.
    uint8_t *states;
    float *memories, *recurrences;
} Buffers;

static Buffers buffers_in(Arena *arena, const Network *network, Size longest, Size texts) {
    Size inputs = more(network->fusion.inputs, network->head.inputs);
    Size outputs = more(network->fusion.outputs, network->head.outputs), hidden = 0;
    for (const Cell *cell = network->cells; cell < network->cells + 2 * network->layers; cell++) {
        inputs = more(inputs, cell->input.inputs);
        outputs = more(outputs, cell->input.outputs);
        hidden = more(hidden, cell->state.inputs);
    }
    texts = fewer(texts, GROUP);
    Buffers buffers;
    buffers.folded = take(arena, longest, sizeof(int32_t));
    buffers.means = take(arena, longest * network->fusion.inputs, sizeof(float));
    buffers.counts = take(arena, longest * SETS, sizeof(float));
    buffers.below = take(arena, texts * longest * inputs, 1);
    buffers.above = take(arena, texts * longest * inputs, 1);
    buffers.scales = take(arena, texts * longest, sizeof(float));
    buffers.chunk = take(arena, CHUNK * inputs, 1);
    buffers.chunk_scales = take(arena, CHUNK, sizeof(float));
    buffers.products = take(arena, CHUNK * outputs, sizeof(float));
    buffers.states = take(arena, texts * hidden, 1);
    buffers.memories = take(arena, texts * hidden, sizeof(float));
    buffers.recurrences = take(arena, texts * 4 * hidden, sizeof(float));
    return buffers;
}

static void copy(const uint8_t *restrict from, Size count, uint8_t *restrict to) {
    for (Size i = 0; i < count; i++) to[i] = from[i];
}

// Fill a text's rows of `below` and `scales`.
static void embed(const Network *network, const uint32_t *points, Text text, const Buffers *b) {
    Size inputs = network->fusion.inputs, width = network->fusion.outputs;
    for (Size i = 0; i < text.length; i++) {
        int32_t point = network->folding[points[text.start + i]];
        b->folded[i] = point > '0' && point <= '9' ? '0' : point;
    }
    bool has_latin = network->latin.trigrams > 0;
    word_sets(&network->lexicon, b->folded, text.length, has_latin, inputs, b->means, b->counts);

    for (Size first = 0; first < text.length; first += CHUNK) {
        Size rows = fewer(text.length - first, CHUNK);
        const float *characters[CHUNK];
        for (Size row = 0; row < rows; row++) {
            Size id = network->character_ids[b->folded[first + row]];
            characters[row] = network->character_rows + id * width;
            for (Size i = 0; i < width; i += 16) __builtin_prefetch(characters[row] + i);
            b->chunk_scales[row] =
                quantise(b->means + (first + row) * inputs, inputs, b->chunk + row * inputs);
        }
        linear(&network->fusion, b->chunk, b->chunk_scales, rows, b->products);
        for (Size row = 0; row < rows; row++) {
            float *fused = b->products + row * width;
            for (Size i = 0; i < width; i++) fused[i] += characters[row][i];
            Size place = text.start + first + row;
            if (has_latin)
                add_letter(&network->latin, points[place], b->folded, text.length, first + row,
                           width, fused);
            b->scales[place] = quantise(fused, width, b->below + place * width);
        }
    }
}

// One step of one text. The gates' products are [4][hidden], and `gates` is overwritten.
static void update(float *restrict gates, const float *restrict from_input, Size hidden,
                   float *restrict memory, uint8_t *restrict state) {
    // Short loops, since one long chain of divisions would leave the processor waiting.
    for (Size i = 0; i < 2 * hidden; i++) gates[i] = sigmoid(gates[i] + from_input[i]);
    for (Size i = 2 * hidden; i < 3 * hidden; i++) gates[i] = squashed(gates[i] + from_input[i]);
    for (Size i = 3 * hidden; i < 4 * hidden; i++) gates[i] = sigmoid(gates[i] + from_input[i]);
    const float *input = gates, *forget = input + hidden, *new = forget + hidden;
    const float *output = new + hidden;
    for (Size i = 0; i < hidden; i++) {
        memory[i] = forget[i] * memory[i] + input[i] * new[i];
        state[i] = byte_of(127 * output[i] * squashed(memory[i]));
    }
}

static Size place_of(Text text, Size step, bool is_leftward) {
    return text.start + (is_leftward ? text.length - 1 - step : step);
}

// Fill one half of each row of `above`. Texts are longest first, so the last is the next to end.
static void recur(const Cell *cell, bool is_leftward, const Text *texts, Size count,
                  const Buffers *b) {
    Size inputs = cell->input.inputs, hidden = cell->state.inputs, gates = 4 * hidden;
    float state_scales[GROUP];
    for (Size i = 0; i < GROUP; i++) state_scales[i] = STATE_SCALE;
    for (Size i = 0; i < count * hidden; i++) b->states[i] = ZERO, b->memories[i] = 0;

    for (Size step = 0; step < texts[0].length;) {
        while (texts[count - 1].length <= step) count--;
        // The input's product needs no state, so it is made for several steps at once.
        Size steps = fewer(CHUNK / count, texts[count - 1].length - step);
        for (Size row = 0; row < steps * count; row++) {
            Size place = place_of(texts[row % count], step + row / count, is_leftward);
            copy(b->below + place * inputs, inputs, b->chunk + row * inputs);
            b->chunk_scales[row] = b->scales[place];
        }
        linear(&cell->input, b->chunk, b->chunk_scales, steps * count, b->products);

        for (const float *from_input = b->products; steps--; step++) {
            linear(&cell->state, b->states, state_scales, count, b->recurrences);
            for (Size i = 0; i < count; i++, from_input += gates) {
                uint8_t *state = b->states + i * hidden;
                update(b->recurrences + i * gates, from_input, hidden, b->memories + i * hidden,
                       state);
                Size place = place_of(texts[i], step, is_leftward);
                copy(state, hidden, b->above + (2 * place + is_leftward) * hidden);
            }
        }
    }
}

static void score(const Network *network, Size characters, const Buffers *b, float *scores) {
    const Linear *head = &network->head;
    Size tags = network->tags;
    for (Size first = 0; first < characters; first += CHUNK) {
        Size rows = fewer(characters - first, CHUNK);
        linear(head, b->below + first * head->inputs, b->scales + first, rows, b->products);
        for (Size row = 0; row < rows; row++) {
            const float *parts = b->products + row * head->outputs;
            for (Size tag = 0; tag < tags; tag++)
                scores[(first + row) * tags + tag] = parts[tag] + parts[tags + tag];
        }
    }
}

static void run_group(const Network *network, const uint32_t *points, const Size *bounds,
                      Size count, Buffers b, float *scores) {
    Size characters = bounds[count] - bounds[0];
    Text texts[GROUP];
    for (Size i = 0; i < count; i++) {
        Text text = {bounds[i] - bounds[0], bounds[i + 1] - bounds[i]};
        embed(network, points + bounds[0], text, &b);
        Size rank = i;
        for (; rank && texts[rank - 1].length < text.length; rank--) texts[rank] = texts[rank - 1];
        texts[rank] = text;
    }
    for (Size layer = 0; layer < network->layers; layer++) {
        recur(&network->cells[2 * layer], false, texts, count, &b);
        recur(&network->cells[2 * layer + 1], true, texts, count, &b);
        uint8_t *spent = b.below;
        b.below = b.above, b.above = spent;
        for (Size i = 0; i < characters; i++) b.scales[i] = STATE_SCALE;
    }
    score(network, characters, &b, scores + bounds[0] * network->tags);
}

Size hanner_network_scratch(const Network *network, Size longest, Size texts) {
    Arena arena = {0};
    buffers_in(&arena, network, longest, texts);
    return arena.used;
}

void hanner_network(const Network *network, const uint32_t *points, const Size *bounds, Size texts,
                    Size longest, float *scores, char *scratch) {
    Arena arena = {scratch, 0};
    Buffers buffers = buffers_in(&arena, network, longest, texts);
    for (Size first = 0; first < texts; first += GROUP)
        run_group(network, points, bounds + first, fewer(texts - first, GROUP), buffers, scores);
    give_back(arena);
}

#ifdef _WIN32
// Windows wants an entry point, which a C library would otherwise bring.
int DllMainCRTStartup(void *library, unsigned reason, void *reserved) {
    (void)library, (void)reason, (void)reserved;
    return 1;
}
#endif
