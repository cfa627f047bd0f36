/-! A rectangular grid whose edges wrap around. -/

structure Grid (α : Type) where
  private mk ::
  width : Nat
  height : Nat
  private cells : Array α
  deriving BEq, Hashable

namespace Grid

def tabulate (width height : Nat) (f : Nat → Nat → α) : Grid α :=
  ⟨width, height, (Array.range (width * height)).map fun i => f (i % width) (i / width)⟩

def get [Inhabited α] (g : Grid α) (x y : Int) : α :=
  g.cells[(y % g.height * g.width + x % g.width).toNat]!

scoped notation:max g "⟦" x ", " y "⟧" => Grid.get g x y

instance : Functor Grid where
  map f g := { g with cells := g.cells.map f }

def count (g : Grid α) (p : α → Bool) : Nat := g.cells.countP p

def rows (g : Grid α) : List (List α) :=
  List.range g.height |>.map fun y => (g.cells.extract (y * g.width) ((y + 1) * g.width)).toList

end Grid
