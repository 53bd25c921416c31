// It has room for 100 answers.
// Verdict: RE
// Says: fails only past 100.
// Says: --cases N
#include <array>
#include "square.h"

int main() {
    std::array<int, 100> answers;
    for (int i = 0, count = read_count(); i < count; i++) {
        printf("%d\n", answers.at(i) = answer_next());
    }
}
