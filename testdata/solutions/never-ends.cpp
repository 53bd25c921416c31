// Widens the set of reached squares until it holds the target, which it never will if there is no path.
// Verdict: TLE on 1x2, 1 case, -f grasshopper
#include <cstdio>
#include <set>

int moves(int width, int height, int sx, int sy, int tx, int ty) {
    std::set<std::pair<int, int>> reached{{sx, sy}};
    volatile unsigned made = 0;
    for (; !reached.count({tx, ty}); made = made + 1)
        for (auto [x, y] : std::set<std::pair<int, int>>(reached))
            for (int a = x - 2; a <= x + 2; a++)
                for (int b = y - 2; b <= y + 2; b++)
                    if (0 <= a && a < width && 0 <= b && b < height && (a - x) * (a - x) + (b - y) * (b - y) == 5)
                        reached.insert({a, b});
    return made;
}

#define GRASSHOPPER
#include "main.h"
