-- Attributes and options that choose what a program does.
class Name (α : Type) where
  name : String
instance first : Name Nat := ⟨"first"⟩
instance second : Name Nat := ⟨"second"⟩
@[reducible] def third : Name Nat := ⟨"third"⟩

section
attribute [-instance] second
def erased := Name.name Nat
end
def restored := Name.name Nat
attribute [local instance] third in
def inCommand := Name.name Nat
def afterCommand := Name.name Nat
section
attribute [local simp, instance] third
end
def eachHasItsOwnReach := Name.name Nat

instance (priority := low) : ToString Bool := ⟨fun _ => "a truth value"⟩
attribute [-instance] instToStringBool in
def erasedFromLibrary := toString true

class Pick (α : Type) where
  pick : α
instance pickNat : Pick Nat := ⟨1⟩
instance pickString : Pick String := ⟨"picked"⟩
attribute [default_instance] pickString
def byDefault := toString Pick.pick

def Meters := Nat
instance (priority := low) anyName : Name α := ⟨"any"⟩
set_option allowUnsafeReducibility true in
attribute [local reducible] Meters in
def seenThrough := Name.name Meters
def notSeenThrough := Name.name Meters

@[elab_without_expected_type] def same (a : α) := a

set_option hygiene false in
notation "next" => count + 1

@[noinline] def quiet (n : Nat) : Nat := debug_assert! n > 5; n + 1
set_option debugAssertions true in
@[noinline] def strict (n : Nat) : Nat := debug_assert! n > 5; n + 1

@[export settings_double, always_inline, inline, deprecated same (since := "2025"), simp]
def double (n : Nat) := 2 * n

def main (args : List String) : IO Unit := do
  let count := args.length
  IO.println [erased, restored, inCommand, afterCommand, eachHasItsOwnReach, erasedFromLibrary, byDefault]
  IO.println [seenThrough, notSeenThrough]
  IO.println s!"{(same (count - 2) : Int)} {next} {quiet count} {strict count}"
