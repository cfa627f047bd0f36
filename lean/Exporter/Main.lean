import Exporter.Declarations
import Exporter.Environment

/-! The exporter: `exporter REQUEST.json` writes what a compiled module's `main` reaches. -/

namespace Exporter
open Lean Compiler

structure Request where
  module : String
  /-- Lean's installation. -/
  root : System.FilePath
  /-- Holds the compiled `Beans/Replacements`. -/
  replacements : System.FilePath
  /-- The files of modules that `LEAN_SRC_PATH` does not lead to. -/
  sources : Std.TreeMap String System.FilePath
  output : System.FilePath
  /-- Every definition in this namespace is exported as a `main` is. -/
  mains : Option String
  deriving FromJson

/-- An initializer that registers syntax, an attribute or the like serves only Lean's elaborator. -/
private def servesElaborator (name action : Name) : ExportM Bool := do
  let env ← getEnv
  pure (isMarkedMeta env name) <||> (← definitionsBelow action).toList.anyM fun used =>
    return used == ``Environment || ((getBuiltinInitFnNameFor? env used).isSome && (← fileOf? used).isNone)

/-- In the order of their modules, and of the text. -/
private def exportInitializers : ExportM (Array Nat) := do
  let mut numbers := #[]
  for module in (← read).files.keysArray.qsort do
    let entriesOf (kind : ParametricAttribute Name) : CoreM (List (Nat × Name × Name)) := do
      (kind.ext.getModuleEntries (← getEnv) module).toList.mapM fun entry =>
        return ((← rangesOf? entry.1).elim 0 (·.range.pos.line), entry)
    for (_, name, action) in (← entriesOf regularInitAttr).merge (← entriesOf builtinInitAttr) (·.1 ≤ ·.1) do
      unless ← servesElaborator name (if action.isAnonymous then name else action) do
        numbers := numbers.push (← need (.own name))
  return numbers

/-- What the program's own modules mark with `@[export]`. -/
private def exportExported : ExportM (Array (String × Nat)) := do
  (← read).files.keysArray.qsort.flatMapM fun module => do
    (exportAttr.ext.getModuleEntries (← getEnv) module).mapM fun (name, symbol) =>
      return (toString symbol, ← need (← resolve name))

private def exportProgram (request : Request) : ExportM Json := do
  let env ← getEnv
  let mains := match request.mains with
    | none => if env.contains `main then [`main] else []
    | some inside => env.constants.fold (init := []) fun found name _ =>
      if inside.toName.isPrefixOf name then name :: found else found
  let mains ← mains.mapM fun name => do need (← resolve name)
  let initializers ← exportInitializers
  let exports ← exportExported
  exportNeeded
  let state ← get
  return .mkObj [("files", toJson ((← read).sources.map (·.path))), ("mains", toJson mains),
    ("initializers", toJson initializers), ("exports", toJson exports), ("terms", .arr state.terms),
    ("declarations", .arr ((Array.range state.targets.size).map (state.declarations[·]!)))]

private def contextFor (request : Request) (env : Environment) : IO Context := do
  let searchPath ← getSrcSearchPath
  let mut context : Context := {
    files := {}, sources := #[], exports := {}, dataTypes := .ofList Shared.dataTypes
    opaqueTypes := .ofList Shared.opaqueTypes, functions := .ofList (Shared.functions.map (fun name => (name, name)) ++ Shared.otherNames) }
  for module in env.header.moduleNames, index in *...env.header.modules.size do
    for (name, symbol) in exportAttr.ext.getModuleEntries env index do
      context := { context with exports := context.exports.insert (toString symbol) name }
    if [`Init, `Std, `Lean, `Lake].contains module.getRoot || (`Beans.Replacements).isPrefixOf module then continue
    let some path ← (request.sources[module.toString (escape := false)]?).elim (searchPath.findModuleWithExt "lean" module) (pure ∘ some)
      | throw (.userError s!"the source of the module {module} was not found")
    let source ← Source.load module path
    context := { context with files := context.files.insert index context.sources.size, sources := context.sources.push source }
  return context

private def Context.withChannels (context : Context) (channels : Shared.Channels) : Context := { context with
  dataTypes := context.dataTypes.insertMany channels.dataTypes
  opaqueTypes := context.opaqueTypes.insertMany channels.opaqueTypes
  functions := context.functions.insertMany (channels.functions.map fun name => (name, name)) }

def run (request : Request) : IO Unit := do
  initSearchPath request.root [request.replacements]
  let env ← loadEnvironment request.module.toName
  let context ← contextFor request env
  let exportWith (context : Context) : IO (Json × State) := do
    let depth := 1000000
    let settings : Core.Context :=
      { fileName := "", fileMap := default, maxHeartbeats := 0, maxRecDepth := depth, options := maxRecDepth.set {} depth }
    return (← (((exportProgram request).run context).run {}).run'.toIO settings { env }).1
  let channels : Shared.Channels := {}
  let (program, state) ← exportWith (context.withChannels channels)
  let program ← if state.numbers.contains (.own channels.selector.toName) then Prod.fst <$> exportWith context else pure program
  IO.FS.writeFile request.output program.compress

end Exporter

open Lean in
def main (arguments : List String) : IO UInt32 := do
  let [path] := arguments | throw (.userError "usage: exporter REQUEST.json")
  Exporter.run (← IO.ofExcept (Json.parse (← IO.FS.readFile path) >>= fromJson?))
  IO.Process.exit 0 -- without freeing the environment
