-- In a program that spawns, loops run in strips. No turn is lost or repeated where a strip ends,
-- nor where the index stops fitting a word.
@[noinline] def byOne (start stop : Nat) : UInt64 := Id.run do
  let mut hash : UInt64 := 0
  for i in [start:stop] do hash := hash * 31 + i.toUInt64 + 1
  return hash

@[noinline] def bySeven (start stop : Nat) : UInt64 := Id.run do
  let mut hash : UInt64 := 0
  for i in [start:stop:7] do
    if i % 3 == 0 then continue
    hash := hash * 31 + i.toUInt64 + 1
  return hash

@[noinline] def down : Nat → UInt64 → UInt64
  | 0, hash => hash
  | n + 1, hash => down n (hash * 31 + n.toUInt64)

def main : IO Unit := do
  let lengths := [0, 1, 1023, 1024, 1025, 2048, 5000]
  for start in [0, 5, 2 ^ 62 - 1500, 2 ^ 63 - 1500, 2 ^ 64 - 1500, 2 ^ 64 + 3, 2 ^ 70] do
    let ones := Task.spawn fun _ => lengths.map fun n => byOne start (start + n) % 1000003
    IO.println s!"{lengths.map fun n => bySeven start (start + n) % 1000003} {ones.get}"
  IO.println (lengths.map fun n => (down n 1 % 1000003, ((List.range n).map (· + 1)).length))
