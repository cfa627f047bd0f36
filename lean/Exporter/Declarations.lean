import Exporter.Terms

/-! Declarations: their attributes and their code. -/

namespace Exporter
open Lean Meta Compiler

private def attributesOf (name : Name) (source? : Option (Source × DeclarationRanges)) : ExportM (List String) := do
  let env ← getEnv
  let isDerivedText := match name with
    | .str (.str _ parent) last => parent.startsWith "inst" && ["repr", "toJson", "fromJson"].contains last
    | _ => false
  let all := [
    ("inline", hasInlineAttribute env name || hasInlineIfReduceAttribute env name || hasAlwaysInlineAttribute env name),
    ("noinline", hasNoInlineAttribute env name), ("macro_inline", hasMacroInlineAttribute env name),
    ("specialize", hasSpecializeAttribute env name), ("never_extract", hasNeverExtractAttribute env name),
    ("reducible", ← isReducible name), ("instance", isInstanceCore env name || ((← isInstanceReducible name) && !env.contains (mkUnsafeRecName name))),
    ("class", isClass env name), ("partial", (← getConstInfo name) matches .opaqueInfo _), ("cold", isDerivedText),
    ("in-place", source?.any fun (source, ranges) => (source.directives ranges).contains "in-place"),
    ("keeps_closed", source?.any fun (source, ranges) => !source.extractsClosed ranges)]
  return (all.filter (·.2)).map (·.1)

private abbrev Fields := List (String × Json)

private def definition (value : Expr) : ExportM Fields := do
  return [("kind", "definition"), ("value", toJson (← exportTerm value))]

private def refusal (reason : String) : Fields := [("kind", "refused"), ("reason", reason)]

/-- Lean compiles no type, so one defined by recursion has its source form only in its smart-unfolding definition. -/
private def typeDefinition (info : ConstantInfo) : ExportM Fields := do
  if let some value := ((← getEnv).find? (mkSmartUnfoldingNameFor info.name)).getD info |>.value? then
    unless value.getUsedConstants.any (· matches .str _ "rec" | .str _ "brecOn" | .str _ "fix" | ``Classical.choice) do
      return ← definition value
  forallTelescopeReducing info.type fun parameters _ => do definition (← mkLambdaFVars parameters (mkConst `Beans.Hidden))

/-- For the constant that `initialize` declares. One without a name is its own action. -/
private def initialValue? (info : ConstantInfo) : CoreM (Option (Expr × Expr)) := do
  let run (type action : Expr) := (type, mkApp2 (mkConst `Beans.Prelude.Beans.initialValue) type action)
  if isIOUnitInitFn (← getEnv) info.name then return info.value?.map (run (mkConst ``Unit))
  return (getInitFnNameFor? (← getEnv) info.name).map (run info.type <| mkConst ·)

private def contentsOf (info : ConstantInfo) (name : Name) : ExportM Fields := do
  let env ← getEnv
  let numbersOf (names : List Name) := toJson <$> names.mapM (need <| .own ·)
  match info with
  | .inductInfo type =>
    return [("kind", "inductive"), ("parameters", toJson type.numParams), ("indices", toJson type.numIndices),
      ("constructors", ← numbersOf type.ctors), ("structure", isStructure env name)]
  | .ctorInfo constructor =>
    return [("kind", "constructor"), ("owner", toJson (← need (.own constructor.induct))),
      ("index", toJson constructor.cidx), ("fields", toJson constructor.numFields)]
  | _ =>
    if ← isTypeFormerType info.type then return ← typeDefinition info
    if let some (type, value) ← initialValue? info then
      return [("type", toJson (← exportTerm type)), ("attributes", toJson ["noinline"])] ++ (← definition value)
    if isExtern env name && !(info matches .defnInfo _) then return refusal "it is a foreign function"
    let some value := info.value? (allowOpaque := true) | return refusal "Lean has no code for it"
    let some projection := env.getProjectionFnInfo? name | definition value
    let type := (← getConstInfoCtor projection.ctorName).induct
    if env.contains (`Beans.Replace ++ type) then return refusal s!"beans represents {type} in its own way"
    let owner ← need (← resolve type)
    return [("owner", toJson owner), ("index", toJson projection.i)] ++ (← definition value)

private def ownDeclaration (name : Name) : ExportM Fields := do
  let some info ← LCNF.getDeclInfo? name | throwError "there is no constant {name}"
  let file? ← fileOf? name
  let sources := (← read).sources
  let ranges? ← if file?.isSome then rangesOf? name else pure none
  let source? := do return (← sources[← file?]?, ← ranges?)
  let unusedMentions := (source?.bind (·.1.mentions[toString name]?)).getD {}
  modify ({ · with unusedMentions })
  let heading := [("name", .str (plainName (name.replacePrefix `Beans.Replace .anonymous))),
    ("place", placeIn file? (ranges?.elim (some ⟨1, 0⟩) (·.selectionRange.pos))),
    ("type", toJson (← exportTerm info.type)), ("attributes", toJson (← attributesOf name source?))]
  -- What cannot be exported stops a program only if lowering reaches it.
  let contents ← withReader ({ · with current := name, file? }) <| tryCatchRuntimeEx (contentsOf info name) fun error =>
    return refusal (← error.toMessageData.toString)
  let env ← getEnv
  let symbol? := if file?.isSome then getExternNameFor env `c name else none
  return heading ++ contents ++ (symbol?.map fun symbol => ("extern", .str symbol)).toList

private def preludeDeclaration (name : String) (like? : Option Name) : ExportM Fields := do
  let heading : Fields := [("kind", "prelude"), ("name", name)]
  let some like := like? | return heading
  let info ← getConstInfo like
  if ← isTypeFormerType info.type <||> (pure info.isCtor <&&> isSharedData like.getPrefix) then return heading
  return ("type", toJson (← exportTerm info.type)) :: heading

/-- Writes every declaration that is needed, and those that they need. -/
def exportNeeded : ExportM Unit := do
  let mut number := 0
  repeat
    let some target := (← get).targets[number]? | break
    unless (← get).declarations.contains number do
      modify ({ · with exported := {}, unusedMentions := {}, usedPlaces := #[] })
      let fields ← match target with
        | .own name => ownDeclaration name
        | .prelude name like? => preludeDeclaration name like?
      modify fun state => { state with declarations := state.declarations.insert number (.mkObj fields) }
    number := number + 1

end Exporter
