// It crashes. The rebuild says where, and the compiler had a warning.
// Verdict: RE
// Says: null pointer
// Says: *table = answer_next()
// Says: unused variable
// Never says: --files
#include "square.h"

int main() {
#ifndef ONLINE_JUDGE
    freopen("debug.in", "r", stdin);
#endif
    int unused;
    int* volatile table = nullptr;
    for (int i = 0, count = read_count(); i < count; i++) {
        printf("%d\n", *table = answer_next());
    }
}
