// The formula for a board with no edges.
// Verdict: WA on 4x4, 1 case, -f square
#define CORNER_RULE false
#define SIDE_OF_4_RULE false
#include "formula.h"
