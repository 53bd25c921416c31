// JavaScript.
// Verdict: WA
// Flags: -f ccc10j5
// Says: Got:\n  41\n
console.log(41);
