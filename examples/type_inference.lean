-- Hindley-Milner type inference for a lambda calculus with `let`.
import Std.Data.TreeMap

inductive Term
  | var : String → Term
  | int : Int → Term
  | lam : String → Term → Term
  | app : Term → Term → Term
  | «let» : String → Term → Term → Term
  | pair : Term → Term → Term

inductive Ty
  | int
  | var (id : Nat)
  | fn (dom cod : Ty)
  | prod (fst snd : Ty)
  deriving DecidableEq, Inhabited

infixr:60 " ⇒ " => Ty.fn
infixl:70 " ⬝ " => Term.app
notation:50 "ƛ " x " ⇾ " body:50 => Term.lam x body
instance : Coe String Term := ⟨.var⟩
instance : OfNat Term n := ⟨.int n⟩

namespace Ty

def vars : Ty → List Nat
  | int => []
  | var n => [n]
  | a ⇒ b | prod a b => (a.vars ++ b.vars).eraseDups

def subst (f : Nat → Option Ty) : Ty → Ty
  | int => int
  | t@(var n) => (f n).getD t
  | a ⇒ b => a.subst f ⇒ b.subst f
  | prod a b => prod (a.subst f) (b.subst f)

protected def toString (t : Ty) : String := go t false
where
  go : Ty → Bool → String
    | int, _ => "Int"
    | var n, _ => String.singleton (Char.ofNat ('a'.toNat + t.vars.idxOf n))
    | prod a b, _ => s!"({go a false}, {go b false})"
    | a ⇒ b, nested =>
      let text := s!"{go a true} → {go b false}"
      if nested then s!"({text})" else text

instance : ToString Ty := ⟨Ty.toString⟩
end Ty

structure Scheme where
  bound : List Nat := []
  type : Ty

structure Solver where
  nextId : Nat := 0
  solved : Std.TreeMap Nat Ty := {}

inductive TypeError where
  | unbound (name : String)
  | mismatch (a b : Ty)
  | infinite

abbrev Infer := ReaderT (List (String × Scheme)) <| EStateM TypeError Solver

def fresh : Infer Ty :=
  modifyGet fun s => (.var s.nextId, { s with nextId := s.nextId + 1 })

partial def zonk (t : Ty) : Infer Ty := do
  let t' := t.subst ((← get).solved[·]?)
  if t' = t then return t else zonk t'

partial def unify (a b : Ty) : Infer Unit := do
  match ← zonk a, ← zonk b with
  | .int, .int => pure ()
  | .var n, t | t, .var n =>
    if t = .var n then return
    if n ∈ t.vars then throw .infinite
    modify fun s => { s with solved := s.solved.insert n t }
  | a ⇒ b, c ⇒ d | .prod a b, .prod c d => unify a c; unify b d
  | a, b => throw <| .mismatch a b

def infer : Term → Infer Ty
  | .int _ => pure .int
  | .var x => do
    let some { bound, type } := (← read).lookup x | throw (.unbound x)
    let renaming' ← bound.mapM fun n => (n, ·) <$> fresh
    return type.subst (renaming'.lookup ·)
  | .lam x body => do
    let a ← fresh
    return a ⇒ (← withReader ((x, { type := a }) :: ·) (infer body))
  | .app f x => do
    let result ← fresh
    unify (← infer f) ((← infer x) ⇒ result)
    pure result
  | .pair a b => .prod <$> infer a <*> infer b
  | .let x value body => do
    let t ← infer value >>= zonk
    let outer ← (← read).flatMapM fun (_, s) => Ty.vars <$> zonk s.type
    withReader (fun env => (x, ⟨t.vars.filter (!outer.contains ·), t⟩) :: env) do
      infer body

def describe (term : Term) : String :=
  match (infer term >>= zonk).run [("add", { type := .int ⇒ .int ⇒ .int })] |>.run {} with
  | .ok t _ => toString t
  | .error (.unbound x) _ => s!"unbound variable {x}"
  | .error (.mismatch a b) _ => s!"cannot unify {a} with {b}"
  | .error .infinite _ => "infinite type"

def main := do
  let examples : List (String × Term) := [
    ("identity", ƛ "x" ⇾ "x"),
    ("compose", ƛ "f" ⇾ ƛ "g" ⇾ ƛ "x" ⇾ "f" ⬝ ("g" ⬝ "x")),
    ("twice add", ƛ "x" ⇾ "add" ⬝ "x" ⬝ ("add" ⬝ 1 ⬝ 2)),
    ("let", .let "id" (ƛ "x" ⇾ "x") (.pair ("id" ⬝ 1) ("id" ⬝ "id"))),
    ("omega", ƛ "x" ⇾ "x" ⬝ "x"),
    ("misuse", 1 ⬝ 2),
    ("free", "y"),
  ]
  for (name, term) in examples do
    IO.println s!"{name.pushn ' ' (10 - name.length)}: {describe term}"
