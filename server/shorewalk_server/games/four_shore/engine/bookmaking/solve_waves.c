/* Scores positions of the standard game for the waves book. Only `make book` compiles this.
 *
 * Each line of input holds two bit sets in decimal: the cells of the side on turn, and all taken cells. Each answer is
 * one signed byte. Bits and scores are those of beach.py, and the search is that of search/waves.py.
 */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

typedef uint64_t Cells;

enum { COLUMNS = 6, ROWS = 5, STRIDE = ROWS + 1, TABLE_BITS = 27, BEYOND_ANY_SCORE = 16 };
/* In octal, two digits make a column. */
static const Cells ROW_ONE = 0010101010101, SAND = 0373737373737, COLUMN = 077;
static const int MIDDLE_FIRST[COLUMNS] = {2, 3, 1, 4, 0, 5};

/* One table serves all positions: most of what lies below one also lies below its neighbours. */
typedef struct {
    uint64_t key : 48;
    int64_t low : 8, high : 8;
} Known;
static Known *table;

static int win_score(int left) { return left >= 0 ? left / 2 + 1 : 0; }

static Cells open_cells(Cells taken) { return (taken + ROW_ONE) & SAND; }

static inline Cells threats_along(Cells own, int step) {
    Cells behind = own << step & own << 2 * step, ahead = own >> step & own >> 2 * step;
    return (behind & (own << 3 * step | own >> step)) | (ahead & (own >> 3 * step | own << step));
}

static Cells threats(Cells own) {
    return SAND & (threats_along(own, 1) | threats_along(own, STRIDE - 1) | threats_along(own, STRIDE) |
                   threats_along(own, STRIDE + 1));
}

/* A position and its mirror image share a key. No key is 0, which marks an unused slot. */
static uint64_t key_of(Cells mine, Cells taken) {
    uint64_t key = mine + taken + ROW_ONE, mirrored = 0;
    for (int column = 0; column < COLUMNS; column++) mirrored = mirrored << STRIDE | (key >> column * STRIDE & COLUMN);
    return key < mirrored ? key : mirrored;
}

static Known *slot_of(uint64_t key) { return &table[key * UINT64_C(0x9E3779B97F4A7C15) >> (64 - TABLE_BITS)]; }

/* Whether the side on turn, which cannot win at once, scores `target` or more. */
static bool reaches(Cells mine, Cells taken, int left, int target) {
    Cells theirs = mine ^ taken, danger = threats(theirs) & ~taken, safe = open_cells(taken), blocks = safe & danger;
    if (blocks) safe = blocks & (blocks - 1) ? 0 : blocks;
    safe &= ~(danger >> 1);
    if (!safe) return target <= -win_score(left - 2);
    if (target <= -win_score(left - 4)) return true;
    if (target > win_score(left - 3)) return false;
    if (!(safe & (safe - 1))) return !reaches(theirs, taken | safe, left - 1, 1 - target);

    uint64_t key = key_of(mine, taken);
    Known *slot = slot_of(key);
    Known known = slot->key == key ? *slot : (Known){key, -BEYOND_ANY_SCORE, BEYOND_ANY_SCORE};
    if (target <= known.low) return true;
    if (target > known.high) return false;

    Cells moves[COLUMNS];
    int promise[COLUMNS], count = 0;
    for (int i = 0; i < COLUMNS; i++) {
        Cells move = safe & COLUMN << MIDDLE_FIRST[i] * STRIDE;
        if (!move) continue;
        __builtin_prefetch(slot_of(key_of(theirs, taken | move)));
        int made = __builtin_popcountll(threats(mine | move) & ~taken), at = count++;
        for (; at && promise[at - 1] < made; at--) moves[at] = moves[at - 1], promise[at] = promise[at - 1];
        moves[at] = move, promise[at] = made;
    }
    bool reached = false;
    for (int i = 0; i < count && !reached; i++) reached = !reaches(theirs, taken | moves[i], left - 1, 1 - target);
    if (reached) known.low = target;
    else known.high = target - 1;
    *slot = known;
    return reached;
}

static int score(Cells mine, Cells taken) {
    int left = __builtin_popcountll(SAND ^ taken), found = 0;
    if (threats(mine) & open_cells(taken)) return win_score(left - 1);
    while (reaches(mine, taken, left, found + 1)) found++;
    if (found == 0)
        while (!reaches(mine, taken, left, found)) found--;
    return found;
}

int main(void) {
    table = calloc((size_t)1 << TABLE_BITS, sizeof *table);
    if (!table) {
        fputs("Building the waves book needs 1 GB of memory.\n", stderr);
        return EXIT_FAILURE;
    }
    Cells mine, taken;
    while (scanf("%" SCNu64 " %" SCNu64, &mine, &taken) == 2) putchar(score(mine, taken));
    return EXIT_SUCCESS;
}
