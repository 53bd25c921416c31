// It answers only the first case.
// Verdict: WA
// Says: only the first case
// Says: --cases 1
#include "square.h"

int main() {
    for (int i = 0, count = read_count(); i < count; i++) {
        printf("%d\n", answer_next());
        break;
    }
}
