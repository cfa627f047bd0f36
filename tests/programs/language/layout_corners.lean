-- Unusual but valid layout, and the less common forms of terms and commands.
universe u v
set_option autoImplicit true

structure Config : Type where
  /-- A documented field. -/
  name :
    String := "none"
  (low high : Nat := 1)
  protected scale (n : Nat) : Nat := n * 2
  {hidden : Nat}

inductive Op : Type
| add | sub
| /-- documented -/ protected mul
/-- also documented -/
| neg (n : Nat := 1)
deriving Repr,
  BEq

class inductive Small : Nat → Prop
  | zero : Small 0

def apply : Op → Int → Int → Int
| .add, a, b => a
  + b
| .sub, a, b =>
a - b
| .mul, a, b => a *
b
| .neg .., a, _ => -a

def pick.{w} {α : Type w} (a b : α) : Bool → α := λ
  | true => a
  | false => b

def config : Config := {
  name := "x", low := 2,
  high := 3
  hidden := 0
}

def other : Config :=
  { config with
    name := "y"
  , low := 7
  }

def third : Config where
  hidden := 1; low := 5
  scale n := n + 1

def helpers (n : Nat) := f n + g n where
  f (k : Nat) := k + 1
  /-- doc -/
  @[inline] g : Nat → Nat
  | 0 => 0
  | k + 1 => g' k
  g' k := k

def helpers2 (n : Nat) : Nat :=
  go n 0
  where go : Nat → Nat → Nat
  | 0, acc => acc
  | n + 1, acc => go n (acc + 2)
  termination_by structural n => n

def countdown (n : Nat) : List Nat :=
  let rec up (i : Nat) : List Nat :=
    if i < n then i :: up (i + 1) else []
  termination_by n - i
  decreasing_by omega
  let rec even : Nat → Bool
    | 0 => true
    | k + 1 => odd k,
  odd : Nat → Bool
    | 0 => false
    | k + 1 => even k
  (up 0).filter even

def bounded (a : Array Nat) (i : Nat) : Nat :=
  if h : i + 1 < a.size then
    have first : i < a.size := by
      cases Nat.lt_or_ge i a.size with
      | inl h => exact h
      | inr _ => omega
    have : i + 0 < a.size := calc
      i + 0 = i := rfl
      _ < a.size := first
    have ⟨_, _⟩ : i < a.size ∧ True := ⟨by assumption, by trivial⟩
    have _ : ∀ k, k < i → k < a.size := fun k hk => by
      first
      | omega
      | simp
    a[i]'‹_› + a[i + 1]
  else 0

def asFin (n : Nat) : Option (Fin 5) :=
  match h : decide (n < 5) with
  | true => some ⟨n, by simp at h; exact h⟩
  | false => none

structure Sorted where
  a : Nat
  b : Nat
  ok : a ≤ b

def sorted (x y : Nat) : Sorted :=
  if h : x ≤ y then { a := x, b := y, ok := h } else
  { a := y
    ok := by
      rcases Nat.le_total x y with h' | h'
      · contradiction
      · exact h'
    b := x }

instance : Inhabited Sorted := ⟨{ ok := by decide, a := 0, b := 1 }⟩

private theorem skipped : ∀ n : Nat, n + 0 = n
  | 0 => rfl
  | _ + 1 => rfl

namespace A.B
def x := 1
end B
def y := B.x + 1 def z := y + 1
end A

open A
  A.B
open A renaming y → why in
def opened := why + x + z

variable (k : Nat) in
def withVariable := k + 1

noncomputable section
@[simp, inline] abbrev twice (f : α → α) : α → α := fun x => f <| f x
end

def braces : IO Nat := do {
  let mut n := 0;
  for i in [1, 2, 3] do { n := n + i; if n > 2 then { n := n * 2 } else { n := n + 1 } };
  return n
}

def flat (n : Nat) : IO Unit := do
if n == 0 then IO.println "zero" else
if n == 1 then IO.println "one" else do
IO.print "many "
match n with
| 2 => IO.println "two"
| _ =>
let text := "lots"
IO.println text

def arrows (xs : List Nat) : IO Nat := do
  let a <-
    if xs.isEmpty
    then pure 0
    else pure 1
  let b ← match xs with
  | [] => pure 0
  | x :: _ => pure x
  let c : Nat :=
    match xs with | [_, y] => y | _ => 0
  let f (x : Nat) : Nat := if x matches 1 | 2 then 10 else 20
  let g : Nat → Nat
    | 0 => 1
    | _ => 2
  let h x := match x with
    | 0 => 5
    | _ => 6
  let Nat.succ d := b + 1 | unreachable!
  let x :: _ := [a] | return 0
  let #[p, q] := #[1, 2] | return 0
  let ⟨r, s⟩ : Nat × Nat := (3, 4)
  let _ ← pure ()
  let () := ()
  let Except.ok t := (pure 1 : Except Unit Nat)
    | return 0
  return a + b + c + f 1 + g 0 + h 1 + d + x + p + q + r + s + t

def main : IO Unit := do
  IO.println [apply .add 1 2, apply .sub 1 2, apply Op.mul 3 4, apply (.neg) 1 0]
  IO.println (pick 1 2 false, config.high, other.low, third.scale 1, helpers 3, helpers2 4, countdown 7)
  IO.println (bounded #[1, 2, 3] 1, asFin 3, (sorted 5 2).a, (default : Sorted).b, opened, withVariable 1)
  IO.println (twice (. * 3) 1, ← braces, ← arrows [4, 5])
  for n in *...4 do flat n
  IO.println <|
    [3, 1, 2]
    |>.map (fun | 1 => 10 | n => n)
    |> List.reverse
    |>.foldl (init := "") fun acc n =>
      acc ++ toString n
  IO.println (let a := 1; let (b, c) := (2, 3); show Nat from a + b + c)
  IO.println ((fun x y : Nat => x - y) 3 1, (fun ((a, b) : Nat × Nat) _ => a * b) (2, 3) (), (fun () => 1) ())
  IO.println ((⟨2, 1⟩ : (n : Nat) × Fin n).2, (⟨3, 0⟩ : Σ n, Fin n).1, 0xff &&& 0b1010 ||| 0o100, 1e3, 1_000)
  IO.println (decide (∀ i < 3, i * i < 5), decide (∃ i : Fin 4, i.val = 3), true ^^ false, 7 ∣ 21 && 1 ∉ [2])
  IO.println s!"{"{"}{'}'} {s!"{1 + 1}"} \{ {if let some x := some 1 then x else 0}"
