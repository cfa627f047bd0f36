import Beans.Replacements.Core

/-! What Lean's runtime says of itself. -/

noncomputable section
namespace Beans

axiom Prelude.Beans.processorCount : UInt32

/-- These are read where the toolchain is known: when this file is compiled. -/
local macro "now_string% " value:ident : term =>
  return Lean.quote <| match value.getId with
    | `githash => Lean.githash
    | `special => Lean.version.specialDesc
    | _ => System.Platform.target
local macro "patch%" : term => return Lean.quote Lean.version.patch

namespace Replace

def Lean.version.getMajor (_ : Unit) : Nat := 4
def Lean.version.getMinor (_ : Unit) : Nat := 33
def Lean.version.getPatch (_ : Unit) : Nat := patch%
def Lean.version.getSpecialDesc (_ : Unit) : String := now_string% special
def Lean.version.getIsRelease (_ : Unit) : Bool := (now_string% special).isEmpty
def Lean.getGithash (_ : Unit) : String := now_string% githash
def Lean.Internal.isStage0 (_ : Unit) : Bool := false
def Lean.Internal.hasLLVMBackend (_ : Unit) : Bool := false
def System.Platform.getIsWindows (_ : Unit) : Bool := false
def System.Platform.getIsOSX (_ : Unit) : Bool := false
def System.Platform.getIsEmscripten (_ : Unit) : Bool := false
def System.Platform.getTarget (_ : Unit) : String := now_string% target
def System.Platform.Internal.getHardwareConcurrency (_ : Unit) : UInt32 := Prelude.Beans.processorCount

/-! beans counts no heartbeats, and `--stats` is its profile of allocations. -/

def IO.getNumHeartbeats : BaseIO Nat := pure 0
def IO.setNumHeartbeats (_ : Nat) : BaseIO Unit := pure ()
def allocprof {α : Type} (message : String) (action : IO α) : IO α := action <* _root_.IO.eprintln message

def IO.Option.getOrBlock! {α : Type} [Nonempty α] : Option α → α
  | some value => value
  | none => Prelude.Beans.stop "the result! of a promise is needed, but the promise died unresolved"

end Beans.Replace
