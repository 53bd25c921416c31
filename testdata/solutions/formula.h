// The closed form for boards of at least 4x4. Macros leave out its rules, as in search.h.
#include <algorithm>
#include <cstdio>
#include <cstdlib>

#ifndef CORNER_RULE
#define CORNER_RULE true
#endif
#ifndef SIDE_OF_4_RULE
#define SIDE_OF_4_RULE true
#endif
#ifndef BOUND
#define BOUND std::max((hi + 1) / 2, (hi + lo + 2) / 3)
#endif

int moves(int width, int height, int sx, int sy, int tx, int ty) {
    auto is_corner = [&](int x, int y) { return (x == 0 || x == width - 1) && (y == 0 || y == height - 1); };
    int corners = is_corner(sx, sy) + is_corner(tx, ty);
    int hi = std::max(abs(sx - tx), abs(sy - ty)), lo = std::min(abs(sx - tx), abs(sy - ty));
    if (CORNER_RULE && hi == 1 && lo == 1 && corners > 0) return 4;
    if (SIDE_OF_4_RULE && hi == 3 && lo == 0 && corners == 2) return 5;
    if (hi == 1 && lo == 0) return 3;
    if (hi == 2 && lo == 2) return 4;
    int least = BOUND;
    return least + ((least ^ hi ^ lo) & 1);
}

#include "main.h"
