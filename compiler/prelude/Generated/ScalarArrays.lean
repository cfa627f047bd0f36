/-! Written by scripts/generate-prelude from ../Templates. Do not edit. -/

structure ByteArray where
  data : Array UInt8

namespace ByteArray

@[inline] def emptyWithCapacity (c : Nat) : ByteArray := ⟨.emptyWithCapacity c⟩
@[inline] def empty : ByteArray := emptyWithCapacity 0
@[inline] def size (a : ByteArray) : Nat := a.data.size
@[inline] def usize (a : ByteArray) : USize := a.data.usize
@[inline] def isEmpty (a : ByteArray) : Bool := a.data.isEmpty
@[inline] def push (a : ByteArray) (v : UInt8) : ByteArray := ⟨a.data.push v⟩
@[inline] protected def get (a : ByteArray) (i : Nat) (h : i < a.size := by trivial) : UInt8 := a.data.fetch i
@[inline] def get! (a : ByteArray) (i : Nat) : UInt8 := a.data.getD i 0
@[inline] def get? (a : ByteArray) (i : Nat) : Option UInt8 := a.data[i]?
@[inline] def uget (a : ByteArray) (i : USize) (h : i.toNat < a.size := by trivial) : UInt8 := a.data.fetch i.toNat
@[inline] def set (a : ByteArray) (i : Nat) (v : UInt8) (h : i < a.size := by trivial) : ByteArray := ⟨a.data.store i v⟩
@[inline] def set! (a : ByteArray) (i : Nat) (v : UInt8) : ByteArray := ⟨a.data.setIfInBounds i v⟩
@[inline] def uset (a : ByteArray) (i : USize) (v : UInt8) (h : i.toNat < a.size := by trivial) : ByteArray :=
  ⟨a.data.store i.toNat v⟩
@[inline] protected def beq (a b : ByteArray) : Bool := a.size == b.size && a.data.isPrefixOf b.data
@[inline] def toList (a : ByteArray) : List UInt8 := a.data.toList
@[inline] def foldl (f : β → UInt8 → β) (init : β) (as : ByteArray) (start : Nat := 0) (stop : Nat := as.size) : β :=
  as.data.foldl f init start stop
@[inline] def foldlM [Monad m] (f : β → UInt8 → m β) (init : β) (as : ByteArray) (start : Nat := 0)
    (stop : Nat := as.size) : m β :=
  as.data.foldlM f init start stop

end ByteArray

@[inline] def List.toByteArray (l : List UInt8) : ByteArray := ⟨l.toArray⟩

instance : Inhabited ByteArray := ⟨ByteArray.empty⟩
instance : EmptyCollection ByteArray := ⟨ByteArray.empty⟩
instance : BEq ByteArray := ⟨ByteArray.beq⟩
instance : ToString ByteArray := ⟨fun a => toString a.toList⟩
instance [Monad m] : ForIn m ByteArray UInt8 := ⟨fun a init f => forIn a.data init f⟩
instance : GetElem ByteArray USize UInt8 (fun a i => i.toNat < a.size) := ⟨fun a i _ => a.data.fetch i.toNat⟩

instance : GetElem? ByteArray Nat UInt8 (fun a i => i < a.size) where
  getElem a i _ := a.data.fetch i
  getElem? a i := a.data[i]?
  getElem! a i := a.data[i]!

structure FloatArray where
  data : Array Float

namespace FloatArray

@[inline] def emptyWithCapacity (c : Nat) : FloatArray := ⟨.emptyWithCapacity c⟩
@[inline] def empty : FloatArray := emptyWithCapacity 0
@[inline] def size (a : FloatArray) : Nat := a.data.size
@[inline] def usize (a : FloatArray) : USize := a.data.usize
@[inline] def isEmpty (a : FloatArray) : Bool := a.data.isEmpty
@[inline] def push (a : FloatArray) (v : Float) : FloatArray := ⟨a.data.push v⟩
@[inline] protected def get (a : FloatArray) (i : Nat) (h : i < a.size := by trivial) : Float := a.data.fetch i
@[inline] def get! (a : FloatArray) (i : Nat) : Float := a.data.getD i 0
@[inline] def get? (a : FloatArray) (i : Nat) : Option Float := a.data[i]?
@[inline] def uget (a : FloatArray) (i : USize) (h : i.toNat < a.size := by trivial) : Float := a.data.fetch i.toNat
@[inline] def set (a : FloatArray) (i : Nat) (v : Float) (h : i < a.size := by trivial) : FloatArray := ⟨a.data.store i v⟩
@[inline] def set! (a : FloatArray) (i : Nat) (v : Float) : FloatArray := ⟨a.data.setIfInBounds i v⟩
@[inline] def uset (a : FloatArray) (i : USize) (v : Float) (h : i.toNat < a.size := by trivial) : FloatArray :=
  ⟨a.data.store i.toNat v⟩
@[inline] protected def beq (a b : FloatArray) : Bool := a.size == b.size && a.data.isPrefixOf b.data
@[inline] def toList (a : FloatArray) : List Float := a.data.toList
@[inline] def foldl (f : β → Float → β) (init : β) (as : FloatArray) (start : Nat := 0) (stop : Nat := as.size) : β :=
  as.data.foldl f init start stop
@[inline] def foldlM [Monad m] (f : β → Float → m β) (init : β) (as : FloatArray) (start : Nat := 0)
    (stop : Nat := as.size) : m β :=
  as.data.foldlM f init start stop

end FloatArray

@[inline] def List.toFloatArray (l : List Float) : FloatArray := ⟨l.toArray⟩

instance : Inhabited FloatArray := ⟨FloatArray.empty⟩
instance : EmptyCollection FloatArray := ⟨FloatArray.empty⟩
instance : BEq FloatArray := ⟨FloatArray.beq⟩
instance : ToString FloatArray := ⟨fun a => toString a.toList⟩
instance [Monad m] : ForIn m FloatArray Float := ⟨fun a init f => forIn a.data init f⟩
instance : GetElem FloatArray USize Float (fun a i => i.toNat < a.size) := ⟨fun a i _ => a.data.fetch i.toNat⟩

instance : GetElem? FloatArray Nat Float (fun a i => i < a.size) where
  getElem a i _ := a.data.fetch i
  getElem? a i := a.data[i]?
  getElem! a i := a.data[i]!
