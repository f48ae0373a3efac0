// The two halves of a block, each the best for the other: tokens for given prices, and code lengths for tokens.
//
// The libraries build Huffman codes for the data and then describe them. In a program of a few hundred bytes
// that description is a sixth of the stream, so here each code is chosen for data and description together.

#define EARLIER_PLACES 48
#define ALL_LENGTHS_UP_TO 24
#define MOST_MATCHES (16 * LONGEST_TEXT)
#define LONGEST_CODE 12
#define LONGEST_SPAN 13
#define MOST_CHOICES (ALL_SYMBOLS * 100)
#define WORTH_KEEPING 9  // bits by which a choice may fall short of the best, where code space is for sale

typedef struct {
    int starts[LONGEST_TEXT + 1];  // of each position's matches: the longest for each distance symbol
    Token tokens[MOST_MATCHES + EARLIER_PLACES];
} Matches;

// A way for the header to give the symbols from `start` to `end` one length.
typedef struct { int start, end, length, space; float price; } Choice;

typedef struct {
    Choice choices[MOST_CHOICES];
    float prices[SYMBOLS + 1][(1 << LONGEST_CODE) + 1];  // for so many symbols to take so much code space
    float rest[LONGEST_TEXT + 1];
    Token chosen[LONGEST_TEXT];
} Scratch;

static void find_matches(const uint8_t *text, int size, Matches *matches) {
    int16_t latest[1024] = {0}, earlier[LONGEST_TEXT];  // positions, counted from 1
    int count = 0;
    for (int at = 0; at < size; at++) {
        matches->starts[at] = count;
        if (at + 3 > size || count > MOST_MATCHES) continue;
        int16_t *slot = &latest[(text[at] * 79 + text[at + 1] * 31 + text[at + 2] * 263) & 1023];
        int tries = EARLIER_PLACES, last_symbol = -1, reached = 2, most = min(LONGEST_MATCH, size - at);
        for (int from = *slot - 1; from >= 0 && tries--; from = earlier[from] - 1) {
            int length = 0, symbol = distance_spelling(at - from).symbol;
            while (length < most && text[from + length] == text[at + length]) length++;
            if (length <= (symbol == last_symbol ? reached : 2)) continue;
            matches->tokens[count++] = (Token){length, at - from}, last_symbol = symbol, reached = length;
            if (length == most && length > ALL_LENGTHS_UP_TO) break;
        }
        earlier[at] = *slot, *slot = at + 1;
    }
    matches->starts[size] = count;
}

static void parse(const uint8_t *text, int size, const Matches *matches, const float *prices, Block *block, Scratch *scratch) {
    float *rest = scratch->rest;
    rest[size] = 0;
    for (int at = size - 1; at >= 0; at--) {
        rest[at] = prices[text[at]] + rest[at + 1], scratch->chosen[at] = (Token){1, 0};
        for (const Token *match = matches->tokens + matches->starts[at]; match < matches->tokens + matches->starts[at + 1]; match++) {
            Spelling distance = distance_spelling(match->distance);
            for (int length = match->length; length >= 3; length = min(length - 1, ALL_LENGTHS_UP_TO)) {
                Spelling own = length_spelling(length);
                float price = prices[own.symbol] + own.extra_bits + prices[distance.symbol] + distance.extra_bits + rest[at + length];
                if (price < rest[at]) rest[at] = price, scratch->chosen[at] = (Token){length, match->distance};
            }
        }
    }
    block->token_count = 0;
    for (int at = 0; at < size; at += scratch->chosen[at].length) block->tokens[block->token_count++] = scratch->chosen[at];
}

// In the order of their ends.
static int list_choices(const int *counts, int count, int total, int longest, const float *header, Choice *choices) {
    int listed = 0;
    for (int end = 1, zeros = 0; end <= count; end++) {
        zeros = counts[end - 1] ? 0 : zeros + 1;
        bool is_near_use = count < 3;
        for (int at = max(0, end - 3); at < min(count, end + 2); at++) is_near_use |= counts[at];
        for (int span = 1, uses = 0; is_near_use && span <= min(end, LONGEST_SPAN); span++) {
            uses += counts[end - span];
            if (span == 2 || span == 3 || (span > 1 && 2 * uses < span)) continue;
            int ideal = top_bit(1 + 3 * (total + 1) * span / (2 * uses + 1));
            float repeats = (span + 4) / 6 * (header[REPEAT] + RUN_BITS[0]);
            for (int length = max(1, min(ideal - 2, longest - 2)); length <= min(ideal + 2, longest); length++)
                choices[listed++] = (Choice){end - span, end, length, span << (longest - length), header[length] + repeats + length * uses};
        }
        if (zeros) choices[listed++] = (Choice){end - 1, end, 0, 0, header[0]};
        bool ends_gap = false;
        for (int at = end; at < min(count, end + 4); at++) ends_gap |= counts[at];
        for (int span = max(3, zeros - 3); ends_gap && span <= zeros; span++) {
            int run = span < 11 ? 1 : 2;
            choices[listed++] = (Choice){end - span, end, 0, 0, header[REPEAT + run] + RUN_BITS[run]};
        }
    }
    return listed;
}

// Drops those that no good code would make, even if code space could be bought at its usual price.
static int promising(Choice *choices, int listed, int count, float space_price, float slack) {
    float before[SYMBOLS + 1], after[SYMBOLS + 1];
    for (int at = 0; at <= count; at++) before[at] = at ? INFINITE : 0, after[at] = at < count ? INFINITE : 0;
#define FULL_PRICE(choice) ((choice)->price + space_price * (choice)->space)
    for (const Choice *one = choices; one < choices + listed; one++)
        before[one->end] = min(before[one->end], before[one->start] + FULL_PRICE(one));
    for (const Choice *one = choices + listed - 1; one >= choices; one--)
        after[one->start] = min(after[one->start], after[one->end] + FULL_PRICE(one));
    int kept = 0;
    for (const Choice *one = choices; one < choices + listed; one++)
        if (before[one->start] + FULL_PRICE(one) + after[one->end] <= before[count] + slack) choices[kept++] = *one;
    return kept;
}

// The code lengths that are cheapest to describe and use. zlib wants the code space filled exactly.
static bool fit_lengths(const int *counts, int all, const float *header, uint8_t *lengths, Scratch *scratch) {
    int count = all, total = 0, used = 0;
    for (int symbol = 0; symbol < all; symbol++) total += counts[symbol], used += counts[symbol] > 0, lengths[symbol] = 0;
    while (count > 0 && !counts[count - 1]) count--;
    if (used < 2 && all == DISTANCES) {  // but a lone distance may take half of it
        if (used) lengths[count - 1] = 1;
        return true;
    }
    int longest = min(LONGEST_CODE, top_bit(total) + 2), whole = 1 << longest;
    Choice *choices = scratch->choices;
    int listed = list_choices(counts, count, total, longest, header, choices);
    if (all == SYMBOLS) listed = promising(choices, listed, count, 1.4427f * total / whole, WORTH_KEEPING + total / 100.0f);
    int low[SYMBOLS + 1], high[SYMBOLS + 1];  // the code space that each number of symbols can take
    for (int at = 0; at <= count; at++) low[at] = at ? whole + 1 : 0, high[at] = at ? -1 : 0;
    for (const Choice *one = choices; one < choices + listed; one++)
        if (high[one->start] >= 0) {
            low[one->end] = min(low[one->end], low[one->start] + one->space);
            high[one->end] = min(whole, max(high[one->end], high[one->start] + one->space));
        }
    for (int at = 0; at <= count; at++)
        for (int space = low[at]; space <= high[at]; space++) scratch->prices[at][space] = at ? INFINITE : 0;
    for (const Choice *one = choices; one < choices + listed; one++) {
        const float *restrict from = scratch->prices[one->start];
        float *restrict to = scratch->prices[one->end] + one->space, price = one->price;
        for (int space = low[one->start], most = min(high[one->start], whole - one->space); space <= most; space++)
            to[space] = min(to[space], from[space] + price);
    }
    if (high[count] < whole || low[count] > whole || scratch->prices[count][whole] >= INFINITE) return false;
    for (const Choice *one = choices + listed - 1; count; one--) {
        int left = whole - one->space;
        if (one->end != count || left < low[one->start] || left > high[one->start]) continue;
        if (scratch->prices[one->start][left] + one->price != scratch->prices[count][whole]) continue;
        for (; count > one->start; count--) lengths[count - 1] = one->length;
        whole = left;
    }
    return true;
}
