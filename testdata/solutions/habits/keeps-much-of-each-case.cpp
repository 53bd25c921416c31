// Right, but it keeps over half of the limit for each case. Any two exceed it, and none does alone.
// Verdict: AC
// Flags: -f "$HERE/two-squares.toml" --memory-limit 32MiB --budget 600s
// Says: no case did alone
#include <cstring>
#include "square.h"

void* volatile kept;

int main() {
    for (int i = 0, count = read_count(); i < count; i++) {
        memset(kept = malloc(18 << 20), 1, 18 << 20);
        int side;
        if (scanf("%d", &side) != 1) return 1;
        printf("%d\n", side == 4 ? 2 : 4);
    }
}
