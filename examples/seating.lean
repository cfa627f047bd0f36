-- A puzzle in two parts, read from text: the best round table, and merged ranges of seats.
import Std

def input := "Alice would gain 54 happiness units by sitting next to Bob.
Alice would lose 79 happiness units by sitting next to Carol.
Alice would lose 2 happiness units by sitting next to David.
Bob would gain 83 happiness units by sitting next to Alice.
Bob would lose 7 happiness units by sitting next to Carol.
Bob would lose 63 happiness units by sitting next to David.
Carol would lose 62 happiness units by sitting next to Alice.
Carol would gain 60 happiness units by sitting next to Bob.
Carol would gain 55 happiness units by sitting next to David.
David would gain 46 happiness units by sitting next to Alice.
David would lose 7 happiness units by sitting next to Bob.
David would gain 41 happiness units by sitting next to Carol.

3-5, 10-14, 16-20, 12-18
"

def List.insertions (x : α) : List α → List (List α)
  | [] => [[x]]
  | l@(y :: ys) => (x :: l) :: (insertions x ys).map (y :: ·)

def List.orderings : List α → List (List α) :=
  foldr (λ x rest => rest.flatMap (insertions x)) [[]]

def Option.orThrow (o : Option α) (message : String) : IO α :=
  o.elim (throw $ .userError message) pure

abbrev Table := Std.HashMap (String × String) Int

def parseLine (line : String) : IO ((String × String) × Int) :=
  match (line.dropEnd 1).toString.splitOn with
  | who :: "would" :: sign :: n :: rest => do
    let n <- n.toInt?.orThrow s!"not a number: {n}"
    return ((who, rest.getLast!), if sign = "lose" then -n else n)
  | _ => throw $ IO.userError s!"bad line: {line}"

def best (table : Table) (guests : List String) :=
  let score (order : List String) :=
    List.sum $ order.zipWith (λ a b => table.getD (a, b) 0 + table.getD (b, a) 0) order.rotateLeft
  guests.orderings.map score |>.max?

def mergeRanges (ranges : Array (Nat × Nat)) : Array (Nat × Nat) :=
  ranges.qsort (·.1 < ·.1) |>.foldl (init := #[]) λ merged (lo, hi) =>
    match merged.back? with
    | some (a, b) => if lo <= b + 1 then merged.pop.push (a, max b hi) else merged.push (lo, hi)
    | none => #[(lo, hi)]

def main : IO Unit := do
  let [people, seats] := input.trimAscii.toString.splitOn "\n\n" | throw (.userError "two parts expected")
  let table : Table := .ofList (<- people.splitOn "\n" |>.mapM parseLine)
  let guests := (table.keys.map Prod.fst).eraseDups.mergeSort
  IO.println s!"{guests}: {best table guests}, with me {best table ("me" :: guests)}"
  let ranges := seats.splitOn ", " |>.filterMap λ r =>
    if let [lo, hi] := r.splitOn "-" |>.map String.toNat! then some (lo, hi) else none
  let merged := mergeRanges ranges.toArray
  IO.println s!"{merged} cover {(merged.map λ (a, b) => b - a + 1).sum}"
  IO.println ((1...=20).toList.filter λ seat => merged.all λ (a, b) => seat ∉ a...=b)
  try discard (parseLine "Eve would gain lots of joy.") catch e => IO.println e
