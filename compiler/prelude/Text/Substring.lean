/-! The older view of part of a string. Positions passed to its functions count from its start. -/

structure Substring.Raw where
  str : String
  startPos : String.Pos.Raw
  stopPos : String.Pos.Raw

abbrev Substring : Type := Substring.Raw

@[inline] def String.toRawSubstring (s : String) : Substring.Raw := .ofSlice s.toSlice
@[inline] def String.toSubstring (s : String) : Substring.Raw := s.toRawSubstring

namespace Substring.Raw

@[inline] def ofSlice (s : String.Slice) : Raw := ⟨s.str, ⟨s.startByte⟩, ⟨s.stopByte⟩⟩

private def view (s : Raw) : String.Slice :=
  let stop := if s.str.isBoundary s.stopPos.byteIdx then s.stopPos.byteIdx else s.str.utf8ByteSize
  ⟨s.str, if s.str.isBoundary s.startPos.byteIdx then min s.startPos.byteIdx stop else stop, stop⟩

@[inline] protected def toString (s : Raw) : String := s.view.copy
@[inline] def bsize (s : Raw) : Nat := s.stopPos.byteIdx - s.startPos.byteIdx
@[inline] def isEmpty (s : Raw) : Bool := s.bsize == 0
@[inline] protected def get (s : Raw) (p : String.Pos.Raw) : Char :=
  s.str.charAt (s.startPos.byteIdx + p.byteIdx)
@[inline] def front (s : Raw) : Char := s.get 0
@[inline] def atEnd (s : Raw) (p : String.Pos.Raw) : Bool := p.byteIdx == s.bsize
def next (s : Raw) (p : String.Pos.Raw) : String.Pos.Raw :=
  if s.atEnd p then p else ⟨p.byteIdx + s.str.widthAt (s.startPos.byteIdx + p.byteIdx)⟩
def prev (s : Raw) (p : String.Pos.Raw) : String.Pos.Raw :=
  ⟨s.str.before (s.startPos.byteIdx + p.byteIdx) - s.startPos.byteIdx⟩
def posOf (s : Raw) (c : Char) : String.Pos.Raw := (s.view.find c).offset
def take (s : Raw) (n : Nat) : Raw := ofSlice (s.view.take n)
def drop (s : Raw) (n : Nat) : Raw := ofSlice (s.view.drop n)
def takeRight (s : Raw) (n : Nat) : Raw := ofSlice (s.view.takeEnd n)
def dropRight (s : Raw) (n : Nat) : Raw := ofSlice (s.view.dropEnd n)
@[inline] def takeWhile (s : Raw) (p : Char → Bool) : Raw := ofSlice (s.view.takeWhile p)
@[inline] def dropWhile (s : Raw) (p : Char → Bool) : Raw := ofSlice (s.view.dropWhile p)
@[inline] def takeRightWhile (s : Raw) (p : Char → Bool) : Raw := ofSlice (s.view.takeEndWhile p)
@[inline] def dropRightWhile (s : Raw) (p : Char → Bool) : Raw := ofSlice (s.view.dropEndWhile p)
def trim (s : Raw) : Raw := ofSlice s.view.trimAscii
def trimLeft (s : Raw) : Raw := ofSlice s.view.trimAsciiStart
def trimRight (s : Raw) : Raw := ofSlice s.view.trimAsciiEnd
def dropPrefix? (s pre : Raw) : Option Raw := (s.view.dropPrefix? pre.view).map ofSlice
def dropSuffix? (s suff : Raw) : Option Raw := (s.view.dropSuffix? suff.view).map ofSlice
def splitOn (s : Raw) (sep : String := " ") : List Raw :=
  if sep.isEmpty then [s] else (s.view.split sep).toList.map ofSlice
@[inline] def foldl (f : α → Char → α) (init : α) (s : Raw) : α := s.view.foldl f init
@[inline] def foldr (f : Char → α → α) (init : α) (s : Raw) : α := s.view.foldr f init
@[inline] def any (s : Raw) (p : Char → Bool) : Bool := s.view.any p
@[inline] def all (s : Raw) (p : Char → Bool) : Bool := s.view.all p
def contains (s : Raw) (c : Char) : Bool := s.view.contains c
def isNat (s : Raw) : Bool := s.view.isNat
def toNat? (s : Raw) : Option Nat := s.view.toNat?

def extract (s : Raw) (b e : String.Pos.Raw) : Raw :=
  let within (p : String.Pos.Raw) : String.Pos.Raw := min s.stopPos (p.offsetBy s.startPos)
  if b < e then ⟨s.str, within b, within e⟩ else ⟨"", 0, 0⟩

end Substring.Raw

instance : Inhabited Substring.Raw := ⟨⟨"", 0, 0⟩⟩
instance : BEq Substring.Raw := ⟨fun a b => a.view == b.view⟩
instance : ToString Substring.Raw := ⟨Substring.Raw.toString⟩
instance : Repr Substring.Raw := ⟨fun s _ => .text (s.toString.quote ++ ".toRawSubstring")⟩
instance : Std.Stream Substring.Raw Char := ⟨fun s => s.view.front?.map fun c => (c, s.drop 1)⟩
