import Lean.Server.References

/-! Where things stand in the user's files. Lean's terms carry no positions, but its index of references says where each
declaration mentions each constant. The n-th mention in a term is taken to be the n-th in the text. -/

namespace Exporter
open Lean

/-- For each constant, the places where one declaration mentions it, in order. -/
abbrev Mentions := Std.HashMap String (List Position)

structure Source where
  path : System.FilePath
  lines : Array String
  /-- By declaration. -/
  mentions : Std.HashMap String Mentions

def Source.load (module : Name) (path : System.FilePath) : IO Source := do
  let index ← Server.Ilean.load ((← findOLean module).withExtension "ilean")
  let mut mentions : Std.HashMap String Mentions := {}
  for (ident, info) in index.references do
    let .const _ name := ident | continue
    for use in info.usages.qsort (·.range.start > ·.range.start) do
      let place : Position := ⟨use.startPosLine + 1, use.startPosCharacter⟩
      mentions := mentions.alter use.parentDecl fun known => (known.getD {}).alter name (place :: ·.getD [])
  return { path, mentions, lines := ((← IO.FS.readFile path).split '\n').toStringArray.map (·.trimAscii.copy) }

/-- The lines of a declaration up to its name, and before those its comments and `set_option … in`. -/
def Source.heading (source : Source) (ranges : DeclarationRanges) : Array String :=
  let above := (source.lines.take (ranges.range.pos.line - 1)).reverse.takeWhile fun line =>
    line.startsWith "--" || line.endsWith " in"
  above ++ source.lines.extract (ranges.range.pos.line - 1) ranges.selectionRange.pos.line

/-- What follows `-- beans:` in the heading. -/
def Source.directives (source : Source) (ranges : DeclarationRanges) : Array String :=
  (source.heading ranges).filterMap fun line => (line.dropPrefix? "-- beans:").map (·.trimAscii.copy)

/-- The option `compiler.extract_closed`, which Lean does not record. -/
def Source.extractsClosed (source : Source) (ranges : DeclarationRanges) : Bool := Id.run do
  let setting (line : String) := (line.dropPrefix? "set_option compiler.extract_closed ").map (·.startsWith "true")
  let mut scopes := [true]
  for line in source.lines.take (ranges.range.pos.line - 1) do
    if line == "section" || line == "mutual" || ["section ", "namespace "].any (line.startsWith ·) then
      scopes := scopes.headD true :: scopes
    else if line == "end" || line.startsWith "end " then scopes := scopes.tail
    else if let some value := setting line then unless line.endsWith " in" do scopes := value :: scopes.tail
  return ((source.heading ranges).findSome? setting).getD (scopes.headD true)

end Exporter
