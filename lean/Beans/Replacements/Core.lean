/-! What stands in for those constants of Lean's core that the prelude does not have in the same form.

`Beans.Replace.X` replaces the constant `X`, and takes the same arguments. The axiom `Beans.Prelude.X` is the prelude's `X`.
Lean checks these files, but never compiles or runs them. -/

noncomputable section
namespace Beans

namespace Prelude
axiom Beans.World : Type
axiom Beans.Box : Type
axiom Beans.stop {α : Sort u} (message : String) : α
axiom Beans.initialValue {α : Type} (action : IO α) : α
axiom newWorld (seed : Unit) : Beans.World
axiom badIndex {α : Type u} [Inhabited α] (index size : Nat) : α
axiom Array.has {α : Type u} (xs : Array α) (i : Nat) : Bool
axiom Array.fetch {α : Type u} (xs : Array α) (i : Nat) : α
axiom loopUp {m : Type u → Type v} {β : Type u} [Monad m] (f : Nat → β → m (ForInStep β)) (stop step i : Nat) (b : β) : m β
axiom loopForever {m : Type u → Type v} {β : Type u} [Monad m] (f : Unit → β → m (ForInStep β)) (b : β) : m β
end Prelude

/-- Proofs are erased unread. -/
axiom trusted {p : Prop} : p

def Hidden : Type := Prelude.Beans.Box
@[inline] def someWorld (_σ : Type) : Prelude.Beans.World := Prelude.newWorld ()

namespace Replace

/-! An action gives its result alone, with no world beside it. -/

def Void (_σ : Type) : Type := Prelude.Beans.World
@[inline] def Void.mk {σ : Type} (_ : σ) : Prelude.Beans.World := someWorld σ
def ST.Out (_σ α : Type) : Type := α
@[inline] def ST.Out.mk {σ α : Type} (value : α) (_ : Void σ) : α := value
@[inline] def ST.Out.val {_σ α : Type} (result : α) : α := result
@[inline] def ST.Out.state {σ α : Type} (_ : α) : Void σ := someWorld σ
def EST.Out (ε _σ α : Type) : Type := Except ε α
@[inline] def EST.Out.ok {ε σ α : Type} (value : α) (_ : Void σ) : Except ε α := .ok value
@[inline] def EST.Out.error {ε σ α : Type} (error : ε) (_ : Void σ) : Except ε α := .error error

/-! Types that only hide another. -/

def NonScalar : Type := Hidden
def PNonScalar : Type := Hidden
def Std.Shrink (α : Type u) : Type u := α
@[inline] def Std.Shrink.deflate {α : Type u} (value : α) : α := value
@[inline] def Std.Shrink.inflate {α : Type u} (value : α) : α := value
def Quot {α : Sort u} (_ : α → α → Prop) : Sort u := α
@[inline] def Quot.mk {α : Sort u} (_ : α → α → Prop) (value : α) : α := value
@[inline] def Quot.lcInv {α : Sort u} {_ : α → α → Prop} (value : α) : α := value
@[inline] def Quot.lift {α : Sort u} {_ : α → α → Prop} {β : Sort v} (f : α → β) (_ : True) (value : α) : β := f value
@[inline] def Quot.rec {α : Sort u} {_ : α → α → Prop} {motive : α → Sort v} (f : (value : α) → motive value) (_ : True)
    (value : α) : motive value := f value

def Lean.TSyntaxArray.raw {kinds} (nodes : _root_.Lean.TSyntaxArray kinds) : Array _root_.Lean.Syntax := nodes.map (·.raw)
def Lean.TSyntaxArray.mk {kinds} (nodes : Array _root_.Lean.Syntax) : _root_.Lean.TSyntaxArray kinds := nodes.map (⟨·⟩)

/-! Numbers. -/

@[inline] def System.Platform.getNumBits (_ : Unit) : { n : Nat // n = 32 ∨ n = 64 } := ⟨64, trusted⟩
@[inline] def System.Platform.numBits : Nat := 64
@[inline] def Char.ofNatAux (n : Nat) (_ : True) : Char := ⟨.ofNat n, trusted⟩
@[inline] def Float.toModel (x : Float) : _root_.Float.Model := ⟨x.toBits, trusted⟩
@[inline] def Float.ofModel (x : _root_.Float.Model) : Float := .ofBits x.toBits
@[inline] def Float32.toModel (x : Float32) : _root_.Float32.Model := ⟨x.toBits, trusted⟩
@[inline] def Float32.ofModel (x : _root_.Float32.Model) : Float32 := .ofBits x.toBits
@[inline] def Float.lt (a b : Float) : Bool := _root_.Float.decLt a b |>.decide
@[inline] def Float.le (a b : Float) : Bool := _root_.Float.decLe a b |>.decide
@[inline] def Float32.lt (a b : Float32) : Bool := _root_.Float32.decLt a b |>.decide
@[inline] def Float32.le (a b : Float32) : Bool := _root_.Float32.decLe a b |>.decide
def USize.repr (n : USize) : String := n.toNat.repr

/-! Arrays and loops, in the forms that the optimiser knows. -/

@[inline] def Array.get!Internal {α : Type u} [Inhabited α] (xs : Array α) (i : Nat) : α :=
  bif Prelude.Array.has xs i then Prelude.Array.fetch xs i else Prelude.badIndex i xs.size
@[inline] def Array.get!InternalBorrowed {α : Type u} [Inhabited α] (xs : Array α) (i : Nat) : α := Array.get!Internal xs i

@[inline] def Array.forIn' {α : Type u} {β : Type v} {m : Type v → Type w} [Monad m] (xs : Array α) (init : β)
    (f : α → True → β → m (ForInStep β)) : m β :=
  Prelude.loopUp (fun i b => f (Prelude.Array.fetch xs i) trusted b) xs.size 1 0 init
@[inline] def ByteArray.forIn {β : Type v} {m : Type v → Type w} [Monad m] (xs : ByteArray) (init : β)
    (f : UInt8 → β → m (ForInStep β)) : m β := ForIn.forIn xs.data init f
@[inline] def FloatArray.forIn {β : Type v} {m : Type v → Type w} [Monad m] (xs : FloatArray) (init : β)
    (f : Float → β → m (ForInStep β)) : m β := ForIn.forIn xs.data init f
@[inline] def Std.Legacy.Range.forIn' {m : Type u → Type v} {β : Type u} [Monad m] (range : _root_.Std.Legacy.Range) (init : β)
    (f : Nat → True → β → m (ForInStep β)) : m β :=
  Prelude.loopUp (fun i b => f i trusted b) range.stop range.step range.start init
@[inline] def Lean.Loop.forIn {β : Type u} {m : Type u → Type v} [Monad m] (_ : _root_.Lean.Loop) (init : β)
    (f : Unit → β → m (ForInStep β)) : m β := Prelude.loopForever f init

/-! Values have no common layout, so there is nothing to tell apart or to share by it. -/

@[inline] def isScalarObj {α : Type u} (_ : α) : Bool := false
@[inline] unsafe def ShareCommon.Object.eq (a b : Hidden) : Bool := ptrEq a b
@[inline] unsafe def ShareCommon.Object.hash (a : Hidden) : UInt64 := (ptrAddrUnsafe a).toUInt64
def ShareCommon.StateFactory : Type := Unit
def ShareCommon.StateFactory.mk (_ : _root_.ShareCommon.StateFactoryBuilder) : Unit := ()
def ShareCommon.State (_ : Unit) : Type := Unit
def ShareCommon.State.mk (_ : Unit) : Unit := ()

end Beans.Replace
