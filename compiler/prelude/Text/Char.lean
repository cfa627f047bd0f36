/-! Unicode scalar values. The classes of characters are those of ASCII. -/

@[builtin "u32"] opaque Char : Type

@[extern "u32_of_u32"] opaque Char.val (self : Char) : UInt32
@[extern "u32_of_u32"] private opaque Char.ofValid (val : UInt32) : Char

@[reducible] def Nat.isValidChar (n : Nat) : Prop := n < 0xD800 ∨ (0xDFFF < n ∧ n < 0x110000)
@[reducible] def UInt32.isValidChar (n : UInt32) : Prop := Nat.isValidChar n.toNat

instance : Inhabited Char := ⟨'A'⟩
instance : LT Char := ⟨fun a b => a.val < b.val⟩
instance : LE Char := ⟨fun a b => a.val ≤ b.val⟩
@[inline] instance : DecidableEq Char := fun a b => Beans.decidableOfBool (a.val == b.val)
@[inline] instance (a b : Char) : Decidable (a < b) := Beans.decidableOfBool (decide (a.val < b.val))
@[inline] instance (a b : Char) : Decidable (a ≤ b) := Beans.decidableOfBool (decide (a.val ≤ b.val))
instance : Ord Char := ⟨fun a b => compare a.val b.val⟩
instance : Hashable Char := ⟨fun c => c.val.toUInt64⟩
instance : ToString Char := ⟨Char.toString⟩
instance : Repr Char := ⟨fun c _ => .text c.quote⟩
instance : ReprAtom Char := ⟨⟩

namespace Char

@[inline] def ofNat (n : Nat) : Char := ofValid (if Nat.isValidChar n then n.toUInt32 else 0)
@[inline] def mk (val : UInt32) (valid : UInt32.isValidChar val) : Char := ofNat val.toNat
@[inline] def ofUInt8 (n : UInt8) : Char := ofValid n.toUInt32
@[inline] def toNat (c : Char) : Nat := c.val.toNat
@[inline] def toUInt8 (c : Char) : UInt8 := c.val.toUInt8
@[inline] protected def toString (c : Char) : String := String.singleton c

@[inline] private def within (c lo hi : Char) : Bool := decide (c.val - lo.val ≤ hi.val - lo.val)

@[inline] def isUpper (c : Char) : Bool := c.within 'A' 'Z'
@[inline] def isLower (c : Char) : Bool := c.within 'a' 'z'
@[inline] def isDigit (c : Char) : Bool := c.within '0' '9'
@[inline] def isAlpha (c : Char) : Bool := c.isUpper || c.isLower
@[inline] def isAlphanum (c : Char) : Bool := c.isAlpha || c.isDigit
@[inline] def isHexDigit (c : Char) : Bool := c.isDigit || c.within 'a' 'f' || c.within 'A' 'F'
@[inline] def isWhitespace (c : Char) : Bool := c == ' ' || c == '\t' || c == '\r' || c == '\n'
@[inline] def toUpper (c : Char) : Char := if c.isLower then ofValid (c.val - 32) else c
@[inline] def toLower (c : Char) : Char := if c.isUpper then ofValid (c.val + 32) else c
@[inline] def utf8Size (c : Char) : Nat :=
  if c.val < 0x80 then 1 else if c.val < 0x800 then 2 else if c.val < 0x10000 then 3 else 4

def succ? (c : Char) : Option Char :=
  if c.val == 0x10FFFF then none else some (ofValid (if c.val == 0xD7FF then 0xE000 else c.val + 1))

def quoteCore (c : Char) (inString : Bool := false) : String :=
  if c == '\n' then "\\n"
  else if c == '\t' then "\\t"
  else if c == '\\' || c == '"' || (c == '\'' && !inString) then "\\".push c
  else if c.val < 32 || c.val == 127 then ("\\x".push (c.toNat / 16).digitChar).push (c.toNat % 16).digitChar
  else String.singleton c

def quote (c : Char) : String := "'" ++ c.quoteCore ++ "'"
protected def repr (c : Char) : String := c.quote

end Char

def hexDigitRepr (n : Nat) : String := String.singleton n.digitChar
