// Its array is one too small for the largest board.
// Verdict: RE on 300x300, 1 case, -f square
#define NEW_GRID Grid steps(std::min(width, 299), std::vector<int>(std::min(height, 299), -1))
#include "search.h"
