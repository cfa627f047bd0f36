namespace Columns

macro "row![" cells:term,* "]" : term => do `([$(← cells.getElems.mapM fun cell => `(toString $cell)),*])

def render (rows : List (List String)) : String :=
  let width (column : Nat) := (rows.map fun row => (row.getD column "").length).max?.getD 0
  String.join <| rows.map fun row =>
    " | ".intercalate (row.mapIdx fun column cell => "".pushn ' ' (width column - cell.length) ++ cell) ++ "\n"

end Columns
