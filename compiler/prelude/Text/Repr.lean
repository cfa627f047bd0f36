/-! Values printed as the terms that denote them. -/

class Repr (α : Type) where
  reprPrec : α → Nat → Std.Format

export Repr (reprPrec)

/-- A list of these fills its lines. -/
class ReprAtom (α : Type)

@[inline] def repr [Repr α] (a : α) : Std.Format := reprPrec a 0
@[inline] def reprArg [Repr α] (a : α) : Std.Format := reprPrec a 1024
@[inline] def reprStr [Repr α] (a : α) : String := (repr a).pretty

def Repr.addAppParen (f : Std.Format) (prec : Nat) : Std.Format := if prec ≥ 1024 then .paren f else f

private def reprNumber (digits : String) (prec : Nat) : Std.Format :=
  if digits.front == '-' then Repr.addAppParen (.text digits) prec else .text digits

/-- `name` ends in a space. -/
private def reprApplication (name : String) (argument : Std.Format) (prec : Nat) : Std.Format :=
  Repr.addAppParen (.text name ++ argument) prec

instance [i : Repr α] : Repr (Id α) := i
instance {p : Prop} : Repr (Decidable p) :=
  ⟨fun d prec => Repr.addAppParen (.text (cond (@decide p d) "isTrue _" "isFalse _")) prec⟩
instance [Repr α] : Repr (Option α) :=
  ⟨fun x prec => x.elim (.text "none") fun a => reprApplication "some " (reprArg a) prec⟩

instance [Repr α] [Repr β] : Repr (Sum α β) where
  reprPrec
    | .inl a, prec => reprApplication "Sum.inl " (reprArg a) prec
    | .inr b, prec => reprApplication "Sum.inr " (reprArg b) prec

instance [Repr ε] [Repr α] : Repr (Except ε α) where
  reprPrec
    | .error e, prec => reprApplication "Except.error " (reprArg e) prec
    | .ok a, prec => reprApplication "Except.ok " (reprArg a) prec

/-- Puts the components of a tuple, last first, in front of those so far. -/
class ReprTuple (α : Type) where
  reprTuple : α → List Std.Format → List Std.Format

export ReprTuple (reprTuple)

instance [Repr α] : ReprTuple α := ⟨fun a done => repr a :: done⟩
instance [Repr α] [ReprTuple β] : ReprTuple (α × β) := ⟨fun p done => reprTuple p.2 (repr p.1 :: done)⟩
instance [Repr α] [ReprTuple β] : Repr (α × β) :=
  ⟨fun p _ => .paren (.commaSeparated (reprTuple p.2 [repr p.1]).reverse)⟩

instance [Repr α] : Repr (List α) where
  reprPrec l _ := if l.isEmpty then .text "[]" else .sbracket (.commaSeparated (l.map repr))

instance [Repr α] [ReprAtom α] : Repr (List α) where
  reprPrec l _ := if l.isEmpty then .text "[]" else .bracketFill "[" (.commaSeparated (l.map repr)) "]"

instance [Repr α] : Repr (Array α) where
  reprPrec as _ := if as.isEmpty then .text "#[]" else .bracketFill "#[" (.commaSeparated (as.toList.map repr)) "]"

/-- As a derived instance prints a structure. -/
private def reprFields (fields : List (String × Std.Format)) : Std.Format :=
  let items := fields.map fun (name, value) =>
    Std.Format.text (name ++ " := ") ++ .group (.nest (Int.ofNat (name.length + 4)) value)
  .bracket "{ " (.commaSeparated items) " }"
