// The right numbers in other words.
// Verdict: WA
// Says: numbers are right
// Says: output = "Case {case}: {moves}"
#include "square.h"

int main() {
    for (int i = 0, count = read_count(); i < count; i++) {
        printf("Case %d: %d\n", i + 1, answer_next());
    }
}
