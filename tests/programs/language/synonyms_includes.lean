-- Instances derived for a synonym, text included from a file, and terms that restate their type.

def Counter := StateT Nat IO
  deriving Monad, MonadState Nat, MonadLift IO

def count (text : String) : Counter Unit := do
  for c in text.toList do
    if c.isAlpha then modify (· + 1)
  (IO.println (← get) : IO Unit)

def text := include_str "synonyms_includes.txt"

def half (n : Nat) : Nat :=
  suffices Nat from this / 2
  show Nat from n + 1

namespace Indented
  theorem skipped : 1 = 1 := rfl
  private def one := 1
  def down (n : Nat) : Nat := if n = 0 then one else down (n - 1)
    termination_by n
  @[inline] def two := down 3 + 1
end Indented

def main : IO Unit := do
  let next (k) := k + Indented.two
  discard (StateT.run (count text) (next (half 9)))
  IO.println text.quote
