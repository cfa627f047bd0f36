import Std.Internal.UV.System

/-! What `Std.Internal.UV.System` says of the machine and the process, mostly as Linux shows it in files. -/

noncomputable section
open Std.Internal.UV.System (RUsage CPUInfo PasswdInfo GroupInfo UnameInfo)

namespace Beans

axiom Prelude.Beans.environment : BaseIO (Array (String × String))
axiom Prelude.Beans.setEnvironment (name : String) (value : Option String) : IO Unit
axiom Prelude.Beans.setNiceness (process : UInt32) (niceness : Int32) : IO Unit

private def firstLine (path : String) : IO String := return (← IO.FS.lines path).getD 0 ""
private def words (line : String) : Array String := (line.split Char.isWhitespace).toStringArray.filter (!·.isEmpty)
private def number (text : String) : UInt64 := (((text.takeWhile Char.isDigit).toNat?).getD 0).toUInt64

/-- The text after the colon, of each line that starts with `key`. -/
private def entries (path key : String) : IO (Array String) :=
  return ((← IO.FS.lines path).filter (·.startsWith key)).map fun line => ((line.dropWhile (· != ':')).drop 1).trimAscii.copy

private def entry (path key : String) : IO UInt64 := return number ((← entries path key).getD 0 "")

/-- By the numbers that proc(5) gives the fields. The second is a name, which may hold anything. -/
private def statusField (process : String) (field : Nat) : IO String :=
  return (words ((← firstLine s!"/proc/{process}/stat").takeEndWhile (· != ')')).copy).getD (field - 3) ""

private def record? (path : String) (id : UInt64) : IO (Option (Array String)) :=
  return ((← IO.FS.lines path).map (·.splitOn ":" |>.toArray)).find? (·[2]? == toString id)

@[noinline] private unsafe def title : IO.Ref (Option String) := unsafeBaseIO (IO.mkRef none)

namespace Replace.Std.Internal.UV.System

unsafe def getProcessTitle : IO String := do
  return (← title.get).getD ((← firstLine "/proc/self/cmdline").takeWhile (· != '\x00')).copy
unsafe def setProcessTitle (text : String) : IO Unit := title.set text
def uptime : IO UInt64 := number <$> firstLine "/proc/uptime"
def osGetPid : IO UInt64 := return (← IO.Process.getPID).toUInt64
def osGetPpid : IO UInt64 := number <$> statusField "self" 4
def cwd : IO String := toString <$> IO.currentDir
def chdir (path : String) : IO Unit := IO.Process.setCurrentDir path
def exePath : IO String := toString <$> IO.appPath
def hrtime : IO UInt64 := return (← IO.monoNanosNow).toUInt64
def osEnviron : IO (Array (String × String)) := Prelude.Beans.environment
def osGetenv (name : String) : IO (Option String) := IO.getEnv name
def osSetenv (name value : String) : IO Unit := Prelude.Beans.setEnvironment name value
def osUnsetenv (name : String) : IO Unit := Prelude.Beans.setEnvironment name none
def osGetHostname : IO String := firstLine "/proc/sys/kernel/hostname"
def freeMemory : IO UInt64 := (1024 * ·) <$> entry "/proc/meminfo" "MemAvailable:"
def totalMemory : IO UInt64 := (1024 * ·) <$> entry "/proc/meminfo" "MemTotal:"
def constrainedMemory : IO UInt64 := (number <$> firstLine "/sys/fs/cgroup/memory.max") <|> pure 0

def availableMemory : IO UInt64 := do
  let limit ← constrainedMemory
  if limit == 0 then freeMemory else return limit - min limit (number (← firstLine "/sys/fs/cgroup/memory.current"))

def osTmpdir : IO String := do
  let path := (← ["TMPDIR", "TMP", "TEMP", "TEMPDIR"].findSomeM? (IO.getEnv ·)).getD "/tmp"
  return if path == "/" then path else (path.dropSuffix "/").copy

def osGetPasswd : IO PasswdInfo := do
  let id := number ((words ((← entries "/proc/self/status" "Uid:").getD 0 "")).getD 1 "")
  let some fields ← record? "/etc/passwd" id | throw (.noFileOrDirectory "/etc/passwd" 2 "no such user")
  return { username := fields[0]!, uid := id, gid := fields[3]?.map number, homedir := fields[5]?, shell := fields[6]? }

def osHomedir : IO String := do (← IO.getEnv "HOME").getDM ((·.homedir.getD "/") <$> osGetPasswd)

def osGetGroup (gid : UInt64) : IO (Option GroupInfo) := do
  return (← record? "/etc/group" gid).map fun fields =>
    { groupname := fields[0]!, gid, members := ((fields.getD 3 "").splitOn ",").toArray.filter (!·.isEmpty) }

def osGetPriority (process : UInt64) : IO Int64 := do
  return .ofInt ((← statusField (if process == 0 then "self" else toString process) 19).toInt?.getD 0)
def osSetPriority (process : UInt64) (niceness : Int64) : IO Unit := Prelude.Beans.setNiceness process.toUInt32 niceness.toInt32

def osUname : IO UnameInfo := do
  let kernel (name : String) := firstLine ("/proc/sys/kernel/" ++ name)
  return { sysname := ← kernel "ostype", release := ← kernel "osrelease", version := ← kernel "version"
           machine := (_root_.System.Platform.target.takeWhile (· != '-')).copy }

def random (size : UInt64) : IO (IO.Promise (Except IO.Error ByteArray)) := do
  let promise ← IO.Promise.new
  promise.resolve (← (IO.getRandomBytes size.toUSize).toBaseIO)
  return promise

/-- Linux counts time in ticks of 10 ms. -/
def cpuInfo : IO (Array CPUInfo) := do
  let (models, speeds) := (← entries "/proc/cpuinfo" "model name", ← entries "/proc/cpuinfo" "cpu MHz")
  return (((← IO.FS.lines "/proc/stat").filter (·.startsWith "cpu")).drop 1).mapIdx fun i line =>
    let time (column : Nat) := 10 * number ((words line).getD column "")
    { model := models.getD i "unknown", speed := number (speeds.getD i "")
      times := { user := time 1, nice := time 2, sys := time 3, idle := time 4, irq := time 6 } }

def getrusage : IO RUsage := do
  let field (n : Nat) := number <$> statusField "self" n
  let status := entry "/proc/self/status"
  return { (default : RUsage) with
    userTime := 10 * (← field 14), systemTime := 10 * (← field 15), maxRSS := ← status "VmHWM:", minFlt := ← field 10
    majFlt := ← field 12, voluntaryCS := ← status "voluntary_ctxt", involuntaryCS := ← status "nonvoluntary_ctxt" }

end Replace.Std.Internal.UV.System
end Beans
