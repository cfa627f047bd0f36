class C (α : Type) where
  z : α
  f : α → α := id
structure P extends C Bool where
  y : Bool := true
instance : C Bool := { z := false }
def g [C α] : α := C.f C.z
def main := IO.print (g : Bool)
