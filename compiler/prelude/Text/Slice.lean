/-! A view of part of a string. -/

/-- Both offsets are boundaries of characters, and `startByte ≤ stopByte`. -/
structure String.Slice where
  str : String
  startByte : Nat
  stopByte : Nat

class String.ToSlice (α : Type) where
  toSlice : α → String.Slice

instance : String.ToSlice String := ⟨String.toSlice⟩
instance : String.ToSlice String.Slice := ⟨fun s => s⟩

namespace String.Slice

/-! The states of iterators. -/

structure Backwards where
  rest : Slice

structure Bytes where
  text : String
  next : Nat
  stop : Nat

/-- Where the next piece begins, and where the search for its end does. -/
abbrev Pieces : Type := Std.Iter.Unfold (Nat × Nat) Slice

@[inline] def utf8ByteSize (s : Slice) : Nat := s.stopByte - s.startByte
@[inline] def isEmpty (s : Slice) : Bool := s.startByte == s.stopByte
@[inline] def copy (s : Slice) : String := s.str.copyRange s.startByte s.stopByte
@[inline] protected def toString (s : Slice) : String := s.copy
@[inline] protected def hash (s : Slice) : UInt64 := s.str.hashRange s.startByte s.stopByte
@[inline] private def startingAt (s : Slice) (start : Nat) : Slice := ⟨s.str, start, s.stopByte⟩
@[inline] private def endingAt (s : Slice) (stop : Nat) : Slice := ⟨s.str, s.startByte, stop⟩
@[inline] private def standsAt (s : Slice) (text : String) (position : Nat) : Bool :=
  text.hasAt position s.str s.startByte s.stopByte
def beq (s1 s2 : Slice) : Bool := s1.utf8ByteSize == s2.utf8ByteSize && s1.standsAt s2.str s2.startByte
@[inline] private def byteAt (s : Slice) (i : Nat) : UInt8 := s.str.byteAt (s.startByte + i)

def eqIgnoreAsciiCase (s1 s2 : Slice) : Bool :=
  s1.utf8ByteSize == s2.utf8ByteSize && s1.utf8ByteSize.all fun i _ =>
    (Char.ofUInt8 (s1.byteAt i)).toLower == (Char.ofUInt8 (s2.byteAt i)).toLower

private def compareFrom (a b : Slice) (i : Nat) : Ordering :=
  if i < a.utf8ByteSize ∧ i < b.utf8ByteSize then (compare (a.byteAt i) (b.byteAt i)).then (compareFrom a b (i + 1))
  else compare a.utf8ByteSize b.utf8ByteSize

def join (l : List Slice) : String := l.foldl (fun (done : String) (s : Slice) => done ++ s) ""
def intercalate (s : Slice) (parts : List Slice) : String := s.copy.intercalate (parts.map copy)

@[specialize] private def loopChars [Monad m] (f : Char → β → m (ForInStep β)) (text : String)
    (i stop : Nat) (b : β) : m β :=
  if i < stop then continueWith (f (text.charAt i) b) fun b => loopChars f text (text.after i) stop b else pure b

@[specialize] private def foldBack (f : Char → α → α) (text : String) (start i : Nat) (a : α) : α :=
  if start < i then let i := text.before i; foldBack f text start i (f (text.charAt i) a) else a

@[inline] def foldl (f : α → Char → α) (init : α) (s : Slice) : α :=
  Id.run (foldOver s init fun a c => pure (f a c))
@[inline] def foldr (f : Char → α → α) (init : α) (s : Slice) : α :=
  foldBack f s.str s.startByte s.stopByte init
def length (s : Slice) : Nat := s.foldl (fun n _ => n + 1) 0
@[inline] def chars (s : Slice) : Std.Iter (α := Slice) Char := ⟨s⟩
@[inline] def revChars (s : Slice) : Std.Iter (α := Backwards) Char := ⟨⟨s⟩⟩
@[inline] def bytes (s : Slice) : Std.Iter (α := Bytes) UInt8 := ⟨⟨s.str, s.startByte, s.stopByte⟩⟩

@[inline] def front? (s : Slice) : Option Char := if s.isEmpty then none else some (s.str.charAt s.startByte)
@[inline] def back? (s : Slice) : Option Char :=
  if s.isEmpty then none else some (s.str.charAt (s.str.before s.stopByte))
@[inline] def front (s : Slice) : Char := s.front?.getD default
@[inline] def back (s : Slice) : Char := s.back?.getD default

private def advance (text : String) (i stop n : Nat) : Nat :=
  if n = 0 ∨ stop ≤ i then i else advance text (text.after i) stop (n - 1)
private def retreat (text : String) (start i n : Nat) : Nat :=
  if n = 0 ∨ i ≤ start then i else retreat text start (text.before i) (n - 1)

@[inline] def take (s : Slice) (n : Nat) : Slice := s.endingAt (advance s.str s.startByte s.stopByte n)
@[inline] def drop (s : Slice) (n : Nat) : Slice := s.startingAt (advance s.str s.startByte s.stopByte n)
@[inline] def takeEnd (s : Slice) (n : Nat) : Slice := s.startingAt (retreat s.str s.startByte s.stopByte n)
@[inline] def dropEnd (s : Slice) (n : Nat) : Slice := s.endingAt (retreat s.str s.startByte s.stopByte n)

/-- Applies `step` for as long as it leads somewhere new. -/
@[specialize] private def skipAll (step : Nat → Option Nat) (i : Nat) : Nat :=
  match step i with
  | some next => if next = i then i else skipAll step next
  | none => i

@[inline] private def matchedPrefix (s : Slice) (pat : ρ) [Beans.Pattern pat] : Nat :=
  skipAll (fun i => Beans.Pattern.skip (pat := pat) pat s.str i s.stopByte) s.startByte
@[inline] private def matchedSuffix (s : Slice) (pat : ρ) [Beans.Pattern pat] : Nat :=
  skipAll (fun i => Beans.Pattern.skipBack (pat := pat) pat s.str s.startByte i) s.stopByte
@[inline] private def firstMatch (s : Slice) (pat : ρ) [Beans.Pattern pat] : Option (Nat × Nat) :=
  Beans.Pattern.find (pat := pat) pat s.str s.startByte s.stopByte

@[specialize] private def lastMatch (s : Slice) (pat : ρ) [Beans.Pattern pat] : Option (Nat × Nat) :=
  match Beans.Pattern.skipBack (pat := pat) pat s.str s.startByte s.stopByte with
  | some first => some (first, s.stopByte)
  | none => if s.isEmpty then none else lastMatch (s.dropEnd 1) pat

@[inline] def takeWhile (s : Slice) (pat : ρ) [Beans.Pattern pat] : Slice := s.endingAt (s.matchedPrefix pat)
@[inline] def dropWhile (s : Slice) (pat : ρ) [Beans.Pattern pat] : Slice :=
  s.startingAt (s.matchedPrefix pat)
@[inline] def takeEndWhile (s : Slice) (pat : ρ) [Beans.Pattern pat] : Slice :=
  s.startingAt (s.matchedSuffix pat)
@[inline] def dropEndWhile (s : Slice) (pat : ρ) [Beans.Pattern pat] : Slice :=
  s.endingAt (s.matchedSuffix pat)
@[inline] def dropPrefix? (s : Slice) (pat : ρ) [Beans.Pattern pat] : Option Slice :=
  (Beans.Pattern.skip (pat := pat) pat s.str s.startByte s.stopByte).map s.startingAt
@[inline] def dropSuffix? (s : Slice) (pat : ρ) [Beans.Pattern pat] : Option Slice :=
  (Beans.Pattern.skipBack (pat := pat) pat s.str s.startByte s.stopByte).map s.endingAt
@[inline] def dropPrefix (s : Slice) (pat : ρ) [Beans.Pattern pat] : Slice := (s.dropPrefix? pat).getD s
@[inline] def dropSuffix (s : Slice) (pat : ρ) [Beans.Pattern pat] : Slice := (s.dropSuffix? pat).getD s
@[inline] def startsWith (s : Slice) (pat : ρ) [Beans.Pattern pat] : Bool := (s.dropPrefix? pat).isSome
@[inline] def endsWith (s : Slice) (pat : ρ) [Beans.Pattern pat] : Bool := (s.dropSuffix? pat).isSome
@[inline] def contains (s : Slice) (pat : ρ) [Beans.Pattern pat] : Bool := (s.firstMatch pat).isSome
@[inline] def any (s : Slice) (pat : ρ) [Beans.Pattern pat] : Bool := s.contains pat
@[inline] def all (s : Slice) (pat : ρ) [Beans.Pattern pat] : Bool := s.matchedPrefix pat == s.stopByte
def trimAsciiStart (s : Slice) : Slice := s.dropWhile Char.isWhitespace
def trimAsciiEnd (s : Slice) : Slice := s.dropEndWhile Char.isWhitespace
def trimAscii (s : Slice) : Slice := s.trimAsciiStart.trimAsciiEnd

/-- The part that begins at `start` and ends at the first match from `search` on, and the same two for the part
after it. `make` gets the part's start, and its end with and without the match. -/
@[inline] private def nextPiece (s : Slice) (pat : ρ) [Beans.Pattern pat] (keepsEmptyEnd : Bool)
    (make : Nat → Nat → Nat → α) (start search : Nat) : Option (α × Nat × Nat) :=
  let stop := s.stopByte
  match (if search ≤ stop then Beans.Pattern.find (pat := pat) pat s.str search stop else none) with
  | some (first, next) => some (make start next first, next, if first = next then s.str.after next else next)
  | none => if start < stop + keepsEmptyEnd.toNat then some (make start stop stop, stop + 1, stop + 1) else none

@[specialize] private def copyPieces (s : Slice) (pat : ρ) [Beans.Pattern pat] (start search : Nat) : List String :=
  match s.nextPiece pat true (fun start _ stop => s.str.copyRange start stop) start search with
  | some (piece, start, search) => piece :: copyPieces s pat start search
  | none => []

@[inline] private def pieces (s : Slice) (pat : ρ) [Beans.Pattern pat] (keepsEmptyEnd : Bool)
    (make : Nat → Nat → Nat → Slice) : Std.Iter (α := Pieces) Slice :=
  ⟨⟨(s.startByte, s.startByte), fun (start, search) => s.nextPiece pat keepsEmptyEnd make start search⟩⟩

@[inline] def split (s : Slice) (pat : ρ) [Beans.Pattern pat] : Std.Iter (α := Pieces) Slice :=
  s.pieces pat true fun start _ stop => ⟨s.str, start, stop⟩
@[inline] def splitInclusive (s : Slice) (pat : ρ) [Beans.Pattern pat] : Std.Iter (α := Pieces) Slice :=
  s.pieces pat false fun start stop _ => ⟨s.str, start, stop⟩

def lines (s : Slice) : Std.Iter (α := Pieces) Slice :=
  s.pieces '\n' false fun start next stop =>
    if next = stop then ⟨s.str, start, stop⟩ else dropSuffix ⟨s.str, start, stop⟩ '\r'

/-- As in Lean, there is no empty part for a match at the very start. -/
@[inline] def revSplit (s : Slice) (pat : ρ) [Beans.Pattern pat] : Std.Iter (α := Std.Iter.Unfold Slice Slice) Slice :=
  ⟨⟨s, fun rest =>
    if rest.isEmpty then none
    else match rest.lastMatch pat with
      | some (first, next) =>
        some (if first = next then (rest.takeEnd 1, rest.dropEnd 1) else (rest.startingAt next, rest.endingAt first))
      | none => some (rest, rest.take 0)⟩⟩

@[inline] def replace [ToSlice α] (s : Slice) (pattern : ρ) [Beans.Pattern pattern] (replacement : α) :
    String :=
  (ToSlice.toSlice replacement).copy.intercalate (s.copyPieces pattern s.startByte s.startByte)

/-- Digits, with single underscores between them. -/
private def isDigits (text : String) (i stop : Nat) (afterDigit : Bool) : Bool :=
  if i < stop then
    let c := Char.ofUInt8 (text.byteAt i)
    (c.isDigit || (afterDigit && c == '_')) && isDigits text (i + 1) stop c.isDigit
  else afterDigit

@[inline] def isNat (s : Slice) : Bool := isDigits s.str s.startByte s.stopByte false
def isInt (s : Slice) : Bool := (s.dropPrefix '-').isNat
def toNat? (s : Slice) : Option Nat := if s.isNat then some s.copy.digitsValue else none
def toNat! (s : Slice) : Nat := s.toNat?.getD (panic "PANIC at String.toNat!: Nat expected")
def toInt! (s : Slice) : Int := s.toInt?.getD (panic "PANIC at String.toInt!: Int expected")

def toInt? (s : Slice) : Option Int :=
  match s.dropPrefix? '-' with
  | some digits => digits.toNat?.map Int.negOfNat
  | none => s.toNat?.map Int.ofNat

/-! Deprecated in Lean. -/

@[inline] def trim (s : Slice) : Slice := s.trimAscii
@[inline] def trimLeft (s : Slice) : Slice := s.trimAsciiStart
@[inline] def trimRight (s : Slice) : Slice := s.trimAsciiEnd
@[inline] def takeRight (s : Slice) (n : Nat) : Slice := s.takeEnd n
@[inline] def dropRight (s : Slice) (n : Nat) : Slice := s.dropEnd n
@[inline] def takeRightWhile (s : Slice) (p : Char → Bool) : Slice := s.takeEndWhile p
@[inline] def dropRightWhile (s : Slice) (p : Char → Bool) : Slice := s.dropEndWhile p
@[inline] def stripPrefix (s pre : Slice) : Slice := s.dropPrefix pre
@[inline] def stripSuffix (s suff : Slice) : Slice := s.dropSuffix suff

end String.Slice

instance : Inhabited String.Slice := ⟨"".toSlice⟩
instance : Coe String String.Slice := ⟨String.toSlice⟩
instance : ToString String.Slice := ⟨String.Slice.copy⟩
instance : BEq String.Slice := ⟨String.Slice.beq⟩
instance : Hashable String.Slice := ⟨String.Slice.hash⟩
instance : Ord String.Slice := ⟨fun a b => a.compareFrom b 0⟩
instance : LT String.Slice := ltOfOrd
/-- This is `≥`, on purpose: Lean 4.33 defines it so, and a program must get the same answers. -/
instance : LE String.Slice := ⟨fun a b => ¬a < b⟩
instance (a b : String.Slice) : Decidable (a < b) := Beans.decidableOfBool (compare a b).isLT
instance (a b : String.Slice) : Decidable (a ≤ b) := Beans.decidableOfBool (compare a b).isGE
instance : HAppend String String.Slice String := ⟨fun s t => s.appendRange t.str t.startByte t.stopByte⟩
instance [Monad m] : ForIn m String.Slice Char :=
  ⟨fun s init f => String.Slice.loopChars f s.str s.startByte s.stopByte init⟩

instance : Std.Stream String.Slice Char where
  next? s := s.front?.map fun c => (c, s.startingAt (s.str.after s.startByte))

instance : Std.Stream String.Slice.Backwards Char :=
  ⟨fun ⟨s⟩ => s.back?.map fun c => (c, ⟨s.endingAt (s.stopByte - c.utf8Size)⟩)⟩
instance : Std.Stream String.Slice.Bytes UInt8 :=
  ⟨fun ⟨text, i, stop⟩ => if i < stop then some (text.byteAt i, ⟨text, i + 1, stop⟩) else none⟩
