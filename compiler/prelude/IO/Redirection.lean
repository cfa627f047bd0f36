/-! The standard streams, which a task may replace for itself. A program that never does pays nothing for that. -/

namespace IO

/-- By task and descriptor. -/
@[noinline] private def redirections : IO.Ref (List ((UInt64 × UInt8) × FS.Stream)) := unsafeBaseIO (IO.mkRef [])

@[inline] private def standardStream (descriptor : UInt8) : BaseIO FS.Stream :=
  if Beans.reaches "IO.redirect" then do
    let key := (← IO.getTID, descriptor)
    return ((← redirections.get).lookup key).getD (.ofHandle (.standard descriptor))
  else pure (.ofHandle (.standard descriptor))

@[noinline] private def redirect (descriptor : UInt8) (stream : FS.Stream) : BaseIO FS.Stream := do
  let before ← standardStream descriptor
  let key := (← IO.getTID, descriptor)
  redirections.modify fun all => (key, stream) :: all.filter (·.1 != key)
  return before

@[inline] def getStdin : BaseIO FS.Stream := standardStream 0
@[inline] def getStdout : BaseIO FS.Stream := standardStream 1
@[inline] def getStderr : BaseIO FS.Stream := standardStream 2
@[inline] def setStdin (h : FS.Stream) : BaseIO FS.Stream := redirect 0 h
@[inline] def setStdout (h : FS.Stream) : BaseIO FS.Stream := redirect 1 h
@[inline] def setStderr (h : FS.Stream) : BaseIO FS.Stream := redirect 2 h

@[noinline] private def printText (descriptor : UInt8) (text : String) (newline : Bool) : IO Unit :=
  if Beans.reaches "IO.redirect" then do (← standardStream descriptor).putStr (if newline then text.push '\n' else text)
  else checked .ofWrite ((FS.Handle.standard descriptor).writeTextRaw text newline)

@[inline] def print [ToString α] (s : α) : IO Unit := printText 1 (toString s) false
@[inline] def println [ToString α] (s : α) : IO Unit := printText 1 (toString s) true
@[inline] def eprint [ToString α] (s : α) : IO Unit := printText 2 (toString s) false
@[inline] def eprintln [ToString α] (s : α) : IO Unit := printText 2 (toString s) true

section
variable {m : Type → Type} {α : Type} [Monad m] [MonadFinally m] [MonadLiftT BaseIO m]

@[inline] private def redirecting (descriptor : UInt8) (stream : FS.Stream) (x : m α) : m α :=
  (monadLift (redirect descriptor stream) : m FS.Stream) >>= fun before =>
    tryFinally x (monadLift (redirect descriptor before) : m FS.Stream)

def withStdin (h : FS.Stream) (x : m α) : m α := redirecting 0 h x
def withStdout (h : FS.Stream) (x : m α) : m α := redirecting 1 h x
def withStderr (h : FS.Stream) (x : m α) : m α := redirecting 2 h x

end

structure FS.Stream.Buffer where
  data : ByteArray := ByteArray.empty
  pos : Nat := 0

namespace FS.Stream

private def Buffer.take (buffer : Buffer) (count : Nat) : ByteArray × Buffer :=
  let taken := buffer.data.extract buffer.pos (buffer.pos + count)
  (taken, ⟨buffer.data, buffer.pos + taken.size⟩)

/-- A line ends after a newline, or before a zero. -/
private def Buffer.takeLine (buffer : Buffer) : ByteArray × Buffer :=
  let stop := (buffer.data.findIdx? (fun byte => byte == 0 || byte == 10) buffer.pos).getD buffer.data.size
  buffer.take (stop - buffer.pos + (buffer.data.get! stop == 10).toNat)

private def Buffer.put (buffer : Buffer) (bytes : ByteArray) : Buffer :=
  ⟨bytes.copySlice 0 buffer.data buffer.pos bytes.size, buffer.pos + bytes.size⟩

def ofBuffer (r : IO.Ref Buffer) : IO.FS.Stream where
  flush := pure ()
  read count := r.modifyGet (·.take count.toNat)
  write bytes := r.modify (·.put bytes)
  getLine := do (String.fromUTF8? (← r.modifyGet Buffer.takeLine)).elim (throw (IO.userError "invalid UTF-8")) pure
  putStr text := r.modify (·.put text.toUTF8)
  isTty := pure false

end FS.Stream

def FS.withIsolatedStreams {m : Type → Type} {α : Type} [Monad m] [MonadFinally m] [MonadLiftT BaseIO m] (x : m α)
    (isolateStderr : Bool := true) : m (String × α) := do
  let fresh : m (IO.Ref FS.Stream.Buffer) := monadLift (IO.mkRef {})
  let (input, output) := (← fresh, ← fresh)
  let result ← withStdin (.ofBuffer input) <| withStdout (.ofBuffer output) <|
    if isolateStderr then withStderr (.ofBuffer output) x else x
  let written ← (monadLift (output.get : BaseIO FS.Stream.Buffer) : m FS.Stream.Buffer)
  return (String.fromUTF8! written.data, result)

end IO
