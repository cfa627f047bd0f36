import Lean

/-! Loads a compiled module without running any code of it. -/

namespace Exporter
open Lean

/-- Each is loaded beside the module of Lean's whose externs it replaces, so it adds nothing of Lean's to a program. -/
private def replacements : List (Name × Name) := [
  (`Init.Prelude, `Beans.Replacements.Core), (`Init.Prelude, `Beans.Replacements.Text),
  (`Init.Prelude, `Beans.Replacements.System), (`Std.Time.DateTime.Timestamp, `Beans.Replacements.Clock),
  (`Std.Time.Zoned.Database.Windows, `Beans.Replacements.TimeZones), (`Std.Internal.UV.Timer, `Beans.Replacements.Timers),
  (`Std.Internal.UV.System, `Beans.Replacements.Host)]

/-- The field is private, so it is taken by its number. -/
private def modulesOf (state : ImportState) : Array Name := by_elab
  return .proj ``ImportState 1 (← Meta.getLocalDeclFromUserName `state).toExpr

/-- Loading every extension would run the program's `initialize` actions. The others are read straight from the modules. -/
private def neededExtensions : List Name :=
  [`Lean.classExtension, `Lean.Meta.instanceExtension, `Lean.Compiler.CSimp.ext, `Lean.Meta.Match.Extension.extension,
    `reducibilityExtra, `Lean.reducibilityExtraExt]

def loadEnvironment (root : Name) : IO Environment := withImporting do
  let importsOf (modules : List Name) : Array Import := modules.toArray.map ({ module := · })
  let (_, program) ← (importModulesCore (importsOf [root])).run
  let present := modulesOf program
  let modules := root :: (replacements.filter (present.contains ·.1)).map (·.2)
  let (_, everything) ← (importModulesCore (importsOf modules)).run program
  let mut env ← finalizeImport everything (importsOf modules) {} (leakEnv := true) (loadExts := false)
  for extension in ← persistentEnvExtensionsRef.get do
    unless neededExtensions.contains extension.name do continue
    let entries := extension.toEnvExtension.getState (asyncMode := .sync) env
    let state ← extension.addImportedFn entries.importedEntries { env, opts := {} }
    env := extension.toEnvExtension.setState (asyncMode := .sync) env { entries with state }
  return env

end Exporter
