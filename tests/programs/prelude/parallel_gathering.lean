import Parallel
/-! Each operation of `Parallel` beside its plain spelling, on sizes around those at which the work is cut. -/

def check (name : String) (size : Nat) (holds : Bool) : IO Unit := unless holds do IO.println s!"{name} differs at {size}"

def main (args : List String) : IO Unit := do
  for size in [0, 1, 2, 255, 257, 2049, 6000].map (· + args.length) do
    let xs := (Array.range size).map fun i => i * 7919 % 1009
    let texts := xs.map toString
    let check (name : String) := check name size
    check "tabulate" (Parallel.tabulate size (fun i => (toString i, i.toUInt8)) == .ofFn (n := size) fun i => (toString i.val, i.val.toUInt8))
    check "mapIdx" (Parallel.mapIdx (fun i text => text.length + i) texts == texts.mapIdx fun i text => text.length + i)
    -- These arrays are unique. The numbers become big, and the second round must not write over them.
    check "map" (Nat.repeat (Parallel.map (· * 2 ^ 62 + 1)) 2 (xs.map (· + 1)) == xs.map fun x => ((x + 1) * 2 ^ 62 + 1) * 2 ^ 62 + 1)
    check "map of lists" (Parallel.map (size :: ·) (Array.replicate size []) == .replicate size [size])
    check "map to tasks" ((Parallel.map (fun x => Task.spawn fun _ => toString x) xs).map Task.get == texts)
    check "reduceRange" (Parallel.reduceRange 3 size toString (· ++ ·) "" == String.join ((List.range' 3 (size - 3)).map toString))
    check "filter" (Parallel.filter (·.length == 2) texts == texts.filter (·.length == 2))
    check "partition" (Parallel.partition (· % 3 == 0) xs == xs.partition (· % 3 == 0))
    let parts := xs.map fun x => Array.replicate (x % 4) (toString x)
    check "flatten" (Parallel.flatten parts == parts.flatten)
    let keyed := xs.zipIdx
    check "integerSort" (Parallel.integerSort (·.1 * 40503) keyed == keyed.mergeSort (·.1 ≤ ·.1))
    check "histogram" (Parallel.histogram 10 (· / 90) xs == .ofFn (n := 10) fun k => xs.countP (· / 90 == k.val))
    check "groupBy" (Parallel.groupBy 3 (·.length) texts == .ofFn (n := 3) fun k => texts.filter (·.length == k.val))
    check "no buckets" ((Parallel.groupBy 0 id xs, Parallel.histogram 0 id xs, Parallel.distribute 0 id xs) == (#[], #[], #[], #[0]))
    let target := Array.replicate 700 ([] : List Nat)
    check "scatter" (Parallel.scatter (fun seen i => i :: seen) target keyed == keyed.foldl (fun t (x, i) => t.modify x (i :: ·)) target)
    let lazy := (Parallel.Delayed.ofArray xs).zipWith (· * ·) (.range size) |>.map (· + 1)
    check "Delayed" (lazy.toArray == xs.mapIdx (fun i x => x * i + 1) && lazy.reduce (· + ·) 0 == lazy.toArray.sum)
    let floats := xs.map (fun x => 1 / (x.toFloat + 3))
    IO.println s!"{size}: {(Parallel.reduce (· + ·) 0 floats).toBits} {(Parallel.scan (· + ·) 0 floats).back?.map (·.toBits)}"
