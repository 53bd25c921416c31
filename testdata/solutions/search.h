// A plain breadth-first search. Each faulty solution includes it after defining one of these
// macros, so that its own file shows nothing but its fault.
#include <cstdio>
#include <queue>
#include <vector>

#ifndef DY
#define DY {2, 1, -1, -2, -2, -1, 1, 2}
#endif
#ifndef IS_ON_BOARD
#define IS_ON_BOARD (0 <= a && a < width && 0 <= b && b < height)
#endif
#ifndef IS_WORTH_A_VISIT
#define IS_WORTH_A_VISIT (steps.at(a).at(b) < 0)
#endif
#ifndef NEW_QUEUE
#define NEW_QUEUE Queue todo
#endif
#ifndef NEW_GRID
#define NEW_GRID Grid steps(width + 1, std::vector<int>(height + 1, -1))
#endif
#ifndef SAME_SQUARE
#define SAME_SQUARE if (sx == tx && sy == ty) return 0
#endif

struct Visit { int x, y, moves; };
using Queue = std::queue<Visit>;
using Grid = std::vector<std::vector<int>>;

int moves(int width, int height, int sx, int sy, int tx, int ty) {
    static const int dx[] = {1, 2, 2, 1, -1, -2, -2, -1}, dy[] = DY;
    SAME_SQUARE;
    NEW_QUEUE;
    NEW_GRID;
    steps.at(sx).at(sy) = 0;
    for (todo.push({sx, sy, 0}); !todo.empty(); todo.pop()) {
        auto [x, y, made] = todo.front();
        for (int k = 0; k < 8; k++) {
            int a = x + dx[k], b = y + dy[k];
            if (!IS_ON_BOARD) continue;
            if (a == tx && b == ty) return made + 1;
            if (!IS_WORTH_A_VISIT) continue;
            steps[a][b] = made + 1;
            todo.push({a, b, made + 1});
        }
    }
    return -1;
}

#include "main.h"
