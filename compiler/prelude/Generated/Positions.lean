/-! Written by scripts/generate-prelude from ../Templates. Do not edit. -/

namespace String

@[inline] private def posAt (s : String) (byteIdx : Nat) : String.Pos s := ⟨⟨byteIdx - s.toSlice.startByte⟩, _⟩
@[inline] private def Pos.byteIdx {s : String} (pos : String.Pos s) : Nat := s.toSlice.startByte + pos.offset.byteIdx

@[inline] def rawEndPos (s : String) : String.Pos.Raw := ⟨s.utf8ByteSize⟩
@[inline] def startPos (s : String) : String.Pos s := ⟨⟨0⟩, _⟩
@[inline] def endPos (s : String) : String.Pos s := ⟨s.rawEndPos, _⟩
@[inline] def pos (s : String) (off : String.Pos.Raw) (h : True) : String.Pos s := s.pos! off
@[inline] def pos! (s : String) (off : String.Pos.Raw) : String.Pos s := (s.pos? off).get!
@[inline] def pos? (s : String) (off : String.Pos.Raw) : Option (String.Pos s) :=
  if Nat.ble off.byteIdx s.utf8ByteSize && s.toSlice.str.isBoundary (s.toSlice.startByte + off.byteIdx) then some ⟨off, _⟩
  else none
@[inline] def getUTF8Byte (s : String) (p : String.Pos.Raw) (h : p < s.rawEndPos) : UInt8 :=
  s.toSlice.str.byteAt (s.toSlice.startByte + p.byteIdx)
@[inline] def sliceFrom (s : String) (p : String.Pos s) : String.Slice := s.toSlice.startingAt p.byteIdx
@[inline] def sliceTo (s : String) (p : String.Pos s) : String.Slice := s.toSlice.endingAt p.byteIdx
@[inline] def replaceStart (s : String) (p : String.Pos s) : String.Slice := s.sliceFrom p
@[inline] def replaceEnd (s : String) (p : String.Pos s) : String.Slice := s.sliceTo p
@[inline] def slice? (s : String) (p q : String.Pos s) : Option String.Slice :=
  if p ≤ q then some ⟨s.toSlice.str, p.byteIdx, q.byteIdx⟩ else none
@[inline] def slice! (s : String) (p q : String.Pos s) : String.Slice := (s.slice? p q).get!
@[inline] def slice (s : String) (p q : String.Pos s) (h : p ≤ q) : String.Slice := s.slice! p q
@[inline] def find? (s : String) (pat : ρ) [Beans.Pattern pat] : Option (String.Pos s) := s.startPos.find? pat
@[inline] def find (s : String) (pat : ρ) [Beans.Pattern pat] : String.Pos s := s.startPos.find pat
@[inline] def revFind? (s : String) (pat : ρ) [Beans.Pattern pat] : Option (String.Pos s) := s.endPos.revFind? pat
@[inline] def skipPrefix? (s : String) (pat : ρ) [Beans.Pattern pat] : Option (String.Pos s) := s.startPos.skip? pat
@[inline] def skipPrefixWhile (s : String) (pat : ρ) [Beans.Pattern pat] : String.Pos s := s.startPos.skipWhile pat

@[inline] def skipSuffix? (s : String) (pat : ρ) [Beans.Pattern pat] : Option (String.Pos s) :=
  (s.toSlice.dropSuffix? pat).map fun rest => s.posAt rest.stopByte
@[inline] def skipSuffixWhile (s : String) (pat : ρ) [Beans.Pattern pat] : String.Pos s :=
  s.posAt (s.toSlice.matchedSuffix pat)
@[inline] def revAll (s : String) (pat : ρ) [Beans.Pattern pat] : Bool := (s.toSlice.dropEndWhile pat).isEmpty

@[inline] def positions (s : String) : Std.Iter (α := Std.Iter.Unfold (String.Pos s) { p : String.Pos s // p ≠ s.endPos })
    { p : String.Pos s // p ≠ s.endPos } :=
  ⟨⟨s.startPos, fun p => p.next?.map (⟨p, _⟩, ·)⟩⟩

namespace Pos

variable {s : String}

@[inline] def get? (pos : String.Pos s) : Option Char := (s.sliceFrom pos).front?
@[inline] def get! (pos : String.Pos s) : Char := pos.get?.get!
@[inline] protected def get (pos : String.Pos s) (h : pos ≠ s.endPos) : Char := pos.get!
@[inline] def byte (pos : String.Pos s) (h : pos ≠ s.endPos) : UInt8 := s.toSlice.str.byteAt pos.byteIdx
@[inline] def nextn (p : String.Pos s) (n : Nat) : String.Pos s := s.posAt ((s.sliceFrom p).drop n).startByte
@[inline] def prevn (p : String.Pos s) (n : Nat) : String.Pos s := s.posAt ((s.sliceTo p).dropEnd n).stopByte
@[inline] def next? (pos : String.Pos s) : Option (String.Pos s) :=
  if pos = s.endPos then none else some (s.posAt (s.toSlice.str.after pos.byteIdx))
@[inline] def prev? (pos : String.Pos s) : Option (String.Pos s) :=
  if pos = s.startPos then none else some (s.posAt (s.toSlice.str.before pos.byteIdx))
@[inline] def next! (pos : String.Pos s) : String.Pos s := pos.next?.get!
@[inline] def prev! (pos : String.Pos s) : String.Pos s := pos.prev?.get!
@[inline] def next (pos : String.Pos s) (h : pos ≠ s.endPos) : String.Pos s := pos.next!
@[inline] def prev (pos : String.Pos s) (h : pos ≠ s.startPos) : String.Pos s := pos.prev!
@[inline] def remainingBytes (p : String.Pos s) : Nat := s.utf8ByteSize - p.offset.byteIdx
@[inline] def find? (pos : String.Pos s) (pat : ρ) [Beans.Pattern pat] : Option (String.Pos s) :=
  ((s.sliceFrom pos).firstMatch pat).map fun found => s.posAt found.1
@[inline] def find (pos : String.Pos s) (pat : ρ) [Beans.Pattern pat] : String.Pos s := (pos.find? pat).getD s.endPos
@[inline] def revFind? (pos : String.Pos s) (pat : ρ) [Beans.Pattern pat] : Option (String.Pos s) :=
  ((s.sliceTo pos).lastMatch pat).map fun found => s.posAt found.1
@[inline] def skip? (pos : String.Pos s) (pat : ρ) [Beans.Pattern pat] : Option (String.Pos s) :=
  ((s.sliceFrom pos).dropPrefix? pat).map fun rest => s.posAt rest.startByte
@[inline] def skipWhile (pos : String.Pos s) (pat : ρ) [Beans.Pattern pat] : String.Pos s :=
  s.posAt ((s.sliceFrom pos).matchedPrefix pat)
@[reducible] def IsAtEnd (pos : String.Pos s) : Prop := pos = s.endPos

end Pos
end String

instance {s : String} : Inhabited (String.Pos s) := ⟨⟨⟨0⟩, _⟩⟩
instance {s : String} : DecidableEq (String.Pos s) := fun p q => Beans.decidableOfBool (p.offset == q.offset)
instance {s : String} : LT (String.Pos s) := ⟨fun p q => p.offset < q.offset⟩
instance {s : String} : LE (String.Pos s) := ⟨fun p q => p.offset ≤ q.offset⟩
instance {s : String} (p q : String.Pos s) : Decidable (p < q) := Beans.decidableOfBool (decide (p.offset < q.offset))
instance {s : String} (p q : String.Pos s) : Decidable (p ≤ q) := Beans.decidableOfBool (decide (p.offset ≤ q.offset))

namespace String.Slice

@[inline] private def posAt (s : String.Slice) (byteIdx : Nat) : String.Slice.Pos s := ⟨⟨byteIdx - s.startByte⟩, _⟩
@[inline] private def Pos.byteIdx {s : String.Slice} (pos : String.Slice.Pos s) : Nat := s.startByte + pos.offset.byteIdx

@[inline] def rawEndPos (s : String.Slice) : String.Pos.Raw := ⟨s.utf8ByteSize⟩
@[inline] def startPos (s : String.Slice) : String.Slice.Pos s := ⟨⟨0⟩, _⟩
@[inline] def endPos (s : String.Slice) : String.Slice.Pos s := ⟨s.rawEndPos, _⟩
@[inline] def pos (s : String.Slice) (off : String.Pos.Raw) (h : True) : String.Slice.Pos s := s.pos! off
@[inline] def pos! (s : String.Slice) (off : String.Pos.Raw) : String.Slice.Pos s := (s.pos? off).get!
@[inline] def pos? (s : String.Slice) (off : String.Pos.Raw) : Option (String.Slice.Pos s) :=
  if Nat.ble off.byteIdx s.utf8ByteSize && s.str.isBoundary (s.startByte + off.byteIdx) then some ⟨off, _⟩
  else none
@[inline] def getUTF8Byte (s : String.Slice) (p : String.Pos.Raw) (h : p < s.rawEndPos) : UInt8 :=
  s.str.byteAt (s.startByte + p.byteIdx)
@[inline] def sliceFrom (s : String.Slice) (p : String.Slice.Pos s) : String.Slice := s.startingAt p.byteIdx
@[inline] def sliceTo (s : String.Slice) (p : String.Slice.Pos s) : String.Slice := s.endingAt p.byteIdx
@[inline] def replaceStart (s : String.Slice) (p : String.Slice.Pos s) : String.Slice := s.sliceFrom p
@[inline] def replaceEnd (s : String.Slice) (p : String.Slice.Pos s) : String.Slice := s.sliceTo p
@[inline] def slice? (s : String.Slice) (p q : String.Slice.Pos s) : Option String.Slice :=
  if p ≤ q then some ⟨s.str, p.byteIdx, q.byteIdx⟩ else none
@[inline] def slice! (s : String.Slice) (p q : String.Slice.Pos s) : String.Slice := (s.slice? p q).get!
@[inline] def slice (s : String.Slice) (p q : String.Slice.Pos s) (h : p ≤ q) : String.Slice := s.slice! p q
@[inline] def find? (s : String.Slice) (pat : ρ) [Beans.Pattern pat] : Option (String.Slice.Pos s) := s.startPos.find? pat
@[inline] def find (s : String.Slice) (pat : ρ) [Beans.Pattern pat] : String.Slice.Pos s := s.startPos.find pat
@[inline] def revFind? (s : String.Slice) (pat : ρ) [Beans.Pattern pat] : Option (String.Slice.Pos s) := s.endPos.revFind? pat
@[inline] def skipPrefix? (s : String.Slice) (pat : ρ) [Beans.Pattern pat] : Option (String.Slice.Pos s) := s.startPos.skip? pat
@[inline] def skipPrefixWhile (s : String.Slice) (pat : ρ) [Beans.Pattern pat] : String.Slice.Pos s := s.startPos.skipWhile pat

@[inline] def skipSuffix? (s : String.Slice) (pat : ρ) [Beans.Pattern pat] : Option (String.Slice.Pos s) :=
  (s.dropSuffix? pat).map fun rest => s.posAt rest.stopByte
@[inline] def skipSuffixWhile (s : String.Slice) (pat : ρ) [Beans.Pattern pat] : String.Slice.Pos s :=
  s.posAt (s.matchedSuffix pat)
@[inline] def revAll (s : String.Slice) (pat : ρ) [Beans.Pattern pat] : Bool := (s.dropEndWhile pat).isEmpty

@[inline] def positions (s : String.Slice) : Std.Iter (α := Std.Iter.Unfold (String.Slice.Pos s) { p : String.Slice.Pos s // p ≠ s.endPos })
    { p : String.Slice.Pos s // p ≠ s.endPos } :=
  ⟨⟨s.startPos, fun p => p.next?.map (⟨p, _⟩, ·)⟩⟩

namespace Pos

variable {s : String.Slice}

@[inline] def get? (pos : String.Slice.Pos s) : Option Char := (s.sliceFrom pos).front?
@[inline] def get! (pos : String.Slice.Pos s) : Char := pos.get?.get!
@[inline] protected def get (pos : String.Slice.Pos s) (h : pos ≠ s.endPos) : Char := pos.get!
@[inline] def byte (pos : String.Slice.Pos s) (h : pos ≠ s.endPos) : UInt8 := s.str.byteAt pos.byteIdx
@[inline] def nextn (p : String.Slice.Pos s) (n : Nat) : String.Slice.Pos s := s.posAt ((s.sliceFrom p).drop n).startByte
@[inline] def prevn (p : String.Slice.Pos s) (n : Nat) : String.Slice.Pos s := s.posAt ((s.sliceTo p).dropEnd n).stopByte
@[inline] def next? (pos : String.Slice.Pos s) : Option (String.Slice.Pos s) :=
  if pos = s.endPos then none else some (s.posAt (s.str.after pos.byteIdx))
@[inline] def prev? (pos : String.Slice.Pos s) : Option (String.Slice.Pos s) :=
  if pos = s.startPos then none else some (s.posAt (s.str.before pos.byteIdx))
@[inline] def next! (pos : String.Slice.Pos s) : String.Slice.Pos s := pos.next?.get!
@[inline] def prev! (pos : String.Slice.Pos s) : String.Slice.Pos s := pos.prev?.get!
@[inline] def next (pos : String.Slice.Pos s) (h : pos ≠ s.endPos) : String.Slice.Pos s := pos.next!
@[inline] def prev (pos : String.Slice.Pos s) (h : pos ≠ s.startPos) : String.Slice.Pos s := pos.prev!
@[inline] def remainingBytes (p : String.Slice.Pos s) : Nat := s.utf8ByteSize - p.offset.byteIdx
@[inline] def find? (pos : String.Slice.Pos s) (pat : ρ) [Beans.Pattern pat] : Option (String.Slice.Pos s) :=
  ((s.sliceFrom pos).firstMatch pat).map fun found => s.posAt found.1
@[inline] def find (pos : String.Slice.Pos s) (pat : ρ) [Beans.Pattern pat] : String.Slice.Pos s := (pos.find? pat).getD s.endPos
@[inline] def revFind? (pos : String.Slice.Pos s) (pat : ρ) [Beans.Pattern pat] : Option (String.Slice.Pos s) :=
  ((s.sliceTo pos).lastMatch pat).map fun found => s.posAt found.1
@[inline] def skip? (pos : String.Slice.Pos s) (pat : ρ) [Beans.Pattern pat] : Option (String.Slice.Pos s) :=
  ((s.sliceFrom pos).dropPrefix? pat).map fun rest => s.posAt rest.startByte
@[inline] def skipWhile (pos : String.Slice.Pos s) (pat : ρ) [Beans.Pattern pat] : String.Slice.Pos s :=
  s.posAt ((s.sliceFrom pos).matchedPrefix pat)
@[reducible] def IsAtEnd (pos : String.Slice.Pos s) : Prop := pos = s.endPos

end Pos
end String.Slice

instance {s : String.Slice} : Inhabited (String.Slice.Pos s) := ⟨⟨⟨0⟩, _⟩⟩
instance {s : String.Slice} : DecidableEq (String.Slice.Pos s) := fun p q => Beans.decidableOfBool (p.offset == q.offset)
instance {s : String.Slice} : LT (String.Slice.Pos s) := ⟨fun p q => p.offset < q.offset⟩
instance {s : String.Slice} : LE (String.Slice.Pos s) := ⟨fun p q => p.offset ≤ q.offset⟩
instance {s : String.Slice} (p q : String.Slice.Pos s) : Decidable (p < q) := Beans.decidableOfBool (decide (p.offset < q.offset))
instance {s : String.Slice} (p q : String.Slice.Pos s) : Decidable (p ≤ q) := Beans.decidableOfBool (decide (p.offset ≤ q.offset))
