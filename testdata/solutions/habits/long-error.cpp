// The cause is the first of thousands of lines.
// Verdict: CE
// Says: the cause
static_assert(false, "the cause");
#define TEN(x) x x x x x x x x x x
TEN(TEN(TEN(static_assert(false, "noise");)))
