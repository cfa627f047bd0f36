-- A lock-free stack of numbered nodes. A pop is fooled when its top node leaves and returns meanwhile.
structure Stack where
  top : IO.Ref (Nat × Nat) -- a node, or 0, and a version
  next : IO.Ref (Array Nat)

def Stack.replace (stack : Stack) (seen : Nat × Nat) (node : Nat) : IO Bool :=
  stack.top.modifyGet fun top =>
    if top.1 == seen.1 then (true, (node, top.2 + 1)) else (false, top) -- BUG: the version is ignored

partial def Stack.pop (stack : Stack) : IO Nat := do
  let seen ← stack.top.get
  let below := (← stack.next.get)[seen.1]!
  if ← stack.replace seen below then return seen.1 else stack.pop

partial def Stack.push (stack : Stack) (node : Nat) : IO Unit := do
  let seen ← stack.top.get
  stack.next.modify (·.set! node seen.1)
  unless ← stack.replace seen node do stack.push node

def main : IO Unit := do
  let stack : Stack := ⟨← IO.mkRef (1, 0), ← IO.mkRef #[0, 2, 3, 4, 0]⟩
  let one ← IO.asTask stack.pop
  let other ← IO.asTask do
    let first ← stack.pop
    let second ← stack.pop
    stack.push first
    return second
  let nodes := [← IO.ofExcept one.get, ← IO.ofExcept other.get, ← stack.pop, ← stack.pop]
  IO.println nodes.mergeSort
