-- An action that only reads its parameter keeps the lock in it, also when the library does the reading.
structure Session where
  lock : IO.FS.Handle
  data : System.FilePath
  name : String
  retries : Nat
  items : Array Nat
@[noinline] def critical (what : String) : IO Unit := do
  let other ← IO.FS.Handle.mk "lockfile" .append
  IO.println s!"{what}: stolen: {← other.tryLock}"
def flushes (s : Session) : IO Unit := do
  s.lock.flush
  critical "control"
def reads (s : Session) : IO Unit := do
  let _ ← IO.FS.readFile s.data
  critical "readFile s.data"
def writes (s : Session) : IO Unit := do
  IO.FS.writeFile s.data "x"
  critical "writeFile s.data"
def counts (s : Session) : IO Unit := do
  for _ in [0:s.retries] do IO.sleep 1
  critical "for _ in [0:s.retries]"
def walks (s : Session) : IO Unit := do
  for i in s.items do IO.sleep i.toUInt32
  critical "for i in s.items"
def tests (s : Session) : IO Unit := do
  if s.name.startsWith "x" then IO.println "x"
  critical "s.name.startsWith"
def all (ss : List Session) : IO Unit := do
  for s in ss do s.lock.flush
  critical "for s in sessions"
@[noinline] def openSession (n : Nat) : IO Session := do
  let lock ← IO.FS.Handle.mk "lockfile" .write
  lock.lock
  IO.FS.writeFile "outfile" "abc"
  return ⟨lock, "outfile", toString n, n, #[1, n]⟩
structure Request where
  id : Nat
  reply : IO.Promise Nat
def answer (r : Request) (done : Task (Option Nat)) : IO Unit := do
  if r.id % 2 == 0 then r.reply.resolve 1
  IO.println s!"unanswered promise died: {← IO.hasFinished done}"

-- Of a local structure, a later read of a plain field keeps nothing.
@[noinline] def Session.log (s : Session) (text : String) : IO Session := do
  s.lock.putStr text
  return { s with retries := s.retries + 1 }
def local_ (n : Nat) : IO Unit := do
  let s ← (← openSession n).log "abc"
  IO.print s!"{s.name} read back: "
  IO.print (← IO.FS.readFile "lockfile")
  IO.println s!", {s.retries}"

def main (args : List String) : IO Unit := do
  let n := args.length + 2
  flushes (← openSession n)
  reads (← openSession n)
  writes (← openSession n)
  counts (← openSession n)
  walks (← openSession n)
  tests (← openSession n)
  all [← openSession n]
  let reply ← IO.Promise.new
  answer ⟨2 * n + 1, reply⟩ reply.result?
  local_ n
  IO.FS.removeFile "lockfile"
  IO.FS.removeFile "outfile"
