// Pascal.
// Verdict: WA
// Flags: -f ccc10j5
// Says: Got:\n  41\n
begin
  writeln(41)
end.
