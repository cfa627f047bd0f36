/-! What can be looked for in a string: a character, a string, a slice or a predicate. -/

/-- Positions are byte offsets into `text`, between `start` and `stop`. The class is indexed by the pattern's
value so that a predicate into `Prop` can bring its decision procedure. -/
class Beans.Pattern {ρ : Type} (pat : ρ) where
  /-- Where a match that begins at `start` ends. -/
  skip : ρ → (text : String) → (start stop : Nat) → Option Nat
  /-- Where a match that ends at `stop` begins. -/
  skipBack : ρ → (text : String) → (start stop : Nat) → Option Nat
  /-- Where the first match begins and ends. -/
  find : ρ → (text : String) → (start stop : Nat) → Option (Nat × Nat)

@[specialize] private def findChar (p : Char → Bool) (text : String) (start stop : Nat) :
    Option (Nat × Nat) :=
  if start < stop then
    if p (text.charAt start) then some (start, text.after start) else findChar p text (text.after start) stop
  else none

@[inline, reducible] private def charPattern {ρ : Type} {pat : ρ} (test : ρ → Char → Bool) :
    Beans.Pattern pat where
  skip p text start stop :=
    if Nat.blt start stop && test p (text.charAt start) then some (text.after start) else none
  skipBack p text start stop :=
    let last := text.before stop
    if Nat.blt start stop && test p (text.charAt last) then some last else none
  find p text start stop := findChar (test p) text start stop

@[inline, reducible] private def textPattern {ρ : Type} [String.ToSlice ρ] {pat : ρ} : Beans.Pattern pat where
  skip p text start stop :=
    let part := String.ToSlice.toSlice p
    let next := start + part.utf8ByteSize
    if Nat.ble next stop && part.standsAt text start then some next else none
  skipBack p text start stop :=
    let part := String.ToSlice.toSlice p
    let first := stop - part.utf8ByteSize
    if Nat.ble (start + part.utf8ByteSize) stop && part.standsAt text first then some first else none
  find p text start stop :=
    let part := (String.ToSlice.toSlice p).copy
    let first := text.findIn start stop part
    if first + part.utf8ByteSize ≤ stop then some (first, first + part.utf8ByteSize) else none

instance {c : Char} : Beans.Pattern c := charPattern fun wanted c => c == wanted
instance {s : String} : Beans.Pattern s := textPattern
instance {s : String.Slice} : Beans.Pattern s := textPattern
instance {p : Char → Prop} [DecidablePred p] : Beans.Pattern p := charPattern fun _ c => decide (p c)
@[default_instance] instance {p : Char → Bool} : Beans.Pattern p := charPattern fun p c => p c
