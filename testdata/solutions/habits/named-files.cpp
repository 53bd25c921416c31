// It uses named files, and the judge was not told.
// Verdict: WA
// Says: --files
// Says: knight.in,knight.out
#include "square.h"

int main() {
    if (!freopen("knight.in", "r", stdin)) fputs("no input\n", stderr);
    if (!freopen("knight.out", "w", stdout)) return 1;
    for (int i = 0, count = read_count(); i < count; i++) {
        printf("%d\n", answer_next());
    }
}
