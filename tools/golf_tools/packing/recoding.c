// Simulated annealing over a deflate block, and over the names and the spellings in its text.
//
// It walks by the number of bits, with the header's escapes. Others are a matter of luck, so each block that
// comes near the best is written out, and the one whose literal is shortest is kept.

#include "block.h"
#include "fitting.h"

#define HOTTEST 2.6f  // in bits
#define COLDEST 0.8f
#define MEMORIES (1 << 16)
#define DOUBT 3.0f    // how far `estimate` may err against a new text, in bits

// The items of a template besides bytes, as in recoding.py. A negative one is a fork.
enum { GAP = 256, END, FIRST_VARIABLE };

typedef struct {
    uint8_t text[LONGEST_TEXT], names[LONGEST_TEXT], is_respelled[LONGEST_TEXT];
    int size;
    Block block;
} State;

typedef struct { int32_t ways[2], wording, kind; } Fork;

// As `_Template` in recoding.py.
typedef struct {
    int64_t variable_count, fork_count;
    const int32_t *items;    // the whole text comes first
    const Fork *forks;       // where among the items each way begins
    const uint8_t *names;
    const uint8_t *rivals;   // for each two variables: whether they need different names
    const uint8_t *allowed;  // for each variable and each of 128 bytes
} Template;

typedef struct { uint32_t hash; float bits; } Memory;  // the least that a text was seen to take

typedef struct {
    Memory memories[MEMORIES];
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

static bool is_digit(int byte) { return byte >= '0' && byte <= '9'; }
static bool is_wordy(int byte) { return is_digit(byte) || ((byte | 32) >= 'a' && (byte | 32) <= 'z') || byte == '_' || byte > 127; }

// A keyword may touch a number, but `0or` would begin an octal one.
static bool needs_space(const State *state, int next) {
    int start = state->size;
    if (!start || !is_wordy(next) || !is_wordy(state->text[start - 1])) return false;
    while (start && is_digit(state->text[start - 1])) start--;
    return (start && is_wordy(state->text[start - 1])) || (state->text[state->size - 1] == '0' && next == 'o');
}

// False if the text outgrows its room.
static bool append(State *state, const Template *template, const int32_t *item, bool *has_gap) {
    for (; *item != END; item++) {
        if (*item < 0) {
            int way = template->forks[~*item].ways[state->is_respelled[~*item]];
            if (!append(state, template, template->items + way, has_gap)) return false;
        } else if (*item == GAP) {
            *has_gap = true;
        } else {
            int byte = *item < GAP ? *item : state->names[*item - FIRST_VARIABLE];
            if (*has_gap && state->size < LONGEST_TEXT && needs_space(state, byte)) state->text[state->size++] = ' ';
            if (state->size == LONGEST_TEXT) return false;
            state->text[state->size++] = byte, *has_gap = false;
        }
    }
    return true;
}

static bool spell(State *state, const Template *template) {
    bool has_gap = false;
    state->size = 0;
    return append(state, template, template->items, &has_gap);
}

static Memory *memory_of(Search *search, const State *state) {
    uint64_t hash = 0;
    for (int at = 0; at < state->size; at++) hash = (hash + state->text[at]) * 0x9e3779b97f4a7c15;
    Memory *memory = &search->memories[(hash >> 32) % MEMORIES];
    if (memory->hash != hash >> 40) *memory = (Memory){hash >> 40, 0};
    return memory;
}

static void remember(Memory *memory, float bits) { memory->bits = memory->bits ? min(memory->bits, bits) : bits; }

// Two letters change places, in one variable and all that must follow it, or everywhere.
static bool rename(Search *search, const State *current, uint8_t *names, const Template *template) {
    int all = template->variable_count, waiting[all], count = 0, chosen = below(search, all), way = below(search, 10);
    uint8_t is_moved[all];
    int old = names[chosen], new = way < 3 ? names[below(search, all)] : way < 9 ? current->text[below(search, current->size)] + (way > 6 ? below(search, 3) - 1 : 0) : 'A' + below(search, 58);
    if (new == old || new < 0 || new > 127) return false;
    bool with_namesakes = !below(search, 4);
    for (int variable = 0; variable < all; variable++)
        if ((is_moved[variable] = variable == chosen || (with_namesakes && names[variable] == old))) waiting[count++] = variable;
    while (count) {
        int moved = waiting[--count], name = names[moved] = old + new - names[moved];
        if (!template->allowed[128 * moved + name]) return false;
        for (int rival = 0; rival < all; rival++)
            if (template->rivals[moved * all + rival] && !is_moved[rival] && names[rival] == name)
                is_moved[rival] = true, waiting[count++] = rival;
    }
    return true;
}

// One fork, or all with its wording, so that repeats stay alike; or all of its kind, so that a byte may go.
static void respell(Search *search, uint8_t *is_respelled, const Template *template) {
    int chosen = below(search, template->fork_count), way = below(search, 10), new = !is_respelled[chosen];
    const Fork *forks = template->forks;
    for (int at = 0; at < template->fork_count; at++)
        if (way < 3 ? at == chosen : way < 8 ? forks[at].wording == forks[chosen].wording : forks[at].kind == forks[chosen].kind)
            is_respelled[at] = new;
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

// Writes the best stream and its text. Returns the stream's length, or 0 for none.
int recode(Search *search, const Template *template, int steps, uint8_t *stream, uint8_t *text, int *text_size) {
    State *current = &search->states[0], *next = &search->states[1];
    Matches *matches = &search->matches[0], *next_matches = &search->matches[1];
    Scratch *scratch = &search->scratch;
    float prices[ALL_SYMBOLS], header[HEADER_SYMBOLS], current_estimate = INFINITE;
    int best_size = 1 << 24, best_count = 0;
    __builtin_memcpy(current->names, template->names, template->variable_count);
    if (!spell(current, template)) return 0;
    find_matches(current->text, current->size, matches);
    current->block.bits = 1 << 24;
    for (int step = 0; step < steps; step++) {
        float allowance = -0.693f * logarithm(uniform(search)) * (HOTTEST + (COLDEST - HOTTEST) * step / steps);
        int way = best_count ? below(search, 100) : 0;
        bool respells = way >= 75 && template->fork_count, renames = !respells && way >= 6 && template->variable_count;
        bool rewords = respells || renames, swaps = !rewords && way % 2;
        __builtin_memcpy(next->names, current->names, template->variable_count);
        __builtin_memcpy(next->is_respelled, current->is_respelled, template->fork_count);
        __builtin_memcpy(next->block.lengths, current->block.lengths, ALL_SYMBOLS);
        if (respells) respell(search, next->is_respelled, template);
        if (renames ? !rename(search, current, next->names, template) : swaps && !swap_lengths(search, next->block.lengths)) continue;
        if (!spell(next, template)) continue;
        Memory *memory = memory_of(search, next);
        // Most texts come up again and again. Now and then one gets another chance, with other codes.
        if (rewords && memory->bits > current->block.bits + allowance + 1 && below(search, 16)) continue;
        if (rewords) find_matches(next->text, next->size, next_matches);
        const Matches *own = rewords ? next_matches : matches;
        float header_noise = rewords || swaps ? 0.01f : 3 * uniform(search);
        shaken_prices(search, current->block.header, HEADER_SYMBOLS, 5 + 4 * uniform(search), header_noise, header);
        if (!swaps) {
            if (!rewords && !below(search, 4)) header[below(search, REPEAT + 1)] = 30;  // to do without it
            shaken_prices(search, next->block.lengths, ALL_SYMBOLS, 7 + 7 * uniform(search), rewords ? 0.3f : 4 * uniform(search), prices);
            for (int at = 0; renames && at < template->variable_count; at++)
                prices[next->names[at]] = min(prices[next->names[at]], prices[current->names[at]]);
            parse(next->text, next->size, own, prices, &next->block, scratch);
            float least_added = rewords ? estimate(next) - current_estimate - DOUBT : 0;
            if (rewords && least_added > allowance) {
                if (!memory->bits) remember(memory, current->block.bits + least_added);
                continue;
            }
            if (!refit(search, next, header)) continue;
        }
        shaken_prices(search, next->block.lengths, ALL_SYMBOLS, INFINITE / LONGEST_TEXT, 0.01f, prices);
        parse(next->text, next->size, own, prices, &next->block, scratch);
        finish(&next->block, next->text, header);
        remember(memory, next->block.bits);
        if (next->block.bits <= 8 * (best_size - 1)) {
            int count = write_block(&next->block, next->text, search->stream), literal = literal_size(search->stream, count);
            if (literal < best_size) {
                best_size = literal, best_count = count, *text_size = next->size;
                __builtin_memcpy(stream, search->stream, count);
                __builtin_memcpy(text, next->text, next->size);
            }
        }
        if (next->block.bits > current->block.bits + allowance) continue;
        State *left = current;
        current = next, next = left, current_estimate = estimate(current);
        if (rewords) next_matches = matches, matches = (Matches *)own;
    }
    return best_count;
}
