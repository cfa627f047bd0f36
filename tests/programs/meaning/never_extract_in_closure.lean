-- A thunk or task of a call that is marked `@[never_extract]` does not become a constant.
initialize ctr : IO.Ref Nat ← IO.mkRef 0
@[never_extract, noinline] unsafe def t (s : Nat) : Nat := if s == 0 then 0 else unsafeBaseIO (ctr.modifyGet fun n => (n+s, n+s))
@[noinline] def thrice (f : Nat → IO Nat) : IO Unit := for i in [0:3] do IO.println (← f i)
unsafe def main : IO Unit := do
  thrice fun _ => pure (Thunk.mk fun _ => t 1).get
  thrice fun _ => pure (Task.spawn fun _ => t 1).get
