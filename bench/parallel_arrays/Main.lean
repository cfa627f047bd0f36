-- Times the Parallel module. Each line: operation, nanoseconds, checksum, size of the result.
-- Arguments: the size, and an operation if only one is to run. with_tbb.cpp and ../rayon hold its twins.
import Parallel

def scramble (x : UInt64) : UInt64 :=
  let x := (x ^^^ (x >>> 31)) * 0x9E3779B97F4A7C15
  x ^^^ (x >>> 29)

def checksum (xs : Array UInt64) : UInt64 := xs.foldl (fun sum x => sum * 31 + x) 0

def time (name : String) (operation : Unit → Array UInt64) : IO Unit := do
  let start ← IO.monoNanosNow
  let result ← IO.lazyPure operation
  let stop ← IO.monoNanosNow
  IO.println s!"{name} {stop - start} {checksum result} {result.size}"

def main (args : List String) : IO Unit := do
  let xs ← IO.lazyPure fun _ => Array.ofFn (n := args[0]!.toNat!) (scramble ·.val.toUInt64)
  let time name operation := if args.getD 1 name == name then time name operation else pure ()
  time "map" fun _ => Parallel.map scramble xs
  time "filter" fun _ => Parallel.filter (· % 3 == 0) xs
  time "reduce" fun _ => #[Parallel.reduce (· + ·) 0 xs]
  time "scan" fun _ => Parallel.scan (· + ·) 0 xs
  time "sort" fun _ => Parallel.sort xs (· ≤ ·)
  IO.eprintln s!"the input still has {xs.size} elements"
