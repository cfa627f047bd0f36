/-! Other programs. Neither their pipes nor `wait` hold a worker. -/

namespace IO.Process

inductive Stdio where
  | piped
  | inherit
  | null

def Stdio.toHandleType : Stdio → Type
  | .piped => FS.Handle
  | .inherit => Unit
  | .null => Unit

structure StdioConfig where
  stdin : Stdio := .inherit
  stdout : Stdio := .inherit
  stderr : Stdio := .inherit

structure SpawnArgs extends StdioConfig where
  cmd : String
  args : Array String := #[]
  cwd : Option System.FilePath := none
  env : Array (String × Option String) := #[]
  inheritEnv : Bool := true
  setsid : Bool := false

structure Child (cfg : StdioConfig) where
  stdin : cfg.stdin.toHandleType
  stdout : cfg.stdout.toHandleType
  stderr : cfg.stderr.toHandleType
  pid : UInt32
  hasOwnSession : Bool

structure Output where
  exitCode : UInt32
  stdout : String
  stderr : String

@[extern "process_start"] private opaque startRaw (arguments environment : Array String) (directory : String)
    (streams : Array UInt8) (hasOwnSession : Bool) : BaseIO (Array UInt32)
@[extern "process_wait"] private opaque waitRaw (child : UInt32) (waits : Bool) : BaseIO UInt32
@[extern "process_kill"] private opaque killRaw (child : UInt32) (wholeSession : Bool) : BaseIO UInt32
@[extern "handle_adopt"] private opaque adopt (descriptor : UInt32) (writes : Bool) : BaseIO FS.Handle

private def Stdio.code : Stdio → UInt8
  | .piped => 0
  | .inherit => 1
  | .null => 2

private def Stdio.open (kind : Stdio) (descriptor : UInt32) (writes : Bool) : BaseIO kind.toHandleType :=
  if kind.code == 0 then (fun handle => Beans.retype handle) <$> adopt descriptor writes else pure (Beans.retype ())

private def environmentOf (args : SpawnArgs) : BaseIO (Array String) := do
  let inherited ← if args.inheritEnv then Beans.variables else pure #[]
  return args.env.foldl (init := inherited) fun (entries : Array String) (name, value) =>
    let others := entries.filter (!·.startsWith (name ++ "="))
    value.elim others fun value => others.push s!"{name}={value}"

def spawn (args : SpawnArgs) : IO (Child args.toStdioConfig) := do
  let started ← startRaw (#[args.cmd] ++ args.args) (← environmentOf args) (args.cwd.elim "" (·.toString))
    #[args.stdin.code, args.stdout.code, args.stderr.code] args.setsid
  if started.fetch 0 != 0 then throw (IO.Error.ofErrno (started.fetch 0) none)
  let stdin ← args.stdin.open (started.fetch 2) true
  let stdout ← args.stdout.open (started.fetch 3) false
  let stderr ← args.stderr.open (started.fetch 4) false
  return ⟨stdin, stdout, stderr, started.fetch 1, args.setsid⟩

/-- The child lives until it has ended, or its pipes would close under it. -/
private def Child.status {cfg : StdioConfig} (child : Child cfg) (waits : Bool) : IO (Option UInt32) := do
  let status ← waitRaw child.pid waits
  Runtime.hold child
  if status > 256 then throw (IO.Error.ofErrno (status - 256) none)
  return if status == 256 then none else some status

def Child.wait {cfg : StdioConfig} (child : Child cfg) : IO UInt32 := (·.getD 0) <$> child.status true
def Child.tryWait {cfg : StdioConfig} (child : Child cfg) : IO (Option UInt32) := child.status false
def Child.kill {cfg : StdioConfig} (child : Child cfg) : IO Unit :=
  checked (.ofErrno · none) (killRaw child.pid child.hasOwnSession)

def Child.takeStdin {cfg : StdioConfig} (child : Child cfg) :
    IO (cfg.stdin.toHandleType × Child { cfg with stdin := Stdio.null }) :=
  pure (child.stdin, ⟨(), child.stdout, child.stderr, child.pid, child.hasOwnSession⟩)

@[noinline] private def feed (stdin : FS.Handle) (text : String) : IO Unit := stdin.putStr text *> stdin.flush

/-- All three pipes are served at once, so none can fill up and stop the child. -/
def output (args : SpawnArgs) (input? : Option String := none) : IO Output := do
  let (stdin, child) ← (← spawn { args with stdin := .piped, stdout := .piped, stderr := .piped }).takeStdin
  let stdout ← IO.asTask (FS.Handle.readToEnd child.stdout) .dedicated
  let stderr ← IO.asTask (FS.Handle.readToEnd child.stderr) .dedicated
  feed stdin (input?.getD "")
  let stdout ← IO.ofExcept (← IO.wait stdout)
  let stderr ← IO.ofExcept (← IO.wait stderr)
  return ⟨← child.wait, stdout, stderr⟩

def run (args : SpawnArgs) (input? : Option String := none) : IO String := do
  let result ← output args input?
  if result.exitCode == 0 then return result.stdout
  throw (IO.userError s!"process '{args.cmd}' exited with code {result.exitCode}\nstderr:\n{result.stderr}")

end IO.Process
