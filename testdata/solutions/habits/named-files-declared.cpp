// It uses named files, and the judge was told.
// Verdict: AC
// Flags: --files knight.in,knight.out
#include "named-files.cpp"
