/-! Macros that are only notation, and tactic blocks that stand for data. -/

macro "square! " e:term:max : term => `(let x := $e; x * x)
macro:65 a:term:65 " <+> " b:term:66 : term => `(max $a $b)
macro "both " x:ident " := " a:term " also " b:term " within " body:term : term =>
  `(let f := fun $x => $body; (f $a, f $b))
macro x:ident " += " e:term : doElem => `(doElem| $x:ident := $x + $e)
macro "times " n:term:max " run " body:term : doElem => `(doElem| for _ in [0:$n] do $body:term)

syntax:max term:max "⟦" term "⟧" : term
syntax "bump " ident : doElem
macro_rules
  | `($xs⟦$i⟧) => `(Array.getD $xs $i 0)
macro_rules
  | `(doElem| bump $x) => `(doElem| $x:ident := $x + 1)
macro_rules | `(tactic| get_elem_tactic_extensible) => `(tactic| omega)

def half (n : Nat) (h : n ≠ 0) : Nat :=
  match n with
  | 0 => by contradiction
  | k + 1 => (k + 1) / 2

def lastIndex (n : Nat) : Fin (n + 1) := by
  refine ⟨n, ?_⟩
  omega

def Meters := Nat
def stride : Nat → Meters := by
  intro steps
  unfold Meters
  let length := 3
  have positive : length > 0 := by decide
  exact steps * length

def main : IO Unit := do
  let x := 3
  IO.println (square! (x + 1), 2 <+> 9 <+> 4, both y := 1 also 2 within y + x)
  let mut total := 0
  for i in [1, 2, 3] do
    total += i * (← pure 2)
    if i > 1 then bump total
  times 2 run IO.println total
  IO.println (#[4, 5]⟦1⟧ + #[4]⟦7⟧)
  IO.println (half 9 (by decide), lastIndex 4, Nat.succ (stride 5))
