// Python's arithmetic on eight rows at a time.
//
// Values are doubles. An integer is exact below LIMIT. Beyond it, it is "wide": its size is right, and its
// remainders are worked out from its tree. NaN stands for an exception, and for a value that cannot be told.

#include <stdbool.h>
#include <stdint.h>

#define LANES 8
#define LIMIT 0x1p51
#define MOST_BITS 4096
#define LARGEST_MODULUS 0x1p31
#define BROKEN_LINK -0x1p999
#define NOT_A_NUMBER __builtin_nan("")
#define INFINITE __builtin_inf()
#define floor __builtin_elementwise_floor
#define ceil __builtin_elementwise_ceil
#define abs __builtin_elementwise_abs
#define any(mask) (__builtin_reduce_or(mask) != 0)
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#define inlined static inline __attribute__((always_inline))

typedef double Vector __attribute__((ext_vector_type(LANES), aligned(8)));
// A comparison of doubles gives `long`, which on macOS is not the type that int64_t names.
typedef long Mask __attribute__((ext_vector_type(LANES), aligned(8)));
typedef int32_t Cells __attribute__((ext_vector_type(LANES), aligned(4)));

// Both as in operators.py. A link is a comparison that a chain continues: its last operand, or BROKEN_LINK.
enum Kind { BOOL, INT, FLOAT, LINK, NO_KIND };
enum Code {
    NUMBER, TERMINAL, BRACKETS, NEGATE, INVERT, PLUS,
    ADD, SUBTRACT, MULTIPLY, DIVIDE, FLOOR_DIVIDE, MODULO, POWER, SHIFT_LEFT, SHIFT_RIGHT,
    BIT_AND, BIT_OR, BIT_XOR, AND, OR, LESS, GREATER, AT_MOST, AT_LEAST, EQUAL, UNEQUAL,
};
enum Chaining { ALONE, GIVES_LINK, TAKES_LINK };  // bits

typedef struct {
    int32_t code, chaining, length, binding, left_floor, right_floor, is_symmetric;
    int32_t kinds[NO_KIND][NO_KIND];  // of the result, by those of the operands
} Operator;

typedef struct {
    uint8_t operator, kind, is_constant, unused;
    uint32_t left, right;  // other nodes. Of a terminal, its number. Of a number, its low and high half
} Node;

typedef struct {
    const Operator *operators;
    Node *nodes;
    const Vector *terminals;  // `blocks` for each
    Vector *cache;            // `sample_blocks` for each of the first `cached` nodes
    int64_t operator_count, blocks, sample_blocks, cached;
} Table;

double pow(double, double);

// Adding this puts a whole number below LIMIT into the low bits of a double.
#define PIVOT ((Vector)0x1.8p52)
inlined Mask to_bits(Vector whole) { return (Mask)(whole + PIVOT) - (Mask)PIVOT; }
inlined Vector from_bits(Mask bits) { return (Vector)(bits + (Mask)PIVOT) - PIVOT; }
inlined Vector only_where(Mask is_valid, Vector value) { return is_valid ? value : (Vector)NOT_A_NUMBER; }

inlined Vector two_to_the(Vector exponent) {
    Vector power = (Vector)((to_bits(exponent > 1000 ? (Vector)1000 : exponent) + 1023) << 52);
    return only_where((exponent >= 0) & (exponent <= MOST_BITS), power);
}

static Vector raised(Vector base, Vector exponent, bool is_float) {
    Vector result = 1;
    if (is_float) {
        for (int lane = 0; lane < LANES; lane++) result[lane] = pow(base[lane], exponent[lane]);
        return only_where((abs(result) < INFINITE) & (base + exponent == base + exponent), result);
    }
    Mask is_valid = (exponent >= 0) & (exponent <= MOST_BITS) & (abs(base) < LIMIT);
    for (Mask bits = to_bits(exponent) & is_valid; any(bits); bits >>= 1, base *= base)
        result = (bits & 1) != 0 ? result * base : result;
    return only_where(is_valid, result);
}

inlined Vector compared(const Operator *operator, Vector a, Vector b, Mask holds) {
    if (operator->chaining & TAKES_LINK) holds &= a != BROKEN_LINK;
    Vector result = operator->chaining & GIVES_LINK ? (holds ? b : (Vector)BROKEN_LINK) : from_bits(-holds);
    return only_where((a == a) & (b == b), result);
}

// A prefix takes only `a`.
inlined Vector apply(const Operator *operator, Vector a, Vector b, bool is_float) {
#define ARE_EXACT ((abs(a) < LIMIT) & (abs(b) < LIMIT))
#define UNLESS_CANCELLED(sum) (is_float ? (sum) : only_where((abs(a) < LIMIT) | (abs(sum) >= LIMIT), sum))
    switch (operator->code) {
    case NEGATE: return -a;
    case INVERT: return -1 - a;
    case ADD: return UNLESS_CANCELLED(a + b);
    case SUBTRACT: return UNLESS_CANCELLED(a - b);
    case MULTIPLY: return a * b;
    case DIVIDE: return only_where(b != 0, a / b);
    case FLOOR_DIVIDE: return only_where(b != 0, floor(a / b));
    case MODULO: return only_where(abs(a) < LIMIT, a - floor(a / b) * b);
    case POWER: return raised(a, b, is_float);
    case SHIFT_LEFT: return a * two_to_the(b);
    case SHIFT_RIGHT: return floor(a / two_to_the(b > MOST_BITS ? (Vector)MOST_BITS : b));
    case BIT_AND: return only_where(ARE_EXACT, from_bits(to_bits(a) & to_bits(b)));
    case BIT_OR: return only_where(ARE_EXACT, from_bits(to_bits(a) | to_bits(b)));
    case BIT_XOR: return only_where(ARE_EXACT, from_bits(to_bits(a) ^ to_bits(b)));
    case AND: return only_where(a == a, a != 0 ? b : a);
    case OR: return a != 0 ? a : b;
    case LESS: return compared(operator, a, b, a < b);
    case GREATER: return compared(operator, a, b, a > b);
    case AT_MOST: return compared(operator, a, b, a <= b);
    case AT_LEAST: return compared(operator, a, b, a >= b);
    case EQUAL: return compared(operator, a, b, a == b);
    case UNEQUAL: return compared(operator, a, b, a != b);
    default: return a;
    }
}

static Vector computed(const Table *table, Node node, int64_t block);

inlined Vector values(const Table *table, uint32_t index, int64_t block) {
    if (index < table->cached && block < table->sample_blocks)
        return table->cache[index * table->sample_blocks + block];
    return computed(table, table->nodes[index], block);
}

static int64_t power_modulo(int64_t base, int64_t exponent, int64_t modulus) {
    int64_t result = 1 % modulus;
    for (; exponent; exponent >>= 1, base = base * base % modulus)
        if (exponent & 1) result = result * base % modulus;
    return result;
}

// Of an integer however wide. -1 where it cannot be told.
static int64_t remainder_of(const Table *table, uint32_t index, int64_t row, double modulus) {
    double value = values(table, index, row / LANES)[row % LANES];
    if (value != value || !(modulus >= 1 && modulus < LARGEST_MODULUS)) return -1;
    if (abs(value) < LIMIT) return value - floor(value / modulus) * modulus;
    Node node = table->nodes[index];
    int64_t code = table->operators[node.operator].code, m = modulus;
    if (code <= TERMINAL) return -1;
    double operand = code > PLUS ? values(table, node.right, row / LANES)[row % LANES] : 0;
    double divisor = code == FLOOR_DIVIDE ? operand : code == SHIFT_RIGHT ? pow(2, operand) : 1;
    int64_t left = remainder_of(table, node.left, row, modulus * divisor);
    int64_t right = code >= ADD && code <= MULTIPLY ? remainder_of(table, node.right, row, modulus) : 0;
    if (left < 0 || right < 0) return -1;
    switch (code) {
    case BRACKETS: case FLOOR_DIVIDE: case SHIFT_RIGHT: return left / (int64_t)divisor;
    case NEGATE: return (m - left) % m;
    case INVERT: return m - 1 - left;
    case ADD: return (left + right) % m;
    case SUBTRACT: return (left + m - right) % m;
    case MULTIPLY: return left * right % m;
    case POWER: return power_modulo(left, operand, m);
    case SHIFT_LEFT: return left * power_modulo(2, operand, m) % m;
    default: return -1;
    }
}

// `%` or `&`, with a wide integer on the left.
static double narrowed(const Table *table, Node node, int64_t row, double operand) {
    if (table->operators[node.operator].code == MODULO) {
        int64_t rest = remainder_of(table, node.left, row, abs(operand));
        return rest < 0 ? NOT_A_NUMBER : rest && operand < 0 ? rest + operand : rest;
    }
    if (!(operand >= 0 && operand < LARGEST_MODULUS)) return NOT_A_NUMBER;
    int64_t rest = remainder_of(table, node.left, row, 2LL << (63 - __builtin_clzll((int64_t)operand | 1)));
    return rest < 0 ? NOT_A_NUMBER : rest & (int64_t)operand;
}

static Vector computed(const Table *table, Node node, int64_t block) {
    const Operator *operator = &table->operators[node.operator];
    if (operator->code == NUMBER) return (Vector)(node.left + 0x1p32 * node.right);
    if (operator->code == TERMINAL) return table->terminals[node.left * table->blocks + block];
    Vector a = values(table, node.left, block), b = operator->code > PLUS ? values(table, node.right, block) : a;
    Vector result = apply(operator, a, b, node.kind == FLOAT);
    if ((operator->code == MODULO || operator->code == BIT_AND) && node.kind == INT && any(abs(a) >= LIMIT))
        for (int lane = 0; lane < LANES; lane++)
            if (abs(a[lane]) >= LIMIT) result[lane] = narrowed(table, node, block * LANES + lane, b[lane]);
    return result;
}

inlined uint64_t scrambled(uint64_t hash) { return (hash ^ hash >> 29) * 0xbf58476d1ce4e5b9 ^ hash >> 37; }

inlined uint64_t hashed(uint64_t hash, Vector row) {
    static const uint64_t weights[LANES] = {
        0x9e3779b97f4a7c15, 0xc2b2ae3d27d4eb4f, 0x165667b19e3779f9, 0x85ebca77c2b2ae63,
        0x27d4eb2f165667c5, 0xd6e8feb86659fd93, 0xa0761d6478bd642f, 0xe7037ed1a0b428db,
    };
    Mask bits = (Mask)(row + 0.0);  // -0 becomes 0
    bits ^= bits >> 32;
    for (int lane = 0; lane < LANES; lane++) hash += bits[lane] * weights[lane];
    return scrambled(hash);
}
