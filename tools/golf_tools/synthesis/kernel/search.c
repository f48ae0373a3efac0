// Finds the expressions of one length whose values every row allows, from the top operator down.
//
// It picks an operator and its shorter operand from the bank, which leaves a hole for the longer one, with
// bounds on its values. Most such choices are impossible on some row, and end there. A hole that is short
// enough is looked up in the bank, and a longer one is taken apart in the same way.

#include "arithmetic.h"
#include "bank.h"
#include "bounds.h"

#define MOST_STEPS 32
#define MOST_SWEPT 10000
#define LONGEST_WIDE_USE 9  // wide integers are a hundred times slower, so longer formulas take only the shortest
#define SHORT_WIDE 4
#define WIDEST_NARROW 64
#define REPORTED_MASK 0xffff
#define EFFORT_TO_ENTER 6  // where a scan of eight expressions is 1
#define EFFORT_TO_VERIFY 10

// As in search.py.
enum Reach { EVERY_FORMULA, NARROW_HOLES, LONG_LITERALS };

typedef struct { double low, high, period; int64_t first_span, span_count; } Row;

typedef struct {
    const Bank *bank;
    const Row *rows;
    const Bounds *spans;
    int64_t *blame;      // for each row: how many passed the samples and failed there
    uint64_t *reported;  // hashes of values
    void (*report)(uint32_t root, uint64_t hash);
    int64_t reach, length, stored, floor, kinds, is_condition, most_impostors, keeps_twins, piece, pieces;
    volatile int64_t stop;
    int64_t impostors, tried, effort;
} Query;

typedef struct {
    Vector operand;
    Bounds bounds[LANES];  // of the hole that it leaves
    const Operator *operator;
    Node node;
    bool hole_is_right;
} Step;

// The way down. Step 0 stands for the whole expression.
typedef struct {
    Query *query;
    const Table *table;
    uint32_t spare;  // the first of MOST_STEPS nodes that are this piece's own
    int64_t depth, parts_to_skip, tried, effort, longest_terminal;
    int32_t lows[LANES], highs[LANES];
    bool has_link_hole;
    Step steps[MOST_STEPS];
} Descent;

typedef struct { int64_t length, floor, kinds; } Hole;

inlined bool takes_wide(const Query *query) { return query->length <= LONGEST_WIDE_USE || query->bank->keeps_large; }

static bool allows(const Query *query, int64_t number, double value) {
    const Row *row = &query->rows[number];
    if (row->period) {
        if (abs(value) >= LIMIT) return true;
        value -= floor(value / row->period) * row->period;
    }
    for (const Bounds *span = query->spans + row->first_span; span < query->spans + row->first_span + row->span_count; span++)
        if (holds(*span, value)) return true;
    return false;
}

// The whole expression with this in its hole, on every row.
static void verify(Descent *descent, uint32_t root) {
    Query *query = descent->query;
    const Table *table = descent->table;
    for (int64_t at = descent->depth; at > 0; at--) {
        Node node = descent->steps[at].node;
        *(descent->steps[at].hole_is_right ? &node.right : &node.left) = root;
        table->nodes[root = descent->spare + at] = node;
    }
    uint64_t hash = query->is_condition ? 0 : table->nodes[root].kind;
    for (int64_t block = 0; block < table->blocks; block++) {
        Vector row = values(table, root, block);
        descent->effort += EFFORT_TO_VERIFY;
        for (int lane = 0; lane < LANES; lane++) {
            if (allows(query, block * LANES + lane, row[lane])) continue;
            if (block >= table->sample_blocks) {
                query->blame[block * LANES + lane]++;
                if (++query->impostors == query->most_impostors) query->stop = true;
            }
            return;
        }
        hash = any(abs(row) >= LIMIT) ? 0 : hashed(hash, query->is_condition ? from_bits(row != 0) : row);
    }
    if (query->keeps_twins) hash = 0;
    if (hash && query->reported[hash & REPORTED_MASK] == hash) return;
    query->reported[hash & REPORTED_MASK] = hash;
    query->report(root, hash);
}

// Which of eight values for the hole one row may allow.
inlined Mask passing(const Descent *descent, int row_number, Vector value) {
    const Query *query = descent->query;
    const Row *row = &query->rows[row_number];
    if (descent->has_link_hole) value = value == -SATURATED ? (Vector)BROKEN_LINK : value;
    Mask is_unknown = abs(value) == SATURATED;
    for (const Step *step = descent->steps + descent->depth; step > descent->steps; step--) {
        Vector other = step->operand[row_number];
        value = apply(step->operator, step->hole_is_right ? other : value, step->hole_is_right ? value : other, step->node.kind == FLOAT);
        if (takes_wide(query)) is_unknown |= abs(value) >= LIMIT;
    }
    if (row->period) value -= floor(value / row->period) * row->period;
    for (const Bounds *span = query->spans + row->first_span; span < query->spans + row->first_span + row->span_count; span++)
        is_unknown |= (value >= span->low) & (value <= span->high);
    return is_unknown;
}

inlined const int32_t *column(const Descent *descent, int row) {
    return descent->query->bank->columns + row * descent->query->bank->capacity;
}

// Up to eight expressions, which the rows before `first_row` allow.
inlined void sift(Descent *descent, int64_t start, int count, int first_row) {
    Cells within = (Cells){0, 1, 2, 3, 4, 5, 6, 7} < count;
    for (int row = first_row; row < LANES; row++) {
        Cells cells = *(const Cells *)(column(descent, row) + start);
        within &= (cells >= descent->lows[row]) & (cells <= descent->highs[row]);
    }
    if (!any(within)) return;
    Mask alive = __builtin_convertvector(within, Mask);
    for (int row = first_row; row < LANES; row++)
        if (!any(alive &= passing(descent, row, __builtin_convertvector(*(const Cells *)(column(descent, row) + start), Vector)))) return;
    for (int lane = 0; lane < LANES; lane++)
        if (alive[lane]) verify(descent, start + lane);
}

// The first place with a greater value.
inlined int64_t end_of(const int32_t *cells, int64_t start, int64_t end, int64_t value) {
    while (start < end) {
        int64_t middle = (start + end) / 2;
        if (cells[middle] <= value) start = middle + 1;
        else end = middle;
    }
    return start;
}

// A stretch that is sorted by `row`, and equal on the rows before it.
static void scan(Descent *descent, int64_t start, int64_t end, int row) {
    const int32_t *cells = column(descent, row);
    if (cells[start] < descent->lows[row]) start = end_of(cells, start, end, descent->lows[row] - 1LL);
    if (start < end && cells[end - 1] > descent->highs[row]) end = end_of(cells, start, end, descent->highs[row]);
    int64_t run_start = start;
    while (start < end && !descent->query->stop) {
        descent->effort++;
        if (row + 1 < LANES && start + RUN <= end && cells[start] == cells[start + RUN - 1]) {
            int64_t stride = RUN;
            while (start + stride < end && cells[start + stride] == cells[start]) stride *= 2;
            run_start = start, start = end_of(cells, start + stride / 2, min(end, start + stride), cells[start]);
            if (passing(descent, row, (Vector)cells[run_start])[0]) scan(descent, run_start, start, row + 1);
        } else {
            sift(descent, start, min(end - start, LANES), row);
            start += LANES;
        }
    }
}

static void look_up(Descent *descent, Hole hole) {
    const Level *level = &descent->query->bank->levels[hole.length];
    const Bounds *bounds = descent->steps[descent->depth].bounds;
    Vector lows, highs;
    for (int row = 0; row < LANES; row++) lows[row] = bounds[row].low, highs[row] = bounds[row].high;
    if (!any((lows != highs) | (abs(lows) >= SATURATED))) {
        uint64_t hash = hashed(0, lows), bits = filter_bits(hash);
        if ((level->filter[hash & level->filter_mask] & bits) != bits) return;
    }
    *(Cells *)descent->lows = saturated(lows), *(Cells *)descent->highs = saturated(highs);
    descent->has_link_hole = hole.kinds == 1 << LINK;
    EACH_GROUP(group, *level) {
        if (group->binding < hole.floor || !(hole.kinds >> group->kind & 1)) continue;
        bool is_rare = group->is_wide && !takes_wide(descent->query);
        if (is_rare && (hole.length > SHORT_WIDE || descent->query->reach != EVERY_FORMULA)) continue;
        descent->tried += group->end - group->start;
        if (group->kind != FLOAT && !is_rare) scan(descent, group->start, group->end, 0);
        else for (int64_t at = group->start; at < group->end && !descent->query->stop; at++) verify(descent, at);
    }
}

inlined Node literal(int64_t number) { return (Node){NUMBER, INT, true, 0, number, number >> 32}; }

// A literal of three digits or more. The bounds often leave just one.
static void solve_literal(Descent *descent, Hole hole) {
    static const double least[] = {1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    if (hole.length > 15 || !(hole.kinds >> INT & 1)) return;
    Bounds bounds = {least[hole.length - 3], least[hole.length - 2] - 1};
    for (int row = 0; row < LANES; row++) bounds = meet(bounds, descent->steps[descent->depth].bounds[row]);
    if (bounds.high - bounds.low > MOST_SWEPT) bounds.high = bounds.low;
    for (double number = bounds.low; number <= bounds.high; number += LANES) {
        Vector numbers = number + (Vector){0, 1, 2, 3, 4, 5, 6, 7};
        Mask alive = numbers <= bounds.high;
        for (int row = 0; row < LANES && any(alive); row++) alive &= passing(descent, row, numbers);
        for (int lane = 0; lane < LANES && any(alive); lane++) {
            descent->table->nodes[descent->spare] = literal(numbers[lane]);
            if (alive[lane]) verify(descent, descent->spare);
        }
        descent->tried += LANES, descent->effort += 2;
    }
}

// A terminal such as `len(s)` may be longer than all that the bank holds, and cannot be taken apart.
static void try_terminals(Descent *descent, Hole hole) {
    const Bank *bank = descent->query->bank;
    for (int64_t at = 0; at < bank->leaf_count; at++) {
        Leaf leaf = bank->leaves[at];
        if (leaf.length != hole.length || leaf.binding < hole.floor || !(hole.kinds >> leaf.kind & 1)) continue;
        descent->table->nodes[descent->spare] = (Node){TERMINAL, leaf.kind, leaf.is_constant, 0, at, 0};
        verify(descent, descent->spare);
    }
}

static void fill(Descent *descent, Hole hole, bool is_own);

// Every piece walks the top of the search, and the parts below are dealt out among them.
inlined bool claims(Descent *descent) {
    if (descent->parts_to_skip--) return false;
    descent->parts_to_skip = descent->query->pieces - 1;
    return true;
}

// The last step has its operator and operand. Goes on into its hole, unless some row rules that out.
inlined void enter(Descent *descent, Hole hole, bool is_own, bool has_floats) {
    Step *step = &descent->steps[descent->depth];
    int wide_rows = 0;
    descent->effort += EFFORT_TO_ENTER;
    for (int row = 0; row < LANES; row++) {
        Bounds result = step[-1].bounds[row], bounds = EVERYTHING;
        double other = step->operand[row];
        if (!has_floats && abs(other) < LIMIT) {
            bounds = step->hole_is_right ? right_operand(step->operator, result, other) : left_operand(step->operator, result, other);
            if (bounds.low > bounds.high) return;
            if (!(reach(bounds) < LIMIT) && !(hole.kinds >> LINK & 1))
                bounds = (Bounds){abs(bounds.low) < LIMIT ? bounds.low : -INFINITE, abs(bounds.high) < LIMIT ? bounds.high : INFINITE};
        }
        wide_rows += !(bounds.high - bounds.low < WIDEST_NARROW);
        step->bounds[row] = bounds;
    }
    if (descent->query->reach != NARROW_HOLES || wide_rows <= LANES / 4) fill(descent, hole, is_own);
}

// In `x+a+b` the operands may come in any order, so one order will do, and two literals are one.
inlined bool is_reordered(const Descent *descent, uint32_t operand) {
    const Step *step = &descent->steps[descent->depth], *outer = step - 1;
    int code = step->operator->code;
    bool is_run = descent->depth > 1 && !step->hole_is_right && !outer->hole_is_right
        && outer->operator->binding == step->operator->binding
        && (code == ADD || code == SUBTRACT || code == BIT_AND || code == BIT_OR || code == BIT_XOR);
    if (!is_run || descent->query->reach == LONG_LITERALS) return false;
    const Node *nodes = descent->table->nodes;
    return operand < outer->node.right || (nodes[operand].operator == NUMBER && nodes[outer->node.right].operator == NUMBER);
}

static void peel(Descent *descent, Hole outer, int number, int64_t hole_length, const Group *group, bool is_own) {
    const Table *table = descent->table;
    const Query *query = descent->query;
    const Operator *operator = &table->operators[number];
    Step *step = &descent->steps[descent->depth];
    bool is_right = step->hole_is_right;
    if (group->binding < (is_right ? operator->left_floor : operator->right_floor)) return;
    if (group->is_wide && !takes_wide(query)) return;
    bool is_part = is_own || hole_length + 4 < query->length || hole_length <= query->stored;
    int64_t share = is_own ? INT32_MAX : 1 + (group->end - group->start) / 64;
    for (int result = BOOL; result < NO_KIND; result++) {
        Hole hole = {hole_length, is_right ? operator->right_floor : operator->left_floor, 0};
        for (int kind = BOOL; kind < NO_KIND && outer.kinds >> result & 1; kind++)
            hole.kinds |= ((is_right ? operator->kinds[group->kind][kind] : operator->kinds[kind][group->kind]) == result) << kind;
        bool has_floats = result == FLOAT || group->kind == FLOAT || hole.kinds >> FLOAT & 1;
        for (int64_t start = group->start; hole.kinds && start < group->end; start += share) {
            if (is_part && !is_own && !claims(descent)) continue;
            for (int64_t at = start; at < min(group->end, start + share) && !query->stop; at++) {
                if (operator->code > PLUS && (is_idle(table, operator, table->nodes[at], !is_right) || is_reordered(descent, at))) continue;
                step->node = (Node){number, result, false, 0, at, at};
                step->operand = values(table, at, 0);
                enter(descent, hole, is_part, has_floats);
            }
        }
    }
}

static void take_apart(Descent *descent, Hole hole, int number, bool is_own) {
    const Query *query = descent->query;
    const Operator *operator = &descent->table->operators[number];
    Step *step = &descent->steps[descent->depth];
    bool seeks_literal = query->reach == LONG_LITERALS;
    int64_t room = hole.length - operator->length, shortest_hole = seeks_literal ? 3 : 1;
    step->operator = operator, step->hole_is_right = false;
    if (operator->code <= PLUS) {
        bool is_needed = operator->code != BRACKETS || hole.floor > descent->table->operators[BRACKETS].left_floor;
        bool undoes = descent->depth > 1 && step[-1].operator == operator;
        if (room >= shortest_hole && is_needed && !undoes) peel(descent, hole, number, room, &(Group){0, 1, ATOM, INT}, is_own);
        return;
    }
    for (int side = 0; side < 2; side++) {
        step->hole_is_right = side;
        for (int64_t length = 1; length <= query->stored && room - length >= (seeks_literal ? 3 : length + side); length++) {
            EACH_GROUP(group, query->bank->levels[length])
                if (!side || !is_mirrored(operator, group)) peel(descent, hole, number, room - length, group, is_own);
        }
        // The literals of three digits lie just past the bank.
        Group literals = {query->bank->capacity, query->bank->capacity + 900, ATOM, INT};
        if (seeks_literal && room >= 7 && !(side && operator->is_symmetric)) peel(descent, hole, number, room - 3, &literals, is_own);
    }
}

static void fill(Descent *descent, Hole hole, bool is_own) {
    const Query *query = descent->query;
    bool seeks_literal = query->reach == LONG_LITERALS;
    bool is_stored = !seeks_literal && hole.length <= (hole.kinds == 1 << LINK ? min(query->stored, LONGEST_LINK) : query->stored);
    if ((seeks_literal || is_stored || hole.length <= descent->longest_terminal) && (is_own || claims(descent))) {
        if (is_stored) look_up(descent, hole);
        else if (!seeks_literal) try_terminals(descent, hole);
        else if (hole.length >= 3) solve_literal(descent, hole);
    }
    if (is_stored || descent->depth + 1 == MOST_STEPS) return;
    descent->depth++;
    for (int number = BRACKETS; number < descent->table->operator_count; number++)
        if (descent->table->operators[number].binding >= hole.floor) take_apart(descent, hole, number, is_own);
    descent->depth--;
}

void bank_prepare(Bank *bank) {
    for (int64_t number = 100; number < 1000; number++) bank->table.nodes[bank->capacity + number - 100] = literal(number);
}

// Searches one piece, with nodes of its own from `spare` on.
void search(Query *query, uint32_t spare) {
    Descent descent = {query, &query->bank->table, spare, .parts_to_skip = query->piece};
    for (int row = 0; row < LANES; row++) descent.steps[0].bounds[row] = (Bounds){query->rows[row].low, query->rows[row].high};
    for (int64_t at = 0; at < query->bank->leaf_count; at++)
        descent.longest_terminal = max(descent.longest_terminal, query->bank->leaves[at].length);
    fill(&descent, (Hole){query->length, query->floor, query->kinds}, false);
    query->tried = descent.tried, query->effort = descent.effort;
}
