// A solution to `rect`.
// Verdict: RE
// Says: --format rect
// Says: format square
#define RECT
#include "../search.h"
