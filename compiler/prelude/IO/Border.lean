/-! Errors that cross the border to C. Each waits with the running task until the other side takes it. -/

@[extern "error_raise"] private opaque raiseText (message : String) : BaseIO Unit
@[extern "error_is_raised"] private opaque isRaised : BaseIO Bool
@[extern "error_take"] private opaque takeText : BaseIO String

/-- Follows the call of an `@[extern]` function in `IO`. -/
@[inline] def Beans.afterImport {α : Type} (value : α) : IO α := do
  if ← isRaised then throw (IO.userError (← takeText)) else pure value

/-- Follows the call of an `@[export]` function that has effects, so that its output is not left waiting. -/
@[inline] def Beans.afterExport : BaseIO Unit := discard (IO.FS.Handle.standard 1).flushRaw

@[noinline] def Beans.raise (error : IO.Error) : BaseIO Unit := raiseText (toString error)

/-- Stands for `main` in a library. -/
def Beans.startLibrary : IO Unit := pure ()
