/-! Skew heaps that know their size. -/

inductive Heap.Tree (α : Type u) where
  | leaf
  | node (left : Tree α) (value : α) (right : Tree α)

namespace Heap.Tree

@[simp, grind] def size : Tree α → Nat
  | leaf => 0
  | node left _ right => left.size + 1 + right.size

def merge [Ord α] : Tree α → Tree α → Tree α
  | leaf, t | t, leaf => t
  | node a x b, node c y d =>
    if (compare x y).isLE then node (merge b (node c y d)) x a else node (merge d (node a x b)) y c
termination_by s t => s.size + t.size
decreasing_by all_goals grind

@[simp, grind =] theorem size_merge [Ord α] (s t : Tree α) : (merge s t).size = s.size + t.size := by
  fun_induction merge s t <;> grind

end Heap.Tree

structure Heap (α : Type u) (n : Nat) where
  tree : Heap.Tree α
  size_eq : tree.size = n

namespace Heap
variable [Ord α]

def empty : Heap α 0 := ⟨.leaf, rfl⟩

def insert (heap : Heap α n) (x : α) : Heap α (n + 1) :=
  ⟨heap.tree.merge (.node .leaf x .leaf), by simp [heap.size_eq]⟩

def pop : Heap α (n + 1) → α × Heap α n
  | ⟨.node left x right, h⟩ => (x, ⟨left.merge right, by grind⟩)

def ofList : (xs : List α) → Heap α xs.length
  | [] => empty
  | x :: xs => (ofList xs).insert x

def drain : {n : Nat} → Heap α n → List α
  | 0, _ => []
  | _ + 1, heap => let (x, rest) := heap.pop; x :: rest.drain

def sort (xs : List α) : List α := (ofList xs).drain

end Heap
