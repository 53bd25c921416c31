// It has room for 10,005 queries, and the statement allows 100,000.
// Verdict: WA
// Flags: -f cses
// Says: past 10,005
// Says: may have 100,000
#include <algorithm>
#include <cstdio>

int main() {
    int count;
    long long x, y;
    if (scanf("%d", &count) != 1) return 1;
    for (int i = 0; i < std::min(count, 10005) && scanf("%lld %lld", &x, &y) == 2; i++) {
        long long hi = std::max(x, y) - 1, lo = std::min(x, y) - 1;
        long long moves = std::max((hi + 1) / 2, (hi + lo + 2) / 3);
        moves += (moves ^ hi ^ lo) & 1;
        printf("%lld\n", hi == 1 && lo == 0 ? 3 : hi == lo && (hi == 1 || hi == 2) ? 4 : moves);
    }
}
