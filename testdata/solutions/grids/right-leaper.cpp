// A plain search, for the leaper that the case names.
// Verdict: AC, -f lilypad
#define LILYPAD
#include "grid.h"
