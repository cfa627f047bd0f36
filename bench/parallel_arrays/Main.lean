-- Times the Parallel module. Each line: operation, nanoseconds, checksum. with_tbb.cpp is its twin.
import Parallel

def scramble (x : UInt64) : UInt64 :=
  let x := (x ^^^ (x >>> 31)) * 0x9E3779B97F4A7C15
  x ^^^ (x >>> 29)

def checksum (xs : Array UInt64) : UInt64 := xs.foldl (fun sum x => sum * 31 + x) 0

def time (name : String) (operation : Unit → Array UInt64) : IO Unit := do
  let start ← IO.monoNanosNow
  let result ← IO.lazyPure operation
  let stop ← IO.monoNanosNow
  IO.println s!"{name} {stop - start} {checksum result}"

def main (args : List String) : IO Unit := do
  let xs ← IO.lazyPure fun _ => (Array.range args[0]!.toNat!).map (scramble ·.toUInt64)
  time "map" fun _ => Parallel.map scramble xs
  time "filter" fun _ => Parallel.filter (· % 3 == 0) xs
  time "reduce" fun _ => #[Parallel.reduce (· + ·) 0 xs]
  time "scan" fun _ => Parallel.scan (· + ·) 0 xs
  time "sort" fun _ => Parallel.sort xs (· ≤ ·)
