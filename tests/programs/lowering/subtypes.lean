-- A value of a subtype is the value itself, whatever that is.
def flip' : { b : Bool // b = b } → Bool
  | ⟨true, _⟩ => false
  | ⟨false, _⟩ => true

def sign : { n : Int // n ≠ 0 } → String
  | ⟨.ofNat n, _⟩ => s!"plus {n}"
  | ⟨.negSucc n, _⟩ => s!"minus {n + 1}"

def count : { n : Nat // n < 10 } → Nat
  | ⟨0, _⟩ => 7
  | ⟨n + 1, _⟩ => n

def scaled (k : Nat) : { _f : Nat → Nat // True } := ⟨(· * k), trivial⟩

def nested (x : { _p : { _o : Option String // True } × Unit // True }) : String := x.val.1.val.getD "none"

inductive Rose where
  | node (children : List Rose)

def Rose.size : Rose → Nat
  | .node children => children.attach.foldl (fun total ⟨child, _⟩ => total + child.size) 1

structure Shown where
  α : Type
  value : { _x : α // True }
  render : α → String

def main : IO Unit := do
  IO.println (flip' ⟨true, rfl⟩, sign ⟨-3, by decide⟩, sign ⟨4, by decide⟩, count ⟨0, by decide⟩, count ⟨5, by decide⟩)
  IO.println ([scaled 2, scaled 3].map (·.val 5), nested ⟨(⟨some "x", trivial⟩, ()), trivial⟩)
  IO.println ((Rose.node [.node [], .node [.node []]]).size, (#[1, 2].attach.map (·.val + 1)), [(), ()].attach.unattach)
  let all : List Shown := [⟨Nat, ⟨1, trivial⟩, toString⟩, ⟨Float, ⟨0.5, trivial⟩, toString⟩]
  for shown in all.map fun | ⟨_, ⟨x, _⟩, render⟩ => render x do IO.println shown
