-- Dijkstra's algorithm over a grid of risks, with a leftist heap.
import Std.Data.HashMap
import Std.Data.HashSet

structure Pos where
  row : Int
  col : Int
  deriving BEq, Hashable, Ord, Repr, Inhabited

instance : Add Pos := ⟨fun a b => ⟨a.row + b.row, a.col + b.col⟩⟩
instance : ToString Pos where
  toString p := s!"({p.row}, {p.col})"

inductive Heap (α : Type u) where
  | empty
  | node (rank : Nat) (top : α) (left right : Heap α)

namespace Heap
variable {α : Type u} [Ord α]

def rank : Heap α → Nat
  | empty => 0
  | node r .. => r

def size : Heap α → Nat
  | empty => 0
  | node _ _ l r => l.size + r.size + 1

private def make (x : α) (a b : Heap α) : Heap α :=
  if a.rank ≥ b.rank then node (b.rank + 1) x a b else node (a.rank + 1) x b a

def merge : Heap α → Heap α → Heap α
  | empty, h | h, empty => h
  | node ra x l r, node rb y l' r' =>
    if compare x y |>.isLE then make x l (merge r (node rb y l' r'))
    else make y l' (merge (node ra x l r) r')
termination_by a b => a.size + b.size
decreasing_by all_goals (simp [size]; omega)

def push (h : Heap α) (x : α) := h.merge (node 1 x empty empty)

def pop? : Heap α → Option (α × Heap α)
  | empty => none
  | node _ x l r => (x, l.merge r)

instance : EmptyCollection (Heap α) := ⟨empty⟩
end Heap

structure Entry where
  cost : Nat
  pos : Pos
  deriving Ord

def input := "1163751742
1381373672
2136511328
3694931569
7463417111
1319128137
1359912421
3125421639
1293138521
2311944581"

def parse (text : String) (tiles := 1) : Std.HashMap Pos Nat := Id.run do
  let lines := text.splitOn "\n"
  let n := lines.length
  let mut grid : Std.HashMap Pos Nat := {}
  for (line, r) in lines.zipIdx do
    for c in line.toList, k in [0:n] do
      for i in 0...tiles do
        for j in 0...tiles do
          grid := grid.insert ⟨r + i * n, k + j * n⟩ ((c.toNat - 49 + i + j) % 9 + 1)
  grid

def steps : List Pos := [⟨0, 1⟩, ⟨1, 0⟩, ⟨0, -1⟩, ⟨-1, 0⟩]

def lowestRisk (grid : Std.HashMap Pos Nat) (goal : Pos) : Option Nat := do
  let mut queue : Heap Entry := (∅ : Heap _).push { cost := 0, pos := default }
  let mut seen : Std.HashSet Pos := ∅
  while true do
    let ({ cost, pos }, rest) ← queue.pop?
    queue := rest
    if pos == goal then return cost
    if pos ∈ seen then continue
    seen := seen.insert pos
    for next in steps.map (pos + ·) do
      if let some risk := grid[next]? then
        queue := queue.push ⟨cost + risk, next⟩
  failure

def main : IO Unit := do
  for (tiles, goal) in [(1, Pos.mk 9 9), (5, ⟨49, 49⟩), (1, ⟨10, 10⟩)] do
    println! "to {goal}: {lowestRisk (parse input tiles) goal}"
