// Kotlin.
// Verdict: WA
// Flags: -f ccc10j5
// Says: Got:\n  41\n
fun main(arguments: Array<String>) = println(41)
