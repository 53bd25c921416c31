// Checks x against the height and y against the width.
// Verdict: WA on 2x3, 1 case, -f rect
#define RECT
#define IS_ON_BOARD (0 <= a && a < height && 0 <= b && b < width)
#define IS_WORTH_A_VISIT (a < width && b < height && steps[a][b] < 0)
#include "search.h"
