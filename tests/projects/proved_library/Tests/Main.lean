import Heap

def sample (seed size : Nat) : List Nat :=
  Prod.fst <| StateT.run (m := Id) (s := mkStdGen seed) <| (List.range size).mapM fun _ => modifyGet (randNat · 0 999)

def check (name : String) (holds : Bool) : StateT Nat IO Unit := do
  IO.println s!"{if holds then "ok  " else "FAIL"} {name}"
  unless holds do modify (· + 1)

def main : IO UInt32 := do
  let (_, failures) ← StateT.run (s := 0) do
    let runs := (1...=6).toList.map fun seed => Task.spawn fun _ =>
      let xs := sample seed (500 * seed)
      (xs.length, Heap.sort xs == xs.mergeSort)
    for run in runs do check s!"sorts {run.get.1} numbers" run.get.2
    check "strings" (Heap.sort ["pear", "äpfel", "fig"] == ["fig", "pear", "äpfel"])
    check s!"median of {sample 7 5}" (Heap.median (0 :: sample 7 5) (by simp) ∈ sample 7 5)
  return failures.toUInt32
