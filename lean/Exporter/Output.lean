import Exporter.Places
import Exporter.Shared

/-! The state of an export: the tables of terms and declarations that `compiler/import` reads. docs/through-lean.md has
their format. -/

namespace Exporter
open Lean

/-- A declaration of the output. -/
inductive Target where
  | own (name : Name)
  /-- The prelude's declaration `name`. Its arguments are those of Lean's constant `like`, if there is one. -/
  | prelude (name : String) (like : Option Name := none)
  deriving BEq, Hashable, Inhabited

/-- A constructor that a `match` has found, applied to the variables for its fields. -/
structure KnownValue where
  parameters : Array Expr
  constructor : Name
  fields : Array Nat
  subject : Nat

structure Context where
  /-- For the index of each of the user's modules, that of its file in `sources` and in the output. -/
  files : Std.HashMap Nat Nat
  sources : Array Source
  /-- The definitions with `@[export]`, by symbol. -/
  exports : Std.HashMap String Name
  dataTypes : Std.HashSet String
  opaqueTypes : Std.HashSet String
  /-- The prelude's names for Lean's. -/
  functions : Std.HashMap String String
  current : Name := .anonymous
  file? : Option Nat := none
  known : List KnownValue := []

structure State where
  terms : Array Json := #[]
  targets : Array Target := #[]
  numbers : Std.HashMap Target Nat := {}
  declarations : Std.HashMap Nat Json := {}
  /-- Types with no variable in them, for all declarations. -/
  closedTypes : Std.HashMap ExprStructEq Nat := {}
  below : NameMap NameSet := {}
  -- The rest is about the current declaration.
  exported : Std.HashMap ExprStructEq Nat := {}
  unusedMentions : Mentions := {}
  usedPlaces : Array Position := #[]

abbrev ExportM := ReaderT Context (StateRefT State MetaM)

def emit (kind : String) (parts : Array Json := #[]) : ExportM Nat :=
  modifyGet fun state => (state.terms.size, { state with terms := state.terms.push (.arr (#[.str kind] ++ parts)) })

/-- The number of `target` in the output. The first call also queues it for `exportNeeded`. -/
def need (target : Target) : ExportM Nat := do
  if let some number := (← get).numbers[target]? then return number
  modifyGet fun state =>
    let number := state.targets.size
    (number, { state with targets := state.targets.push target, numbers := state.numbers.insert target number })

def emitConstant (target : Target) : ExportM Nat := do emit "constant" #[toJson (← need target)]

def emitApplication (head : Nat) (arguments : Array Nat) (place : Json := .null) : ExportM Nat :=
  if arguments.isEmpty then pure head else emit "apply" #[toJson head, toJson arguments, place]

def placeIn (file? : Option Nat) (position? : Option Position) : Json :=
  (do return toJson [← file?, (← position?).line, (← position?).column + 1] : Option Json).getD .null

/-- Inlined, the read would move to where its result is used, and each table of the state would be copied meanwhile. -/
@[noinline] def countUsedPlaces : ExportM Nat := return (← get).usedPlaces.size

/-- Runs `action`, and gives the first place that it has used. -/
@[inline] def withPlace (action : ExportM α) : ExportM (α × Json) := do
  let before ← countUsedPlaces
  let result ← action
  return (result, placeIn (← read).file? (← get).usedPlaces[before]?)

def useMentionOf (name : Name) : ExportM Unit := do
  if (← read).file?.isNone then return
  let key := toString ((Compiler.isUnsafeRecName? name).getD name)
  let some (place :: later) := (← get).unusedMentions[key]? | return
  modify fun state =>
    { state with unusedMentions := state.unusedMentions.insert key later, usedPlaces := state.usedPlaces.push place }

/-- The name as its author wrote it. -/
def plainName (name : Name) : String := (privateToUserName name.eraseMacroScopes).toString (escape := false)

def fileOf? (name : Name) : ExportM (Option Nat) := do
  return ((← getEnv).getModuleIdxFor? name).bind ((← read).files[·.toNat]?)

end Exporter
