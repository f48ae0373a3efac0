// One deflate block with given tokens and code lengths (RFC 1951, 3.2.5 to 3.2.7): its bits, and its price.

#include <stdbool.h>
#include <stdint.h>

#define LONGEST_TEXT 8000
#define END_OF_BLOCK 256
#define SYMBOLS 286
#define DISTANCES 30
#define ALL_SYMBOLS (SYMBOLS + DISTANCES)
#define HEADER_SYMBOLS 19
#define LONGEST_HEADER_CODE 7
#define LONGEST_MATCH 258
#define INFINITE 1e30f
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))

enum { REPEAT = 16, FEW_ZEROS, MANY_ZEROS };
static const int SHORTEST_RUN[] = {3, 3, 11}, LONGEST_RUN[] = {6, 10, 138}, RUN_BITS[] = {2, 3, 7};
static const int HEADER_ORDER[] = {16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15};

// A byte where the length is 1, and else a match. In a header: a run, with its symbol for a distance.
typedef struct { uint16_t length, distance; } Token;
typedef struct { int symbol, extra_bits, extra; } Spelling;

typedef struct {
    uint8_t lengths[ALL_SYMBOLS];  // those of the distances follow the others
    uint8_t header[HEADER_SYMBOLS];
    int token_count, run_count, bits;
    Token runs[ALL_SYMBOLS];
    Token tokens[LONGEST_TEXT];
} Block;

static inline int top_bit(int number) { return 31 - __builtin_clz(number); }

static inline Spelling length_spelling(int length) {
    int offset = length - 3, bits = offset < 8 ? 0 : top_bit(offset) - 2;
    if (length == LONGEST_MATCH) return (Spelling){285, 0, 0};
    return (Spelling){257 + 4 * bits + (offset >> bits), bits, offset & ((1 << bits) - 1)};
}

static inline Spelling distance_spelling(int distance) {
    int offset = distance - 1, bits = offset < 4 ? 0 : top_bit(offset) - 1;
    return (Spelling){SYMBOLS + 2 * bits + (offset >> bits), bits, offset & ((1 << bits) - 1)};
}

// How often each symbol is used. Returns the extra bits.
static int count_symbols(const Block *block, const uint8_t *text, int *counts) {
    int extra = 0;
    for (int symbol = 0; symbol < ALL_SYMBOLS; symbol++) counts[symbol] = symbol == END_OF_BLOCK;
    for (const Token *token = block->tokens; token < block->tokens + block->token_count; text += token++->length) {
        if (token->length == 1) {
            counts[*text]++;
            continue;
        }
        Spelling length = length_spelling(token->length), distance = distance_spelling(token->distance);
        counts[length.symbol]++, counts[distance.symbol]++;
        extra += length.extra_bits + distance.extra_bits;
    }
    return extra;
}

static int listed(const uint8_t *lengths, int count, int least) {
    while (count > least && !lengths[count - 1]) count--;
    return count;
}

static int listed_in_header(const Block *block) {
    int count = HEADER_SYMBOLS;
    while (count > 4 && !block->header[HEADER_ORDER[count - 1]]) count--;
    return count;
}

// The cheapest runs that spell the code lengths, at these prices for the header's symbols.
static void choose_runs(Block *block, const float *prices) {
    uint8_t lengths[ALL_SYMBOLS];
    int first = listed(block->lengths, SYMBOLS, 257), count = first + listed(block->lengths + SYMBOLS, DISTANCES, 1);
    for (int at = 0; at < count; at++) lengths[at] = block->lengths[at < first ? at : at - first + SYMBOLS];
    float rest[ALL_SYMBOLS + 1];
    Token chosen[ALL_SYMBOLS];
    rest[count] = 0;
    for (int at = count - 1, equal = 0; at >= 0; at--) {
        equal = at + 1 < count && lengths[at] == lengths[at + 1] ? equal + 1 : 1;
        rest[at] = prices[lengths[at]] + rest[at + 1], chosen[at] = (Token){1, lengths[at]};
        for (int run = 0; run < 3 && equal >= 3; run++) {
            if (run ? lengths[at] : !at || lengths[at - 1] != lengths[at]) continue;
            int longest = min(equal, LONGEST_RUN[run]);
            for (int span = longest; span >= max(SHORTEST_RUN[run], longest - 6); span--) {
                float price = prices[REPEAT + run] + RUN_BITS[run] + rest[at + span];
                if (price < rest[at]) rest[at] = price, chosen[at] = (Token){span, REPEAT + run};
            }
        }
    }
    block->run_count = 0;
    for (int at = 0; at < count; at += chosen[at].length) block->runs[block->run_count++] = chosen[at];
}

// Huffman's code, with the counts flattened until it fits the header's seven bits.
// `idlers` has a bit for each symbol that gets a code though no run uses it.
static void choose_header_code(Block *block, int idlers) {
    for (int floor = 1, longest = LONGEST_HEADER_CODE + 1; longest > LONGEST_HEADER_CODE; floor++) {
        int weights[HEADER_SYMBOLS] = {0}, tree[HEADER_SYMBOLS];
        for (int at = 0; at < block->run_count; at++) weights[block->runs[at].distance]++;
        for (int symbol = 0; symbol < HEADER_SYMBOLS; symbol++)
            weights[symbol] = weights[symbol] || idlers >> symbol & 1 ? max(2 * weights[symbol], floor) : 0, tree[symbol] = symbol, block->header[symbol] = 0;
        for (longest = 0;;) {
            int one = -1, other = -1;
            for (int symbol = 0; symbol < HEADER_SYMBOLS; symbol++) {
                if (!weights[symbol]) continue;
                if (one < 0 || weights[symbol] < weights[one]) other = one, one = symbol;
                else if (other < 0 || weights[symbol] < weights[other]) other = symbol;
            }
            if (other < 0) break;
            weights[one] += weights[other], weights[other] = 0;
            for (int symbol = 0; symbol < HEADER_SYMBOLS; symbol++) {
                if (tree[symbol] != one && tree[symbol] != other) continue;
                tree[symbol] = one, block->header[symbol]++;
                longest = max(longest, block->header[symbol]);
            }
        }
    }
}

// The bytes that will need an escape among the header's code lengths, where three zeros in a row can make a NUL.
static int escapes_in_header(const Block *block) {
    unsigned __int128 bits = (listed(block->lengths + SYMBOLS, DISTANCES, 1) - 1) | (listed_in_header(block) - 4) << 5;
    int count = 0, end = 9;
    for (int at = 0; at < listed_in_header(block); at++, end += 3) bits |= (unsigned __int128)block->header[HEADER_ORDER[at]] << end;
    for (; end >= 8; end -= 8, bits >>= 8) count += (uint8_t)bits == 0 || (uint8_t)bits == '\n' || (uint8_t)bits == '\r';
    return count;
}

static int header_bits(Block *block, int idlers) {
    choose_header_code(block, idlers);
    int bits = 17 + 3 * listed_in_header(block) + 8 * escapes_in_header(block);
    for (int at = 0; at < block->run_count; at++) {
        int symbol = block->runs[at].distance;
        bits += block->header[symbol] + (symbol >= REPEAT ? RUN_BITS[symbol - REPEAT] : 0);
    }
    return bits;
}

// Settles the header and `bits`, from the tokens and the code lengths. A needless code is cheaper than an escape.
static void finish(Block *block, const uint8_t *text, const float *header_prices) {
    int counts[ALL_SYMBOLS], idlers = 0;
    choose_runs(block, header_prices);
    block->bits = header_bits(block, idlers);
    for (int at = 0; at < listed_in_header(block) && escapes_in_header(block); at++) {
        if (block->header[HEADER_ORDER[at]]) continue;
        int more = idlers | 1 << HEADER_ORDER[at];
        if (header_bits(block, more) < block->bits) idlers = more;
        block->bits = header_bits(block, idlers);
    }
    block->bits += count_symbols(block, text, counts);
    for (int symbol = 0; symbol < ALL_SYMBOLS; symbol++) block->bits += counts[symbol] * block->lengths[symbol];
}

typedef struct { uint8_t *bytes; int count, pending_bits; uint64_t pending; } Stream;

static inline void put(Stream *stream, int value, int bits) {
    stream->pending |= (uint64_t)value << stream->pending_bits;
    for (stream->pending_bits += bits; stream->pending_bits >= 8; stream->pending_bits -= 8, stream->pending >>= 8)
        stream->bytes[stream->count++] = stream->pending;
}

// Each with its first bit lowest, as it is sent.
static void assign_codes(const uint8_t *lengths, int count, uint16_t *codes) {
    int next[17] = {0};
    for (int symbol = 0; symbol < count; symbol++) next[lengths[symbol] + 1] += lengths[symbol] > 0;
    for (int length = 2; length < 17; length++) next[length] = (next[length - 1] + next[length]) << 1;
    for (int symbol = 0; symbol < count; symbol++)
        if (lengths[symbol]) codes[symbol] = __builtin_bitreverse16(next[lengths[symbol]]++) >> (16 - lengths[symbol]);
}

// Returns the number of bytes.
static int write_block(const Block *block, const uint8_t *text, uint8_t *bytes) {
    Stream stream = {bytes};
    const uint8_t *lengths = block->lengths;
    uint16_t codes[ALL_SYMBOLS], header_codes[HEADER_SYMBOLS];
    assign_codes(lengths, SYMBOLS, codes);
    assign_codes(lengths + SYMBOLS, DISTANCES, codes + SYMBOLS);
    assign_codes(block->header, HEADER_SYMBOLS, header_codes);
    put(&stream, 5, 3);  // the last block, with codes of its own
    put(&stream, listed(lengths, SYMBOLS, 257) - 257, 5);
    put(&stream, listed(lengths + SYMBOLS, DISTANCES, 1) - 1, 5);
    put(&stream, listed_in_header(block) - 4, 4);
    for (int at = 0; at < listed_in_header(block); at++) put(&stream, block->header[HEADER_ORDER[at]], 3);
    for (const Token *run = block->runs; run < block->runs + block->run_count; run++) {
        put(&stream, header_codes[run->distance], block->header[run->distance]);
        if (run->distance >= REPEAT) put(&stream, run->length - SHORTEST_RUN[run->distance - REPEAT], RUN_BITS[run->distance - REPEAT]);
    }
    for (const Token *token = block->tokens; token < block->tokens + block->token_count; text += token++->length) {
        if (token->length == 1) {
            put(&stream, codes[*text], lengths[*text]);
            continue;
        }
        Spelling parts[] = {length_spelling(token->length), distance_spelling(token->distance)};
        for (const Spelling *part = parts; part < parts + 2; part++)
            put(&stream, codes[part->symbol], lengths[part->symbol]), put(&stream, part->extra, part->extra_bits);
    }
    put(&stream, codes[END_OF_BLOCK], lengths[END_OF_BLOCK]);
    if (stream.pending_bits) put(&stream, 0x80 >> stream.pending_bits, 8 - stream.pending_bits);  // no byte above 127 needs an escape
    return stream.count;
}

static bool is_among(uint8_t byte, const char *bytes) {
    while (*bytes && *bytes != byte) bytes++;
    return *bytes;
}

// Of the Python literal that holds the stream, without its two quotes.
static int literal_size(const uint8_t *bytes, int count) {
    int size = count, newlines = 0, singles = 0, doubles = 0;
    for (int at = 0; at < count; at++) {
        uint8_t byte = bytes[at], next = at + 1 < count ? bytes[at + 1] : '"';
        newlines += byte == '\n', singles += byte == '\'', doubles += byte == '"';
        if (byte == 0) size += next >= '0' && next <= '7' ? 3 : 1;
        size += byte == '\r' || (byte == '\\' && (!next || is_among(next, "\n\r\\'\"01234567NUabfnrtuvx")));
    }
    return size + min(4, newlines + min(singles, doubles));
}
