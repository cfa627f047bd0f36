/-! The start and the end of the program, its environment, and clocks. -/

/-! One of these four runs `main`, by its type, and gives the exit status. -/

@[inline] def Beans.runCode (main : IO UInt32) (args : Array String) : BaseIO UInt32 := do
  if Beans.reaches "IO.initializing" then Beans.isInitializing.set false
  main.catchExceptions fun e => do
    let _ ← (IO.FS.Handle.standard 1).flushRaw
    let _ ← (IO.FS.Handle.standard 2).writeTextRaw ("uncaught exception: " ++ toString e) true
    return 1

@[inline] def Beans.runUnit (main : IO Unit) (args : Array String) : BaseIO UInt32 :=
  Beans.runCode (main >>= fun _ => pure 0) args
@[inline] def Beans.runArgsCode (main : List String → IO UInt32) (args : Array String) : BaseIO UInt32 :=
  Beans.runCode (main args.toList) args
@[inline] def Beans.runArgsUnit (main : List String → IO Unit) (args : Array String) : BaseIO UInt32 :=
  Beans.runUnit (main args.toList) args

@[noinline] private def Beans.isInitializing : IO.Ref Bool := unsafeBaseIO (IO.mkRef true)
@[noinline] def IO.initializing : BaseIO Bool := Beans.isInitializing.get

/-- The value of an `initialize` constant. -/
@[inline] def Beans.initialValue (action : IO α) : α :=
  match unsafeIO action with
  | .ok a => a
  | .error e => Beans.stop ("uncaught exception: " ++ toString e)

namespace IO

@[extern "process_exit"] private opaque exitRaw (status : UInt8) : BaseIO Unit
@[extern "process_environment"] private opaque environmentRaw (name : String) : BaseIO String
@[extern "clock_nanoseconds"] private opaque nanoseconds : BaseIO UInt64
@[extern "random_u64"] private opaque randomWord : BaseIO UInt64
@[extern "random_bytes"] private opaque randomBytes (count : USize) : BaseIO (Array UInt8)
@[extern "process_id"] opaque Process.getPID : BaseIO UInt32

@[inline] def Process.exit (status : UInt8) : IO α := do
  exitRaw status
  throw (IO.userError "the process has ended")

@[inline] def Process.forceExit (status : UInt8) : IO α := Process.exit status

def getEnv (var : String) : BaseIO (Option String) := do
  if var.contains '\x00' then return none
  return (← (checkedReply .ofWrite (environmentRaw var)).toBaseIO).toOption

def monoNanosNow : BaseIO Nat := UInt64.toNat <$> nanoseconds
def monoMsNow : BaseIO Nat := (· / 1000000) <$> monoNanosNow

def getRandomBytes (nBytes : USize) : IO ByteArray := do return ⟨← randomBytes nBytes⟩

end IO

@[extern "process_variables"] private opaque Beans.variables : BaseIO (Array String)
@[extern "process_set_variable"] private opaque Beans.setVariable (name value : String) (isSet : Bool) : BaseIO UInt32
@[extern "process_set_niceness"] private opaque Beans.setNicenessRaw (process : UInt32) (niceness : Int32) : BaseIO UInt32
@[extern "processor_count"] private opaque Beans.countProcessors : BaseIO UInt32

/-! What lean/Beans/Replacements builds on. -/

@[extern "clock_since_epoch"] private opaque Beans.nanosecondsSinceEpoch : BaseIO UInt64
private def Beans.processorCount : UInt32 := unsafeBaseIO Beans.countProcessors

private def Beans.environment : BaseIO (Array (String × String)) := do
  return (← Beans.variables).map fun entry =>
    ((entry.takeWhile (· != '=')).copy, ((entry.dropWhile (· != '=')).drop 1).copy)

private def Beans.setEnvironment (name : String) (value : Option String) : IO Unit :=
  checked (.ofNegatedErrno · none) (Beans.setVariable name (value.getD "") value.isSome)

private def Beans.setNiceness (process : UInt32) (niceness : Int32) : IO Unit :=
  checked (.ofNegatedErrno · none) (Beans.setNicenessRaw process niceness)

def timeit (msg : String) (fn : IO α) : IO α := do
  let start ← IO.monoNanosNow
  let result ← fn
  IO.eprintln s!"{msg} {((← IO.monoNanosNow) - start) / 1000000}ms"
  return result

def System.Platform.isWindows : Bool := false
def System.Platform.isOSX : Bool := false
