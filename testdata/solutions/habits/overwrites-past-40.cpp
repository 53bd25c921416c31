// From case 41 on, some answers spoil later ones, as they do past the end of a global array.
// Verdict: WA
// Says: The number of cases is probably the cause
// Says: --cases N
#include "square.h"

int main() {
    bool is_spoilt = false;
    for (int i = 0, count = read_count(); i < count; i++) {
        int moves = answer_next();
        printf("%d\n", is_spoilt && moves == 0 ? 2 : moves);
        is_spoilt |= i >= 40 && moves == 5;
    }
}
