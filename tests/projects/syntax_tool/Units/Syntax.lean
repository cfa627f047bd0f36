import Lean

namespace Units

/-- Exponents of length, mass and time. -/
structure Dimension where
  (length mass time : Int)
  deriving BEq, Repr, Inhabited, Lean.ToJson

structure Quantity where
  factor : Float
  dimension : Dimension
  deriving Inhabited

def Quantity.pow (q : Quantity) (n : Int) : Quantity :=
  ⟨q.factor ^ Float.ofInt n, ⟨q.dimension.length * n, q.dimension.mass * n, q.dimension.time * n⟩⟩

instance : Mul Quantity where
  mul
    | ⟨a, x⟩, ⟨b, y⟩ => ⟨a * b, ⟨x.length + y.length, x.mass + y.mass, x.time + y.time⟩⟩

declare_syntax_cat quantity
syntax:max ident : quantity
syntax:max scientific : quantity
syntax:max num : quantity
syntax:max "(" quantity ")" : quantity
syntax:70 quantity:70 " * " quantity:71 : quantity
syntax:70 quantity:70 " / " quantity:71 : quantity
syntax:80 quantity:81 "^" num : quantity
syntax "quantity% " quantity : term

macro_rules
  | `(quantity% $name:ident) => `($name)
  | `(quantity% $n:scientific) => `(Quantity.mk $n default)
  | `(quantity% $n:num) => `(Quantity.mk $n default)
  | `(quantity% ($q)) => `(quantity% $q)
  | `(quantity% $a * $b) => `((quantity% $a) * (quantity% $b))
  | `(quantity% $a / $b) => `((quantity% $a) * (quantity% $b).pow (-1))
  | `(quantity% $a ^ $n) => `((quantity% $a).pow $n)

open Lean Elab Command in
/-- Defines each unit, and a table of them all by name. -/
elab "units " table:ident " where " rows:sepBy(group(ident " := " quantity), ";") : command => do
  let mut entries := #[]
  for row in rows.getElems do
    let name : Ident := ⟨row.raw[0]⟩
    elabCommand (← `(def $name : Quantity := quantity% $(⟨row.raw[2]⟩)))
    entries := entries.push (← `(($(quote name.getId.toString), $name)))
  elabCommand (← `(def $table : Std.TreeMap String Quantity := .ofList [$entries,*]))

end Units
