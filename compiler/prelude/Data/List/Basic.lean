/-! Lists: building, taking apart and transforming. Recursion under a constructor compiles to a loop that
reuses the cells of a unique list. -/

inductive List (α : Type) where
  | nil
  | cons (head : α) (tail : List α)

instance : Inhabited (List α) := ⟨[]⟩
instance : EmptyCollection (List α) := ⟨[]⟩
instance : Append (List α) := ⟨List.append⟩
instance : Singleton α (List α) := ⟨fun a => [a]⟩
instance [BEq α] : Insert α (List α) := ⟨List.insert⟩
instance : Std.Stream (List α) α := ⟨fun | [] => none | a :: rest => some (a, rest)⟩
instance : Std.ToStream (List α) (List α) := ⟨fun l => l⟩

instance : Functor List where
  map := List.map

instance : GetElem? (List α) Nat α (fun as i => i < as.length) where
  getElem as i _ := (as.elementAt i).get _
  getElem? as i := as.elementAt i
  getElem! as i := match as.elementAt i with | some a => a | none => badIndex i as.length

instance [ToString α] : ToString (List α) := ⟨List.toString⟩
instance [Hashable α] : Hashable (List α) := ⟨fun l => l.foldl (fun h a => mixHash h (hash a)) 7⟩

namespace List

@[specialize] def foldl (f : α → β → α) (init : α) : List β → α
  | [] => init
  | b :: rest => foldl f (f init b) rest

@[inline] def foldr (f : α → β → β) (init : β) (l : List α) : β := l.toArray.foldr f init
def length (l : List α) : Nat := l.foldl (fun n _ => n + 1) 0
@[inline] def isEmpty (l : List α) : Bool := match l with | [] => true | _ :: _ => false
@[inline] def sum [Add α] [Zero α] (l : List α) : α := l.foldr (· + ·) 0
@[inline] def prod [Mul α] [One α] (l : List α) : α := l.foldr (· * ·) 1
def toArray (xs : List α) : Array α := (Array.emptyWithCapacity xs.length).appendList xs

protected def toString [ToString α] (l : List α) : String :=
  match l with
  | [] => "[]"
  | a :: rest => (rest.foldl (fun s a => s ++ ", " ++ ToString.toString a) ("[" ++ ToString.toString a)).push ']'

def reverseAux : List α → List α → List α
  | [], done => done
  | a :: rest, done => reverseAux rest (a :: done)

@[inline] def reverse (as : List α) : List α := reverseAux as []

protected def append (xs ys : List α) : List α :=
  match xs with
  | [] => ys
  | a :: rest => a :: List.append rest ys

@[inline] def concat (l : List α) (a : α) : List α := l ++ [a]
@[inline] protected def singleton (a : α) : List α := [a]
def replicate (n : Nat) (a : α) : List α := Nat.repeat (a :: ·) n []
def range (n : Nat) : List Nat := repeatDown n 0 [] (· :: ·)
def range' (start len : Nat) (step : Nat := 1) : List Nat :=
  repeatDown len 0 [] fun i l => (start + i * step) :: l
@[inline] def ofFn {n : Nat} (f : Fin n → α) : List α := Fin.foldr n (fun i l => f i :: l) []
def finRange (n : Nat) : List (Fin n) := ofFn fun i => i
def leftpad (n : Nat) (a : α) (l : List α) : List α := replicate (n - l.length) a ++ l
def rightpad (n : Nat) (a : α) (l : List α) : List α := l ++ replicate (n - l.length) a

@[inline] def head? (l : List α) : Option α := match l with | [] => none | a :: _ => some a
@[inline] def head (as : List α) (h : as ≠ []) : α := as.head?.get _
@[inline] def headD (as : List α) (fallback : α) : α := as.head?.getD fallback
@[inline] def head! [Inhabited α] (l : List α) : α := l.head?.getD (panic "PANIC at List.head!: empty list")
@[inline] def tail? (l : List α) : Option (List α) := match l with | [] => none | _ :: rest => some rest
@[inline] def tail (l : List α) : List α := l.tail?.getD []
@[inline] def tailD (l fallback : List α) : List α := l.tail?.getD fallback
@[inline] def tail! (l : List α) : List α := l.tail?.getD (panic "PANIC at List.tail!: empty list")

def getLast? : List α → Option α
  | [] => none
  | [a] => some a
  | _ :: rest => getLast? rest

@[inline] def getLast (as : List α) (h : as ≠ []) : α := as.getLast?.get _
@[inline] def getLastD (as : List α) (fallback : α) : α := as.getLast?.getD fallback
@[inline] def getLast! [Inhabited α] (l : List α) : α :=
  l.getLast?.getD (panic "PANIC at List.getLast!: empty list")

private def elementAt (l : List α) (i : Nat) : Option α :=
  match l with
  | [] => none
  | a :: rest => if i = 0 then some a else elementAt rest (i - 1)

@[inline] protected def get (as : List α) (i : Fin as.length) : α := (as.elementAt i.val).get _
@[inline] def getD (as : List α) (i : Nat) (fallback : α) : α := (as.elementAt i).getD fallback

private def copyFirst (n : Nat) (xs : List α) : List α :=
  match xs with
  | [] => []
  | a :: rest => if n = 0 then [] else a :: copyFirst (n - 1) rest

/-! As in Lean, `take` and `takeWhile` give back the list itself when they keep all of it, so that its versions
share their cells. -/

def take (n : Nat) (xs : List α) : List α := if (xs.elementAt n).isSome then copyFirst n xs else xs
@[inline] def takeWhile (p : α → Bool) (xs : List α) : List α :=
  match xs.findIdx? fun a => !p a with | some n => copyFirst n xs | none => xs

def drop (n : Nat) (xs : List α) : List α :=
  if n = 0 then xs else match xs with | [] => [] | _ :: rest => drop (n - 1) rest

@[specialize] def dropWhile (p : α → Bool) (l : List α) : List α :=
  match l with
  | [] => []
  | a :: rest => if p a then dropWhile p rest else l

def dropLast : List α → List α
  | [] => []
  | [_] => []
  | a :: rest => a :: dropLast rest

def extract (l : List α) (start : Nat := 0) (stop : Nat := l.length) : List α :=
  (l.drop start).take (stop - start)
def splitAt (n : Nat) (l : List α) : List α × List α := let rest := l.drop n; (l.take n, rest)
def rotateLeft (xs : List α) (i : Nat := 1) : List α := let n := i % xs.length; xs.drop n ++ xs.take n
def rotateRight (xs : List α) (i : Nat := 1) : List α := xs.rotateLeft (xs.length - i % xs.length)

@[specialize] private def spanOnto (p : α → Bool) (l taken : List α) : List α × List α :=
  match l with
  | [] => (taken.reverse, [])
  | a :: rest => if p a then spanOnto p rest (a :: taken) else (taken.reverse, l)

@[inline] def span (p : α → Bool) (as : List α) : List α × List α := spanOnto p as []

@[specialize] def modifyTailIdx (l : List α) (i : Nat) (f : List α → List α) : List α :=
  if i = 0 then f l else match l with | [] => [] | a :: rest => a :: modifyTailIdx rest (i - 1) f

@[inline] def modifyHead (f : α → α) (l : List α) : List α :=
  match l with | [] => [] | a :: rest => f a :: rest
@[inline] def modify (l : List α) (i : Nat) (f : α → α) : List α := l.modifyTailIdx i (modifyHead f)
def set (l : List α) (n : Nat) (a : α) : List α := l.modify n fun _ => a
def insertIdx (xs : List α) (i : Nat) (a : α) : List α := xs.modifyTailIdx i (a :: ·)
def eraseIdx (l : List α) (i : Nat) : List α := l.modifyTailIdx i tail

@[specialize] def map (f : α → β) (l : List α) : List β :=
  match l with
  | [] => []
  | a :: rest => f a :: map f rest

@[specialize] private def mapFrom (f : Nat → α → β) (i : Nat) : List α → List β
  | [] => []
  | a :: rest => f i a :: mapFrom f (i + 1) rest

@[inline] def mapIdx (f : Nat → α → β) (as : List α) : List β := mapFrom f 0 as
@[inline] def mapFinIdx (as : List α) (f : (i : Nat) → α → i < as.length → β) : List β :=
  as.mapIdx fun i a => f i a _
def zipIdx (l : List α) (n : Nat := 0) : List (α × Nat) := mapFrom (fun i a => (a, i)) n l
@[inline] def attach (l : List α) : List { x : α // x ∈ l } := Beans.retype l
@[inline] def attachWith (l : List α) (P : α → Prop) (H : ∀ x, x ∈ l → P x) : List { x : α // P x } :=
  Beans.retype l
@[inline] def unattach {p : α → Prop} (l : List { x : α // p x }) : List α := Beans.retype l
@[inline] def pmap {P : α → Prop} (f : (a : α) → P a → β) (l : List α) (H : ∀ a, a ∈ l → P a) : List β :=
  l.map fun a => f a _

@[specialize] def filter (p : α → Bool) (l : List α) : List α :=
  match l with
  | [] => []
  | a :: rest => if p a then a :: filter p rest else filter p rest

@[specialize] def filterMap (f : α → Option β) : List α → List β
  | [] => []
  | a :: rest =>
    match f a with
    | some b => b :: filterMap f rest
    | none => filterMap f rest

def reduceOption (l : List (Option α)) : List α := l.filterMap id
@[inline] def flatMap (b : α → List β) (as : List α) : List β :=
  (as.foldl (fun done a => reverseAux (b a) done) []).reverse
def flatten (l : List (List α)) : List α := l.flatMap id

@[inline] def partitionMap (f : α → Sum β γ) (l : List α) : List β × List γ :=
  let (left, right) := l.foldl (init := (([] : List β), ([] : List γ))) fun (left, right) a =>
    match f a with
    | .inl b => (b :: left, right)
    | .inr c => (left, c :: right)
  (left.reverse, right.reverse)

@[inline] def partition (p : α → Bool) (as : List α) : List α × List α :=
  as.partitionMap fun a => if p a then .inl a else .inr a

def intersperse (sep : α) (l : List α) : List α :=
  match l with
  | [] => []
  | [a] => [a]
  | a :: rest => a :: sep :: intersperse sep rest

def intercalate (sep : List α) (xs : List (List α)) : List α := (intersperse sep xs).flatten

@[specialize] def zipWith (f : α → β → γ) (xs : List α) (ys : List β) : List γ :=
  match xs, ys with
  | a :: as, b :: bs => f a b :: zipWith f as bs
  | _, _ => []

@[specialize] def zipWithAll (f : Option α → Option β → γ) : List α → List β → List γ
  | [], [] => []
  | as, bs => f as.head? bs.head? :: zipWithAll f as.tail bs.tail

def zip (xs : List α) (ys : List β) : List (α × β) := zipWith Prod.mk xs ys
def unzip (l : List (α × β)) : List α × List β := (l.map Prod.fst, l.map Prod.snd)

@[specialize] def scanl (f : β → α → β) (init : β) (as : List α) : List β :=
  match as with
  | [] => [init]
  | a :: rest => init :: scanl f (f init a) rest

@[inline] def scanr (f : α → β → β) (init : β) (as : List α) : List β :=
  (as.reverse.scanl (flip f) init).reverse

@[specialize] private def splitByOnto (R : α → α → Bool) (last : α) (run : List α) : List α → List (List α)
  | [] => [(last :: run).reverse]
  | a :: rest =>
    if R last a then splitByOnto R a (last :: run) rest else (last :: run).reverse :: splitByOnto R a [] rest

@[inline] def splitBy (R : α → α → Bool) (l : List α) : List (List α) :=
  match l with | [] => [] | a :: rest => splitByOnto R a [] rest

@[specialize] def splitOnP (p : α → Bool) (l : List α) : List (List α) :=
  match l.span fun a => !p a with
  | (part, []) => [part]
  | (part, _ :: rest) => part :: splitOnP p rest

def splitOn [BEq α] (a : α) (as : List α) : List (List α) := as.splitOnP (· == a)

@[specialize] def merge (xs ys : List α) (le : α → α → Bool := by exact fun a b => a ≤ b) : List α :=
  match xs, ys with
  | [], _ => ys
  | _, [] => xs
  | a :: as, b :: bs => if le a b then a :: merge as ys le else b :: merge xs bs le

/-- Sorts the first `n` elements, for `n > 0`, and returns the others too. -/
@[specialize] private def sortPrefix (le : α → α → Bool) (n : Nat) (l : List α) : List α × List α :=
  if n ≤ 1 then
    match l with
    | [] => ([], [])
    | a :: rest => ([a], rest)
  else
    let (left, rest) := sortPrefix le ((n + 1) / 2) l
    let (right, rest) := sortPrefix le (n / 2) rest
    (merge left right le, rest)

@[inline] def mergeSort (xs : List α) (le : α → α → Bool := by exact fun a b => a ≤ b) : List α :=
  (sortPrefix le xs.length xs).1

end List
