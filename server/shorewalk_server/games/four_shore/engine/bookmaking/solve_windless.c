/* Finds the outcomes of Windless Day positions for its book. Only `make book` compiles this.
 *
 * Each line of input holds two bit sets in decimal: the cells of the side on turn, and those of the other side. Each
 * answer is one signed byte: 1 for a win, 0 for a draw and -1 for a loss. The search is that of search/windless.py,
 * with no limit on the attacker's turns.
 */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

typedef uint64_t Cells;

enum { COLUMNS = 6, ROWS = 5, STRIDE = ROWS + 1, LINES = 39, LINE_WEIGHT = 64, TABLE_BITS = 27 };
static const Cells SAND = 0373737373737;
#define COUNT __builtin_popcountll
#define FOR_EACH(cell, cells) for (Cells rest = (cells), cell; (cell = rest & -rest); rest ^= cell)

/* What each of one side's lines still lacks. */
typedef struct {
    int count;
    Cells gap[LINES];
} Gaps;

/* A slot holds a position's hash, with the answer in its lowest bit. */
static uint64_t *table;

static Gaps gaps_of(Cells own, Cells others) {
    Gaps gaps = {0};
    const int steps[] = {1, STRIDE - 1, STRIDE, STRIDE + 1};
    for (int i = 0; i < 4; i++) FOR_EACH(cell, SAND) {
            Cells line = cell | cell << steps[i] | cell << 2 * steps[i] | cell << 3 * steps[i];
            if (!(line & (~SAND | others))) gaps.gap[gaps.count++] = line & ~own;
        }
    return gaps;
}

static void block(const Gaps *gaps, Cells move, Gaps *after) {
    after->count = 0;
    for (int i = 0; i < gaps->count; i++)
        if (!(gaps->gap[i] & move)) after->gap[after->count++] = gaps->gap[i];
}

/* A gap that now contains another is dropped: it can never be made first. */
static void fill(const Gaps *gaps, Cells move, Gaps *after) {
    int smaller = 0;
    for (int i = 0; i < gaps->count; i++)
        if (gaps->gap[i] & move) after->gap[smaller++] = gaps->gap[i] ^ move;
    after->count = smaller;
    for (int i = 0; i < gaps->count; i++) {
        bool dropped = gaps->gap[i] & move;
        for (int j = 0; j < smaller; j++) dropped |= !(after->gap[j] & ~gaps->gap[i]);
        if (!dropped) after->gap[after->count++] = gaps->gap[i];
    }
}

/* The cells of the gaps of this size. */
static Cells cells_of(const Gaps *gaps, int size) {
    Cells cells = 0;
    for (int i = 0; i < gaps->count; i++)
        if (COUNT(gaps->gap[i]) == size) cells |= gaps->gap[i];
    return cells;
}

/* The cell with those that it threatens, if that makes two threats at once. */
static Cells fork_at(const Gaps *gaps, Cells cell) {
    Cells reach = 0;
    for (int i = 0; i < gaps->count; i++)
        if (gaps->gap[i] & cell && COUNT(gaps->gap[i]) == 2) reach |= gaps->gap[i];
    return COUNT(reach) > 2 ? reach : 0;
}

/* Here a pair may serve several gaps: two cells that lie in just the same ones. In Python that costs what it saves. */
static int weight_unpaired(Gaps gaps) {
    for (int before = -1; before != gaps.count;) {
        Cells strangers[COLUMNS * STRIDE] = {0}, all = 0, paired = 0;
        for (int i = 0; i < gaps.count; i++) {
            all |= gaps.gap[i];
            FOR_EACH(cell, gaps.gap[i]) strangers[__builtin_ctzll(cell)] |= ~gaps.gap[i];
        }
        FOR_EACH(cell, all) {
            Cells companions = ~strangers[__builtin_ctzll(cell)] ^ cell;
            FOR_EACH(twin, companions) if (!(strangers[__builtin_ctzll(twin)] & cell)) paired |= cell;
        }
        before = gaps.count, gaps.count = 0;
        for (int i = 0; i < before; i++)
            if (!(gaps.gap[i] & paired)) gaps.gap[gaps.count++] = gaps.gap[i];
    }
    int weight = 0;
    for (int i = 0; i < gaps.count; i++) weight += LINE_WEIGHT >> COUNT(gaps.gap[i]);
    return weight;
}

static int worthwhile(const Gaps *attack, const Gaps *defence, Cells among, Cells *moves) {
    int weight[COLUMNS * STRIDE] = {0}, order[COLUMNS * ROWS], cells = 0, count = 0;
    Cells strangers[COLUMNS * STRIDE] = {0}, tried = 0;
    for (int side = 0; side < 2; side++) {
        const Gaps *gaps = side ? defence : attack;
        for (int i = 0; i < gaps->count; i++) FOR_EACH(cell, gaps->gap[i] & among) {
                weight[__builtin_ctzll(cell)] += LINE_WEIGHT >> COUNT(gaps->gap[i]);
                strangers[__builtin_ctzll(cell)] |= ~gaps->gap[i];
            }
    }
    for (int bit = 0; bit < COLUMNS * STRIDE; bit++) {
        if (!weight[bit]) continue;
        int at = cells++;
        for (; at && weight[order[at - 1]] < weight[bit]; at--) order[at] = order[at - 1];
        order[at] = bit;
    }
    for (int i = 0; i < cells; i++)
        if (!(tried & ~strangers[order[i]])) tried |= moves[count++] = (Cells)1 << order[i];
    return count;
}

static uint64_t hash_of(const Gaps *gaps, uint64_t salt) {
    uint64_t sum = 0;
    for (int i = 0; i < gaps->count; i++) {
        uint64_t mixed = (gaps->gap[i] + salt) * UINT64_C(0x9E3779B97F4A7C15);
        mixed = (mixed ^ mixed >> 32) * UINT64_C(0xD6E8FEB86659FD93);
        sum += mixed ^ mixed >> 32;
    }
    return sum;
}

static bool overrun(const Gaps *attack, const Gaps *defence);

/* Whether the attacker, who is on turn, makes a line. */
static bool attacks(const Gaps *attack, const Gaps *defence) {
    if (cells_of(attack, 1)) return true;
    Cells blocks = cells_of(defence, 1), moves[COLUMNS * ROWS] = {blocks};
    if (COUNT(blocks) > 1) return false;
    FOR_EACH(cell, blocks ? blocks : cells_of(attack, 2)) if (fork_at(attack, cell)) return true;
    if (weight_unpaired(*attack) < LINE_WEIGHT / 2) return false;
    uint64_t hash = (hash_of(attack, 0) + hash_of(defence, (uint64_t)1 << 40)) | 1;
    uint64_t *slot = &table[hash >> (64 - TABLE_BITS)];
    if ((*slot | 1) == hash) return *slot & 1;
    bool wins = false;
    for (int i = 0, count = blocks ? 1 : worthwhile(attack, defence, SAND, moves); i < count && !wins; i++) {
        Gaps filled, blocked;
        fill(attack, moves[i], &filled), block(defence, moves[i], &blocked);
        wins = overrun(&filled, &blocked);
    }
    *slot = hash - !wins;
    return wins;
}

/* Whether the attacker makes a line, whatever the defender does now. */
static bool overrun(const Gaps *attack, const Gaps *defence) {
    if (cells_of(defence, 1)) return false;
    Cells blocks = cells_of(attack, 1), moves[COLUMNS * ROWS] = {blocks}, answers = SAND, reach;
    if (COUNT(blocks) > 1) return true;
    if (!blocks && weight_unpaired(*attack) < LINE_WEIGHT) return false;
    FOR_EACH(cell, cells_of(attack, 2)) if ((reach = fork_at(attack, cell))) answers &= COUNT(reach) == 3 ? reach : cell;
    int count = blocks ? 1 : worthwhile(attack, defence, answers | cells_of(defence, 2), moves);
    for (int i = 0; i < count; i++) {
        Gaps blocked, filled;
        block(attack, moves[i], &blocked), fill(defence, moves[i], &filled);
        if (!attacks(&blocked, &filled)) return false;
    }
    return true;
}

int main(void) {
    table = calloc((size_t)1 << TABLE_BITS, sizeof *table);
    if (!table) {
        fputs("Building the Windless Day book needs 1 GB of memory.\n", stderr);
        return EXIT_FAILURE;
    }
    Cells mine, theirs;
    while (scanf("%" SCNu64 " %" SCNu64, &mine, &theirs) == 2) {
        Gaps my_gaps = gaps_of(mine, theirs), their_gaps = gaps_of(theirs, mine);
        putchar(attacks(&my_gaps, &their_gaps) ? 1 : -overrun(&their_gaps, &my_gaps));
    }
    return EXIT_SUCCESS;
}
