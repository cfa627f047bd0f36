import Beans.Replacements.Core

/-! The externs on slices and checked positions, which the prelude represents in another way. -/

noncomputable section
namespace Beans

namespace Prelude.String
axiom byteAt (s : String) (position : Nat) : UInt8
axiom after (s : String) (position : Nat) : Nat
axiom setAt (s : String) (position : Nat) (c : Char) : String
axiom copyRange (s : String) (start stop : Nat) : String
axiom hashRange (s : String) (start stop : Nat) : UInt64
axiom hasAt (s : String) (position : Nat) (part : String) (start stop : Nat) : Bool
end Prelude.String

open Prelude.String

/-- UTF-8 orders bytes as it does characters. -/
private unsafe def isBelowFrom (a b : String.Slice) (i : Nat) : Bool :=
  let byte (slice : String.Slice) := byteAt slice.str (slice.startInclusive.offset.byteIdx + i)
  i < b.utf8ByteSize && (i ≥ a.utf8ByteSize || byte a < byte b || (byte a == byte b && isBelowFrom a b (i + 1)))

@[inline] def Replace.String.getUTF8Byte (s : String) (p : String.Pos.Raw) (_ : True) : UInt8 := byteAt s p.byteIdx
@[inline] def Replace.String.getUtf8Byte (s : String) (p : String.Pos.Raw) (_ : True) : UInt8 := byteAt s p.byteIdx
@[inline] def Replace.String.Internal.ugetUTF8Byte (s : String) (i : USize) (_ : True) : UInt8 := byteAt s i.toNat
@[inline] def Replace.String.extract {s : String} (start stop : s.Pos) : String :=
  copyRange s start.offset.byteIdx stop.offset.byteIdx
@[inline] def Replace.String.Pos.next {s : String} (p : s.Pos) (_ : True) : s.Pos := ⟨⟨after s p.offset.byteIdx⟩, trusted⟩
@[inline] def Replace.String.Pos.set {s : String} (p : s.Pos) (c : Char) (_ : True) : String := setAt s p.offset.byteIdx c
@[inline] def Replace.String.Slice.hash (s : _root_.String.Slice) : UInt64 :=
  hashRange s.str s.startInclusive.offset.byteIdx s.endExclusive.offset.byteIdx
unsafe def Replace.String.Slice.instDecidableLt (a b : _root_.String.Slice) : Bool := isBelowFrom a b 0
@[inline] def Replace.String.Slice.Pattern.Internal.memcmpStr (left right : String) (i j size : _root_.String.Pos.Raw)
    (_ _ : True) : Bool :=
  hasAt left i.byteIdx right j.byteIdx (j.byteIdx + size.byteIdx)

end Beans
