// Puts both bounds over the denominator 6, which overflows 32 bits.
// Verdict: WA, 1 case, -f marathon
#define MARATHON
#define BOUND (std::max(int(3u * hi), int(2u * (hi + lo))) + 5) / 6
#include "formula.h"
