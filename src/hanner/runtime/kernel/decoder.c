// From tag scores to entities: the best path under constraints, and the probability of spans.
#include "arena.h"
#include "sweep.h"

typedef enum { B, I, E, S } Part;

typedef struct {
    Sweep rightward, leftward;
    float *spare;
    double log_total;  // of all paths, once both sweeps have summed them
} Work;

static Work work_in(Arena *arena, const Crf *crf, Size longest) {
    Size row = row_size(crf);
    Work work;
    work.rightward.arrivals = take(arena, longest * row, sizeof(float));
    work.rightward.shifts = take(arena, longest, sizeof(double));
    work.leftward.arrivals = take(arena, longest * row, sizeof(float));
    work.leftward.shifts = take(arena, longest, sizeof(double));
    work.spare = take(arena, 3 * row, sizeof(float));
    work.log_total = 0;
    return work;
}

// A tag's place in the order of `Direction`. That of O is `labels`.
static Size tag_of(const Crf *crf, Part part, Size label, bool is_leftward) {
    Size labels = crf->labels;
    if (part == S) return labels + 1 + label;
    if (part == I) return 3 * labels + 1 + label;
    return (part == E) == is_leftward ? label : 2 * labels + 1 + label;
}

static Part part_at(Size place, Size start, Size end) {
    if (end - start == 1) return S;
    return place == start ? B : place == end - 1 ? E : I;
}

static float own_score(Chain chain, Size place, Part part, Size label) {
    return score_at(chain, place, chain.crf->rightward.columns[tag_of(chain.crf, part, label, 0)]);
}

static float move_inside(const Crf *crf, Part from, Part to, Size label) {
    return crf->rightward.within[(2 * (from == I) + (to == I)) * crf->labels + label];
}

// The score of all that lies on one side of a tag, by the sweep that came from there.
static double beyond(const Crf *crf, const Work *work, bool is_after, Size place, Part part,
                     Size label) {
    Sweep side = is_after ? work->leftward : work->rightward;
    Size tag = tag_of(crf, part, label, is_after);
    return side.shifts[place] + side.arrivals[place * row_size(crf) + tag];
}

// After a leftward sweep: for each opening tag at `place`, its `moves`, its score and all after.
static const float *onward(Chain chain, const Work *work, Size place, const float *moves) {
    Size labels = chain.crf->labels;
    const float *after = work->leftward.arrivals + place * row_size(chain.crf);
    for (Size tag = 0; tag <= 2 * labels; tag++)
        work->spare[tag] = moves[tag] + score_at(chain, place, chain.crf->rightward.columns[tag]) +
                           after[tag < labels ? 2 * labels + 1 + tag : tag];
    return work->spare;
}

// Write the best path's entities, and return how many there are.
static Size best_path(Chain chain, const Work *work, int32_t text, Span *spans, double *score) {
    const Crf *crf = chain.crf;
    Size labels = crf->labels, opening = 2 * labels + 1, count = 0;
    sweep(chain, true, BEST_PATH, work->leftward, work->spare);
    const float *moves = crf->rightward.start;
    for (Size place = 0; place < chain.length; place++) {
        Size tag = place_of_largest(onward(chain, work, place, moves), opening), start = place;
        if (!place) *score = work->leftward.shifts[0] + work->spare[tag];
        Size label = tag < labels ? tag : tag - labels - 1;
        if (tag < labels) {
            for (Part part = B; part != E && place + 1 < chain.length;) {
                double ways[E + 1];
                place++;
                for (Part next = I; next <= E; next++)
                    ways[next] = beyond(crf, work, true, place, next, label) +
                                 move_inside(crf, part, next, label) +
                                 own_score(chain, place, next, label);
                part = ways[I] > ways[E] ? I : E;
            }
            tag = tag_of(crf, E, label, false);
        }
        if (tag != labels)
            spans[count++] = (Span){text, (int32_t)start, (int32_t)place + 1, (int32_t)label, 0};
        moves = crf->rightward.moves + (tag - labels) * opening;
    }
    return count;
}

static void sum_all_paths(Chain chain, Work *work) {
    sweep(chain, false, ALL_PATHS, work->rightward, work->spare);
    sweep(chain, true, ALL_PATHS, work->leftward, work->spare);
    Size opening = 2 * chain.crf->labels + 1;
    const float *starts = onward(chain, work, 0, chain.crf->rightward.start);
    float top = largest(starts, opening), sum = 0;
    for (Size tag = 0; tag < opening; tag++) sum += exponential(starts[tag] - top);
    work->log_total = work->leftward.shifts[0] + top + logarithm(sum);
}

// The paths that have a given run of tags from an entity's start up to `place`.
typedef struct {
    Size place, label;
    Part part;
    double score;  // up to and with the last of those tags
} Run;

static Run begun(Chain chain, const Work *work, Size place, Part part, Size label) {
    double before = beyond(chain.crf, work, false, place, part, label);
    return (Run){place, label, part, before + own_score(chain, place, part, label)};
}

static Run extended(Chain chain, Run run, Part part) {
    double score = run.score + move_inside(chain.crf, run.part, part, run.label);
    return (Run){run.place + 1, run.label, part,
                 score + own_score(chain, run.place + 1, part, run.label)};
}

static float log_probability(Chain chain, const Work *work, Run run) {
    double after = beyond(chain.crf, work, true, run.place, run.part, run.label);
    return (float)(run.score + after - work->log_total);
}

static double rounded_probability(Chain chain, const Work *work, Run run) {
    float probability = exponential(smaller(log_probability(chain, work, run), 0));
    return (int32_t)(probability * 1e4 + 0.5) / 1e4;
}

static double span_score(Chain chain, const Work *work, Span span) {
    Run run = begun(chain, work, span.start, part_at(span.start, span.start, span.end), span.label);
    for (Size place = span.start + 1; place < span.end; place++)
        run = extended(chain, run, part_at(place, span.start, span.end));
    return rounded_probability(chain, work, run);
}

// Spans off the best path whose probability reaches the floor. Those with one start exclude each
// other, so there are at most 1 / floor of them; `room` guards against rounding.
static Size find_rivals(Chain chain, const Work *work, int32_t text, double floor, const Span *best,
                        const Span *best_end, Span *rivals) {
    float least = logarithm((float)floor);
    Size count = 0;
    for (Size start = 0; start < chain.length; start++) {
        while (best < best_end && best->start < start) best++;
        Size room = count + (Size)(1 / floor);
        for (Size label = 0; label < chain.crf->labels; label++) {
            Run whole = begun(chain, work, start, S, label);
            Run open = begun(chain, work, start, B, label);
            while (true) {
                bool is_best = best < best_end && best->start == start &&
                               best->end == whole.place + 1 && best->label == label;
                if (!is_best && count < room && log_probability(chain, work, whole) >= least)
                    rivals[count++] =
                        (Span){text, (int32_t)start, (int32_t)whole.place + 1, (int32_t)label,
                               rounded_probability(chain, work, whole)};
                if (open.place + 1 == chain.length || log_probability(chain, work, open) < least)
                    break;
                whole = extended(chain, open, E), open = extended(chain, open, I);
            }
        }
    }
    return count;
}

// Leave one way through a constraint: its label's tags, or O.
static void pin(Chain chain, const Constraint *constraint) {
    const Crf *crf = chain.crf;
    for (Size place = constraint->start; place < constraint->end; place++) {
        Part part = part_at(place, constraint->start, constraint->end);
        Size kept = constraint->label < 0 ? crf->labels : tag_of(crf, part, constraint->label, 0);
        for (Size tag = 0; tag <= 4 * crf->labels; tag++)
            chain.scores[place * crf->stride + crf->rightward.columns[tag]] =
                tag == kept ? 0 : -SCORE_LIMIT;
    }
}

// A longer name may contain a forbidden term, so a term is shut out only once it is tagged.
static bool pin_if_tagged(Chain chain, const Constraint *term, const Span *spans, Size count) {
    for (const Span *span = spans; span < spans + count; span++)
        if (term->start <= span->start && span->end <= term->end) {
            pin(chain, term);
            return true;
        }
    return false;
}

static Size constrained_path(Chain chain, const Work *work, int32_t text,
                             const Constraint *constraints, Size count, Span *spans,
                             double *score) {
    for (Size i = 0; i < count; i++)
        if (constraints[i].label != FORBIDDEN) pin(chain, &constraints[i]);
    for (Size round = 0;; round++) {
        Size found = best_path(chain, work, text, spans, score);
        if (round == count) return found;
        bool has_changed = false;
        for (Size i = 0; i < count; i++)
            if (constraints[i].label == FORBIDDEN)
                has_changed |= pin_if_tagged(chain, &constraints[i], spans, found);
        if (!has_changed) return found;
    }
}

Size hanner_decoder_scratch(const Crf *crf, Size longest) {
    Arena arena = {0};
    work_in(&arena, crf, longest);
    return arena.used;
}

void hanner_decode(const Crf *crf, float *scores, const Size *bounds, Size texts, Size longest,
                   double floor, Decoding *out, char *scratch) {
    Arena arena = {scratch, 0};
    Work work = work_in(&arena, crf, longest);
    Size next = 0;
    for (int32_t text = 0; text < texts; text++) {
        Chain chain = {crf, scores + bounds[text] * crf->stride, bounds[text + 1] - bounds[text]};
        Size first = next;
        while (next < out->constraint_count && out->constraints[next].text == text) next++;
        const Constraint *constraints = next > first ? out->constraints + first : 0;

        Span *best = out->best + out->best_count;
        double score = 0;
        Size count = constrained_path(chain, &work, text, constraints, next - first, best, &score);
        out->best_count += count;
        if (!count && !out->doubts && !out->rivals) continue;

        sum_all_paths(chain, &work);
        for (Size i = 0; i < count; i++) best[i].score = span_score(chain, &work, best[i]);
        if (out->doubts && work.log_total > score) out->doubts[text] += work.log_total - score;
        if (out->rivals)
            out->rival_count += find_rivals(chain, &work, text, floor, best, best + count,
                                            out->rivals + out->rival_count);
    }
    give_back(arena);
}
