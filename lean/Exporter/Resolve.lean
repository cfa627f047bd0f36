import Exporter.Output
import Lean.Compiler.LCNF.ToDecl

/-! Which code stands behind a constant. -/

namespace Exporter
open Lean Compiler

/-- The name under which the tables know a constant of Lean's library. A user's constant may repeat one. -/
def libraryName? (name : Name) : ExportM (Option String) := do
  return if (← fileOf? name).isSome then none else plainName name

def isOpaqueType (name : Name) : ExportM Bool := do return (← libraryName? name).any (← read).opaqueTypes.contains
def isSharedData (name : Name) : ExportM Bool := do return (← libraryName? name).any (← read).dataTypes.contains

def packageOf (name : Name) : CoreM Name := do
  let env ← getEnv
  return ((env.getModuleIdxFor? name).bind (env.header.modules[·.toNat]?)).elim .anonymous (·.module.getRoot)

def rangesOf? (name : Name) : CoreM (Option DeclarationRanges) := do
  match (← findDeclarationRanges? name), name with
  | some ranges, _ => return ranges
  | none, .str parent _ | none, .num parent _ => rangesOf? parent
  | none, .anonymous => return none

/-- The definitions that `root` is built from. -/
def definitionsBelow (root : Name) : ExportM NameSet := do
  if let some known := (← get).below.find? root then return known
  let mut seen := NameSet.empty.insert root
  let mut pending := [root]
  repeat
    let name :: rest := pending | break
    pending := rest
    let some (.defnInfo definition) ← LCNF.getDeclInfo? name | continue
    for used in definition.value.getUsedConstants do
      unless seen.contains used do
        seen := seen.insert used
        pending := used :: pending
  modify fun state => { state with below := state.below.insert root seen }
  return seen

private def orderOf (name : Name) : CoreM (Nat × Nat) := do
  return (((← getEnv).getModuleIdxFor? name).elim 0 (·.toNat), (← rangesOf? name).elim 0 (·.range.pos.line))

/-- A `csimp` theorem holds for what follows it. The library's hold everywhere but inside their own replacements. -/
private def csimpOf? (name : Name) : ExportM (Option Name) := do
  let some rule := (CSimp.ext.getState (← getEnv)).map.find? name | return none
  let (theoremModule, theoremLine) ← orderOf rule.thmName
  let (module, line) ← orderOf (← read).current
  if theoremModule < module || (theoremModule == module && theoremLine < line) then return rule.toDeclName
  if (← fileOf? rule.thmName).isSome || (← definitionsBelow rule.toDeclName).contains (← read).current then return none
  return rule.toDeclName

/-- Whether it stores a placeholder in the place of an element, which only works if all values are pointers. -/
private def reliesOnOneLayout (implementation : Name) : CoreM Bool := do
  let env ← getEnv
  let usedBy (name : Name) := ((env.find? name).bind (·.value?)).elim #[] (·.getUsedConstants)
  let direct := usedBy implementation
  let used := direct ++ (direct.filter implementation.isPrefixOf).flatMap usedBy
  return used.contains ``unsafeCast && [``NonScalar, ``PNonScalar, ``Unit.unit].any used.contains

private def implementationOf? (name : Name) : ExportM (Option Name) := do
  let some implementation := getImplementedBy? (← getEnv) name | return none
  unless (← getConstInfo name) matches .defnInfo _ && !(implementation matches .str _ "_override") do
    return implementation
  if ← reliesOnOneLayout implementation then return none
  -- An attribute that was given later does not reach into the implementation.
  if (← fileOf? name).isSome && (← definitionsBelow implementation).contains (← read).current then return none
  return implementation

/-- A type with computed fields is compiled as a twin that stores them. -/
def storedType (name : Name) : CoreM Name := do
  return if (← getEnv).find? (name ++ `_impl) matches some (.inductInfo _) then name ++ `_impl else name

private def structureOf? (name : Name) : CoreM (Option Name) := do
  let env ← getEnv
  match env.find? (((env.getProjectionFnInfo? name).map (·.ctorName)).getD name) with
  | some (.ctorInfo constructor) => return constructor.induct
  | _ => return none

private def resolveInLibrary? (name : Name) (plain : String) : ExportM (Option Target) := do
  let env ← getEnv
  let context ← read
  if let some wanted := plain.dropPrefix? "Beans.Prelude." then return some (.prelude wanted.copy name)
  let replacement := `Beans.Replace ++ privateToUserName name
  if env.contains replacement then return some (.own replacement)
  if context.dataTypes.contains plain || context.opaqueTypes.contains plain then return some (.prelude plain name)
  if let some other := context.functions[plain]? then return some (.prelude other name)
  if let some owner ← structureOf? name then
    if (← isOpaqueType owner) || ((← isSharedData owner) && (env.find? name).any (·.isCtor)) then
      return some (.prelude plain name)
  unless isExtern env name do return none
  if let some exported := (getExternNameFor env `c name).bind (context.exports[·]?) then return some (.own exported)
  if [`Init, `Std].contains (← packageOf name) && !Shared.runByTheirBodies.contains plain then
    return some (.prelude plain name)
  return none

private def preludeImplementation? (name : Name) : ExportM (Option Target) := do
  let some file ← fileOf? name | return none
  let some ranges ← findDeclarationRanges? name | return none
  let some source := (← read).sources[file]? | return none
  let some wanted := (source.directives ranges).findSome? (·.dropPrefix? "implemented-by ") | return none
  return if (← getEnv).contains wanted.copy.toName then some (.own wanted.copy.toName) else some (.prelude wanted.copy name)

partial def resolve (name : Name) (maySimplify := true) : ExportM Target := do
  let name := (isUnsafeRecName? name).getD name
  if let some target ← (← libraryName? name).elim (preludeImplementation? name) (resolveInLibrary? name) then
    return target
  if maySimplify then if let some other ← csimpOf? name then return ← resolve other false
  if let some other ← implementationOf? name then return ← resolve other false
  if let some exported := (getExternNameFor (← getEnv) `c name).bind ((← read).exports[·]?) then return .own exported
  return .own (← storedType name)

end Exporter
