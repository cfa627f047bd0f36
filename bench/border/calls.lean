@[extern "step"] opaque step (state : UInt64) : UInt64
@[extern "step"] opaque stepInIO (state : UInt64) : BaseIO UInt64

@[export call_c] def callC (count : UInt32) : UInt64 := Id.run do
  let mut state := 1
  for _ in [0:count.toNat] do state := step state
  return state

@[export call_c_in_io] def callCInIO (count : UInt32) : BaseIO UInt64 := do
  let mut state := 1
  for _ in [0:count.toNat] do state ← stepInIO state
  return state

@[export lean_step] def leanStep (state : UInt64) : UInt64 := state * 6364136223846793005 + 1

@[export lean_step_in_io] def leanStepInIO (state : UInt64) : IO UInt64 := pure (leanStep state)
