// The formula with the corner rule, but not the rule for a side of 4.
// Verdict: WA on 4x4, 1 case, -f square
#define SIDE_OF_4_RULE false
#include "formula.h"
