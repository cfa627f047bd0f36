import Std.Data.TreeMap

abbrev Tally := Std.TreeMap String Nat

namespace Tally

initialize notes : IO.Ref (Array String) ← IO.mkRef #[]
def note (text : String) : IO Unit := notes.modify (·.push text)
initialize note "tally"

def count (items : List α) (key : α → String) : Tally :=
  items.foldl (fun tally item => tally.alter (key item) (·.getD 0 + 1 |> some)) {}

def merge (a b : Tally) : Tally := a.mergeWith (fun _ => (· + ·)) b

end Tally
