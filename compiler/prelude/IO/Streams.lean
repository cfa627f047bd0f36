/-! Open files and streams. -/

namespace IO.FS

@[builtin "handle"] opaque Handle : Type

inductive Mode where
  | read
  | write
  | writeNew
  | readWrite
  | append

namespace Handle

@[extern "handle_standard"] private opaque standard (descriptor : UInt8) : Handle
@[extern "handle_open"] private opaque openRaw (path : String) (mode : UInt8) : BaseIO Handle
@[extern "handle_take_error"] private opaque takeError (h : Handle) : BaseIO UInt32
@[extern "handle_read_line"] private opaque readLineRaw (h : Handle) : BaseIO String
@[extern "handle_read"] private opaque readRaw (h : Handle) (count : USize) : BaseIO (Array UInt8)
@[extern "handle_write"] private opaque writeRaw (h : Handle) (bytes : Array UInt8) : BaseIO UInt32
@[extern "handle_write_text"] private opaque writeTextRaw (h : Handle) (text : String) (newline : Bool) :
    BaseIO UInt32
@[extern "handle_flush"] private opaque flushRaw (h : Handle) : BaseIO UInt32
@[extern "handle_rewind"] private opaque rewindRaw (h : Handle) : BaseIO UInt32
@[extern "handle_truncate"] private opaque truncateRaw (h : Handle) : BaseIO UInt32
@[extern "handle_lock"] private opaque lockRaw (h : Handle) (exclusive wait : Bool) : BaseIO UInt32
@[extern "handle_unlock"] private opaque unlockRaw (h : Handle) : BaseIO UInt32
@[extern "handle_is_terminal"] opaque isTty (h : Handle) : BaseIO Bool

@[inline] private def plainError (errno : UInt32) : IO.Error := .ofErrno errno none

def mk (fn : System.FilePath) (mode : Mode) : IO Handle := do
  let name ← fn.native
  let h ← openRaw name (match mode with | .read => 0 | .write => 1 | .writeNew => 2 | .readWrite => 3 | .append => 4)
  checked (.ofErrno · (some name)) h.takeError
  return h

def getLine (h : Handle) : IO String := do
  let line ← h.readLineRaw
  if line.isEmpty then checked plainError h.takeError
  return line

protected def read (h : Handle) (bytes : USize) : IO ByteArray := do
  let data ← h.readRaw bytes
  if data.isEmpty then checked plainError h.takeError
  return ⟨data⟩

@[noinline] private def writeText (h : Handle) (text : String) (newline : Bool) : IO Unit :=
  checked .ofWrite (h.writeTextRaw text newline)

@[inline] def putStr (h : Handle) (s : String) : IO Unit := h.writeText s false
@[inline] def putStrLn (h : Handle) (s : String) : IO Unit := h.writeText s true
def write (h : Handle) (buffer : ByteArray) : IO Unit := checked .ofWrite (h.writeRaw buffer.data)
def flush (h : Handle) : IO Unit := checked .ofWrite h.flushRaw
def rewind (h : Handle) : IO Unit := checked plainError h.rewindRaw
def truncate (h : Handle) : IO Unit := checked plainError h.truncateRaw
def lock (h : Handle) (exclusive : Bool := true) : IO Unit := checked plainError (h.lockRaw exclusive true)
def unlock (h : Handle) : IO Unit := checked plainError h.unlockRaw

def tryLock (h : Handle) (exclusive : Bool := true) : IO Bool := do
  let errno ← h.lockRaw exclusive false
  let wouldBlock : UInt32 := 11
  if errno == 0 || errno == wouldBlock then return errno == 0 else throw (plainError errno)

def readBinToEndInto (h : Handle) (buf : ByteArray) : IO ByteArray := readAll h.read buf
def readBinToEnd (h : Handle) : IO ByteArray := h.readBinToEndInto .empty
def readToEnd (h : Handle) : IO String := h.readBinToEnd >>= decodeRead "from handle"
def lines (h : Handle) : IO (Array String) := readLines h.getLine #[]

end Handle

@[specialize] private def readAll (read : USize → IO ByteArray) (done : ByteArray) : IO ByteArray := do
  let part ← read 65536
  if part.isEmpty then return done else readAll read (done ++ part)

private def decodeRead (source : String) (bytes : ByteArray) : IO String :=
  match String.fromUTF8? bytes with
  | some text => pure text
  | none => throw (IO.userError s!"Tried to read {source} containing non UTF-8 data.")

@[specialize] private def readLines (getLine : IO String) (done : Array String) : IO (Array String) := do
  let line ← getLine
  match line.dropSuffix? '\n' with
  | some content => readLines getLine (done.push (content.dropSuffix '\r').copy)
  | none => return if line.isEmpty then done else done.push line

structure Stream where
  flush : IO Unit
  read : USize → IO ByteArray
  write : ByteArray → IO Unit
  getLine : IO String
  putStr : String → IO Unit
  isTty : BaseIO Bool

instance : Inhabited IO.FS.Stream := ⟨⟨default, default, default, default, default, default⟩⟩

namespace Stream

@[inline] def ofHandle (h : Handle) : IO.FS.Stream := ⟨h.flush, h.read, h.write, h.getLine, h.putStr, h.isTty⟩
@[inline] def putStrLn (strm : IO.FS.Stream) (s : String) : IO Unit := strm.putStr (s.push '\n')
def readBinToEndInto (s : IO.FS.Stream) (buf : ByteArray) : IO ByteArray := readAll s.read buf
def readBinToEnd (s : IO.FS.Stream) : IO ByteArray := s.readBinToEndInto .empty
def readToEnd (s : IO.FS.Stream) : IO String := s.readBinToEnd >>= decodeRead "from stream"
def lines (s : IO.FS.Stream) : IO (Array String) := readLines s.getLine #[]

end Stream
end IO.FS
