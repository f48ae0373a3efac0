// The short expressions, built bottom-up: one for each row of values on the samples.
//
// A longer spelling of known values stays only if it binds more tightly, since it may spare brackets. Each
// length is cut into groups of one binding and kind, and each group is sorted by its values on the first rows.

#define MOST_LENGTHS 16
#define MOST_GROUPS 64
#define ATOM 17
#define BINDING_BITS 31
#define RUN 32               // a stretch of equal values is sorted by the next row too, from this length on
#define SATURATED INT32_MAX  // in a column, for a value too large
#define LONGEST_CONSTANT 5   // arithmetic on literals alone
#define LONGEST_LINK 5
#define LONGEST_LARGE 6      // an expression that is mostly beyond a column's range, and so slow to search

typedef struct { int64_t start, end, binding; int32_t kind, is_wide; } Group;

typedef struct {
    Group groups[MOST_GROUPS];
    uint64_t *filter;  // two bits for each expression, by its values on the first rows
    int64_t group_count, filter_mask;
} Level;

typedef struct { int32_t keys[1 + LANES]; Node node; } Record;  // its kind and width, then its first values
typedef struct { int32_t length, binding, kind, is_constant; } Leaf;

typedef struct {
    Table table;
    const Leaf *leaves;
    int32_t *columns;  // LANES of them, of `capacity` each
    uint64_t *known;   // a hash of values, with the tightest binding that has them in the low bits
    Record *records;   // of the level being built
    int64_t leaf_count, capacity, cache_capacity, known_mask, record_capacity, keeps_large, stop;
    int64_t count, record_count;
    Level levels[MOST_LENGTHS];
} Bank;

inlined Cells saturated(Vector row) {
    Vector top = SATURATED;
    return __builtin_convertvector(row > top ? top : row < -top ? -top : row, Cells);
}

inlined uint64_t filter_bits(uint64_t hash) { return 1ULL << (hash >> 58) | 1ULL << (hash >> 52 & 63); }

static uint64_t *slot_of(const Bank *bank, uint64_t entry) {
    uint64_t at = entry >> 24;
    while (bank->known[at &= bank->known_mask] && (bank->known[at] ^ entry) > BINDING_BITS) at++;
    return &bank->known[at];
}

void bank_remember(Bank *bank, const uint64_t *entries, int64_t count) {
    for (int64_t at = 0; at < count; at++)
        if (entries[at]) *slot_of(bank, entries[at]) = entries[at];
}

static void offer(Bank *bank, Node node, int64_t length, int64_t binding) {
    const Table *table = &bank->table;
    Vector first = computed(table, node, 0);
    bool is_choosy = length > LONGEST_LARGE && !bank->keeps_large;
    if (is_choosy && -__builtin_reduce_add(abs(first) >= SATURATED) > LANES / 2) return;
    uint64_t hash = node.kind;
    bool is_wide = false;
    for (int64_t block = 0; block < table->sample_blocks; block++) {
        Vector row = block ? computed(table, node, block) : first;
        is_wide |= node.kind == INT && any(abs(row) >= LIMIT);
        if (any(row != row) || (is_wide && is_choosy)) return;
        hash = hashed(hash, row);
    }
    if (node.kind == INT && abs(first[0]) >= LIMIT) {  // a double does not tell it from its neighbours
        table->nodes[bank->count] = node;
        hash = scrambled(hash + remainder_of(table, bank->count, 0, 2147483629));
    }
    uint64_t entry = (hash & ~(uint64_t)BINDING_BITS) | binding, *slot = slot_of(bank, entry);
    if (*slot >= entry) return;
    if (bank->record_count == bank->record_capacity) {
        bank->stop = true;
        return;
    }
    *slot = entry;
    Record *record = &bank->records[bank->record_count++];
    record->node = node;
    record->keys[0] = 2 * node.kind + is_wide;
    *(Cells *)&record->keys[1] = saturated(first);
}

// Whether an operand of 0 or 1 leaves the other as it is, or wipes it out.
inlined bool is_idle(const Table *table, const Operator *operator, Node operand, bool is_on_right) {
    if (table->operators[operand.operator].code != NUMBER || operand.left > 1 || operator->code >= AND) return false;
    if (!is_on_right) return !operand.left && operator->code != POWER;
    return !operand.left || (operator->code >= MULTIPLY && operator->code <= POWER && operator->code != MODULO);
}

// `a%b*c` is not `c*a%b`, but otherwise the longer operand can come first.
inlined bool is_mirrored(const Operator *operator, const Group *shorter_left) {
    return operator->is_symmetric && !(operator->code == MULTIPLY && shorter_left->binding == operator->binding);
}

static void combine(Bank *bank, int64_t length, int number, const Group *left, const Group *right) {
    const Table *table = &bank->table;
    const Operator *operator = &table->operators[number];
    int kind = operator->kinds[left->kind][right->kind];
    if (kind == NO_KIND || left->binding < operator->left_floor || right->binding < operator->right_floor) return;
    bool may_be_constant = length <= LONGEST_CONSTANT
        && (operator->code == POWER || operator->code == SHIFT_LEFT || operator->code == DIVIDE);
    for (int64_t a = left->start; a < left->end && !bank->stop; a++) {
        if (is_idle(table, operator, table->nodes[a], false)) continue;
        for (int64_t b = right->start; b < right->end; b++) {
            bool is_constant = table->nodes[a].is_constant && table->nodes[b].is_constant;
            if ((may_be_constant || !is_constant) && !is_idle(table, operator, table->nodes[b], true))
                offer(bank, (Node){number, kind, is_constant, 0, a, b}, length, operator->binding);
        }
    }
}

#define EACH_GROUP(group, level) \
    for (const Group *group = (level).groups; group < (level).groups + (level).group_count; group++)

static void offer_all(Bank *bank, int64_t length, int number) {
    const Operator *operator = &bank->table.operators[number];
    int64_t room = length - operator->length;
    if (room < 1 || (operator->chaining & GIVES_LINK && length > LONGEST_LINK)) return;
    if (operator->code <= PLUS) {
        EACH_GROUP(inner, bank->levels[room]) {
            int kind = operator->kinds[inner->kind][inner->kind];
            if (kind == NO_KIND || inner->binding < operator->left_floor) continue;
            for (int64_t at = inner->start; at < inner->end && !bank->stop; at++) {
                Node node = {number, kind, bank->table.nodes[at].is_constant, 0, at, 0};
                offer(bank, node, length, operator->binding);
            }
        }
        return;
    }
    for (int64_t first = room - 1; first >= 1; first--)
        EACH_GROUP(left, bank->levels[first])
            if (2 * first >= room || !is_mirrored(operator, left))
                EACH_GROUP(right, bank->levels[room - first]) combine(bank, length, number, left, right);
}

static void sort(Record *records, int64_t count, int key) {
    while (count > 1) {
        int32_t pivot = records[scrambled(count) % count].keys[key];
        int64_t below = 0, above = count;
        for (int64_t at = 0; at < above;) {
            Record record = records[at];
            if (record.keys[key] < pivot) records[at++] = records[below], records[below++] = record;
            else if (record.keys[key] > pivot) records[at] = records[--above], records[above] = record;
            else at++;
        }
        if (key < LANES && (key == 0 || above - below >= RUN)) sort(records + below, above - below, key + 1);
        sort(records, below, key);
        records += above, count -= above;
    }
}

static void file(Bank *bank, Level *level, int64_t binding, int64_t start) {
    Table *table = &bank->table;
    sort(bank->records + start, bank->record_count - start, 0);
    for (int64_t at = start; at < bank->record_count; at++) {
        const Record *record = &bank->records[at];
        if (at == start || record->keys[0] != record[-1].keys[0])
            level->groups[level->group_count++] = (Group){bank->count, bank->count, binding, record->keys[0] / 2, record->keys[0] % 2};
        level->groups[level->group_count - 1].end++;
        for (int lane = 0; lane < LANES; lane++) bank->columns[lane * bank->capacity + bank->count] = record->keys[1 + lane];
        uint64_t hash = hashed(0, __builtin_convertvector(*(Cells *)&record->keys[1], Vector));
        level->filter[hash & level->filter_mask] |= filter_bits(hash);
        table->nodes[bank->count++] = record->node;
    }
}

// Adds the next length. It is whole unless `stop` is set, by the caller or for want of room.
void bank_grow(Bank *bank, int64_t length) {
    Table *table = &bank->table;
    int64_t operands_end = length > 2 ? bank->count - bank->record_count : 0;
    for (; table->cached < min(operands_end, bank->cache_capacity); table->cached++)
        for (int64_t block = 0; block < table->sample_blocks; block++)
            table->cache[table->cached * table->sample_blocks + block] = values(table, table->cached, block);
    bank->record_count = 0;
    for (int64_t binding = ATOM; binding > 0 && !bank->stop; binding--) {
        int64_t start = bank->record_count;
        for (int64_t at = 0; at < 100 && binding == ATOM; at++)
            if (length == 1 + (at > 9)) offer(bank, (Node){NUMBER, INT, true, 0, at, 0}, length, ATOM);
        for (int64_t at = 0; at < bank->leaf_count; at++) {
            Leaf leaf = bank->leaves[at];
            if (leaf.length == length && leaf.binding == binding)
                offer(bank, (Node){TERMINAL, leaf.kind, leaf.is_constant, 0, at, 0}, length, binding);
        }
        for (int number = BRACKETS; number < table->operator_count; number++)
            if (table->operators[number].binding == binding) offer_all(bank, length, number);
        file(bank, &bank->levels[length], binding, start);
    }
}
