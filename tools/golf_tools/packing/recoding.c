// Simulated annealing over a deflate block, and over the names of the variables in its text.
//
// It walks by the number of bits. Escapes are a matter of luck, so each block that comes near the best is
// written out, and the one whose literal is shortest is kept.

#include "block.h"
#include "fitting.h"

#define HOTTEST 2.2f  // in bits
#define COLDEST 0.7f
#define DOUBT 3.0f    // how far `estimate` may err against a renaming, in bits

typedef struct {
    uint8_t text[LONGEST_TEXT];
    Block block;
} State;

// As `Variables` in recoding.py.
typedef struct {
    int64_t count, mention_count;
    const int32_t *mentions;  // a position in the text, then the variable there
    const uint8_t *rivals;    // for each two variables: whether they need different names
    const uint8_t *allowed;   // for each variable and each of 128 bytes
} Variables;

typedef struct {
    State states[2];
    Matches matches[2];
    Scratch scratch;
    uint8_t stream[2 * LONGEST_TEXT + 1000];
    uint64_t random;
} Search;

int64_t search_size(void) { return sizeof(Search); }

static int below(Search *search, int limit) {
    search->random = search->random * 6364136223846793005 + 1442695040888963407;
    return (search->random >> 32) * limit >> 32;
}

static float uniform(Search *search) { return (below(search, 1 << 20) + 0.5f) / (1 << 20); }

// Within a hundredth, and the same on every machine.
static float logarithm(float number) {
    union { float real; int bits; } parts = {number};
    int exponent = (parts.bits >> 23) - 127;
    parts.bits = (parts.bits & 0x7fffff) | 0x3f800000;
    return exponent + (parts.real - 1) * (1 + 0.3466f * (2 - parts.real));
}

static void shaken_prices(Search *search, const uint8_t *lengths, int count, float unused, float noise, float *prices) {
    for (int symbol = 0; symbol < count; symbol++) {
        float price = lengths[symbol] ? lengths[symbol] : symbol < SYMBOLS ? unused : 0.7f * unused;
        prices[symbol] = price + noise * (uniform(search) - 0.5f);
    }
}

// Of the bits, without fitting any code.
static float estimate(const State *state) {
    int counts[ALL_SYMBOLS], totals[2] = {0}, zeros = 0;
    float bits = count_symbols(&state->block, state->text, counts);
    for (int symbol = 0; symbol < ALL_SYMBOLS; symbol++) {
        if (!counts[symbol]) {
            zeros++;
            continue;
        }
        bits += 2.5f + (zeros > 10 ? 11 : min(2.5f * zeros, 7)) - counts[symbol] * logarithm(counts[symbol]);
        totals[symbol >= SYMBOLS] += counts[symbol], zeros = 0;
    }
    return bits + totals[0] * logarithm(totals[0]) + totals[1] * logarithm(totals[1] + !totals[1]);
}

// Two letters change places, in one variable and all that must follow it, or everywhere.
static bool rename(Search *search, State *state, int size, const Variables *variables) {
    uint8_t names[variables->count], is_moved[variables->count];
    int waiting[variables->count], count = 0;
    for (int at = 0; at < variables->mention_count; at++) names[variables->mentions[2 * at + 1]] = state->text[variables->mentions[2 * at]];
    int chosen = below(search, variables->count), way = below(search, 10);
    int old = names[chosen], new = way < 3 ? names[below(search, variables->count)] : way < 9 ? state->text[below(search, size)] + (way > 6 ? below(search, 3) - 1 : 0) : 'A' + below(search, 58);
    if (new == old || new < 0 || new > 127) return false;
    bool with_namesakes = !below(search, 4);
    for (int variable = 0; variable < variables->count; variable++)
        if ((is_moved[variable] = variable == chosen || (with_namesakes && names[variable] == old))) waiting[count++] = variable;
    while (count) {
        int moved = waiting[--count], name = old + new - names[moved];
        if (!variables->allowed[128 * moved + name]) return false;
        for (int rival = 0; rival < variables->count; rival++)
            if (variables->rivals[moved * variables->count + rival] && !is_moved[rival] && names[rival] == name)
                is_moved[rival] = true, waiting[count++] = rival;
    }
    for (int at = 0; at < variables->mention_count; at++) {
        int variable = variables->mentions[2 * at + 1];
        if (is_moved[variable]) state->text[variables->mentions[2 * at]] = old + new - names[variable];
    }
    return true;
}

// Exchanging two near lengths costs a few bits at most, yet changes most bytes of the stream.
static bool swap_lengths(Search *search, uint8_t *lengths) {
    int first = below(search, 5) ? 0 : SYMBOLS, count = first ? DISTANCES : SYMBOLS;
    for (int tries = 0; tries < 200; tries++) {
        uint8_t *one = lengths + first + below(search, count), *other = lengths + first + below(search, count);
        if (*one && *other == *one + 1) return ++*one, --*other, true;
    }
    return false;
}

static bool refit(Search *search, State *state, const float *header) {
    int counts[ALL_SYMBOLS];
    count_symbols(&state->block, state->text, counts);
    return fit_lengths(counts, SYMBOLS, header, state->block.lengths, &search->scratch)
        && fit_lengths(counts + SYMBOLS, DISTANCES, header, state->block.lengths + SYMBOLS, &search->scratch);
}

// Writes the best stream and its text over `stream` and `text`. Returns the stream's length, or 0 for none.
int recode(Search *search, uint8_t *text, int size, const Variables *variables, int steps, uint8_t *stream) {
    State *current = &search->states[0], *next = &search->states[1];
    Matches *matches = &search->matches[0], *next_matches = &search->matches[1];
    Scratch *scratch = &search->scratch;
    float prices[ALL_SYMBOLS], header[HEADER_SYMBOLS], current_estimate = INFINITE;
    int best_size = 1 << 24, best_count = 0;
    __builtin_memcpy(current->text, text, size);
    find_matches(text, size, matches);
    current->block.bits = 1 << 24;
    for (int step = 0; step < steps; step++) {
        float allowance = -0.693f * logarithm(uniform(search)) * (HOTTEST + (COLDEST - HOTTEST) * step / steps);
        int way = best_count ? below(search, 100) : 0;
        bool renames = way >= 20 && variables->count, swaps = !renames && way % 2;
        __builtin_memcpy(next->text, current->text, size);
        __builtin_memcpy(next->block.lengths, current->block.lengths, ALL_SYMBOLS);
        if (renames ? !rename(search, next, size, variables) : swaps && !swap_lengths(search, next->block.lengths)) continue;
        if (renames) find_matches(next->text, size, next_matches);
        const Matches *own = renames ? next_matches : matches;
        float header_noise = renames || swaps ? 0.01f : 3 * uniform(search);
        shaken_prices(search, current->block.header, HEADER_SYMBOLS, 5 + 4 * uniform(search), header_noise, header);
        if (!swaps) {
            if (!renames && !below(search, 4)) header[below(search, REPEAT + 1)] = 30;  // to do without it
            shaken_prices(search, next->block.lengths, ALL_SYMBOLS, 7 + 7 * uniform(search), renames ? 0.3f : 4 * uniform(search), prices);
            for (int at = 0; renames && at < size; at++)
                if (next->text[at] != current->text[at]) prices[next->text[at]] = min(prices[next->text[at]], prices[current->text[at]]);
            parse(next->text, size, own, prices, &next->block, scratch);
            if (renames && estimate(next) > current_estimate + allowance + DOUBT) continue;
            if (!refit(search, next, header)) continue;
        }
        shaken_prices(search, next->block.lengths, ALL_SYMBOLS, INFINITE / LONGEST_TEXT, 0.01f, prices);
        parse(next->text, size, own, prices, &next->block, scratch);
        finish(&next->block, next->text, header);
        if (next->block.bits <= 8 * (best_size - 1)) {
            int count = write_block(&next->block, next->text, search->stream), literal = literal_size(search->stream, count);
            if (literal < best_size) {
                best_size = literal, best_count = count;
                __builtin_memcpy(stream, search->stream, count);
                __builtin_memcpy(text, next->text, size);
            }
        }
        if (next->block.bits > current->block.bits + allowance) continue;
        State *left = current;
        current = next, next = left, current_estimate = estimate(current);
        if (renames) next_matches = matches, matches = (Matches *)own;
    }
    return best_count;
}
