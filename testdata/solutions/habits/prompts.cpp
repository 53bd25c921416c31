// The right numbers, after a prompt.
// Verdict: WA
// Says: numbers are right
// Says: prompt
#include "square.h"

int main() {
    printf("How many cases? ");
    for (int i = 0, count = read_count(); i < count; i++) {
        printf("%d\n", answer_next());
    }
}
