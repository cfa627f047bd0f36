/-! Strings. Most searching and cutting is done on a slice of the whole string. -/

@[builtin "string"] opaque String : Type

opaque String.lt (a b : String) : Prop

namespace String

@[extern "string_length"] opaque length (b : String) : Nat
@[extern "string_byte_size"] opaque utf8ByteSize (s : String) : Nat
@[extern "string_append"] opaque append (s t : String) : String
@[extern "string_push"] opaque push (s : String) (c : Char) : String
@[extern "string_eq"] opaque decEq (s₁ s₂ : String) : Decidable (s₁ = s₂)
@[extern "string_lt"] private opaque below (a b : String) : Bool
@[extern "string_compare"] private opaque threeWay (a b : String) : UInt8

/-! The primitives that take byte offsets. -/
@[extern "string_with_capacity"] private opaque withCapacity (bytes : Nat) : String
@[extern "string_get"] private opaque charAt (s : String) (position : Nat) : Char
@[extern "string_byte"] private opaque byteAt (s : String) (position : Nat) : UInt8
@[extern "string_width"] private opaque widthAt (s : String) (position : Nat) : Nat
@[extern "string_set"] private opaque setAt (s : String) (position : Nat) (c : Char) : String
@[extern "string_extract"] private opaque copyRange (s : String) (start stop : Nat) : String
@[extern "string_append_range"] private opaque appendRange (s source : String) (start stop : Nat) : String
@[extern "string_hash"] private opaque hashRange (s : String) (start stop : Nat) : UInt64
@[extern "string_has_at"] private opaque hasAt (s : String) (position : Nat) (part : String)
    (start stop : Nat) : Bool
@[extern "string_find"] private opaque findIn (s : String) (start stop : Nat) (part : String) : Nat
@[extern "string_to_bytes"] private opaque encode (s : String) : Array UInt8
@[extern "string_of_bytes"] private opaque decode (bytes : Array UInt8) : String
@[extern "bytes_are_utf8"] private opaque isUtf8 (bytes : Array UInt8) : Bool
@[extern "nat_of_digits"] private opaque digitsValue (s : String) : Nat

@[inline] private def isInsideChar (s : String) (position : Nat) : Bool := s.byteAt position &&& 0xC0 == 0x80
@[inline] private def isBoundary (s : String) (position : Nat) : Bool :=
  Nat.ble position s.utf8ByteSize && !s.isInsideChar position
@[inline] private def after (s : String) (position : Nat) : Nat := position + s.widthAt position
private def before (s : String) (position : Nat) : Nat :=
  if s.isInsideChar (position - 1) then before s (position - 1) else position - 1

@[inline] def toSlice (s : String) : Slice := ⟨s, 0, s.utf8ByteSize⟩
@[inline] def isEmpty (s : String) : Bool := s.utf8ByteSize == 0
@[inline] protected def singleton (c : Char) : String := (withCapacity 4).push c
def pushn (s : String) (c : Char) (n : Nat) : String := Nat.repeat (·.push c) n s
def ofList (data : List Char) : String := data.foldl push (withCapacity data.length)
@[inline] def mk (data : List Char) : String := ofList data
def toList (s : String) : List Char := s.foldr List.cons []
@[inline] def data (b : String) : List Char := b.toList
def join (l : List String) : String := l.foldl append ""
@[inline] protected def hash (s : String) : UInt64 := s.hashRange 0 s.utf8ByteSize

@[inline] protected def compare (s₁ s₂ : String) : Ordering :=
  let order := threeWay s₁ s₂
  if order == 0 then .lt else if order == 1 then .eq else .gt

def intercalate (s : String) (parts : List String) : String :=
  match parts with
  | [] => ""
  | first :: rest => rest.foldl (fun done part => done ++ s ++ part) first

@[inline] def foldl (f : α → Char → α) (init : α) (s : String) : α := s.toSlice.foldl f init
@[inline] def foldr (f : Char → α → α) (init : α) (s : String) : α := s.toSlice.foldr f init
@[inline] def map (f : Char → Char) (s : String) : String :=
  s.foldl (fun done c => done.push (f c)) (withCapacity s.utf8ByteSize)
def toUpper (s : String) : String := s.map Char.toUpper
def toLower (s : String) : String := s.map Char.toLower
def capitalize (s : String) : String := s.setAt 0 s.front.toUpper
def decapitalize (s : String) : String := s.setAt 0 s.front.toLower
def quote (s : String) : String := (s.foldl (fun done c => done ++ c.quoteCore true) "\"").push '"'
def crlfToLf (text : String) : String := text.replace "\r\n" "\n"

@[inline] def front (s : String) : Char := s.charAt 0
@[inline] def front? (s : String) : Option Char := s.toSlice.front?
@[inline] def back (s : String) : Char := s.toSlice.back
@[inline] def back? (s : String) : Option Char := s.toSlice.back?
@[inline] def take (s : String) (n : Nat) : Slice := s.toSlice.take n
@[inline] def drop (s : String) (n : Nat) : Slice := s.toSlice.drop n
@[inline] def takeEnd (s : String) (n : Nat) : Slice := s.toSlice.takeEnd n
@[inline] def dropEnd (s : String) (n : Nat) : Slice := s.toSlice.dropEnd n
@[inline] def trimAscii (s : String) : Slice := s.toSlice.trimAscii
@[inline] def trimAsciiStart (s : String) : Slice := s.toSlice.trimAsciiStart
@[inline] def trimAsciiEnd (s : String) : Slice := s.toSlice.trimAsciiEnd
@[inline] def takeWhile (s : String) (pat : ρ) [Beans.Pattern pat] : Slice := s.toSlice.takeWhile pat
@[inline] def dropWhile (s : String) (pat : ρ) [Beans.Pattern pat] : Slice := s.toSlice.dropWhile pat
@[inline] def takeEndWhile (s : String) (pat : ρ) [Beans.Pattern pat] : Slice := s.toSlice.takeEndWhile pat
@[inline] def dropEndWhile (s : String) (pat : ρ) [Beans.Pattern pat] : Slice := s.toSlice.dropEndWhile pat
@[inline] def dropPrefix (s : String) (pat : ρ) [Beans.Pattern pat] : Slice := s.toSlice.dropPrefix pat
@[inline] def dropSuffix (s : String) (pat : ρ) [Beans.Pattern pat] : Slice := s.toSlice.dropSuffix pat
@[inline] def dropPrefix? (s : String) (pat : ρ) [Beans.Pattern pat] : Option Slice :=
  s.toSlice.dropPrefix? pat
@[inline] def dropSuffix? (s : String) (pat : ρ) [Beans.Pattern pat] : Option Slice :=
  s.toSlice.dropSuffix? pat
@[inline] def startsWith (s : String) (pat : ρ) [Beans.Pattern pat] : Bool := s.toSlice.startsWith pat
@[inline] def endsWith (s : String) (pat : ρ) [Beans.Pattern pat] : Bool := s.toSlice.endsWith pat
@[inline] def contains (s : String) (pat : ρ) [Beans.Pattern pat] : Bool := s.toSlice.contains pat
@[inline] def any (s : String) (pat : ρ) [Beans.Pattern pat] : Bool := s.toSlice.contains pat
@[inline] def all (s : String) (pat : ρ) [Beans.Pattern pat] : Bool := s.toSlice.all pat
@[inline] def isPrefixOf (p s : String) : Bool := s.startsWith p
@[inline] def replace [ToSlice α] (s : String) (pattern : ρ) [Beans.Pattern pattern] (replacement : α) :
    String :=
  s.toSlice.replace pattern replacement
@[inline] def split (s : String) (pat : ρ) [Beans.Pattern pat] : Std.Iter (α := Slice.Pieces) Slice :=
  s.toSlice.split pat
@[inline] def splitInclusive (s : String) (pat : ρ) [Beans.Pattern pat] : Std.Iter (α := Slice.Pieces) Slice :=
  s.toSlice.splitInclusive pat
@[inline] def lines (s : String) : Std.Iter (α := Slice.Pieces) Slice := s.toSlice.lines
@[inline] def chars (s : String) : Std.Iter (α := Slice) Char := s.toSlice.chars
@[inline] def revChars (s : String) : Std.Iter (α := Slice.Backwards) Char := s.toSlice.revChars
@[inline] def splitToList (s : String) (p : Char → Bool) : List String := s.toSlice.copyPieces p 0 0

def splitOn (s : String) (sep : String := " ") : List String :=
  if sep.isEmpty then [s] else s.toSlice.copyPieces sep 0 0

@[inline] def isNat (s : String) : Bool := s.toSlice.isNat
@[inline] def isInt (s : String) : Bool := s.toSlice.isInt
@[inline] def toNat? (s : String) : Option Nat := s.toSlice.toNat?
@[inline] def toNat! (s : String) : Nat := s.toSlice.toNat!
@[inline] def toInt? (s : String) : Option Int := s.toSlice.toInt?
@[inline] def toInt! (s : String) : Int := s.toSlice.toInt!

@[inline] def toUTF8 (a : String) : ByteArray := ⟨a.encode⟩
@[inline] def toByteArray (self : String) : ByteArray := self.toUTF8
@[inline] def bytes (s : String) : ByteArray := s.toUTF8
@[inline] def validateUTF8 (a : ByteArray) : Bool := isUtf8 a.data
@[inline] def fromUTF8 (a : ByteArray) (h : ByteArray.IsValidUTF8 a) : String := decode a.data
@[inline] def ofByteArray (toByteArray : ByteArray) (isValidUTF8 : ByteArray.IsValidUTF8 toByteArray) : String :=
  decode toByteArray.data
def fromUTF8? (a : ByteArray) : Option String := if isUtf8 a.data then some (decode a.data) else none
def fromUTF8! (a : ByteArray) : String :=
  (fromUTF8? a).getD (panic "PANIC at String.fromUTF8!: invalid UTF-8 string")
def utf8EncodeChar (c : Char) : List UInt8 := (String.singleton c).toUTF8.toList

/-! Deprecated in Lean. These return strings where their successors return slices. -/

def trim (s : String) : String := s.trimAscii.copy
def trimLeft (s : String) : String := s.trimAsciiStart.copy
def trimRight (s : String) : String := s.trimAsciiEnd.copy
def takeRight (s : String) (n : Nat) : String := (s.takeEnd n).copy
def dropRight (s : String) (n : Nat) : String := (s.dropEnd n).copy
@[inline] def takeRightWhile (s : String) (p : Char → Bool) : String := (s.takeEndWhile p).copy
@[inline] def dropRightWhile (s : String) (p : Char → Bool) : String := (s.dropEndWhile p).copy
def stripPrefix (s pre : String) : String := (s.dropPrefix pre).copy
def stripSuffix (s suff : String) : String := (s.dropSuffix suff).copy

end String

@[inline] def List.asString (s : List Char) : String := String.ofList s

instance : Inhabited String := ⟨""⟩
instance : Append String := ⟨String.append⟩
instance : LT String := ⟨String.lt⟩
instance : LE String := ⟨fun a b => ¬String.lt b a⟩
@[inline] instance : DecidableEq String := String.decEq
instance (a b : String) : Decidable (a < b) := Beans.decidableOfBool (String.below a b)
instance (a b : String) : Decidable (a ≤ b) := Beans.decidableOfBool (!String.below b a)
instance : Max String := maxOfLe
instance : Min String := minOfLe
instance : Ord String := ⟨String.compare⟩
instance : Hashable String := ⟨String.hash⟩
instance : ToString String := ⟨fun s => s⟩
instance : Repr String := ⟨fun s _ => .text s.quote⟩
instance : ReprAtom String := ⟨⟩
instance [Monad m] : ForIn m String Char := ⟨fun s init f => forIn s.toSlice init f⟩
instance : Std.ToStream String String.Slice := ⟨String.toSlice⟩

class ToString (α : Type) where
  toString : α → String

export ToString (toString)

instance [i : ToString α] : ToString (Id α) := i
instance {p : Prop} : ToString (Decidable p) := ⟨fun d => toString (@decide p d)⟩

/-- Brackets `s` if it is several words. -/
def addParenHeuristic (s : String) : String :=
  let opener := if s.front == '#' && s.charAt 1 == '[' then '[' else s.front
  if opener == '(' || opener == '[' || opener == '{' || !s.any Char.isWhitespace then s else "(" ++ s ++ ")"
