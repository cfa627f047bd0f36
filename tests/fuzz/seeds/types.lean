inductive T (α : Type) | a | b (x : α) (r : T α)
  deriving BEq
def T.n : T α → Nat
  | .a => 0
  | .b _ r => r.n + 1
def main := IO.print (T.b 'c' .a).n
