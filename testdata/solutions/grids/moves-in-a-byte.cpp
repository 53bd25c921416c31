// It keeps the moves in a byte, which only a winding route fills.
// Verdict: WA, 1 case, -f acwing188
#define ACWING188
#define MOVES unsigned char
#include "grid.h"
