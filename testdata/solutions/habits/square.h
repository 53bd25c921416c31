// What these solutions to `square` share: reading one case, and answering it rightly.
#include <cstdio>
#include <cstdlib>

inline int read_count() {
    int count;
    return scanf("%d", &count) == 1 ? count : 0;
}

inline int answer_next() {
    int side, a, b, c, d;
    if (scanf("%d %d %d %d %d", &side, &a, &b, &c, &d) != 5) exit(0);
    int dx = abs(a - c), dy = abs(b - d), hi = dx > dy ? dx : dy, lo = dx + dy - hi;
    int corners = (a % (side - 1) == 0 && b % (side - 1) == 0) + (c % (side - 1) == 0 && d % (side - 1) == 0);
    if (hi == 1 && lo == 1 && corners) return 4;
    if (hi == 3 && lo == 0 && corners == 2) return 5;
    if (hi == 1 && lo == 0) return 3;
    if (hi == 2 && lo == 2) return 4;
    int moves = (hi + 1) / 2 > (hi + lo + 2) / 3 ? (hi + 1) / 2 : (hi + lo + 2) / 3;
    return moves + ((moves + hi + lo) & 1);
}
