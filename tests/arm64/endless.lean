@[noinline] partial def descend (n : UInt64) : List UInt64 := if n == 0 then [] else (descend (n + 1)).reverse

def main (args : List String) : IO Unit := IO.println (descend (args.length.toUInt64 + 1))
