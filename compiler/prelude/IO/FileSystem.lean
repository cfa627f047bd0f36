/-! Files and directories. -/

open System

/-- The text of a path that the operating system can be given. -/
private def System.FilePath.native (p : FilePath) : IO String :=
  if p.toString.contains '\x00' then throw (IO.Error.invalidArgument (some p.toString) 22 "string contains NUL bytes")
  else pure p.toString

namespace IO.FS

inductive FileType where
  | dir
  | file
  | symlink
  | other

private def FileType.name (t : FileType) : String :=
  match t with | .dir => "dir" | .file => "file" | .symlink => "symlink" | .other => "other"

instance : BEq FileType := ⟨fun a b => a.name == b.name⟩
instance : Repr FileType := ⟨fun t prec => Repr.addAppParen (.text ("IO.FS.FileType." ++ t.name)) prec⟩

structure SystemTime where
  sec : Int
  nsec : UInt32

instance : Inhabited SystemTime := ⟨⟨0, 0⟩⟩
instance : BEq SystemTime := ⟨fun a b => a.sec == b.sec && a.nsec == b.nsec⟩
instance : Ord SystemTime := ⟨fun a b => (compare a.sec b.sec).then (compare a.nsec b.nsec)⟩
instance : LT SystemTime := ltOfOrd
instance : LE SystemTime := leOfOrd

structure Metadata where
  accessed : SystemTime
  modified : SystemTime
  byteSize : UInt64
  type : FileType
  numLinks : UInt64

structure DirEntry where
  root : FilePath
  fileName : String

def DirEntry.path (entry : DirEntry) : FilePath := entry.root.join ⟨entry.fileName⟩

@[extern "path_create_directory"] private opaque createDirRaw (path : String) : BaseIO UInt32
@[extern "path_remove_directory"] private opaque removeDirRaw (path : String) : BaseIO UInt32
@[extern "path_remove_file"] private opaque removeFileRaw (path : String) : BaseIO UInt32
@[extern "path_rename"] private opaque renameRaw (old new : String) : BaseIO UInt32
@[extern "path_link"] private opaque linkRaw (orig link : String) : BaseIO UInt32
@[extern "path_enter"] private opaque enterRaw (path : String) : BaseIO UInt32
@[extern "path_resolve"] private opaque resolveRaw (path : String) : BaseIO String
@[extern "path_list"] private opaque listRaw (path : String) : BaseIO String
@[extern "path_create_temporary"] private opaque temporaryRaw (directory : Bool) : BaseIO String
@[extern "path_status"] private opaque statusRaw (path : String) (followLinks : Bool) : BaseIO (Array UInt64)

@[inline] private def errorAt (p : FilePath) (errno : UInt32) : IO.Error := .ofErrno errno (some p.toString)

private def status (p : FilePath) (followLinks : Bool) : IO Metadata := do
  let values ← statusRaw (← p.native) followLinks
  if values.fetch 0 != 0 then throw (IO.Error.ofNegatedErrno (values.fetch 0).toUInt32 (some p.toString))
  let time (i : Nat) : SystemTime := ⟨(values.fetch i).toInt64.toInt, (values.fetch (i + 1)).toUInt32⟩
  let type : FileType := match (values.fetch 6).toNat with | 0 => .dir | 1 => .file | 2 => .symlink | _ => .other
  return ⟨time 1, time 3, values.fetch 5, type, values.fetch 7⟩

def createDir (p : FilePath) : IO Unit := do checked (errorAt p) (createDirRaw (← p.native))
def removeDir (p : FilePath) : IO Unit := do checked (errorAt p) (removeDirRaw (← p.native))

def removeFile (fname : FilePath) : IO Unit := do
  checked (.ofNegatedErrno · (some fname.toString)) (removeFileRaw (← fname.native))

def rename (old new : FilePath) : IO Unit := do
  checked (errorAt ⟨s!"{old} and/or {new}"⟩) (renameRaw (← old.native) (← new.native))

def hardLink (orig link : FilePath) : IO Unit := do
  checked (.ofNegatedErrno · (some orig.toString)) (linkRaw (← orig.native) (← link.native))

def realPath (fname : FilePath) : IO FilePath :=
  do return ⟨← checkedReply (errorAt fname) (resolveRaw (← fname.native))⟩

def createDirAll (p : FilePath) : IO Unit := do
  if ← p.isDir then return
  if let some parent := p.parent then createDirAll parent
  try createDir p catch e => unless (← p.isDir) do throw e

def removeDirAll (p : FilePath) : IO Unit := do
  for entry in ← p.readDir do
    match (← entry.path.symlinkMetadata).type with
    | .dir => removeDirAll entry.path
    | _ => removeFile entry.path
  removeDir p

@[inline] def withFile (fn : FilePath) (mode : Mode) (f : Handle → IO α) : IO α := Handle.mk fn mode >>= f
def writeFile (fname : FilePath) (content : String) : IO Unit :=
  withFile fname .write fun h => do h.putStr content; h.flush
def writeBinFile (fname : FilePath) (content : ByteArray) : IO Unit :=
  withFile fname .write fun h => do h.write content; h.flush
def lines (fname : FilePath) : IO (Array String) := withFile fname .read Handle.lines
def readFile (fname : FilePath) : IO String := readBinFile fname >>= decodeRead s!"file '{fname}'"

def readBinFile (fname : FilePath) : IO ByteArray := do
  let size := (← fname.metadata).byteSize.toNat
  withFile fname .read (·.readBinToEndInto (.emptyWithCapacity size))

def createTempDir : IO FilePath := FilePath.mk <$> checkedReply (.ofErrno · none) (temporaryRaw true)

def createTempFile : IO (Handle × FilePath) := do
  let path : FilePath := ⟨← checkedReply (.ofErrno · none) (temporaryRaw false)⟩
  return (← Handle.mk path .readWrite, path)

def withTempFile [Monad m] [MonadFinally m] [MonadLiftT IO m] (f : Handle → FilePath → m α) : m α := do
  let (handle, path) ← createTempFile
  try f handle path finally removeFile path

def withTempDir [Monad m] [MonadFinally m] [MonadLiftT IO m] (f : FilePath → m α) : m α := do
  let path ← createTempDir
  try f path finally removeDirAll path

instance : Repr SystemTime := ⟨fun t _ => reprFields [("sec", repr t.sec), ("nsec", repr t.nsec)]⟩
instance : Repr DirEntry := ⟨fun e _ => reprFields [("root", repr e.root), ("fileName", repr e.fileName)]⟩

instance : Repr Metadata where
  reprPrec m _ := reprFields [("accessed", repr m.accessed), ("modified", repr m.modified),
    ("byteSize", repr m.byteSize), ("type", repr m.type), ("numLinks", repr m.numLinks)]

end IO.FS

structure IO.AccessRight where
  read : Bool := false
  write : Bool := false
  execution : Bool := false

structure IO.FileRight where
  user : IO.AccessRight := {}
  group : IO.AccessRight := {}
  other : IO.AccessRight := {}

def IO.AccessRight.flags (acc : IO.AccessRight) : UInt32 := 4 * acc.read.toUInt32 + 2 * acc.write.toUInt32 + acc.execution.toUInt32
def IO.FileRight.flags (acc : IO.FileRight) : UInt32 := 64 * acc.user.flags + 8 * acc.group.flags + acc.other.flags

@[extern "path_set_mode"] private opaque IO.FS.setModeRaw (path : String) (mode : UInt32) : BaseIO UInt32

def IO.Prim.setAccessRights (filename : FilePath) (mode : UInt32) : IO Unit := do
  checked (IO.FS.errorAt filename) (IO.FS.setModeRaw (← filename.native) mode)
def IO.setAccessRights (filename : FilePath) (mode : IO.FileRight) : IO Unit := IO.Prim.setAccessRights filename mode.flags

def IO.currentDir : IO FilePath := IO.FS.realPath ⟨"."⟩
def IO.Process.getCurrentDir : IO FilePath := IO.currentDir
def IO.Process.setCurrentDir (path : FilePath) : IO Unit :=
  do checked (IO.FS.errorAt path) (IO.FS.enterRaw (← path.native))
def IO.appPath : IO FilePath := IO.FS.realPath ⟨"/proc/self/exe"⟩
def IO.appDir : IO FilePath := do return (← IO.appPath).parent.getD ⟨"/"⟩

namespace System.FilePath

def metadata (p : FilePath) : IO IO.FS.Metadata := IO.FS.status p true
def symlinkMetadata (p : FilePath) : IO IO.FS.Metadata := IO.FS.status p false
def pathExists (p : FilePath) : BaseIO Bool := Except.isOk <$> p.metadata.toBaseIO
def isDir (p : FilePath) : BaseIO Bool := do return (← p.metadata.toBaseIO).toOption.any (·.type matches .dir)

def readDir (p : FilePath) : IO (Array IO.FS.DirEntry) := do
  let names ← checkedReply (IO.FS.errorAt p) (IO.FS.listRaw (← p.native))
  return ((names.splitOn "/").tail.map (IO.FS.DirEntry.mk p)).toArray

def walkDir (p : FilePath) (enter : FilePath → IO Bool := fun _ => pure true) : IO (Array FilePath) := do
  unless ← enter p do return #[]
  (← p.readDir).flatMapM fun entry => do
    if ← entry.path.isDir then return #[entry.path] ++ (← walkDir entry.path enter) else return #[entry.path]

end System.FilePath
