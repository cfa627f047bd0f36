-- Four tasks walk at random over one map. docs/tuning.md leads from slow.lean to fast.lean.

def roads (towns : Nat) : Array Nat := (Array.range (2 * towns)).map fun i => (389 * i + i / 7) % towns

def walk (map visits : IO.Ref (Array Nat)) (steps : Nat) (seed : UInt32) : IO Unit := do
  let mut town := 0
  let mut dice := seed
  let roads ← map.get
  for _ in [0:steps] do
    dice := dice * 1664525 + 1013904223
    town := roads[2 * town + (dice >>> 31).toNat]!
    visits.modify (·.modify town (· + 1))

def townsSeen (map : IO.Ref (Array Nat)) (towns steps : Nat) (seed : UInt32) : IO Nat := do
  let visits ← IO.mkRef (Array.replicate towns 0)
  walk map visits steps seed
  return (← visits.get).countP (· > 0)

def main (args : List String) : IO Unit := do
  let steps := (args.head?.bind String.toNat?).getD 500
  let towns := 1000
  let map ← IO.mkRef (roads towns)
  let walks ← [1, 2, 3, 4].mapM fun seed => IO.asTask (townsSeen map towns steps seed)
  for task in walks do
    IO.println s!"{← IO.ofExcept task.get} of {towns} towns"
