-- Regular expressions matched by derivatives, and compiled to a table of states.
import Std.Data.HashMap

inductive Regex where
  | none | empty
  | range (lo hi : Char)
  | seq (a b : Regex)
  | alt (a b : Regex)
  | star (a : Regex)
  deriving DecidableEq, Hashable, Inhabited, Repr

namespace Regex

instance : Append Regex where
  append
    | .none, _ | _, .none => .none
    | .empty, r | r, .empty => r
    | a, b => seq a b

def choices : Regex → List Regex
  | .none => []
  | alt a b => a.choices ++ b.choices
  | r => [r]

instance : OrOp Regex where
  or a b := match (a.choices ++ b.choices).eraseDups with
    | [] => .none
    | r :: rs => rs.foldl alt r

def nullable : Regex → Bool
  | .empty | star _ => true
  | seq a b => a.nullable && b.nullable
  | alt a b => a.nullable || b.nullable
  | _ => false

def derive (c : Char) : Regex → Regex
  | range lo hi => if lo ≤ c ∧ c ≤ hi then .empty else .none
  | seq a b => (a.derive c ++ b) ||| (if a.nullable then b.derive c else .none)
  | alt a b => a.derive c ||| b.derive c
  | r@(star a) => a.derive c ++ r
  | _ => .none

def accepts (r : Regex) (s : String) : Bool := (s.foldl (flip derive) r).nullable

mutual
partial def parseAlt (cs : List Char) : Option (Regex × List Char) := do
  match ← parseSeq .empty cs with
  | (a, '|' :: rest) => (parseAlt rest).map (Prod.map (a ||| ·) id)
  | done => done

partial def parseSeq (acc : Regex) (cs : List Char) : Option (Regex × List Char) := do
  if cs.head?.all (· ∈ ['|', ')']) then return (acc, cs)
  let (r, rest) ← parseAtom cs
  match rest with
  | '*' :: rest => parseSeq (acc ++ star r) rest
  | '+' :: rest => parseSeq (acc ++ r ++ star r) rest
  | '?' :: rest => parseSeq (acc ++ (r ||| .empty)) rest
  | _ => parseSeq (acc ++ r) rest

partial def parseAtom : List Char → Option (Regex × List Char)
  | '(' :: cs => do let (r, ')' :: rest) ← parseAlt cs | failure
                    pure (r, rest)
  | '[' :: lo :: '-' :: hi :: ']' :: rest => some (range lo hi, rest)
  | c :: rest => some (range c c, rest)
  | [] => Option.none
end

def parse! (s : String) : Regex := (parseAlt s.toList).get!.fst

def states (r : Regex) (alphabet : String) : Nat := Id.run do
  let mut ids : Std.HashMap Regex Nat := {(r, 0)}
  let mut todo := #[r]
  while let some current := todo.back? do
    todo := todo.pop
    for c in alphabet.toList do
      let next := current.derive c
      let (known, ids') := ids.containsThenInsertIfNew next ids.size
      ids := ids'
      if !known then todo := todo.push next
  return ids.size

end Regex

def main : IO Unit := do
  let tests := [("(a|b)*abb", ["abb", "babb", "abab"]), ("-?[0-9]+(.[0-9]+)?", ["-12.5", "7", "1.", ""])]
  tests.forM fun (pattern, inputs) => do
    let r := Regex.parse! pattern
    IO.println s!"{pattern}: {r.states "ab-.0"} states, {inputs.zip (inputs.map r.accepts)}"
  IO.println (repr (Regex.parse! "a+|b"))
