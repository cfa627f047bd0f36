/-! Indexed families, and types computed from values. -/

inductive Vect (α : Type u) : Nat → Type u where
  | nil : Vect α 0
  | cons : α → Vect α n → Vect α (n + 1)
  deriving Repr

namespace Vect
def filled (x : α) : {n : Nat} → Vect α n
  | 0 => nil
  | _ + 1 => cons x (filled x)
def zipWith (f : α → β → γ) : Vect α n → Vect β n → Vect γ n
  | nil, nil => nil
  | cons x xs, cons y ys => cons (f x y) (zipWith f xs ys)
def first : Vect α (n + 1) → α
  | cons x _ => x
def size (_ : Vect α n) : Nat := n
def at' : Vect α n → Fin n → α
  | cons x _, ⟨0, _⟩ => x
  | cons _ xs, ⟨i + 1, h⟩ => xs.at' ⟨i, by omega⟩
def toList : Vect α n → List α
  | nil => []
  | cons x xs => x :: xs.toList
end Vect

inductive Kind where
  | number | truth
  | both (a b : Kind)
  | many (a : Kind)
  | arrow (a b : Kind)

@[reducible] def Kind.meaning : Kind → Type
  | number => Int
  | truth => Bool
  | both a b => a.meaning × b.meaning
  | many a => Array a.meaning
  | arrow a b => a.meaning → b.meaning

def Kind.render : (k : Kind) → k.meaning → String
  | number, 0 => "zero"
  | number, n => toString n
  | truth, true => "yes"
  | truth, false => "no"
  | both a b, (x, y) => s!"<{a.render x}, {b.render y}>"
  | many a, xs => toString (xs.map a.render)
  | arrow _ _, _ => "a function"

def Kind.sample (k : Kind) : k.meaning :=
  match k with
  | number => 7
  | truth => true
  | both a b => (a.sample, b.sample)
  | many a => #[a.sample, a.sample]
  | arrow _ b => fun _ => b.sample

instance {k : Kind} : ToString k.meaning := ⟨k.render⟩

inductive Slot : List Kind → Kind → Type where
  | top : Slot (k :: ks) k
  | under : Slot ks k → Slot (j :: ks) k

inductive Code : List Kind → Kind → Type where
  | var : Slot ks k → Code ks k
  | lit (n : Int) : Code ks .number
  | op (f : a.meaning → b.meaning → c.meaning) : Code ks a → Code ks b → Code ks c
  | pair : Code ks a → Code ks b → Code ks (.both a b)
  | left : Code ks (.both a b) → Code ks a
  | test : Code ks .truth → Code ks k → Code ks k → Code ks k
  | lam : Code (a :: ks) b → Code ks (.arrow a b)
  | app : Code ks (.arrow a b) → Code ks a → Code ks b

inductive Row (β : ι → Type) : List ι → Type where
  | nil : Row β []
  | cons : β i → Row β is → Row β (i :: is)
infixr:67 " :: " => Row.cons

def Row.get : Row Kind.meaning ks → Slot ks k → k.meaning
  | x :: _, .top => x
  | _ :: xs, .under s => xs.get s

def Code.run (row : Row Kind.meaning ks) : Code ks k → k.meaning
  | var s => row.get s
  | lit n => n
  | op f x y => f (x.run row) (y.run row)
  | pair x y => (x.run row, y.run row)
  | left p => (p.run row).1
  | test c t e => if c.run row then t.run row else e.run row
  | lam body => fun x => body.run (x :: row)
  | app f x => f.run row (x.run row)

def larger : Code [] (.arrow .number (.arrow .number .number)) :=
  .lam (.lam (.test (.op (a := .number) (b := .number) (fun x y => decide (x < y)) (.var .top) (.var (.under .top)))
    (.var (.under .top)) (.var .top)))

structure Cell where
  kind : Kind
  value : kind.meaning

def Tuple (α : Type) : Nat → Type
  | 0 => Unit
  | n + 1 => α × Tuple α n

def total : (n : Nat) → Tuple Nat n → Nat
  | 0, _ => 0
  | n + 1, (x, rest) => x + total n rest

def pick (b : Bool) : if b then Nat else String :=
  match b with
  | true => (3 : Nat)
  | false => "three"

inductive Query : Type → Type 1 where
  | nat (n : Nat) : Query Nat
  | isZero : Query Nat → Query Bool
  | pair : Query α → Query β → Query (α × β)
  | second : Query (α × β) → Query β
  | choose : Query Bool → Query α → Query α → Query α

def Query.answer : Query α → α
  | nat n => n
  | isZero q => q.answer == 0
  | pair a b => (a.answer, b.answer)
  | second p => p.answer.2
  | choose c a b => if c.answer then a.answer else b.answer

def Query.describe : Query α → α → String
  | nat _, 0 => "none"
  | nat _, n => toString (n + 1)
  | isZero _, true => "holds"
  | pair a b, (x, y) => a.describe x ++ " and " ++ b.describe y
  | _, _ => "other"

def main (args : List String) : IO Unit := do
  let v : Vect Nat 3 := .filled 2
  let w := v.zipWith (· + ·) (.cons 1 (.cons 2 (.cons 3 .nil)))
  IO.println (w.toList, w.first, w.size, w.at' 2)
  IO.println (repr w)
  let kinds : List Kind := [.number, .both .truth (.many .number), .arrow .truth .truth]
  for k in kinds do IO.println k.sample
  let (flag, numbers) := (Kind.both .truth (.many .number)).sample
  IO.println (!flag, numbers.foldl (· + ·) 0)
  IO.println (larger.run .nil 3 9 + 1)
  IO.println ((Code.left (.pair (.app (.app larger (.lit 5)) (.lit (-2))) (.lit 0))).run .nil)
  let cells : List Cell := [⟨.number, 0⟩, ⟨.truth, args.isEmpty⟩, ⟨.both .number .truth, (1, false)⟩]
  IO.println (cells.map fun c => c.kind.render c.value)
  IO.println (cells.map fun | ⟨.number, n⟩ => n + 1 | ⟨.both .number _, (n, _)⟩ => n | _ => -1)
  IO.println (total 3 (1, 2, 3, ()))
  IO.println (Nat.succ (pick true), String.length (pick false))
  IO.println (Query.pair (.second (.pair (.nat 1) (.isZero (.nat 0)))) (.choose (.isZero (.nat 4)) (.nat 5) (.nat 6))).answer
  IO.println ((Query.pair (.nat 1) (.isZero (.nat 0))).describe (4, true), (Query.nat 0).describe 0)
