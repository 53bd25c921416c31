// Checks x against the height and y against the width.
// Verdict: WA on 2x3, 1 case, -f rect
#define RECT
#define IS_ON_BOARD (0 <= a && a < height && 0 <= b && b < width)
#define NEW_GRID Grid steps(std::max(width, height), std::vector<int>(std::max(width, height), -1))
#include "search.h"
