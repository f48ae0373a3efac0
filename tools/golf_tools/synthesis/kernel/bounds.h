// An operator run backwards: from bounds on its result and one operand, to bounds on the other.
// They hold for integers, and err only on the wide side.

typedef struct { double low, high; } Bounds;

#define EVERYTHING ((Bounds){-INFINITE, INFINITE})
#define NOTHING ((Bounds){INFINITE, -INFINITE})
#define holds(bounds, value) ((bounds).low <= (value) && (value) <= (bounds).high)

inlined Bounds meet(Bounds a, Bounds b) { return (Bounds){max(a.low, b.low), min(a.high, b.high)}; }
inlined Bounds all_if(bool is_possible) { return is_possible ? EVERYTHING : NOTHING; }
inlined double reach(Bounds bounds) { return max(abs(bounds.low), abs(bounds.high)); }

inlined Bounds factor(Bounds product, double other) {
    if (other == 0) return all_if(holds(product, 0));
    double one = product.low / other, two = product.high / other;
    return (Bounds){ceil(min(one, two)), floor(max(one, two))};
}

inlined Bounds dividend(Bounds quotient, double divisor) {
    if (divisor == 0) return NOTHING;
    if (divisor > 0) return (Bounds){quotient.low * divisor, (quotient.high + 1) * divisor - 1};
    return (Bounds){(quotient.high + 1) * divisor + 1, quotient.low * divisor};
}

inlined Bounds bitwise_operand(int code, Bounds result, double other) {
    bool is_exact = result.low == result.high;
    int64_t bits = is_exact ? result.low : 0, mask = other;
    double low = result.low, high = result.high;
    if (code == BIT_XOR) {
        if (is_exact) return (Bounds){bits ^ mask, bits ^ mask};
        return mask >= 0 ? (Bounds){low - mask, high + mask} : (Bounds){-high - 1 - ~mask, -low - 1 + ~mask};
    }
    if (is_exact && (code == BIT_AND ? bits & ~mask : mask & ~bits)) return NOTHING;
    if (code == BIT_AND) return mask >= 0 ? all_if(high >= 0 && low <= mask) : (Bounds){low, high + ~mask};
    return mask >= 0 ? (Bounds){low - mask, high} : all_if(low < 0 && high >= mask);
}

// Of `x` in `x < other` and the like. With `is_flipped`, in `other < x`.
inlined Bounds comparand(int code, bool is_true, double other, bool is_flipped) {
    if (code == EQUAL || code == UNEQUAL) return is_true == (code == EQUAL) ? (Bounds){other, other} : EVERYTHING;
    bool is_below = (code == LESS || code == AT_MOST) == is_true != is_flipped;
    bool is_strict = (code == LESS || code == GREATER) == is_true;
    return is_below ? (Bounds){-INFINITE, other - is_strict} : (Bounds){other + is_strict, INFINITE};
}

inlined Bounds compared_operand(const Operator *operator, Bounds result, double other, bool is_right) {
    Bounds unbroken = operator->chaining & TAKES_LINK && !is_right ? (Bounds){BROKEN_LINK / 2, INFINITE} : EVERYTHING;
    if (operator->chaining & GIVES_LINK) {
        if (result.low <= BROKEN_LINK) return EVERYTHING;
        return meet(meet(comparand(operator->code, true, other, is_right), unbroken), is_right ? result : all_if(holds(result, other)));
    }
    bool can_be_true = holds(result, 1), can_be_false = holds(result, 0);
    if (can_be_true == can_be_false) return all_if(can_be_true);
    Bounds bounds = comparand(operator->code, can_be_true, other, is_right);
    if (operator->chaining == ALONE || is_right) return bounds;
    return can_be_true ? meet(bounds, unbroken) : EVERYTHING;
}

// Of `x` in `x op other`, or in `op x`.
inlined Bounds left_operand(const Operator *operator, Bounds result, double other) {
    double low = result.low, high = result.high;
    switch (operator->code) {
    case BRACKETS: case PLUS: return result;
    case NEGATE: return (Bounds){-high, -low};
    case INVERT: return (Bounds){-1 - high, -1 - low};
    case ADD: return (Bounds){low - other, high - other};
    case SUBTRACT: return (Bounds){low + other, high + other};
    case MULTIPLY: return factor(result, other);
    case FLOOR_DIVIDE: return dividend(result, other);
    case SHIFT_LEFT: return other < 0 ? NOTHING : factor(result, 1LL << (int)min(other, 62));
    case SHIFT_RIGHT: return other < 0 ? NOTHING : other > 50 ? all_if(low <= 0 && high >= -1) : dividend(result, 1LL << (int)other);
    case MODULO: return all_if(other > 0 ? high >= 0 && low < other : other < 0 && high > other && low <= 0);
    case POWER: {
        if (other < 2) return other == 1 ? result : all_if(other == 0 && holds(result, 1));
        double root = floor(__builtin_sqrt(reach(result)));
        bool is_square = other == 2 && low == high;
        return is_square && root * root != low ? NOTHING : (Bounds){-root, root};
    }
    case BIT_AND: case BIT_OR: case BIT_XOR: return bitwise_operand(operator->code, result, other);
    case AND: return holds(result, other) ? EVERYTHING : meet(result, (Bounds){0, 0});
    case OR: return holds(result, other) ? (Bounds){min(low, 0), max(high, 0)} : low == 0 && high == 0 ? NOTHING : result;
    case DIVIDE: return EVERYTHING;
    default: return compared_operand(operator, result, other, false);
    }
}

// Of `x` in `other op x`.
inlined Bounds right_operand(const Operator *operator, Bounds result, double other) {
    double low = result.low, high = result.high;
    Bounds exponents = {0, reach(result) < LIMIT ? 64 - __builtin_clzll((int64_t)reach(result) | 1) : MOST_BITS};
    bool may_be_multiple = low != high || other == 0 || floor(low / other) * other == low;
    switch (operator->code) {
    case SUBTRACT: return (Bounds){other - high, other - low};
    case FLOOR_DIVIDE:
        if (low > abs(other) || high < -abs(other)) return NOTHING;
        if (low > 0 && other > 0) return (Bounds){floor(other / (high + 1)) + 1, floor(other / low)};
        return low > 0 || high < -1 ? (Bounds){-abs(other), abs(other)} : EVERYTHING;
    case MODULO: {
        double most = holds(result, other) ? INFINITE : max(abs(other - low), abs(other - high));
        return (Bounds){low > 0 ? low + 1 : -most, high < 0 ? high - 1 : most};
    }
    case SHIFT_RIGHT:
        if (other >= 0 ? low > other || high < 0 : high < other || low > -1) return NOTHING;
        return (Bounds){0, low > 0 || high < -1 ? 63 - __builtin_clzll((int64_t)abs(other)) : INFINITE};
    case SHIFT_LEFT:
        if (other == 0) return meet(all_if(holds(result, 0)), (Bounds){0, INFINITE});
        return may_be_multiple && (other > 0 ? high >= other : low <= other) ? exponents : NOTHING;
    case POWER:
        if (abs(other) < 2) return low > 1 || high < -1 ? NOTHING : (Bounds){0, INFINITE};
        return (may_be_multiple || low == 1) && (other < 0 || high > 0) ? exponents : NOTHING;
    case AND: return other ? result : all_if(holds(result, 0));
    case OR: return other ? all_if(holds(result, other)) : result;
    case ADD: case MULTIPLY: case BIT_AND: case BIT_OR: case BIT_XOR: case DIVIDE:
        return left_operand(operator, result, other);
    default: return compared_operand(operator, result, other, true);
    }
}
