import Lean
import Std

/-! Makes a program of each definition in Lean's library: `Survey.documented.NAME` for one with a docstring, and
`Survey.extern.NAME` for one that Lean implements in C. Each stores its definition as a function of all its values. -/

open Lean Meta

/-- What stands for a parameter that is a type, or makes one. -/
def sampleType (type : Expr) : MetaM Expr := forallTelescopeReducing type fun parameters sort => do
  if sort.isProp then return ← mkLambdaFVars parameters (mkConst ``True)
  if let #[parameter] := parameters then
    if (← inferType parameter).isSort then return mkConst ``IO
  mkLambdaFVars parameters (mkConst ``Nat)

/-- Types that have the instances which `Nat` lacks. -/
def otherSamples : MetaM (List Expr) := do
  return [mkConst ``Char, ← mkAppM ``Std.Iterators.Types.ListIterator #[mkConst ``Nat], ← mkAppM ``List #[mkConst ``Nat],
    mkConst ``IO.Error, mkConst ``Id [0]]

/-- `function` at sample types, with `choices` for some of them by position, and how many instances were not found. -/
partial def atSamples (function : Expr) (choices : List (Nat × Expr)) (position := 0) : MetaM (Expr × Nat) := do
  let .forallE name domain _ style ← whnfR (← inferType function) | return (function, 0)
  let domain := domain.cleanupAnnotations
  let next (argument : Expr) := atSamples (.app function argument) choices (position + 1)
  if ← isTypeFormerType domain then
    let chosen? ← (choices.lookup position).filterM fun choice => do isDefEq (← inferType choice) domain
    return ← next (← chosen?.getDM (sampleType domain))
  let needsInstance := style.isInstImplicit && !(← isProp domain)
  if needsInstance then
    if let some (some found) ← observing? (synthInstance? domain) then return ← next found
  withLocalDeclD name domain fun parameter => do
    let (body, missing) ← next parameter
    return (← mkLambdaFVars #[parameter] body, missing + needsInstance.toNat)

/-- An instance that no sample has stays a parameter. -/
def instantiate (info : ConstantInfo) : MetaM Expr := do
  -- `Sort u` is `Prop` at level 0.
  let levelFor (name : Name) : Level := if (info.type.find? (· == .sort (.param name))).isSome then 1 else 0
  let function := mkConst info.name (info.levelParams.map levelFor)
  let types ← forallTelescope info.type fun parameters _ => (List.range parameters.size).filterM (isTypeFormer parameters[·]!)
  let mut choices := []
  let mut best ← atSamples function choices
  for position in types do
    for sample in ← otherSamples do
      if best.2 == 0 then break
      let other ← atSamples function ((position, sample) :: choices)
      if other.2 < best.2 then (best, choices) := (other, (position, sample) :: choices)
  return best.1

def isComputable (info : ConstantInfo) : MetaM Bool := do
  let env ← getEnv
  let isSyntax := [``ParserDescr, ``TrailingParserDescr].any info.type.isConstOf
  return (info matches .defnInfo _ | .opaqueInfo _) && !isSyntax && !isMarkedMeta env info.name
    && !isNoncomputable env info.name && !(← isTypeFormerType info.type) && !(← isProp info.type)
    && ((IR.findEnvDecl env info.name).isSome || env.isProjectionFn info.name || (Compiler.getImplementedBy? env info.name).isSome)

def addProgram (kind : Name) (info : ConstantInfo) : MetaM Unit := do
  let function ← instantiate info
  let type ← inferType function
  let stored := mkApp4 (mkConst ``Functor.discard [0, 0]) (mkConst ``BaseIO) (mkApp (mkConst ``IO.Ref) type)
    (← synthInstance (mkApp (mkConst ``Functor [0, 0]) (mkConst ``BaseIO))) (mkApp2 (mkConst ``IO.mkRef) type function)
  addDecl <| .defnDecl {
    name := `Survey ++ kind ++ privateToUserName info.name, levelParams := [], hints := .opaque, safety := .unsafe
    type := mkApp (mkConst ``IO) (mkConst ``Unit), value := mkApp2 (mkConst ``BaseIO.toIO) (mkConst ``Unit) stored }

-- A function that holds a type lives in a larger universe than a reference takes, and beans has no universes.
set_option debug.skipKernelTC true in
set_option maxHeartbeats 0 in
run_meta do
  let env ← getEnv
  for module in env.header.moduleNames, data in env.header.moduleData do
    unless [`Init, `Std].contains module.getRoot do continue
    for info in data.constants do
      if (privateToUserName info.name).isInternalDetail then continue
      let isDocumented := !isPrivateName info.name && (← findDocString? env info.name).isSome
      if isExtern env info.name && !(← isTypeFormerType info.type) then addProgram `extern info
      if isDocumented then if ← isComputable info then addProgram `documented info
