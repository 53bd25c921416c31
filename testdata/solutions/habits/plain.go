// Go.
// Verdict: WA
// Flags: -f ccc10j5
// Says: Got:\n  41\n
package main

import "fmt"

func main() { fmt.Println(41) }
