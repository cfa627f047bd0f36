-- A promise or a file lives as long as the value that holds it is in use, and for the whole of a call that
-- only reads that value. Once it has been handed on, it dies at its last use.
structure Session where
  ended : IO.Promise Unit
  name : String
  size : Nat

abbrev Watch := Task (Option Unit)

@[noinline] def probe (label : String) (watch : Watch) : IO Unit := do
  IO.println s!"{label}: {if ← IO.hasFinished watch then "dead" else "alive"}"

@[noinline] def look (n : Nat) : IO Unit := do if n == 77 then IO.println "77"

@[noinline] def start : IO (Session × Watch) := do
  let ended ← IO.Promise.new
  return (⟨ended, "session", (← IO.hasFinished ended.result?).toNat⟩, ended.result?)

def Session.double (s : Session) : Nat := 2 * s.size

def readsFirst (s : Session) (w : Watch) : IO Unit := do look s.size; probe "read before" w
def readsTwice (s : Session) (w : Watch) : IO Unit := do look s.size; probe "read twice" w; look s.size
def consumesLater (s : Session) (w : Watch) : IO Unit := do probe "printed later" w; IO.println s.name
def callsLater (s : Session) (w : Watch) : IO Unit := do probe "passed later" w; look s.double; IO.println s.name
def consumesFirst (s : Session) (w : Watch) : IO Unit := do IO.println s.name; probe "printed before" w
def showsFirst (s : Session) (w : Watch) : IO Unit := do IO.println s!"{s.size}"; probe "shown before" w
def stores (s : Session) (w : Watch) : IO Unit := do let _ ← IO.mkRef s; probe "stored and dropped" w
def ignores (_s : Session) (w : Watch) : IO Unit := do probe "unused" w; look 1
def annotated (s : @& Session) (w : Watch) : IO Unit := do IO.println s.name; probe "annotated" w
def inOption (s : Option Session) (w : Watch) : IO Unit := do look (if s.isSome then 1 else 0); probe "option" w
def inArray (all : Array Session) (w : Watch) : IO Unit := do look all.size; probe "array" w
def inTuple (p : Nat × Session × Nat) (w : Watch) : IO Unit := do look p.2.2; probe "tuple" w; look p.1
def inClosure (k : Nat → IO Unit) (w : Watch) : IO Unit := do k 1; probe "closure, after its call" w
def bare (p : IO.Promise Unit) (w : Watch) : IO Unit := do look (← IO.hasFinished p.result?).toNat; probe "bare" w

def inLoop (s : Session) (w : Watch) : IO Unit := do
  for i in [0:2] do look (s.size + i)
  probe "after a loop" w

def recursion (s : Session) (w : Watch) : Nat → IO Unit
  | 0 => probe "recursion" w
  | n + 1 => do look s.size; recursion s w n

def replaces (s : Session) (w : Watch) : Nat → IO Unit
  | 0 => probe "replaced" w
  | n + 1 => do look s.size; replaces (← start).1 w n

def reader (w : Watch) : ReaderT Session IO Unit := do IO.println (← read).name; probe "reader" w

def stack (w : Watch) : StateT Nat (ReaderT Session (ExceptT String IO)) Unit := do
  modify (· + (← read).size)
  probe "stack" w

def state (w : Watch) : StateT Session IO Unit := do
  modify fun s => { s with size := s.size + 1 }
  probe "state" w
  look (← get).size

def anyMonad [Monad m] [MonadLiftT IO m] (s : Session) (w : Watch) : m Unit := do
  probe "any monad" w
  look s.size

structure Logger where
  write : String → IO Unit
  level : Nat

def logs (logger : Logger) (path : System.FilePath) : IO Unit := do
  look logger.level
  IO.println s!"locked by a closure: {!(← (← IO.FS.Handle.mk path .read).tryLock)}"

@[noinline] def openLogger (path : System.FilePath) : IO Logger := do
  let file ← IO.FS.Handle.mk path .write
  file.lock
  return ⟨file.putStr, 1⟩

def forked (all : Array Session) (w : Watch) : String :=
  let total := Task.spawn fun _ => all.foldl (· + ·.size) 0
  let gone := toString w.get
  s!"forked: {gone} {total.get}"

def main : IO Unit := do
  let (s, w) ← start; readsFirst s w; probe "after the call" w
  let (s, w) ← start; readsTwice s w
  let (s, w) ← start; consumesLater s w
  let (s, w) ← start; callsLater s w
  let (s, w) ← start; consumesFirst s w
  let (s, w) ← start; showsFirst s w
  let (s, w) ← start; stores s w
  let (s, w) ← start; ignores s w
  let (s, w) ← start; annotated s w
  let (s, w) ← start; inOption (some s) w
  let (s, w) ← start; inArray #[s] w
  let (s, w) ← start; inTuple (1, s, 2) w
  let (s, w) ← start; inClosure (fun n => look (n + s.size)) w
  let (s, w) ← start; bare s.ended w
  let (s, w) ← start; inLoop s w
  let (s, w) ← start; recursion s w 50
  let (s, w) ← start; replaces s w 2
  let (s, w) ← start; (reader w).run s
  let (s, w) ← start; discard ((stack w).run 0 |>.run s).run
  let (s, w) ← start; (state w).run' s
  let (s, w) ← start; anyMonad s w
  let (s, w) ← start; probe "read later" w; look s.size
  let (s, w) ← start; IO.println (forked #[s] w)
  let (_, path) ← IO.FS.createTempFile
  logs (← openLogger path) path
  IO.println s!"free again: {← (← IO.FS.Handle.mk path .read).tryLock}"
  IO.FS.removeFile path
