// It takes only water, and not rock, to be blocked.
// Verdict: WA, 1 case, -f lilypad
#define LILYPAD
#define IS_BLOCKED_DIGIT (digit == 0)
#include "grid.h"
