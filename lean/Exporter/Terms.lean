import Exporter.Resolve
import Lean.Meta.Closure
import Lean.Meta.CasesInfo

/-! Kernel terms, without proofs and universes, and with matches in the place of `casesOn` and its kin. -/

namespace Exporter
open Lean Meta Compiler

private partial def occurrences (term : Expr) (index : Nat) : Nat :=
  if term.looseBVarRange ≤ index then 0
  else match term with
    | .bvar other => if other == index then 1 else 0
    | .app function argument => occurrences function index + occurrences argument index
    | .lam _ _ body _ | .forallE _ _ body _ => occurrences body (index + 1)
    | .letE _ _ value body _ => occurrences value index + occurrences body (index + 1)
    | .mdata _ inner | .proj _ _ inner => occurrences inner index
    | _ => 0

private def applyToProofs (function : Expr) (count : Nat) : MetaM Expr :=
  count.foldM (init := function) fun _ _ function => do
    return function.beta #[mkApp (mkConst ``lcProof) (← whnfD (← inferType function)).bindingDomain!]

private def isAtomic (term : Expr) : MetaM Bool := pure term.isFVar <||> isProof term <||> isTypeFormer term

/-- The matcher's own code. What it would evaluate twice, or copy, is given a name first. -/
private def unfoldMatcher (head : Expr) (info : MatcherInfo) (arguments : Array Expr) : MetaM Expr := do
  let value ← instantiateValueLevelParams (← getConstInfo head.constName!) head.constLevels!
  let body := info.arity.repeat (fun term => if term.isLambda then term.bindingBody! else term) value
  let rec name (arguments named : Array Expr) : List Nat → MetaM Expr
    | [] => mkLetFVars named (value.beta arguments) (generalizeNondepLet := false)
    | position :: later => do
      let argument := arguments[position]!
      let isArm := position ≥ info.getFirstAltPos
      if (isArm && occurrences body (info.arity - 1 - position) ≤ 1) || (← isAtomic argument) then
        name arguments named later
      else withLetDecl (if isArm then `arm else `subject) (← inferType argument) argument fun local' =>
        name (arguments.set! position local') (named.push local') later
  name arguments #[] (List.range' info.getFirstDiscrPos (info.arity - info.getFirstDiscrPos))

/-- A world is no data in beans: effects run in the order of their calls. So any that is in scope will do. -/
private def worldFor (result : Expr) (type : Expr) : MetaM Expr := do
  let context ← getLCtx
  let newest := (collectFVars {} result).fvarIds.foldl (fun newest id => max newest (context.get! id).index) 0
  let world? ← context.findDeclRevM? fun other => do
    return if other.index ≤ newest && other.type.cleanupAnnotations.isAppOf ``Void then some other.toExpr else none
  return world?.getD (mkApp (mkConst `Beans.someWorld) type.appArg!)

/-- A type that is hidden behind an `opaque` can only be filled by casts. -/
private def isHiddenType (term : Expr) : MetaM Bool :=
  pure (term.isAppOf ``NonemptyType.type || term.isAppOf ``Subtype.val || term matches .proj ``Subtype ..) <&&> isType term

private def withBinderNames : (lambda type : Expr) → Expr
  | .lam name _ inner _, .forallE _ type body style => .forallE name type (withBinderNames inner body) style
  | _, type => type

/-- Whether it is a structure with a type among its fields. -/
private def holdsTypes (term : Expr) : MetaM Bool := do
  let .const name _ := (← inferType term).cleanupAnnotations.getAppFn | return false
  unless isStructure (← getEnv) name do return false
  (getStructureFieldsFlattened (← getEnv) name false).anyM fun field => do
    let type ← inferType (← mkProjection term field)
    isTypeFormerType type <&&> notM (isPropFormerType type)

def emitBox : ExportM Nat := emitConstant (.prelude "Beans.Box")

mutual

partial def bind (local' : Expr) : ExportM Nat := do
  let declared ← local'.fvarId!.getDecl
  let style := match declared.binderInfo with | .default => "explicit" | .instImplicit => "instance" | _ => "implicit"
  let name := if declared.userName.hasMacroScopes then "" else plainName declared.userName
  let number ← emit "variable" #[name, style, isMarkedBorrowed declared.type, toJson (← exportTerm declared.type)]
  modify fun state => { state with exported := state.exported.insert local' number }
  return number

partial def exportTerm (term : Expr) : ExportM Nat := do
  if let some number := (← get).exported[(term : ExprStructEq)]? <|> (← get).closedTypes[(term : ExprStructEq)]? then
    return number
  let placesBefore ← countUsedPlaces
  let isAProof ← isProof term
  let isAType ← pure (!isAProof) <&&> isTypeFormer term
  let number ← match term with
    | .sort level => emit (if level.normalize.isZero then "prop" else "type")
    | .mdata _ inner => exportTerm inner
    | .lit (.natVal value) => emit "nat" #[toString value]
    | .lit (.strVal value) => emit "string" #[value]
    | _ =>
      if isAProof then emit "erased"
      else if !isAType then exportRelevant term
      else if ← isProp term then emitConstant (.prelude "True")
      else if ← isPropFormerType (← inferType term) then emit "erased"
      else if ← isHiddenType term then emitBox
      else withReader ({ · with file? := none }) (exportRelevant term)
  -- The next occurrence of a term that has a place stands somewhere else.
  if isAType && !term.hasFVar then modify fun state => { state with closedTypes := state.closedTypes.insert term number }
  else if (← countUsedPlaces) == placesBefore then
    modify fun state => { state with exported := state.exported.insert term number }
  return number

partial def exportRelevant (term : Expr) : ExportM Nat := do
  match term with
  | .lam name type body style => withLocalDecl name style type fun local' => do
    let variable' ← bind local'
    let (body, place) ← withPlace (exportTerm (body.instantiate1 local'))
    emit "lambda" #[toJson variable', toJson body, place]
  | .forallE name type body style => withLocalDecl name style type fun local' => do
    emit "pi" #[toJson (← bind local'), toJson (← exportTerm (body.instantiate1 local'))]
  | .letE name type value body _ =>
    if ← isProof value <||> isTypeFormer value then return ← exportTerm (body.instantiate1 value)
    withLetDecl name type value fun local' => do
      let variable' ← bind local'
      let exportBody := exportTerm (body.instantiate1 local')
      -- What follows an `if` in a do-block is named before it, but written after it.
      let (body, value) ←
        if name.eraseMacroScopes == `__do_jp then (·, ·) <$> exportBody <*> exportTerm value
        else (fun value body => (body, value)) <$> exportTerm value <*> exportBody
      emit "let" #[toJson variable', toJson value, toJson body]
  | .proj structure' index subject =>
    if structure' == ``ST.Out || (← isOpaqueType structure') then
      exportTerm (← mkProjection subject (getStructureFields (← getEnv) structure')[index]!)
    else emit "field" #[toJson (← need (← resolve structure')), toJson index, toJson (← exportTerm subject)]
  | _ =>
    if term.getAppFn.isConst then return ← exportConstant term
    let ((head, arguments), place) ← withPlace do
      return (← exportTerm term.getAppFn, ← term.getAppArgs.mapM exportTerm)
    emitApplication head arguments place

partial def exportUnreachable (term : Expr) : ExportM Nat := do
  emitApplication (← emitConstant (.prelude "Beans.unreachable")) #[← exportTerm (← inferType term)]

/-- `value`, at the type of `whole`. -/
partial def exportCast (whole value : Expr) : ExportM Nat := do
  let types ← #[value, whole].mapM fun term => do exportTerm (← inferType term).headBeta
  if types[0]! == types[1]! then exportTerm value
  else emitApplication (← emitConstant (.prelude "Beans.retype")) (types.push (← exportTerm value))

/-- `exportHead` gets the constant with exactly `arity` arguments. -/
partial def withArity (term : Expr) (arity : Nat) (exportHead : Expr → ExportM Nat) : ExportM Nat := do
  let arguments := term.getAppArgs
  if arguments.size < arity then
    return ← exportTerm (← forallBoundedTelescope (← inferType term) (arity - arguments.size) fun locals _ =>
      mkLambdaFVars locals (mkAppN term locals))
  emitApplication (← exportHead (mkAppN term.getAppFn (arguments.take arity))) (← (arguments.drop arity).mapM exportTerm)

partial def exportConstant (term : Expr) : ExportM Nat := do
  let env ← getEnv
  let head := term.getAppFn
  let name := head.constName!
  let arguments := term.getAppArgs
  let cast (arity position : Nat) := withArity term arity (exportCast · arguments[position]!)
  match name with
  | ``outParam | ``semiOutParam | ``optParam | ``autoParam =>
    if let some type := arguments[0]? then return ← exportTerm type
  | ``Eq.rec | ``Eq.ndrec => return ← cast 6 3
  | ``Eq.recOn | ``Eq.casesOn => return ← cast 6 5
  | ``HEq.rec | ``HEq.ndrec => return ← cast 7 3
  | ``unsafeCast => return ← cast 3 2
  | ``And.rec | ``Iff.rec => return ← withArity term 5 fun _ => do exportTerm (← applyToProofs arguments[3]! 2)
  | ``False.rec | ``Empty.rec | ``PEmpty.rec => return ← withArity term 2 exportUnreachable
  | ``lcUnreachable => return ← withArity term 1 exportUnreachable
  | ``sorryAx => return ← withArity term 2 fun whole => do emit "sorry" #[toJson (← exportTerm (← inferType whole))]
  | ``Char.ofNat =>
    if let #[.lit (.natVal code)] := arguments then return ← emit "char" #[toJson (Char.ofNat code).toNat]
  | ``List.toArray =>
    if let some (type, items) := arguments[1]?.bind (·.listLit?) then
      let (items, place) ← withPlace (items.mapM exportTerm)
      return ← emit "array" #[toJson (← exportTerm type), toJson items, place]
  | _ => pure ()
  if let some info ← getMatcherInfo? name then
    return ← withArity term info.arity fun whole => do exportTerm (← unfoldMatcher head info whole.getAppArgs)
  -- beans knows a computed type only as a match, so `if c then α else β` is unfolded too.
  if (← isMatcherLike name) || (← pure (hasMacroInlineAttribute env name) <&&> isType term) then
    return ← exportTerm ((← instantiateValueLevelParams (← getConstInfo name) head.constLevels!).beta arguments)
  if let some info ← getCasesInfo? name then return ← withArity term info.arity (exportCases · info)
  if isNoConfusion env name then return ← exportNoConfusion term (getNoConfusionInfo env name)
  exportCall name arguments

partial def exportCall (name : Name) (arguments : Array Expr) : ExportM Nat := do
  let env ← getEnv
  -- Values that only index a type are dropped, so that they bring no declarations with them.
  let indices := match env.find? name with
    | some (.inductInfo _) => arguments.size
    | some (.ctorInfo constructor) => constructor.numParams
    | _ => (env.getProjectionFnInfo? name).elim 0 (·.numParams)
  let (numbers, place) ← withPlace do
    useMentionOf name
    arguments.mapIdxM fun position argument => do
      if position < indices && !(← isTypeFormer argument) && !(← holdsTypes argument) then emit "erased"
      else exportArgument argument
  -- A matcher builds again what it has taken apart, for an arm that wants the whole.
  let isSame (known : KnownValue) :=
    known.constructor == name && known.fields == numbers.drop indices && known.parameters == arguments.take indices
  if let some known := (← read).known.find? isSame then return known.subject
  emitApplication (← emitConstant (← resolve name)) numbers place

/-- A lambda would become run-time code. One that gives an instance becomes an instance of its own. -/
partial def exportArgument (argument : Expr) : ExportM Nat := do
  unless argument.isLambda && !(← isProof argument) do return ← exportTerm argument
  let type ← inferType argument
  if (← isClass? type).all (· == ``Decidable) then return ← exportTerm argument
  let closed ← Closure.mkValueTypeClosure type argument (zetaDelta := false)
  let name := (← read).current ++ Name.mkSimple s!"instance{(← get).targets.size}"
  let number ← need (.own name)
  let declaration := Json.mkObj [("kind", "definition"), ("name", plainName name), ("attributes", toJson ["instance"]),
    ("type", toJson (← exportTerm closed.type)), ("value", toJson (← exportTerm closed.value))]
  modify fun state => { state with declarations := state.declarations.insert number declaration }
  emitApplication (← emit "constant" #[toJson number]) (← closed.exprArgs.mapM exportTerm)

partial def exportNoConfusion (term : Expr) (info : NoConfusionInfo) : ExportM Nat := do
  let arguments := term.getAppArgs
  if arguments.size < info.arity then return ← withArity term info.arity exportUnreachable
  let goOn (equations : Nat) := withArity term (info.arity + 1) fun _ => do
    exportTerm (← applyToProofs arguments[info.arity]! equations)
  match info with
  | .perCtor _ equations => goOn equations
  | .regular _ left right =>
    let [some first, some second] ← [left, right].mapM fun side => do
      isConstructorApp? (← (← whnf arguments[side]!).toCtorIfLit) | throwError "`noConfusion` of unknown constructors"
    if first.name != second.name then return ← exportUnreachable term
    goOn (← forallTelescope first.type fun fields _ => do
      return (← (fields.drop first.numParams).filterM (notM <| isProof ·)).size)

partial def exportCases (term : Expr) (info : CasesInfo) : ExportM Nat := do
  if info.numAlts == 0 then return ← exportUnreachable term
  let arguments := term.getAppArgs
  let subject := arguments[info.discrPos]!
  let arms := arguments.extract info.altsRange.lower info.altsRange.upper
  if ← isProof subject then
    let .ctor _ fields := info.altNumParams[0]! | throwError "a match on a proof has no constructor"
    return ← exportCast term (← applyToProofs arms[0]! fields)
  if info.indName == ``ST.Out || (← isOpaqueType info.indName) then
    return ← exportTerm <| ← withLetDecl `subject (← inferType subject) subject fun whole => do
      let fields ← (getStructureFields (← getEnv) info.indName).mapM (mkProjection whole ·)
      let fields ← if info.indName != ``ST.Out then pure fields else
        pure #[fields[0]!, ← worldFor subject (← inferType fields[1]!)]
      let rec name (arm : Expr) : List Expr → MetaM Expr
        | [] => pure arm
        | field :: later => do
          withLetDecl (if arm.isLambda then arm.bindingName! else `field) (← inferType field) field fun local' => do
            mkLetFVars #[local'] (← name (arm.beta #[local']) later) (generalizeNondepLet := false)
      mkLetFVars #[whole] (← name arms[0]! fields.toList) (usedLetOnly := false) (generalizeNondepLet := false)
  let hasIndices : Bool := (← getConstInfoInduct info.indName).numIndices > 0
  let (parts, place) ← withPlace do
    let number ← exportTerm subject
    let arms ← (arms.zip info.altNumParams).mapM fun
      | (arm, .default proofs) => do return Json.arr #[.null, .arr #[], toJson (← exportTerm (← applyToProofs arm proofs))]
      | (arm, .ctor constructor fields) => exportArm subject (if hasIndices then none else number) constructor fields arm
    return #[toJson number, toJson (← exportTerm (← inferType term).headBeta), hasIndices, .arr arms]
  emit "match" (parts.push place)

partial def exportArm (subject : Expr) (whole? : Option Nat) (constructor : Name) (count : Nat) (arm : Expr) :
    ExportM Json := do
  let info ← getConstInfoCtor constructor
  forallBoundedTelescope (withBinderNames arm (← inferType arm)) count fun locals _ => do
    if info.induct == ``EST.Out then
      let field ← bind locals[0]!
      let body := arm.beta #[locals[0]!, ← worldFor subject (← inferType locals[1]!)]
      let target := .prelude (if constructor == ``EST.Out.ok then "Except.ok" else "Except.error")
      return .arr #[toJson (← need target), toJson [field], toJson (← exportTerm body)]
    let fields ← locals.mapM bind
    let stored := if (← storedType info.induct) == info.induct then constructor else constructor ++ `_impl
    let computed := Array.replicate ((← getConstInfoCtor stored).numFields - count) Json.null
    let parameters := (← whnf (← inferType subject)).getAppArgs
    let known := whole?.toList.filterMap fun whole => do
      guard (subject.isFVar && count > 0)
      return { parameters, constructor, fields, subject := whole }
    let body ← withReader (fun context => { context with known := known ++ context.known }) (exportTerm (arm.beta locals))
    let target := if ← isSharedData info.induct then .prelude (plainName constructor) constructor else .own stored
    return .arr #[toJson (← need target), .arr (computed ++ fields.map toJson), toJson body]

end

end Exporter
