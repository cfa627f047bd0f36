/-! Positions in a string. A raw one is any byte offset. The others are boundaries of characters. -/

structure String.Pos.Raw where
  byteIdx : Nat := 0

structure String.Pos (s : String) where
  offset : String.Pos.Raw
  isValid : True

/-- Its offset counts from the start of the slice. -/
structure String.Slice.Pos (s : String.Slice) where
  offset : String.Pos.Raw
  isValidForSlice : True

instance : OfNat String.Pos.Raw 0 := ⟨⟨0⟩⟩
instance : Inhabited String.Pos.Raw := ⟨⟨0⟩⟩
instance : DecidableEq String.Pos.Raw := fun p q => Beans.decidableOfBool (p.byteIdx == q.byteIdx)
instance : LT String.Pos.Raw := ⟨fun p q => p.byteIdx < q.byteIdx⟩
instance : LE String.Pos.Raw := ⟨fun p q => p.byteIdx ≤ q.byteIdx⟩
instance (p q : String.Pos.Raw) : Decidable (p < q) := Beans.decidableOfBool (Nat.blt p.byteIdx q.byteIdx)
instance (p q : String.Pos.Raw) : Decidable (p ≤ q) := Beans.decidableOfBool (Nat.ble p.byteIdx q.byteIdx)
instance : Min String.Pos.Raw := minOfLe
instance : Max String.Pos.Raw := maxOfLe
instance : HAdd String.Pos.Raw Char String.Pos.Raw := ⟨fun p c => ⟨p.byteIdx + c.utf8Size⟩⟩
instance : HAdd String.Pos.Raw String String.Pos.Raw := ⟨fun p s => ⟨p.byteIdx + s.utf8ByteSize⟩⟩
instance : HSub String.Pos.Raw Char String.Pos.Raw := ⟨fun p c => ⟨p.byteIdx - c.utf8Size⟩⟩
instance : HSub String.Pos.Raw String String.Pos.Raw := ⟨fun p s => ⟨p.byteIdx - s.utf8ByteSize⟩⟩
instance : Hashable String.Pos.Raw := ⟨fun p => mixHash 0 (hash p.byteIdx)⟩
instance : ToString String.Pos.Raw := ⟨fun p => toString p.byteIdx⟩
instance : Repr String.Pos.Raw := ⟨fun p _ => .text s!"\{ byteIdx := {p.byteIdx} }"⟩

namespace String.Pos.Raw

@[inline] def atEnd (s : String) (p : Raw) : Bool := Nat.ble s.utf8ByteSize p.byteIdx
@[inline] def isValid (s : String) (p : Raw) : Bool := s.isBoundary p.byteIdx
@[inline] protected def get (s : String) (p : Raw) : Char := s.charAt p.byteIdx
@[inline] def get! (s : String) (p : Raw) : Char := s.charAt p.byteIdx
@[inline] def get' (s : String) (p : Raw) (h : ¬atEnd s p = true) : Char := s.charAt p.byteIdx
@[inline] def get? (s : String) (p : Raw) : Option Char :=
  if !atEnd s p && isValid s p then some (s.charAt p.byteIdx) else none
@[inline] def next (s : String) (p : Raw) : Raw := ⟨s.after p.byteIdx⟩
@[inline] def next' (s : String) (p : Raw) (h : ¬atEnd s p = true) : Raw := next s p
@[inline] def prev (s : String) (p : Raw) : Raw := ⟨s.before p.byteIdx⟩
@[inline] protected def set (s : String) (p : Raw) (c : Char) : String := s.setAt p.byteIdx c
@[inline] protected def modify (s : String) (i : Raw) (f : Char → Char) : String :=
  let c := f (s.charAt i.byteIdx); s.setAt i.byteIdx c
@[inline] def extract (s : String) (b e : Raw) : String := s.copyRange b.byteIdx e.byteIdx
@[specialize] def nextWhile (s : String) (p : Char → Bool) (i : Raw) : Raw :=
  if !atEnd s i && p (s.charAt i.byteIdx) then nextWhile s p (next s i) else i
@[inline] def nextUntil (s : String) (p : Char → Bool) (i : Raw) : Raw := nextWhile s (fun c => !p c) i
def offsetOfPos (s : String) (pos : Raw) : Nat :=
  repeatUp 0 (min pos.byteIdx s.utf8ByteSize) 0 fun i n => n + (!s.isInsideChar i).toNat
@[inline] def inc (p : Raw) : Raw := ⟨p.byteIdx + 1⟩
@[inline] def dec (p : Raw) : Raw := ⟨p.byteIdx - 1⟩
@[inline] def increaseBy (p : Raw) (n : Nat) : Raw := ⟨p.byteIdx + n⟩
@[inline] def decreaseBy (p : Raw) (n : Nat) : Raw := ⟨p.byteIdx - n⟩
@[inline] def offsetBy (p offset : Raw) : Raw := ⟨offset.byteIdx + p.byteIdx⟩
@[inline] def unoffsetBy (p offset : Raw) : Raw := ⟨p.byteIdx - offset.byteIdx⟩
@[inline] def byteDistance (lo hi : Raw) : Nat := hi.byteIdx - lo.byteIdx

def substrEq (s1 : String) (pos1 : Raw) (s2 : String) (pos2 : Raw) (sz : Nat) : Bool :=
  Nat.ble (pos1.byteIdx + sz) s1.utf8ByteSize && Nat.ble (pos2.byteIdx + sz) s2.utf8ByteSize &&
    s1.hasAt pos1.byteIdx s2 pos2.byteIdx (pos2.byteIdx + sz)

end String.Pos.Raw

namespace String

@[inline] def rawStartPos (_s : String) : Pos.Raw := ⟨0⟩
@[inline] def Pos.toSlice {s : String} (pos : Pos s) : Slice.Pos s.toSlice := ⟨pos.offset, _⟩
@[inline] def Pos.set {s : String} (p : Pos s) (c : Char) (hp : p ≠ s.endPos) : String :=
  s.setAt p.offset.byteIdx c
@[inline] def Pos.extract {s : String} (b e : Pos s) : String := s.copyRange b.offset.byteIdx e.offset.byteIdx
@[inline] def extract {s : String} (b e : Pos s) : String := Pos.extract b e
@[inline] def Slice.extract (s : Slice) (p₀ p₁ : Slice.Pos s) : String :=
  s.str.copyRange p₀.byteIdx p₁.byteIdx
@[inline] def Slice.startInclusive (self : Slice) : String.Pos self.str := ⟨⟨self.startByte⟩, _⟩
@[inline] def Slice.endExclusive (self : Slice) : String.Pos self.str := ⟨⟨self.stopByte⟩, _⟩

/-! Deprecated in Lean. -/

@[inline] def substrEq (s1 : String) (pos1 : Pos.Raw) (s2 : String) (pos2 : Pos.Raw) (sz : Nat) : Bool :=
  Pos.Raw.substrEq s1 pos1 s2 pos2 sz
@[inline] def getUtf8Byte (s : String) (p : Pos.Raw) (h : p < s.rawEndPos) : UInt8 := s.byteAt p.byteIdx

abbrev ValidPos (s : String) : Type := Pos s
@[inline] def startValidPos (s : String) : Pos s := s.startPos
@[inline] def endValidPos (s : String) : Pos s := s.endPos
@[inline] def atEnd (s : String) (p : Pos.Raw) : Bool := Pos.Raw.atEnd s p
@[inline] protected def get (s : String) (p : Pos.Raw) : Char := s.charAt p.byteIdx
@[inline] def get! (s : String) (p : Pos.Raw) : Char := s.charAt p.byteIdx
@[inline] def get' (s : String) (p : Pos.Raw) (h : ¬Pos.Raw.atEnd s p = true) : Char := s.charAt p.byteIdx
@[inline] def get? (s : String) (p : Pos.Raw) : Option Char := Pos.Raw.get? s p
@[inline] def next (s : String) (p : Pos.Raw) : Pos.Raw := Pos.Raw.next s p
@[inline] def next' (s : String) (p : Pos.Raw) (h : ¬Pos.Raw.atEnd s p = true) : Pos.Raw := Pos.Raw.next s p
@[inline] def prev (s : String) (p : Pos.Raw) : Pos.Raw := Pos.Raw.prev s p
@[inline] protected def set (s : String) (p : Pos.Raw) (c : Char) : String := s.setAt p.byteIdx c
@[inline] protected def modify (s : String) (i : Pos.Raw) (f : Char → Char) : String := Pos.Raw.modify s i f
@[inline] def nextWhile (s : String) (p : Char → Bool) (i : Pos.Raw) : Pos.Raw := Pos.Raw.nextWhile s p i
@[inline] def nextUntil (s : String) (p : Char → Bool) (i : Pos.Raw) : Pos.Raw := Pos.Raw.nextUntil s p i
@[inline] def offsetOfPos (s : String) (pos : Pos.Raw) : Nat := Pos.Raw.offsetOfPos s pos
def posOf (s : String) (c : Char) : Pos.Raw := (s.find c).offset
def revPosOf (s : String) (c : Char) : Option Pos.Raw := (s.revFind? c).map (·.offset)
@[inline] def revFind (s : String) (p : Char → Bool) : Option Pos.Raw := (s.revFind? p).map (·.offset)

structure Legacy.Iterator where
  s : String
  i : Pos.Raw

abbrev Iterator : Type := Legacy.Iterator
@[inline] def Legacy.mkIterator (s : String) : Legacy.Iterator := ⟨s, ⟨0⟩⟩
@[inline] def Legacy.iter (s : String) : Legacy.Iterator := ⟨s, ⟨0⟩⟩
@[inline] def mkIterator (s : String) : Legacy.Iterator := Legacy.iter s
@[inline] def iter (s : String) : Legacy.Iterator := Legacy.iter s

namespace Legacy.Iterator

@[inline] def pos (it : Legacy.Iterator) : Pos.Raw := it.i
@[inline] protected def toString (it : Legacy.Iterator) : String := it.s
@[inline] def curr (it : Legacy.Iterator) : Char := it.s.charAt it.i.byteIdx
@[inline] def next (it : Legacy.Iterator) : Legacy.Iterator := ⟨it.s, it.s.next it.i⟩
@[inline] def prev (it : Legacy.Iterator) : Legacy.Iterator := ⟨it.s, it.s.prev it.i⟩
@[inline] def atEnd (it : Legacy.Iterator) : Bool := it.s.atEnd it.i
@[inline] def hasNext (it : Legacy.Iterator) : Bool := !it.atEnd
@[inline] def hasPrev (it : Legacy.Iterator) : Bool := it.i.byteIdx != 0
@[inline] def curr' (it : Legacy.Iterator) (h : it.hasNext = true) : Char := it.curr
@[inline] def next' (it : Legacy.Iterator) (h : it.hasNext = true) : Legacy.Iterator := it.next
@[inline] def setCurr (it : Legacy.Iterator) (c : Char) : Legacy.Iterator := ⟨it.s.set it.i c, it.i⟩
@[inline] def toEnd (it : Legacy.Iterator) : Legacy.Iterator := ⟨it.s, it.s.rawEndPos⟩
def nextn (it : Legacy.Iterator) (n : Nat) : Legacy.Iterator := Nat.repeat (·.next) n it
def prevn (it : Legacy.Iterator) (n : Nat) : Legacy.Iterator := Nat.repeat (·.prev) n it
@[inline] def forward (it : Legacy.Iterator) (n : Nat) : Legacy.Iterator := it.nextn n
@[inline] def remainingBytes (it : Legacy.Iterator) : Nat := it.s.utf8ByteSize - it.i.byteIdx
def remainingToString (it : Legacy.Iterator) : String := it.s.copyRange it.i.byteIdx it.s.utf8ByteSize
def extract (a b : Legacy.Iterator) : String := if a.s == b.s then Pos.Raw.extract a.s a.i b.i else ""

end Legacy.Iterator

instance : Inhabited Legacy.Iterator := ⟨Legacy.iter ""⟩
instance : DecidableEq Legacy.Iterator := fun a b => Beans.decidableOfBool (a.i == b.i && a.s == b.s)

end String
